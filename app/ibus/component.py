"""The IBus component description, and its per-user installation.

IBus searches only the system directory for components, unless `IBUS_COMPONENT_PATH` lists others.
Installation therefore writes the component file, sets that variable for later login sessions, and
rebuilds the IBus cache with it, so that a daemon restarted in this session also finds the file.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import platformdirs
from dbus_fast import Variant

from ishara.app.ibus.panel import serialize_object
from ishara.engine import IsharaError

COMPONENT_NAME = "org.freedesktop.IBus.Ishara"
_LICENSE = "GPL-3.0-or-later"
_SYSTEM_DIRECTORY = "/usr/share/ibus/component"
_PATH_VARIABLE = "IBUS_COMPONENT_PATH"
_INSTALLED_CONTENT = re.compile(
    rf"<component>\s*<name>{COMPONENT_NAME}</name>(?s:.*)"
    rf'|{_PATH_VARIABLE}=".*/ibus/component"\n'.encode()
)
_FRAMEWORK_VARIABLES = ("XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE", "QT_IM_MODULES")
_OTHER_FRAMEWORKS = ("Fcitx", "SCIM", "uim", "gcin", "hime", "kime", "Nimf")


class InputSource(NamedTuple):
    """An entry in the desktop's list of input sources, with its keyboard layout."""

    display_name: str
    language_code: str
    script: str
    layout: str
    is_phonetic: bool = False


INPUT_SOURCES = {
    "ishara": InputSource("Ishara", "en", "Latn", "default"),
    "ishara-ar": InputSource("Ishara", "ar", "Arab", "ara"),
    "ishara-bn": InputSource("Ishara", "bn", "Beng", "bd"),
    "ishara-phonetic": InputSource("Ishara phonetic", "bn", "Beng", "us", is_phonetic=True),
}


def install_component(options: Sequence[str]) -> Path:
    """Register this executable, to be run with `options`. Return the component file's path."""
    _find_ibus_executable()  # fail before anything is written
    component_path = _get_component_path()
    contents = {
        component_path: _build_component_xml(options),
        _get_environment_path(): _build_environment_file(component_path.parent),
    }
    for path in contents:
        if os.path.lexists(path) and not _is_installed(path):
            raise IsharaError("{file} was not written by Ishara, so it is left alone.", file=path)
    for path, data in contents.items():
        with _convert_os_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    _write_cache()
    return component_path


def remove_component() -> bool:
    """Delete the files that `install_component` wrote. Return whether there were any."""
    paths = list(filter(_is_installed, (_get_component_path(), _get_environment_path())))
    for path in paths:
        with _convert_os_errors(path):
            path.unlink()
    if paths and shutil.which("ibus"):
        _write_cache()
    return bool(paths)


def find_other_framework() -> str | None:
    """Return the name of the input method framework that this session uses instead of IBus."""
    values = " ".join(os.environ.get(name, "") for name in _FRAMEWORK_VARIABLES).lower()
    return next((name for name in _OTHER_FRAMEWORKS if name.lower() in values), None)


def describe_component() -> Variant:
    """Return the `IBusComponent` to register with a running daemon."""
    engines = [
        serialize_object("IBusEngineDesc", "ssssssssusssssss", *fields.values(), 0, *[""] * 7)
        for fields in _generate_engine_fields()
    ]
    fields = _get_component_fields([])
    return serialize_object("IBusComponent", "ssssssssavav", *fields.values(), [], engines)


def run_ibus_command(command: str, **variables: str) -> str:
    """Run `ibus COMMAND` with the extra environment `variables`, and return its output."""
    arguments, environment = [_find_ibus_executable(), command], {**os.environ, **variables}
    process = subprocess.run(arguments, env=environment, capture_output=True, check=False)
    if process.returncode:
        reason = os.fsdecode(process.stderr or process.stdout).strip()
        raise IsharaError("“ibus {command}” failed: {reason}", command=command, reason=reason)
    return os.fsdecode(process.stdout).strip()


def _find_ibus_executable() -> str:
    if not (executable := shutil.which("ibus")):
        raise IsharaError("IBus is not installed: install your system's ibus package first.")
    return executable


def _get_component_path() -> Path:
    return platformdirs.user_data_path() / "ibus" / "component" / "ishara.xml"


def _get_environment_path() -> Path:
    return platformdirs.user_config_path() / "environment.d" / "60-ishara-ibus.conf"


def _is_installed(path: Path) -> bool:
    """Return whether `path` holds what `install_component` writes."""
    if not path.is_file():
        return False
    with _convert_os_errors(path):
        return bool(_INSTALLED_CONTENT.fullmatch(path.read_bytes()))


def _write_cache() -> None:
    directories = (os.environ.get(_PATH_VARIABLE) or _SYSTEM_DIRECTORY).split(":")
    directories.append(str(_get_component_path().parent))
    run_ibus_command("write-cache", **{_PATH_VARIABLE: ":".join(dict.fromkeys(directories))})


@contextmanager
def _convert_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise IsharaError(
            "{file} could not be saved: {reason}.", file=path, reason=error.strerror
        ) from None


def _build_environment_file(component_directory: Path) -> bytes:
    """Return an environment.d(5) assignment that appends to the component search path."""
    escaped = str(component_directory).replace("\\", "\\\\").replace('"', '\\"').replace("$", "$$")
    return f'{_PATH_VARIABLE}="${{{_PATH_VARIABLE}:-{_SYSTEM_DIRECTORY}}}:{escaped}"\n'.encode()


def _build_component_xml(options: Sequence[str]) -> bytes:
    root = _build_element("component", _get_component_fields(options))
    engines = ElementTree.SubElement(root, "engines")
    engines.extend(_build_element("engine", fields) for fields in _generate_engine_fields())
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, "utf-8")
    return xml


def _build_element(tag: str, fields: dict[str, str]) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    for name, text in fields.items():
        ElementTree.SubElement(element, name).text = text
    return element


def _get_component_fields(options: Sequence[str]) -> dict[str, str]:
    """The order is that of the `IBusComponent` structure."""
    module_arguments = [] if getattr(sys, "frozen", False) else ["-P", "-m", "ishara.app.cli"]
    return {
        "name": COMPONENT_NAME,
        "description": "Ishara",
        "version": version("ishara"),
        "license": _LICENSE,
        "author": "Ishara",
        "homepage": "",
        "exec": shlex.join([sys.executable, *module_arguments, "ibus", *options]),
        "textdomain": "",
    }


def _generate_engine_fields() -> Iterator[dict[str, str]]:
    """The order is that of the `IBusEngineDesc` structure."""
    for name, source in INPUT_SOURCES.items():
        yield {
            "name": name,
            "longname": source.display_name,
            "description": "Word completion in Arabic, Bengali and English",
            "language": source.language_code,
            "license": _LICENSE,
            "author": "Ishara",
            "icon": str(files("ishara.resources") / "icon.png"),
            "layout": source.layout,
        }
