import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ishara.engine import IsharaError
from ishara.engine.profile.import_export import export_profile, import_profile
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, Phrase, TrainingRecord

SCRIPT_PREAMBLE = """
import pathlib, sys
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, TrainingRecord
profile = Profile(pathlib.Path(sys.argv[1]))
"""

requires_posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions or limits")


def build_training(*words, language="en", phrases=()):
    ngram_counts = {Ngram("", word): 2 for word in words}
    return TrainingRecord(
        language, "a pack", [], ngram_counts, [Phrase(text, 1, 3) for text in phrases]
    )


def read_words(profile_directory):
    return Profile(profile_directory).list_words_and_phrases()[0]


def start_script(script, profile_directory):
    """Run `script` in a new process, in which `profile` is open on `profile_directory`."""
    command = [sys.executable, "-c", SCRIPT_PREAMBLE + script, profile_directory]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


@requires_posix
def test_profile_and_export_are_readable_only_by_owner(profile_directory, tmp_path):
    profile = Profile(profile_directory)
    profile.add_word("quorvex")
    export_profile(profile, tmp_path / "export")
    for path in (profile_directory, *profile_directory.iterdir(), tmp_path / "export"):
        assert not path.stat().st_mode & 0o077


def test_concurrent_processes_lose_no_updates(profile_directory):
    script = """
for number in range(20):
    profile.write_buffer.add_count("en", Ngram("", "shared"), 1)
    profile.add_word("{}" + "x" * number)
profile.write_buffer.add_count("en", Ngram("", "shared"), 1)  # flushed at exit
"""
    for process in [start_script(script.format(name), profile_directory) for name in "abc"]:
        process.communicate()
        assert process.returncode == 0
    assert len(read_words(profile_directory)) == 3 * 20 + 1
    with Profile(profile_directory).database.begin_read() as connection:
        assert connection.execute("SELECT count FROM grams").fetchall() == [(3 * 21,)]


def test_word_blocked_by_another_process_is_not_stored(create_typist):
    first_typist, second_typist = create_typist(), create_typist()
    second_typist.assistant.profile.forget_texts("zorblaxian")
    first_typist.type_text("We met Zorblaxian today ")
    assert "zorblaxian" not in first_typist.read_stored_text()
    assert "Zorblaxian" not in first_typist.get_suggestions("Ask Zorb")


def test_termination_during_install_keeps_previous_data(profile_directory):
    Profile(profile_directory).install_trainings([build_training("old")])
    script = """
import os
class ExitingList(list):
    def __iter__(self):
        os._exit(9)
ngram_counts = {Ngram("", f"w{index}"): 1 for index in range(150_000)}
profile.install_trainings([TrainingRecord("en", ngram_counts=ngram_counts, phrases=ExitingList())])
"""
    size = (profile_directory / "profile.sqlite").stat().st_size
    start_script(script, profile_directory).communicate()
    assert (profile_directory / "profile.sqlite").stat().st_size > size  # the write had started
    assert read_words(profile_directory) == ["old"]


@requires_posix
def test_full_disk_is_reported_and_keeps_previous_data(profile_directory):
    Profile(profile_directory).install_trainings([build_training("old")])
    script = """
import resource
from ishara.engine import IsharaError
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    ngram_counts = {Ngram("", f"w{index}"): 1 for index in range(20_000)}
    profile.install_trainings([TrainingRecord("en", ngram_counts=ngram_counts)])
except IsharaError as error:
    print(error.template)
"""
    assert b"could not be saved" in start_script(script, profile_directory).communicate()[0]
    assert read_words(profile_directory) == ["old"]


def test_failed_flush_is_reported_once_and_retried(typist, profile_directory):
    typist.type_text("one ")
    profile_directory.write_text("not a directory")
    typist.assistant.finish_learning()
    with pytest.raises(IsharaError, match="is a file"):
        typist.type_text("two ")
    typist.type_text("three ")
    profile_directory.unlink()
    typist.assistant.finish_learning()
    assert read_words(profile_directory) == ["one", "three", "two"]


def test_trainings_accumulate_and_last_can_be_undone_and_redone(profile_directory):
    profile = Profile(profile_directory)
    with pytest.raises(IsharaError, match="not been trained"):
        profile.restore_previous_training()
    profile.install_trainings([build_training("first"), build_training("أول", language="ar")])
    profile.install_trainings([build_training("second")])
    assert read_words(profile_directory) == ["first", "second", "أول"]
    assert profile.restore_previous_training() == ["en"]
    assert read_words(profile_directory) == ["first", "أول"]
    profile.restore_previous_training()
    assert read_words(profile_directory) == ["first", "second", "أول"]


def test_forget_applies_to_previous_and_future_trainings(profile_directory):
    profile = Profile(profile_directory)
    training = build_training(
        "zorblaxian", "kite", phrases=["ask Zorblaxian first", "go fly a kite now"]
    )
    profile.install_trainings([training])
    profile.install_trainings([training])
    profile.forget_texts("Zorblaxian", "Fly a kite!")
    for apply_change in (
        profile.restore_previous_training,
        lambda: profile.install_trainings([training]),
    ):
        apply_change()
        assert profile.list_words_and_phrases() == (["kite"], [])
        assert b"orblaxian" not in (profile_directory / "profile.sqlite").read_bytes()


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("كتب", "كَتَـبَ"),
        ("বাড\N{BENGALI SIGN NUKTA}ি", "বা\N{BENGALI LETTER RRA}ি"),
        ("don't", "DON’T"),
    ],
)
def test_forget_matches_any_encoding_of_word(profile_directory, key, text):
    profile = Profile(profile_directory)
    profile.install_trainings([build_training(key, "kite")])
    profile.forget_texts(text)
    assert read_words(profile_directory) == ["kite"]


def test_transliterations_keep_order_and_respect_privacy_secrets_and_blocklist(profile_directory):
    profile = Profile(profile_directory)
    for word in ("কর", "কর", "করো"):
        profile.record_transliteration("bn", "koro", word, "তুমি ")
    profile.record_transliteration("bn", "golap", "গোলাপ", "পাসওয়ার্ড: ")
    profile.is_private = True
    profile.record_transliteration("bn", "koro", "কোরো", "")
    profile.write_buffer.flush()
    assert (
        Profile(profile_directory).get_transliterations("bn", "koro")
        == profile.get_transliterations("bn", "koro")
        == ["কর", "করো"]
    )
    assert not profile.get_transliterations("bn", "golap")
    profile.forget_texts("করো")
    assert (
        Profile(profile_directory).get_transliterations("bn", "koro")
        == profile.get_transliterations("bn", "koro")
        == ["কর"]
    )


def test_import_restores_export_and_never_overwrites_profile(profile_directory, tmp_path):
    profile = Profile(profile_directory)
    profile.install_trainings([build_training("kite", phrases=["fly a kite"])])
    profile.set_abbreviation("brb", "be right back")
    profile.forget_texts("zorblaxian")
    export_profile(profile, tmp_path / "export")
    import_profile(tmp_path / "export", tmp_path / "new")
    imported_profile = Profile(tmp_path / "new")
    assert imported_profile.list_words_and_phrases() == (["kite"], ["fly a kite"])
    assert imported_profile.dictionary.abbreviations == profile.dictionary.abbreviations
    assert "Zorblaxian" in imported_profile.dictionary.blocklist
    with pytest.raises(IsharaError, match="already a profile"):
        import_profile(tmp_path / "export", profile_directory)


@pytest.mark.parametrize(
    "corrupt_bytes", [lambda data: b"", lambda data: b"text" * 99, lambda data: data[:9000]]
)
def test_import_rejects_corrupt_export_and_creates_no_profile(
    profile_directory, tmp_path, corrupt_bytes
):
    export_profile(Profile(profile_directory), file := tmp_path / "export")
    file.write_bytes(corrupt_bytes(file.read_bytes()))
    with pytest.raises(IsharaError, match="damaged"):
        import_profile(file, tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_newer_format_version_is_rejected(profile_directory):
    Profile(profile_directory).add_word("kite")
    with closing(sqlite3.connect(profile_directory / "profile.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 2")
    with pytest.raises(IsharaError, match="newer Ishara"):
        Profile(profile_directory)


def test_erase_discards_buffered_counts_and_keeps_unrelated_files(typist, profile_directory):
    typist.assistant.profile.add_word("Quorvex")
    typist.type_text("We met Zorblaxian.")
    (profile_directory / "letter.txt").write_text("mine")
    typist.assistant.erase_profile()
    assert typist.read_stored_text() == "mine"
    assert "Quorvex" not in typist.get_suggestions("Ask Quorv")


@given(st.text(max_size=12))
def test_any_text_is_rejected_or_can_be_added_and_forgotten(text):
    profile = Profile()
    try:
        profile.add_word(text)
    except IsharaError:
        return
    assert profile.is_added(text.strip())
    profile.forget_texts(text)
    assert not profile.is_added(text.strip())
