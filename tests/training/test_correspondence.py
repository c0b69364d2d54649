import shutil

import pytest

from ishara.engine import Engine
from ishara.engine.errors import IsharaError
from ishara.engine.installation.validation import validate_pack
from ishara.engine.packs.pack import LanguagePack, get_model_path
from ishara.engine.storage.tensors import decode_strings, encode_strings, write_arrays
from ishara.training.build import build
from ishara.training.correspondence import estimate_correspondence_model
from ishara.training.pipeline.optional_models import OptionalModelInputs, find_correspondence_file

LETTER = "Arvoisa hyvä Vastaanottaja,\nKiitos viestistäsi.\nYstävällisin terveisin\nMaija\n\n"
PRIVATE_LETTER = "Arvoisa hyvä naapuri,\nAvain löytyy portailta.\n"


@pytest.fixture(scope="module")
def letters_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("letters") / "letters.txt"
    path.write_text(LETTER * 5 + PRIVATE_LETTER, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def letter_pack(tmp_path_factory, corpus_path, letters_path, create_overrides):
    directory = tmp_path_factory.mktemp("packs") / "fi"
    inputs = OptionalModelInputs(correspondence=[letters_path])
    overrides = {**create_overrides(), "min_documents": 2}
    return build([corpus_path], directory, overrides, optional_inputs=inputs)


@pytest.mark.parametrize(
    ("text_before", "expected"),
    [
        ("", "Arvoisa"),
        ("Ystävällisin ", "terveisin"),
        ("Kiitos v", "viestistäsi"),
        ("Arvoisa hyvä ", "Vastaanottaja"),
    ],
)
def test_pack_suggests_formulas_outside_its_vocabulary(letter_pack, text_before, expected):
    engine = Engine(letter_pack.directory)
    assert expected.lower() not in engine.scorer.vocabulary.ids
    assert engine.suggest(text_before)[0].text == expected


def test_model_stores_no_signature_and_nothing_of_a_single_letter(letter_pack):
    arrays = letter_pack.read_arrays("correspondence")
    words = decode_strings(arrays["words"])
    assert "terveisin" in words
    assert {"maija", "avain", "naapuri"}.isdisjoint(words)
    assert decode_strings(arrays["capitalized"]) == ["arvoisa hyvä vastaanottaja"]


def test_card_lists_the_letters(letter_pack):
    assert [source["file"] for source in letter_pack.card.sources] == ["text.txt", "letters.txt"]


def test_continued_pack_keeps_the_model(run_build, letter_pack, corpus_path, tmp_path):
    assert run_build("--from", letter_pack.directory, corpus_path)[0] == 0
    assert Engine(tmp_path / "out").suggest("Ystävällisin ")[0].text == "terveisin"


def test_option_accepts_a_path_or_a_bundled_code(run_build, corpus_path):
    status, error = run_build("--lang", "fi", "--correspondence", "missing.txt", corpus_path)
    assert status != 0 and "missing.txt does not exist" in error
    assert all(find_correspondence_file(code).is_file() for code in ("ar", "bn", "en"))


@pytest.mark.parametrize("text", ["", "تحية طيبة وبعد\n"])
def test_letters_without_words_of_the_script_are_rejected(pack, tmp_path, text):
    (tmp_path / "letters.txt").write_text(text, encoding="utf-8")
    lexicon = Engine(pack.directory).scorer.lexicon
    with pytest.raises(IsharaError, match="too few words"):
        estimate_correspondence_model([tmp_path / "letters.txt"], lexicon, 1)


def test_truncated_word_list_is_rejected(letter_pack, tmp_path):
    directory = shutil.copytree(letter_pack.directory, tmp_path / "fi")
    arrays = {**letter_pack.read_arrays("correspondence"), "words": encode_strings(["kiitos"])}
    write_arrays(get_model_path(directory, "correspondence"), arrays)
    with pytest.raises(IsharaError):
        validate_pack(LanguagePack(directory))
