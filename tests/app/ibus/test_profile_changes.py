from ishara.engine.profile.import_export import erase_profile
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import Ngram, TrainingRecord


def test_profile_erase_takes_effect_mid_word(desktop):
    directory = desktop.profile_directory
    field = desktop.open_field().type_keys("we met ")
    Profile(directory).install_trainings(
        [TrainingRecord("en", ngram_counts={Ngram("", "zarvikon"): 5})]
    )
    assert field.type_keys("zarv").wait_for_suggestions()[0] == "zarvikon"
    erase_profile(directory)
    assert "zarvikon" not in field.type_keys("\t").text
    field.call_method("FocusOut")
    assert not {"zarvikon", "we"} & set(Profile(directory).list_words_and_phrases()[0])
