"""Corrupt and oversized profiles."""

import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from ishara.engine import Engine, IsharaError
from ishara.engine.packs.catalog import find_pack
from ishara.engine.profile import queries
from ishara.engine.profile.import_export import import_profile
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import FineTunedWeights, Ngram, Phrase, TrainingRecord

PAGE_SIZE = 4096
INFINITE_QUERY = (
    "WITH RECURSIVE n(word) AS (SELECT 'a' UNION ALL SELECT word FROM n) SELECT * FROM n"
)


@pytest.fixture
def database_path(profile_directory):
    profile = Profile(profile_directory)
    ngrams = {Ngram("", "zarvikon"): 3, Ngram("met", "zarvikon"): 3}
    profile.install_trainings(
        [TrainingRecord("en", ngram_counts=ngrams, phrases=[Phrase("We met Zarvikon", 1, 3)])]
    )
    profile.set_abbreviation("brb", "be right back")
    return profile_directory / "profile.sqlite"


def execute_script(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def assert_pack_works(facade):
    assert facade.suggest("Thank you ver")[0].text == "very"
    assert facade.check("I recieve it.")[0].fixes[0] == "receive"


@pytest.mark.parametrize("page_index", range(9))
def test_corrupt_page_is_reported_once_and_pack_works(
    create_typist, database_path, caplog, page_index
):
    data = bytearray(database_path.read_bytes())
    assert len(data) == 9 * PAGE_SIZE
    data[page_index * PAGE_SIZE : (page_index + 1) * PAGE_SIZE] = b"\xff" * PAGE_SIZE
    database_path.write_bytes(data)
    typist = create_typist()
    assert_pack_works(typist.assistant)
    typist.type_text("We keep typing words ")
    typist.assistant.finish_learning()
    assert_pack_works(typist.assistant)
    assert caplog.text.count("is damaged") == 1
    assert database_path.read_bytes() == data


def test_corruption_after_opening_is_reported_and_repair_is_detected(
    database_path, profile_directory, caplog
):
    engine, data = Engine("en", profile_directory), database_path.read_bytes()
    database_path.write_bytes(data[:5000])
    assert_pack_works(engine)
    assert "is damaged" in str(engine.profile.pop_warning())
    assert engine.profile.pop_warning() is None
    database_path.write_bytes(data)
    engine.profile.refresh_if_changed()
    engine.profile.write_buffer.add_count("en", Ngram("", "kite"), 1)
    assert "kite" in engine.profile.list_words_and_phrases()[0]


def test_blocklist_applies_when_another_table_is_corrupt(database_path, profile_directory):
    Profile(profile_directory).forget_texts("very")
    execute_script(database_path, "INSERT INTO added VALUES (CAST(x'ff' AS TEXT))")
    engine = Engine("en", profile_directory)
    assert engine.profile.pop_warning()
    assert engine.suggest("Thank you ver")[0].text != "very"


def test_random_byte_corruption_raises_only_ishara_error(database_path, profile_directory):
    data, generator = database_path.read_bytes(), random.Random(0)
    offsets = [offset for offset, byte in enumerate(data) if byte]
    error_count = 0
    for _ in range(120):
        corrupt_data = bytearray(data)
        corrupt_data[generator.choice(offsets)] = generator.randrange(256)
        database_path.write_bytes(corrupt_data)
        profile = Profile(profile_directory, strict=False)
        profile.get_transliterations("bn", "koro")
        try:
            profile.list_words_and_phrases()
        except IsharaError:
            error_count += 1
    assert error_count


@pytest.mark.parametrize(
    "script",
    [
        f"DROP TABLE added; CREATE VIEW added AS {INFINITE_QUERY}",
        "CREATE TRIGGER fill AFTER INSERT ON grams BEGIN SELECT zeroblob(1e9); END",
        "UPDATE grams SET word = 'a' || char(10) || 'b'",
        "UPDATE grams SET word = CAST(x'ff' AS TEXT)",
        "UPDATE grams SET count = 9223372036854775807",
        "UPDATE trainings SET sources = '7'",
        "UPDATE trainings SET sources = replace(hex(zeroblob(100000)), '0', '[')",
    ],
)
def test_invalid_content_is_not_imported_and_is_reported(
    database_path, profile_directory, tmp_path, script
):
    execute_script(database_path, script)
    with pytest.raises(IsharaError, match="damaged"):
        import_profile(database_path, tmp_path / "new")
    assert not (tmp_path / "new").exists()
    engine = Engine("en", profile_directory)
    assert engine.suggest("We met zarv")
    assert engine.profile.pop_warning()


@pytest.mark.parametrize("fault", ["none", "layer shape", "vector width", "nan"])
def test_weights_are_used_only_if_valid_for_pack(profile_directory, fault):
    pack = find_pack("en")
    layers = dict(pack.read_arrays("layers"))
    width = layers["lstm.weight_ih_l0"].shape[1] + (fault == "vector width")
    embeddings = np.full((1, width), np.nan if fault == "nan" else 0.1, np.float32)
    if fault == "layer shape":
        layers["mix.bias"] = np.zeros(100_000, np.float32)
    weights = FineTunedWeights(layers, ["kite"], embeddings)
    Profile(profile_directory).install_trainings(
        [TrainingRecord("en", pack.card.identity, weights=weights)]
    )
    engine = Engine("en", profile_directory)
    assert_pack_works(engine)
    assert bool(engine.profile.pop_warning()) == (fault != "none")


def test_too_many_ngrams_are_not_imported_and_not_loaded(database_path, tmp_path, monkeypatch):
    monkeypatch.setattr(queries, "_MAX_NGRAM_COUNT", 1)
    with pytest.raises(IsharaError, match="too large"):
        import_profile(database_path, tmp_path / "new")
    assert "too large" in str(Engine("en", database_path.parent).profile.pop_warning())


def test_read_stops_at_byte_limit(database_path, profile_directory):
    with (
        pytest.raises(IsharaError, match="too large"),
        Profile(profile_directory).database.begin_read(max_bytes=10_000) as connection,
    ):
        connection.execute(INFINITE_QUERY).fetchall()
