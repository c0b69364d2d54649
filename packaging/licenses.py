"""Collect the license of each bundled component, from the package that owns its files."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

_LICENSE_FILE = re.compile(r"(?i)(^|/)(licen[cs]es?/|(licen[cs]e|copying|notice|authors)[^/]*$)")
_PYTHON = Path(sys.base_prefix).resolve()
_STANDARD_TEXTS = Path("/usr/share/common-licenses")
_PREFACE = """\
Ishara is free software, under the GNU GPL, version 3 or later, which is in the folder "ishara".
Each language pack's card.json names the texts that it was trained on.

Every part below has a folder here with its licence. Qt and PySide6 are used under the GNU GPL,
version 3. Their source is at https://download.qt.io/official_releases/, and the code of others
that is inside them is listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

"""


@dataclass(frozen=True)
class Component:
    name: str
    description: str
    texts: dict[str, Path]
    """License files, by their path inside the component's output directory."""


def collect_licenses(sources: Iterable[Path], output_directory: Path) -> None:
    """Write a subdirectory for each component, and an index, to `output_directory`."""
    shutil.rmtree(output_directory, ignore_errors=True)
    components = sorted(
        _find_components({source.resolve() for source in sources}),
        key=lambda component: component.name.lower(),
    )
    for component in components:
        for name, text in component.texts.items():
            (output_directory / component.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, output_directory / component.name / name)
    index = "".join(f"{component.name}: {component.description}\n" for component in components)
    (output_directory / "README.txt").write_text(_PREFACE + index, encoding="utf-8")


def _find_components(sources: set[Path]) -> Iterator[Component]:
    bootloader = distribution("pyinstaller").name
    for library in distributions():
        library_files = {Path(os.path.realpath(file.locate())) for file in library.files or ()}
        if library_files & sources or library.name == bootloader:
            yield _describe_library(library)
        sources -= library_files
    directories = Path(sysconfig.get_path("stdlib")), _PYTHON
    license_file = next(
        directory / "LICENSE.txt"
        for directory in directories
        if (directory / "LICENSE.txt").exists()
    )
    yield Component(
        "Python", f"{sys.version.split()[0]}, PSF-2.0", {license_file.name: license_file}
    )
    if sys.platform == "linux":  # elsewhere, PyInstaller leaves the system's libraries out
        yield from _describe_debian_packages(
            source for source in sources if source.is_relative_to("/usr")
        )


def _describe_library(library: Distribution) -> Component:
    """A library without a license file gets its METADATA, which names the license."""
    files = {file.as_posix(): Path(file.locate()) for file in library.files or ()}
    names = [
        name for name in files if _LICENSE_FILE.search(name) and not name.endswith((".py", ".pyc"))
    ]
    names = names or [name for name in files if name.endswith(".dist-info/METADATA")]
    texts = {re.sub(r"^.*\.dist-info/(licenses/)?|\.\./", "", name): files[name] for name in names}
    fields = library.metadata.json
    license_name = fields.get("license_expression") or fields.get("license")
    is_name = license_name and "\n" not in license_name
    return Component(
        library.name, f"{library.version}, {license_name}" if is_name else library.version, texts
    )


def _describe_debian_packages(files: Iterable[Path]) -> Iterator[Component]:
    packages = set()
    for file in files:
        # dpkg may know /usr/lib/x by its older name, /lib/x.
        names = [str(file), str(file).removeprefix("/usr")]
        owner = subprocess.run(["dpkg-query", "-S", *names], capture_output=True, text=True).stdout
        if owner:
            packages.add(owner.splitlines()[-1].partition(":")[0])
        elif not file.is_relative_to(_PYTHON):
            raise SystemExit(f"No package owns {file}, so its licence is unknown.")
    for package in packages:
        command = ["dpkg-query", "-W", "-f", "${Version} ", package]
        version = subprocess.check_output(command, text=True).split()[0]
        texts = {"copyright": Path("/usr/share/doc", package, "copyright")}
        yield Component(package, f"{version}, from the system that built the bundle", texts)
    texts = {text.name: text for text in _STANDARD_TEXTS.iterdir()}
    yield Component(_STANDARD_TEXTS.name, "the full texts that other parts refer to", texts)
