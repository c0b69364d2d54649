"""Builds that continue from an existing pack."""

import shutil

import numpy as np
import pytest

from ishara.engine import Engine, IsharaError
from ishara.engine.models.base import History
from ishara.engine.packs.pack import LanguagePack, get_model_path
from ishara.engine.storage.tensors import write_arrays
from ishara.training.build import build


@pytest.fixture(scope="module")
def new_corpus_path(tmp_path_factory, generate_text):
    """A corpus whose nouns and fixed phrase differ from those of the base packs."""
    path = tmp_path_factory.mktemp("new_corpus") / "new.txt"
    path.write_text(generate_text(seed=5, consonants="bdg", phrase="Hauskaa iltaa Oulu."), "utf-8")
    return path


def test_continued_pack_covers_both_corpora_and_keeps_other_models(
    run_build, tmp_path, trained_pack, new_corpus_path
):
    pack_directory = shutil.copytree(trained_pack.directory, tmp_path / "out")
    write_arrays(get_model_path(pack_directory, "extra"), {"values": np.arange(3)})
    assert run_build("--from", pack_directory, new_corpus_path)[0] == 0
    pack, engine = LanguagePack(pack_directory), Engine(pack_directory)
    assert engine.suggest("Hyvää huomenta ")[0].text == "Helsinki"
    assert engine.suggest("Hauskaa iltaa ")[0].text == "Oulu"
    base_words = Engine(trained_pack.directory).scorer.vocabulary.words
    assert set(engine.scorer.vocabulary.words) > set(base_words)
    assert pack.read_arrays("extra")["values"].tolist() == [0, 1, 2]
    assert [source["file"] for source in pack.card.sources] == ["text.txt", "new.txt"]
    assert pack.card.training["continues"] == trained_pack.card.identity != pack.card.identity


def compute_logits(scorer, words):
    embeddings = scorer.network.embeddings.embed_words(scorer.lexicon.encode_words(words))
    return embeddings @ scorer.network.predict_next(History(["<start>", "tulee"])).query


def test_continued_network_starts_from_base_weights(tmp_path, trained_pack, new_corpus_path):
    negligible_training = {"schedule": {"passes": 0.01, "learning_rate": 1e-6}}
    pack = build([new_corpus_path], tmp_path / "fi", negligible_training, base=trained_pack)
    base_scorer, scorer = Engine(trained_pack.directory).scorer, Engine(pack.directory).scorer
    common_ids = slice(1, base_scorer.vocabulary.common_word_count)
    words = base_scorer.vocabulary.words[common_ids]
    assert scorer.vocabulary.words[common_ids] != words  # the ids have changed
    expected = compute_logits(base_scorer, words)
    assert expected.std() > 0.5
    assert compute_logits(scorer, words) == pytest.approx(expected, abs=0.15)


@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        ({"language": "ar"}, "another script"),
        ({"network": {"cells": 32}}, "cannot resize"),
        ({"vectors": {"method": "word2vec"}}, "that pack's vectors"),
    ],
)
def test_build_rejects_overrides_that_conflict_with_base_pack(
    overrides, expected_message, tmp_path, pack, new_corpus_path
):
    with pytest.raises(IsharaError, match=expected_message):
        build([new_corpus_path], tmp_path / "fi", overrides, base=pack)
