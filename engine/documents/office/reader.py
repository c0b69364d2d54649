"""Detect docx or odt from the parts of a ZIP package, and dispatch to its reader."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from ishara.engine.documents.errors import create_corrupt_error, create_encrypted_error
from ishara.engine.documents.office.docx import DOCUMENT_PART, DocxReader
from ishara.engine.documents.office.odt import CONTENT_PART, OdtReader
from ishara.engine.documents.office.package import OfficePackage


def read_package(data: bytes, path: Path) -> str:
    with ZipFile(BytesIO(data)) as archive:
        package = OfficePackage(archive, path)
        if _is_encrypted(package):
            raise create_encrypted_error(path)
        if package.find_parts(CONTENT_PART):
            return OdtReader(package).read_text()
        if package.find_parts(DOCUMENT_PART):
            return DocxReader(package).read_text()
    raise create_corrupt_error(path)


def _is_encrypted(package: OfficePackage) -> bool:
    entries = package.iter_elements(r"META-INF/manifest\.xml", {"encryption-data"})
    return bool(package.find_parts("encrypted-package") or list(entries))
