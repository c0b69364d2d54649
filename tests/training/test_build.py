import io
import json
import lzma
import random
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from ishara.engine import Engine
from ishara.engine.lexicon.tokenizer import START_TOKEN
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.models.ngram import KneserNey
from ishara.engine.packs.pack import LanguagePack, get_model_path
from ishara.training.build import build


def get_suggestions(pack, text_before, limit=3):
    return [suggestion.text for suggestion in Engine(pack.directory).suggest(text_before, limit)]


def test_pack_suggests_phrases_and_case_suffixes_of_its_corpus(trained_pack):
    assert get_suggestions(trained_pack, "Hyvää huomenta ")[0] == "Helsinki"
    assert all(word.endswith("sta") for word in get_suggestions(trained_pack, "Se tulee "))


def test_build_learns_suffixes_from_corpus(trained_pack):
    engine = Engine(trained_pack.directory)
    nouns = [word for word in engine.scorer.vocabulary.words if word.endswith(("ssa", "lle"))]
    correct_count = sum(engine.segment(noun).suffix == noun[-3:] for noun in nouns)
    assert len(nouns) > 100 and correct_count > 0.8 * len(nouns)


def test_card_credits_each_source_and_names_no_directory(
    tmp_path, corpus_path, generate_text, create_overrides
):
    news_path = tmp_path / "news.txt"
    news_path.write_text(generate_text(50, seed=1), encoding="utf-8")
    sources = [{"files": "news.*", "credit": "The Daily", "licence": "CC0"}]
    overrides = {**create_overrides(), "sources": sources}
    card = build([corpus_path, news_path], tmp_path / "fi", overrides).card
    assert (card.code, card.name, card.script) == ("fi", "suomi", "Latn")
    assert [(source["file"], source["credit"], source["licence"]) for source in card.sources] == [
        ("text.txt", "", "none stated"),
        ("news.txt", "The Daily", "CC0"),
    ]
    assert card.training["tokens"] == sum(source["tokens"] for source in card.sources) > 1500
    assert card.training["recipe"]["network"]["cells"] == 16
    assert tmp_path.name not in json.dumps([card.sources, card.training])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fi", "news.txt"]


def test_seed_changes_pack_identity(run_build, tmp_path, corpus_path, pack):
    assert run_build("--lang", "fi", "--seed", 1, corpus_path)[0] == 0
    assert LanguagePack(tmp_path / "out").card.identity != pack.card.identity


@pytest.mark.parametrize(
    "encode_text",
    [
        lambda text: lzma.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["xz", "utf-16-crlf"],
)
def test_standard_input_builds_identical_pack_in_any_encoding(
    encode_text, run_build, tmp_path, corpus_path, pack, monkeypatch
):
    data = encode_text(corpus_path.read_text(encoding="utf-8"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    status, stderr = run_build("--lang", "fi", "-")
    assert status == 0
    assert "Training the network: 100%, 00:00 left" in stderr
    assert LanguagePack(tmp_path / "out").card.identity == pack.card.identity


def test_build_skips_hidden_files_in_directory(run_build, tmp_path, corpus_path, pack):
    for name in ("texts/inner/text.txt", "texts/.git/log", "texts/.DS_Store"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(corpus_path.read_bytes())
    assert run_build("--lang", "fi", tmp_path / "texts")[0] == 0
    assert LanguagePack(tmp_path / "out").card.identity == pack.card.identity


def test_build_prunes_vocabulary_and_ngrams_to_size_limit(tmp_path, create_overrides, monkeypatch):
    max_bytes = 40_000
    monkeypatch.setattr("ishara.engine.installation.validation.MAX_MODEL_BYTES", max_bytes)
    monkeypatch.setattr("ishara.training.pipeline.assembly.validate_pack", lambda pack: None)
    generator = random.Random(0)
    words = ["".join(generator.choices("abcdefgh", k=9)) for _ in range(2500)]
    (tmp_path / "text.txt").write_text(" ".join(generator.choices(words, k=8000)))
    overrides = {**create_overrides("en", passes=0.05), "common_words": 100, "stems": 100}
    pack = build([tmp_path / "text.txt"], tmp_path / "en", overrides)
    for model_name in ("vocabulary", "ngram"):
        byte_count = get_model_path(pack.directory, model_name).stat().st_size
        assert 0.7 * max_bytes < byte_count <= max_bytes


def test_turkish_pack_distinguishes_dotted_and_dotless_i(tmp_path, generate_text, create_overrides):
    phrase = "Bugün IRMAK ve İNCİR, yarın ırmak ve incir, sonra ırmak ve incir."
    (tmp_path / "tr.txt").write_text(generate_text(phrase=phrase), encoding="utf-8")
    pack = build([tmp_path / "tr.txt"], tmp_path / "tr", create_overrides("tr"))
    assert get_suggestions(pack, "Ir", 1) == ["Irmak"]
    assert get_suggestions(pack, "İn", 1) == ["İncir"]
    assert "irmak" not in Engine(pack.directory).scorer.vocabulary.ids


@pytest.mark.parametrize(
    "text",
    [
        "aa " * 1200,
        "aa bb\n\n" * 600,
        "".join(map("".join, product("bcdfghjklmn", "aeiouyäöåé", "bcdfghjklm", " "))),
    ],
    ids=["one word type", "tiny documents", "no repeated word"],
)
def test_degenerate_corpus_builds_usable_pack(text, tmp_path, create_overrides):
    (tmp_path / "text.txt").write_text(text, encoding="utf-8")
    pack = build([tmp_path / "text.txt"], tmp_path / "xx", create_overrides("xx"))
    assert get_suggestions(pack, text[:1])


@pytest.mark.parametrize(
    ("options", "expected_settings"),
    [
        pytest.param(
            "--vectors word2vec --skip-gram",
            {"method": "word2vec", "skip_gram": True, "frozen": False},
            marks=pytest.mark.nlp,
        ),
        pytest.param(
            "--vectors fasttext --frozen",
            {"method": "fasttext", "skip_gram": False, "frozen": True},
            marks=pytest.mark.nlp,
        ),
        ("--softmax adaptive", {"method": "random", "skip_gram": False, "frozen": False}),
    ],
)
def test_training_options_are_recorded_and_change_pack(
    options, expected_settings, run_build, tmp_path, corpus_path, pack
):
    assert run_build("--lang", "fi", *options.split(), corpus_path)[0] == 0
    variant = LanguagePack(tmp_path / "out")
    assert variant.card.training["recipe"]["vectors"] == expected_settings
    assert variant.card.identity != pack.card.identity
    assert get_suggestions(variant, "Hyvää huomenta H", 1) == ["Helsinki"]


@pytest.mark.nlp
def test_bengali_pack_is_built_from_cleaned_text(run_build, tmp_path):
    generator = random.Random(0)
    subjects, objects = ["আমি", "তুমি", "সে", "আমরা"], ["বই", "চিঠি", "গল্প", "কবিতা"]
    lines = [
        f"{generator.choice(subjects)} {generator.choice(objects)} পড়তে\N{OPEN BOOK} ভালোবাসে।"
        for _ in range(400)
    ]
    (tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf-8")
    assert run_build("--lang", "bn", tmp_path / "text.txt")[0] == 0
    assert get_suggestions(LanguagePack(tmp_path / "out"), "আমি বই পড়তে ভা", 1) == ["ভালোবাসে"]


CLEAN_BENGALI_WITHOUT_NETWORK = """
import sys

network_events = []

def block_network(event, arguments):
    if event.startswith(("socket.", "urllib.")):
        network_events.append(event)
        raise OSError("no network")

sys.addaudithook(block_network)

from ishara.engine.languages.registry import get_language
from ishara.training.data.corpus import CorpusReader

reader = CorpusReader(get_language("bn"))
reader.add_paragraph("আমার দুঃখ\\N{GRINNING FACE} নেই")
assert "bnlp" in sys.modules
corpus = reader.build_corpus()
assert corpus.types[-3:] == ["আমার", "দুঃখ", "নেই"] and len(corpus.token_ids) == 4
assert not network_events, network_events
"""


@pytest.mark.nlp
def test_bengali_cleaning_opens_no_socket():
    command = [sys.executable, "-c", CLEAN_BENGALI_WITHOUT_NETWORK]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("weight", "expected"), [(1, "kahvia"), (20, "teetä")])
def test_source_weight_reaches_priors_and_ngram(
    tmp_path, corpus_path, create_overrides, weight, expected
):
    paths = {"kahvia": tmp_path / "news.txt", "teetä": tmp_path / "letters.txt"}
    for word, document_count in (("kahvia", 400), ("teetä", 80)):
        paths[word].write_text(
            f"Aamulla juon {word} kotona.\n\n" * document_count, encoding="utf-8"
        )
    overrides = {**create_overrides(), "sources": [{"files": "letters.txt", "weight": weight}]}
    pack = build([corpus_path, *paths.values()], tmp_path / "fi", overrides)
    vocabulary, ngram = (
        Vocabulary(pack.read_arrays("vocabulary")),
        KneserNey(pack.read_arrays("ngram")),
    )

    def score_after_context(word):
        ids = [vocabulary.ids[key] for key in (START_TOKEN, "aamulla", "juon", word)]
        return ngram.score_sequence(np.array(ids))[-1]

    assert max(paths, key=lambda word: vocabulary.log_priors[vocabulary.ids[word]]) == expected
    assert max(paths, key=score_after_context) == expected


def test_minutes_option_ends_training_early(run_build, corpus_path, tmp_path):
    assert run_build("--lang", "fi", "--passes", "1000", "--minutes", "1e-9", corpus_path)[0] == 0
    assert LanguagePack(tmp_path / "out").card.training["steps"] == 1
