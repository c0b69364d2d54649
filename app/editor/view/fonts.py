"""Font selection by script. The Latin font also draws every script without a dedicated font."""

from collections.abc import Iterator
from functools import cache

import regex
from PySide6.QtGui import QFont, QFontDatabase

from ishara.app.editor_options import EditorOptions

BASE_SCRIPT = "Latin"
_PREFERRED_FAMILIES = {  # for Linux, Windows and macOS, best first
    "Arabic": ("Noto Naskh Arabic", "Noto Sans Arabic", "Segoe UI", "Geeza Pro"),
    "Bengali": ("Noto Sans Bengali", "Nirmala UI", "Kohinoor Bangla", "Bangla Sangam MN"),
    BASE_SCRIPT: ("Noto Sans", "Segoe UI", "Helvetica Neue"),
}


def _compile_run_pattern() -> regex.Pattern[str]:
    """Return a pattern with one named group per script, each matching a run of that script.

    Spaces, digits and punctuation continue the run of the letters before them.
    """
    script_classes = {
        script: rf"\p{{{script}}}" for script in _PREFERRED_FAMILIES if script != BASE_SCRIPT
    }
    all_classes = "".join(script_classes.values())
    groups = [
        rf"(?P<{script}>{letter}[{letter}\P{{Latin}}--[{all_classes}--{letter}]]*)"
        for script, letter in script_classes.items()
    ]
    return regex.compile("|".join([*groups, rf"(?P<{BASE_SCRIPT}>[^{all_classes}]+)"]), regex.V1)


_SCRIPT_RUN = _compile_run_pattern()
_LAST_LETTER = regex.compile("(?r)" + "|".join(rf"\p{{{name}}}" for name in _PREFERRED_FAMILIES))


def iterate_script_runs(
    text: str, start: int = 0, end: int | None = None
) -> Iterator[tuple[int, int, str]]:
    """Yield `(start, end, script)`, in code points, for each run that one font draws.

    The runs cover `text[start:end]`. The first begins at the letter that decides its script.
    """
    letter = _LAST_LETTER.search(text, 0, start)
    for run in _SCRIPT_RUN.finditer(text, letter.start() if letter else 0, end):
        yield run.start(), run.end(), run.lastgroup or BASE_SCRIPT


def create_script_font(options: EditorOptions, script: str) -> QFont:
    """Return the configured font for `script`, or the best installed one, at the zoomed size."""
    font = QFont()
    families = (
        options.fonts.get(name) or _find_default_family(name) for name in (script, BASE_SCRIPT)
    )
    font.setFamilies(list(dict.fromkeys(families)))
    font.setPointSizeF(options.font_size * options.zoom)
    return font


def create_text_font(options: EditorOptions, text: str) -> QFont:
    """Return the font for the first script run of `text`."""
    return create_script_font(options, get_first_script(text))


def get_first_script(text: str) -> str:
    run = _SCRIPT_RUN.match(text)
    return (run and run.lastgroup) or BASE_SCRIPT


@cache
def _find_default_family(script: str) -> str:
    installed_families = filter(QFontDatabase.hasFamily, _PREFERRED_FAMILIES.get(script, ()))
    return next(installed_families, QFont().family())
