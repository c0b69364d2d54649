import json
import shutil

import pytest

from ishara.engine import Engine, IsharaError
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.packs.pack import LanguagePack, PackCard
from ishara.engine.packs.schema import SPECIAL_TOKEN_COUNT

MINIMAL_CARD = {"format": 1, "code": "en", "name": "English", "script": "Latn"}


@pytest.fixture
def pack_directory(engine_for, tmp_path):
    return shutil.copytree(engine_for("en").scorer.pack.directory, tmp_path / "حزمة")


def get_error_message(language):
    with pytest.raises(IsharaError) as error_info:
        Engine(language).suggest("Thank you ")
    return str(error_info.value)


def test_pack_loads_from_any_directory(engine_for, pack_directory):
    assert Engine(pack_directory).suggest("Thank you ") == engine_for("en").suggest("Thank you ")


def test_missing_pack_error_names_the_cause(tmp_path):
    assert "no pack for the language xx" in get_error_message("xx")
    assert "is not a language pack" in get_error_message(tmp_path)


@pytest.mark.parametrize("model_name", ["vocabulary", "vectors", "layers", "ngram", "mixture"])
@pytest.mark.parametrize("damage", ["missing", "truncated", "flipped bit"])
def test_damaged_model_error_names_the_file(pack_directory, model_name, damage):
    path = pack_directory / f"{model_name}.safetensors"
    data = bytearray(path.read_bytes())
    path.unlink()
    data[-9] ^= 1
    if damage != "missing":
        path.write_bytes(data[: len(data) // 2] if damage == "truncated" else data)
    expected = f"{path} is {'missing' if damage == 'missing' else 'damaged'}"
    assert expected in get_error_message(pack_directory)


@pytest.mark.parametrize("card_text", ["", "[]", '{"format": 1}', '{"format": "one"}'])
def test_damaged_card_error_names_the_file(pack_directory, card_text):
    (pack_directory / "card.json").write_text(card_text)
    assert "card.json is damaged" in get_error_message(pack_directory)


@pytest.mark.parametrize(
    "fields",
    [
        {"code": "en\n"},
        {"code": "../en"},
        {"name": " "},
        {"code": "xx", "script": "Abcd"},
        {"training": {"tokens": -1}},
        {"unknown_field": True},
    ],
    ids=str,
)
def test_card_with_an_invalid_field_is_rejected(tmp_path, fields):
    (tmp_path / "card.json").write_text(json.dumps(MINIMAL_CARD | fields))
    assert "card.json is damaged" in get_error_message(tmp_path)


def test_card_accepts_a_lone_surrogate_in_a_source_file_name(tmp_path):
    sources = [{"file": "caf\udce9.txt"}]
    (tmp_path / "card.json").write_text(json.dumps(MINIMAL_CARD | {"sources": sources}))
    card = LanguagePack(tmp_path).card
    assert (card, card.sources) == (PackCard("en", "English", "Latn"), sources)


def test_newer_format_error_asks_for_a_newer_version(pack_directory):
    (pack_directory / "card.json").write_text(json.dumps({"format": 99, "new_field": True}))
    assert "needs a newer Ishara" in get_error_message(pack_directory)


def test_tokenizer_has_the_special_token_count_of_the_pack_format():
    assert len(SPECIAL_TOKENS) == SPECIAL_TOKEN_COUNT
