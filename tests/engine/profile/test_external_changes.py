"""A second `Profile` on the same directory simulates another process."""

from ishara.engine import Engine
from ishara.engine.profile.import_export import erase_profile, export_profile, import_profile
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, TrainingRecord

TRAINING = TrainingRecord("en", ngram_counts={Ngram("", "zarvikon"): 5})


def is_suggested(facade):
    return "zarvikon" in [suggestion.text.lower() for suggestion in facade.suggest("We met zarv")]


def read_words(directory):
    return Profile(directory).list_words_and_phrases()[0]


def test_external_change_reaches_running_assistant_and_engine(typist, profile_directory, tmp_path):
    facades = typist.assistant, Engine("en", profile_directory)
    export_path = tmp_path / "export"
    for apply_change, expected in [
        (lambda: None, False),
        (lambda: Profile(profile_directory).install_trainings([TRAINING]), True),
        (lambda: Profile(profile_directory).restore_previous_training(), False),
        (lambda: Profile(profile_directory).restore_previous_training(), True),
        (
            lambda: (
                export_profile(Profile(profile_directory), export_path),
                erase_profile(profile_directory),
            ),
            False,
        ),
        (lambda: import_profile(export_path, profile_directory), True),
        (lambda: Profile(profile_directory).forget_texts("Zarvikon"), False),
    ]:
        apply_change()
        assert [is_suggested(facade) for facade in facades] == [expected, expected]


def test_external_erase_discards_typed_words_and_learning_resumes(typist, profile_directory):
    typist.type_text("We met Zarvikon and Zarvikon and Zarvikon and ")
    typist.assistant.finish_learning()
    assert is_suggested(typist.assistant)
    typist.type_text("Zarvikon and Zarvikon.")  # buffered, and pending in the learner
    erase_profile(profile_directory)
    typist.assistant.finish_learning()
    assert not profile_directory.exists()
    assert not is_suggested(typist.assistant)
    typist.type_text("kite ")
    typist.assistant.finish_learning()
    assert read_words(profile_directory) == ["kite"]


def test_buffered_write_does_not_reach_replacement_profile(profile_directory):
    profile = Profile(profile_directory)
    profile.add_word("kite")
    profile.record_transliteration("bn", "koro", "করো", "")
    profile.write_buffer.add_count("en", Ngram("", "zarvikon"), 1)
    erase_profile(profile_directory)
    Profile(profile_directory).add_word("lamp")
    profile.write_buffer.flush()
    assert read_words(profile_directory) == ["lamp"]
    assert not profile.is_added("kite")
    assert not profile.get_transliterations("bn", "koro")


def test_erase_discards_buffered_writes_before_file_exists(profile_directory):
    profile_directory.mkdir()
    profile = Profile(profile_directory)
    profile.write_buffer.add_count("en", Ngram("", "zarvikon"), 1)
    erase_profile(profile_directory)
    profile.write_buffer.flush()
    assert not profile_directory.exists()


def test_word_added_after_erase_is_stored(profile_directory):
    profile = Profile(profile_directory)
    profile.add_word("kite")
    erase_profile(profile_directory)
    profile.add_word("lamp")
    assert read_words(profile_directory) == ["lamp"]


def test_writes_by_same_assistant_do_not_reload_engine(typist):
    engine = typist.assistant.get_engine("en")
    typist.type_text("We met Zarvikon today ")
    typist.assistant.finish_learning()
    typist.assistant.profile.add_word("kite")
    assert typist.assistant.get_engine("en") is engine
