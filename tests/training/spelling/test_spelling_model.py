"""Spell checking with a pack that was built from text alone, with no dictionary."""

import pytest

from ishara.engine import Engine
from ishara.training.build import build

PHRASE = "Hyvää huomenta Helsinki."


def get_first_fixes(engine, text):
    return {text[mistake.start : mistake.end]: mistake.fixes[0] for mistake in engine.check(text)}


@pytest.fixture(scope="module")
def engine(tmp_path_factory, generate_text, create_overrides):
    """The training text contains the typo `huomneta` three times."""
    directory = tmp_path_factory.mktemp("spelling")
    (directory / "text.txt").write_text(
        generate_text(6000).replace("huomenta", "huomneta", 3), "utf-8"
    )
    return Engine(
        build([directory / "text.txt"], directory / "fi", create_overrides(passes=0.2)).directory
    )


def test_in_domain_text_is_not_flagged(engine, generate_text):
    assert engine.check(generate_text(60)) == []


@pytest.mark.parametrize(
    ("intended", "typed"),
    [("Hyvää", "Hyvaa"), ("huomenta", "huomemta"), ("huomenta", "huomnta"), ("ta Hel", "tahel")],
)
def test_typos_and_omitted_accents_and_spaces_are_fixed(engine, intended, typed):
    text = PHRASE.replace(intended, typed)
    ((flagged, fix),) = get_first_fixes(engine, text).items()
    assert text.replace(flagged, fix) == PHRASE


def test_typo_in_training_text_is_flagged_and_not_suggested(engine):
    assert "huomneta" in engine.scorer.vocabulary.ids
    assert get_first_fixes(engine, "Hyvää huomneta Helsinki.") == {"huomneta": "huomenta"}
    assert [suggestion.text for suggestion in engine.suggest("Hyvää huomn", 1)] == ["huomenta"]


def test_misspelling_list_trains_error_model(run_build, corpus_path, pack, tmp_path):
    assert "huomenta" not in get_first_fixes(Engine(pack.directory), "Hyvää huomeppa").values()
    stems = [first + vowel for first in "bdfgjs" for vowel in "aeiou"]
    pairs = "".join(f"{stem}ppa\t{stem}nta\n" for stem in stems)
    (tmp_path / "pairs.tsv").write_text(pairs)
    assert run_build("--lang", "fi", "--misspellings", tmp_path / "pairs.tsv", corpus_path)[0] == 0
    assert get_first_fixes(Engine(tmp_path / "out"), "Hyvää huomeppa") == {"huomeppa": "huomenta"}


def test_malformed_misspelling_list_is_rejected(run_build, corpus_path, tmp_path):
    (tmp_path / "pairs.tsv").write_text("teh\tthe\njust words\n")
    status, error = run_build("--lang", "fi", "--misspellings", tmp_path / "pairs.tsv", corpus_path)
    assert status == 2
    assert "Line 2 of" in error
