"""The catalogs translate exactly the templates in the source, and formatting follows the locale."""

import string
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
import regex
from babel.messages.extract import extract_python
from babel.messages.pofile import read_po

from ishara.app.i18n import load_catalog, set_language, tr, translate
from ishara.engine import IsharaError

ROOT = Path(__file__).parents[2]
SCRIPTS = {"ar": r"\p{Arabic}", "bn": r"\p{Bengali}"}
DOMAINS = ["ishara", "system"]
# Two modules pass on the templates of their callers. The third uses the Message class of D-Bus.
NON_LITERAL_CALLERS = {"app/i18n.py", "engine/errors.py", "app/ibus/service.py"}


@cache
def extract_templates():
    """Return (file, template) for each call. The template is None if it is not a literal."""
    templates = []
    for directory in ("app", "engine", "training"):
        for path in (ROOT / directory).rglob("*.py"):
            with path.open("rb") as file:
                for _, _, arguments, _ in extract_python(
                    file, ["tr", "Message", "IsharaError"], [], {}
                ):
                    template = arguments[0] if isinstance(arguments, tuple) else arguments
                    templates.append((path.relative_to(ROOT).as_posix(), template))
    return templates


def read_translations(language, domain):
    path = ROOT / "resources" / "translations" / language / "LC_MESSAGES" / f"{domain}.po"
    with path.open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


def count_fields(template):
    return Counter(field[1:] for field in string.Formatter().parse(template) if field[1])


@pytest.fixture(autouse=True)
def restore_language():
    yield
    set_language("en")


def test_every_template_is_a_literal():
    assert {file for file, template in extract_templates() if not template} <= NON_LITERAL_CALLERS


@pytest.mark.parametrize("language", SCRIPTS)
def test_catalog_has_exactly_the_templates_of_the_source(language):
    templates = {template for _, template in extract_templates() if template}
    assert read_translations(language, "ishara").keys() == templates


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("language", SCRIPTS)
def test_translation_uses_its_script_and_keeps_the_fields(language, domain):
    for template, translation in read_translations(language, domain).items():
        assert count_fields(translation) == count_fields(template), template
        if regex.search(r"\p{L}", regex.sub(r"\{.*?\}", "", template)):
            assert regex.search(SCRIPTS[language], translation), template


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("language", SCRIPTS)
def test_compiled_catalog_is_up_to_date(language, domain):
    expected, compiled = read_translations(language, domain), load_catalog(language, domain)
    assert {template: compiled.gettext(template) for template in expected} == expected


def test_system_catalogs_have_the_same_entries():
    assert read_translations("ar", "system").keys() == read_translations("bn", "system").keys()


def test_digits_and_system_errors_are_translated():
    set_language("bn")
    assert tr("Words: {count:,}", count=1234) == "শব্দ: ১,২৩৪"
    error = IsharaError(
        "{file} could not be saved: {reason}.", file="1.txt", reason="No space left on device"
    )
    assert regex.findall(r"[a-z\d.]+", translate(error.message)) == ["1.txt"]


def test_value_is_not_a_template_and_is_isolated_from_the_sentence():
    set_language("ar", is_right_to_left=True)
    isolated = "\N{FIRST STRONG ISOLATE}/a/{file}.txt\N{POP DIRECTIONAL ISOLATE}"
    assert isolated in tr("{file} is read-only.", file="/a/{file}.txt")
