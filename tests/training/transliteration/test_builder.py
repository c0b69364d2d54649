import shutil
from itertools import product

import numpy as np
import pytest
import torch

from ishara.engine import IsharaError
from ishara.engine.languages.bengali.letters import ALPHABET, key_to_letters
from ishara.engine.packs.catalog import find_pack
from ishara.engine.packs.pack import LanguagePack
from ishara.engine.storage.tensors import encode_strings
from ishara.engine.transliteration.bengali.channel_model import (
    ChannelModel,
    RomanizationStyle,
    build_letter_windows,
)
from ishara.training.transliteration.alignment import TransliterationPair, align_pairs
from ishara.training.transliteration.builder import add_transliteration_model
from ishara.training.transliteration.network import ChannelNetwork


@pytest.fixture
def pack_directory(tmp_path):
    """A pack with only the card and the vocabulary of the bundled Bengali pack."""
    for name in ("card.json", "vocabulary.safetensors"):
        shutil.copy(find_pack("bn").directory / name, tmp_path)
    return tmp_path


def test_align_pairs_assigns_one_chunk_per_letter():
    pairs = [
        TransliterationPair("kokhon", key_to_letters("কখন")),
        TransliterationPair("bhasha", key_to_letters("ভাষা")),
    ]
    assert align_pairs(pairs) == [["k", "o", "kh", "o", "n", ""], ["bh", "a", "sh", "a"]]


def test_model_learns_romanization_that_avro_lacks(pack_directory):
    syllables = {"ma": "মা", "li": "লি", "nu": "নু", "xa": "শা", "xi": "শি"}
    rows = [
        "".join(latin_syllables) + "\t" + "".join(map(syllables.get, latin_syllables))
        for latin_syllables in product(syllables, repeat=3)
    ]
    pairs_path = pack_directory / "pairs.tsv"
    pairs_path.write_text("\n".join(["a heading", "", *rows]), encoding="utf-8")
    add_transliteration_model(pack_directory, [pairs_path])
    model = ChannelModel(LanguagePack(pack_directory).read_arrays("phonetic"))
    words = [key_to_letters(word) for word in ("শিমা", "লিমা", "শিমালি")]
    likelihoods = model.compute_likelihoods(["xima"] * 3, words, RomanizationStyle.ANY)
    assert likelihoods.full[0] > 0.3 > 0.01 > likelihoods.full[1]
    assert likelihoods.prefix[2] > 0.3 > 0.01 > likelihoods.full[2]


def test_file_without_valid_pairs_is_rejected(pack_directory):
    pairs_path = pack_directory / "pairs.tsv"
    pairs_path.write_text("আমি\tami\n" * 50, encoding="utf-8")
    with pytest.raises(IsharaError, match=r"pairs\.tsv needs at least"):
        add_transliteration_model(pack_directory, [pairs_path])


def test_numpy_likelihood_sums_torch_probabilities_over_alignments():
    torch.manual_seed(0)
    chunks = ["", "a", "k", "ka"]
    network = ChannelNetwork(len(chunks))
    arrays = {key: tensor.numpy() for key, tensor in network.export_weights().items()}
    arrays |= {"chunks": encode_strings(chunks), "habits": np.zeros((len(ALPHABET), len(chunks)))}
    windows = torch.from_numpy(build_letter_windows(["কা"])).long()
    probabilities = network(windows, torch.tensor([RomanizationStyle.ENGLISH] * 2)).softmax(1)
    consonant, vowel = (dict(zip(chunks, row, strict=True)) for row in probabilities.tolist())
    # The alignment ("ka", "") is excluded, because it leaves the last sound untyped.
    expected = consonant["k"] * vowel["a"] + consonant[""] * vowel["ka"]
    likelihoods = ChannelModel(arrays).compute_likelihoods(["ka"], ["কা"], RomanizationStyle.ENGLISH)
    assert likelihoods.full[0] == pytest.approx(expected, rel=1e-4)
