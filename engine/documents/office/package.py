"""The ZIP container of docx and odt. Its XML is streamed, one paragraph or table at a time."""

import re
from collections.abc import Container, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from ishara.engine.documents.errors import create_corrupt_error, create_encrypted_error
from ishara.engine.documents.limits import MAX_UNCOMPRESSED_SIZE
from ishara.engine.errors import IsharaError
from ishara.engine.storage.decoding import MEGABYTE

_CHUNK_SIZE = 65_536  # bytes
_MAX_ELEMENT_COUNT = 2_000_000  # in one paragraph or table
_INTEGER = re.compile(r"\d{1,9}")


class OfficePackage:
    def __init__(self, archive: ZipFile, path: Path) -> None:
        self._archive = archive
        self._path = path
        self._uncompressed_size = 0

    def find_parts(self, pattern: str) -> list[str]:
        """Return the names that match `pattern`, with "header2" before "header10"."""
        names = {name for name in self._archive.namelist() if re.fullmatch(pattern, name)}
        return sorted(names, key=lambda name: (len(name), name))

    def iter_elements(self, pattern: str, tags: Container[str]) -> Iterator[Element]:
        """Yield the outermost elements with one of `tags` in the parts that match `pattern`.

        Tags and attribute names lose their namespace prefix.
        """
        for name in self.find_parts(pattern):
            self._validate_part(name)
            collector = _ElementCollector(tags)
            with self._archive.open(name) as part:
                while chunk := part.read(_CHUNK_SIZE):
                    yield from collector.parse_chunk(chunk)
            yield from collector.parse_chunk(b"")

    def _validate_part(self, name: str) -> None:
        info = self._archive.getinfo(name)
        if info.flag_bits & 1:
            raise create_encrypted_error(self._path)
        # Neither format allows another method, and zipfile does not bound their output.
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise create_corrupt_error(self._path)
        self._uncompressed_size += info.file_size
        if self._uncompressed_size > MAX_UNCOMPRESSED_SIZE:
            raise IsharaError(
                "The uncompressed size of {file} exceeds the limit of {size:g} MB.",
                file=self._path,
                size=MAX_UNCOMPRESSED_SIZE / MEGABYTE,
            )


class _ElementCollector:
    def __init__(self, tags: Container[str]) -> None:
        self._tags = tags
        self._builder = TreeBuilder()
        self._depth = 0  # within the element being built
        self._element_count = 0
        self._completed: list[Element] = []
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start_element
        self._parser.EndElementHandler = self._end_element
        self._parser.CharacterDataHandler = self._add_text
        self._parser.EntityDeclHandler = self._reject_entity

    def parse_chunk(self, chunk: bytes) -> list[Element]:
        """Return the elements that `chunk` completes. An empty one ends the input."""
        self._parser.Parse(chunk, not chunk)
        completed, self._completed = self._completed, []
        return completed

    def _start_element(self, name: str, attributes: dict[str, str]) -> None:
        tag = _remove_prefix(name)
        if self._depth or tag in self._tags:
            self._builder.start(tag, {_remove_prefix(key): attributes[key] for key in attributes})
            self._depth += 1
            self._element_count += 1
            if self._element_count > _MAX_ELEMENT_COUNT:
                raise MemoryError

    def _end_element(self, name: str) -> None:
        if self._depth:
            element = self._builder.end(_remove_prefix(name))
            self._depth -= 1
            if not self._depth:
                self._completed.append(element)
                self._builder, self._element_count = TreeBuilder(), 0

    def _add_text(self, text: str) -> None:
        if self._depth:
            self._builder.data(text)

    def _reject_entity(self, name: str, *_: object) -> None:
        raise expat.ExpatError(f"entity {name} could expand beyond the size of its part")


def _remove_prefix(name: str) -> str:
    return name.rpartition(":")[2]


def parse_integer(value: str | None, default: int) -> int:
    return int(value) if value and _INTEGER.fullmatch(value) else default
