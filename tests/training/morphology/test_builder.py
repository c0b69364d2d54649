from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import torch

from ishara.engine import IsharaError
from ishara.engine.languages.arabic.diacritics import (
    DIACRITIC_CLASSES,
    UNKNOWN_CLASS,
    parse_diacritics,
)
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS, START_TOKEN
from ishara.engine.morphology import Morphology, remove_diacritics
from ishara.engine.morphology.diacritic_features import DiacriticFeatureExtractor
from ishara.engine.morphology.diacritizer import Diacritizer, TokenFeatures, parse_token
from ishara.engine.packs.pack import PackCard, get_model_path
from ishara.engine.storage.tensors import decode_strings, encode_strings, write_arrays
from ishara.training.morphology.builder import add_morphology
from ishara.training.morphology.diacritizer import train_diacritizer
from ishara.training.morphology.diacritizer_network import DiacritizerInputs, DiacritizerNetwork
from ishara.training.morphology.readers import read_lemmas, read_treebank
from ishara.training.morphology.vocalized_corpus import add_implied_diacritics

LEMMAS = "lemma\troot\tclass\nكَتَبَ\tكتب\tverb\nكَاتِبٌ\tكتب\tnoun\nدَرْسٌ\tدرس\tnoun\nخَلِيجٌ\tخليج\tnoun\n"
SEGMENTS = [  # FORM, UPOS and MISC
    ("و", "CCONJ", "SpaceAfter=No"),
    ("كتب", "VERB", "_"),
    ("درس", "NOUN", "SpaceAfter=No"),
    ("ه", "PRON", "SpaceAfter=No"),
    (".", "PUNCT", "_"),
]
VOCALIZED_TEXT = "جَاءَ الْوَلَدُ مَعَ الْبِنْتِ.\nجَاءَتِ الْبِنْتُ مَعَ الْوَلَدِ.\n" * 10


class InputFiles(NamedTuple):
    lemmas: Path
    treebank: Path
    vocalized_text: Path


@pytest.fixture
def files(tmp_path):
    sentence = "".join(
        f"{token_id}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n"
        for token_id, (form, tag, misc) in enumerate(SEGMENTS, 1)
    )
    treebank = "".join(f"# newdoc id = {document_id}\n{sentence}\n" for document_id in range(20))
    contents = {"lemmas.tsv": LEMMAS, "tree.conllu": treebank, "vocalized.txt": VOCALIZED_TEXT}
    for name, text in contents.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return InputFiles(*(tmp_path / name for name in contents))


@pytest.fixture
def pack_directory(tmp_path):
    """An Arabic pack with only a card and a vocabulary of three words."""
    words = ["درس", "كاتب", "كتب"]
    size = len(SPECIAL_TOKENS) + len(words)
    vocabulary = {
        "words": encode_strings(words),
        "tiers": np.array([len(SPECIAL_TOKENS), size, size]),
        "forms": encode_strings([""] * size),
        "form_shares": np.zeros((size, 2), np.uint8),
        "misspellings": encode_strings([]),
        "mended": np.zeros(0, np.uint32),
        "log_priors": np.full(size, -4.0),
        "parts": np.zeros((size, 3), np.uint16),
        **dict.fromkeys(("prefixes", "stems", "suffixes"), encode_strings([""])),
    }
    PackCard("ar", "العربية", "Arab").write_json(tmp_path)
    write_arrays(get_model_path(tmp_path, "vocabulary"), vocabulary)
    return tmp_path


def test_add_morphology_trains_models_for_each_file_type(pack_directory, files):
    add_morphology(pack_directory, files)
    morphology = Morphology(pack_directory)
    assert morphology.diacritize("مع") != "مع"
    assert morphology.root("والدارسون") == "درس"  # by the pattern of كاتب
    assert [(word.segments, word.tags) for word in morphology.analyse("وكتب درسه.")] == [
        (("و", "كتب"), ("CCONJ", "VERB")),
        (("درس", "ه"), ("NOUN", "PRON")),
    ]


def test_read_treebank_holds_out_every_tenth_document(files):
    treebank = read_treebank(files.treebank)
    assert (len(treebank.training), len(treebank.holdout)) == (18, 2)


def test_read_treebank_skips_multiword_tokens_and_empty_nodes(files):
    expected = read_treebank(files.treebank)
    extra_rows = "".join(f"{token_id}\tوكتب" + "\t_" * 8 + "\n" for token_id in ("0.1", "1-2"))
    text = files.treebank.read_text("utf-8").replace("\n1\t", f"\n{extra_rows}1\t")
    files.treebank.write_text(text, "utf-8")
    assert read_treebank(files.treebank) == expected


def test_read_lemmas_discards_noun_listed_as_its_own_root(files):
    assert read_lemmas(files.lemmas)[-1].root == ""


@pytest.mark.parametrize(
    ("file_type", "expected_message"),
    [
        ("lemmas", "no lines of a lemma"),
        ("treebank", "CoNLL-U"),
        ("vocalized_text", "too little Arabic"),
    ],
)
def test_add_morphology_rejects_wrong_file_content(
    pack_directory, files, file_type, expected_message
):
    getattr(files, file_type).write_text(remove_diacritics(VOCALIZED_TEXT), encoding="utf-8")
    with pytest.raises(IsharaError, match=expected_message):
        add_morphology(pack_directory, files)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("كِتاب", "كِ تَ ا ?"),
        ("إلَى", "إِ لَ ى"),
        ("الجُنُونِ", "ا لْ جُ نُ و نِ"),
        ("الشَّمْسُ", "ا ل شَّ مْ سُ"),
        ("الاسْمُ", "ا ? ا سْ مُ"),
        ("الاِسْمُ", "ا لِ ا سْ مُ"),
    ],
)
def test_implied_diacritics_are_added(text, expected):
    word = add_implied_diacritics(parse_diacritics(text))
    letters = (
        "?" if class_id == UNKNOWN_CLASS else letter + DIACRITIC_CLASSES[class_id]
        for letter, class_id in zip(word.key, word.classes, strict=True)
    )
    assert " ".join(letters) == expected


def test_diacritizer_learns_case_endings_and_numpy_matches_torch(files):
    arrays = train_diacritizer([files.vocalized_text], read_lemmas(files.lemmas), epoch_count=900)
    diacritizer = Diacritizer(arrays)
    assert diacritizer.diacritize(remove_diacritics(VOCALIZED_TEXT)) == VOCALIZED_TEXT

    word_ids = {key: word_id for word_id, key in enumerate(decode_strings(arrays["common"]), 1)}
    network = DiacritizerNetwork(len(word_ids)).eval()
    network.import_weights(arrays)
    words = [parse_token(key, key) for key in (START_TOKEN, "جاء", "والكاتب", "<,>", "مع", "الولد")]
    features = TokenFeatures.from_words(words, DiacriticFeatureExtractor(arrays), word_ids)
    windows = np.arange(len(words))[None]
    inputs = DiacritizerInputs.from_windows(features, windows, torch.device("cpu"))
    for look_ahead in (True, False):
        expected = network(inputs, torch.tensor([look_ahead])).detach().numpy()
        assert diacritizer.compute_logits([words], look_ahead) == pytest.approx(expected, abs=1e-3)
