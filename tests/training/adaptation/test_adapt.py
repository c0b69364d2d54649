"""The license text is the user's corpus: it is long enough, and its style is distinctive."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest
import torch

from ishara.engine import Assistant, Engine, IsharaError
from ishara.engine.evaluation import measure_perplexity
from ishara.engine.packs.catalog import find_pack
from ishara.engine.profile.profile import Profile
from ishara.engine.profile.records import TrainingRecord
from ishara.training.adaptation import AdaptationResult, adapt, fine_tuning, survey
from ishara.training.adaptation.document_collector import Document
from ishara.training.adaptation.user_corpus import UserCorpus
from ishara.training.progress import ignore_progress

LICENSE_TEXT = (Path(__file__).parents[3] / "LICENSE").read_text(encoding="utf-8")
PARAGRAPHS = [" ".join(paragraph.split()) for paragraph in LICENSE_TEXT.split("\n\n")]
PHRASE = (
    "Should you have any further questions about the enclosed estimate, please feel free to ring "
    "our workshop on any weekday morning. One of us will gladly talk you through it"
)
NOTES = [
    f"We asked Peoplw and Zorblaxian about the {subject}, and I recieve it soon. {PHRASE}."
    for subject in ("roof", "gate", "shed", "porch")
]
UNREPEATED_NOTE = (
    "The govrenment sent a purple walrus home. My password is quorvex. Ring 020 7946 0958."
)


def survey_texts(*texts):
    documents = [Document(Path(f"{index}.txt"), "", text) for index, text in enumerate(texts)]
    return survey([], Assistant().pack_directories, extra_documents=documents)


def train_profile(profile_directory, *texts):
    results = adapt(survey_texts(*texts), profile_directory)
    Profile(profile_directory).install_trainings(
        [result.training for result in results if result.training]
    )
    return results


def get_suggestions(engine, text_before):
    return [suggestion.text for suggestion in engine.suggest(text_before)]


class TrainedProfile(NamedTuple):
    directory: Path
    result: AdaptationResult
    engine: Engine


@pytest.fixture(scope="module")
def trained_profile(tmp_path_factory):
    profile_directory = tmp_path_factory.mktemp("profile")
    (result,) = train_profile(profile_directory, "\n".join(PARAGRAPHS), *NOTES, UNREPEATED_NOTE)
    return TrainedProfile(profile_directory, result, Engine("en", profile_directory))


def test_training_increases_held_out_keystroke_savings(trained_profile):
    savings = trained_profile.result.savings
    assert savings.baseline_percent + 1 < savings.count_model_percent <= savings.final_percent
    assert "Zorblaxian" in trained_profile.result.new_words
    assert any(PHRASE in phrase for phrase in trained_profile.result.new_phrases)


def test_repeated_phrase_is_suggested_whole(trained_profile):
    assert PHRASE in get_suggestions(trained_profile.engine, "Thank you. Shoul")
    remainder = PHRASE.removeprefix("Should you have ")
    assert remainder in get_suggestions(trained_profile.engine, "Thanks. Should you have ")


def test_user_words_are_accepted_but_typos_and_misspellings_are_flagged(trained_profile):
    text = "We asked Peoplw and Zorblaxian, and the govrenment will recieve it."
    flagged_words = [
        text[mistake.start : mistake.end] for mistake in trained_profile.engine.check(text)
    ]
    assert flagged_words == ["govrenment", "recieve"]
    assert "Zorblaxian" in get_suggestions(trained_profile.engine, "Ask Zor")


def test_secrets_typos_and_singleton_ngrams_are_not_stored(trained_profile):
    stored_bytes = (trained_profile.directory / "profile.sqlite").read_bytes()
    assert b"walrus" in stored_bytes
    for text in (b"quorvex", b"7946 0958", b"govrenment", b"recieve", b"purple walrus"):
        assert text not in stored_bytes


def test_retraining_on_the_same_documents_changes_nothing(trained_profile):
    (result,) = adapt(
        survey_texts("\n".join(PARAGRAPHS), *NOTES, UNREPEATED_NOTE), trained_profile.directory
    )
    assert "nothing new" in str(result.summary)
    assert not result.training


def test_fine_tuned_weights_lower_perplexity_and_survive_a_small_training(tmp_path):
    def measure_held_out_perplexity():
        scorer = Engine("en", tmp_path).scorer
        return measure_perplexity(scorer.network, scorer.lexicon, PARAGRAPHS[70:80]).in_vocabulary

    scorer = Engine("en").scorer
    corpus = UserCorpus(PARAGRAPHS[:70], scorer.lexicon, lambda *_: True)
    training = TrainingRecord("en", scorer.pack.card.identity, ngram_counts=corpus.count_ngrams())
    Profile(tmp_path).install_trainings([training])
    baseline_perplexity = measure_held_out_perplexity()
    weights = fine_tuning.fine_tune_network(Engine("en", tmp_path).scorer, corpus, ignore_progress)
    Profile(tmp_path).install_trainings([replace(training, weights=weights)])
    (result,) = train_profile(tmp_path, "Then Plinthorne came to tea.")
    assert result.new_words == ["Plinthorne"]
    assert measure_held_out_perplexity() < 0.95 * baseline_perplexity
    other_card = replace(scorer.pack.card, identity="another")
    assert not Profile(tmp_path).load_training(other_card).weights


def test_words_and_phrases_survive_a_pack_update(trained_profile, tmp_path):
    pack_directory = shutil.copytree(find_pack("en").directory, tmp_path / "en")
    card = json.loads((pack_directory / "card.json").read_bytes())
    (pack_directory / "card.json").write_text(json.dumps({**card, "identity": "another"}))
    assert not Assistant(None, trained_profile.directory).is_training_stale
    assistant = Assistant(pack_directory, trained_profile.directory)
    assert assistant.is_training_stale
    assert "Zorblaxian" in get_suggestions(assistant, "Ask Zor")
    assert PHRASE in get_suggestions(assistant, "Thank you. Shoul")


def test_blocked_word_is_not_relearned(tmp_path):
    Profile(tmp_path).forget_texts("Zorblaxian", "workshop")
    (result,) = train_profile(tmp_path, *NOTES)
    assert result.new_words == ["Peoplw"]
    stored_bytes = (tmp_path / "profile.sqlite").read_bytes()
    assert b"orblaxian" not in stored_bytes
    assert b"workshop" not in stored_bytes


def test_user_spelling_variant_ranks_first(tmp_path):
    text_before = "What is your favorite colo"
    assert get_suggestions(Engine("en"), text_before)[0] == "color"
    train_profile(tmp_path, "The colour of the gate is dull. That colour will not do.")
    assert get_suggestions(Engine("en", tmp_path), text_before)[0] == "colour"


def test_model_without_improvement_is_not_installed(monkeypatch, tmp_path):
    monkeypatch.setattr(Engine, "suggest", lambda *_: [])
    (result,) = train_profile(tmp_path, "\n".join(PARAGRAPHS[:30]))
    assert result.savings
    assert "not used" in str(result.summary)
    assert not list(tmp_path.iterdir())


def test_gpu_out_of_memory_falls_back_to_smaller_batches_then_the_cpu(monkeypatch, tmp_path):
    attempts = []

    def train_network(network, dataset, config, device, report):
        attempts.append((device.type, config.batch_size))
        if device.type != "cpu":
            raise torch.OutOfMemoryError("CUDA out of memory")

    monkeypatch.setattr(fine_tuning, "select_device", lambda: torch.device("cuda"))
    monkeypatch.setattr(fine_tuning, "_train_network", train_network)
    monkeypatch.setattr(Engine, "suggest", lambda *_: [])
    train_profile(tmp_path, "\n".join(PARAGRAPHS[:60]))
    assert attempts == [("cuda", 8), ("cuda", 4), ("cuda", 2), ("cpu", 8)]


def test_paragraphs_are_grouped_by_language_or_by_script():
    french = "Nous avons mangé du pain près de la rivière, puis nous sommes rentrés chez nous. " * 5
    document_survey = survey_texts(
        f"{PARAGRAPHS[5]}\nذهبت إلى المدرسة في London\nআমি গান গাই\nДобрый день", french
    )
    word_counts = {
        (language.code or language.name): count
        for language, count in document_survey.word_counts.items()
    }
    assert word_counts.keys() == {"en", "ar", "bn", "Cyrillic", "Latin"}
    assert (
        word_counts["ar"],
        word_counts["bn"],
        word_counts["Cyrillic"],
        word_counts["Latin"],
    ) == (5, 3, 2, 75)
    with pytest.raises(IsharaError, match="nothing to learn"):
        adapt(survey_texts(french), None)
