import numpy as np
import pytest
import torch

from ishara.engine.languages.registry import get_language
from ishara.engine.lexicon.tokenizer import START_TOKEN, is_word
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID
from ishara.engine.models.base import History
from ishara.engine.models.neural import kernels
from ishara.engine.models.neural.embeddings import EmbeddingLayout
from ishara.engine.models.neural.kernels import QuantizedMatrix
from ishara.engine.models.scorer import Scorer
from ishara.training.config.overrides import apply_overrides
from ishara.training.config.recipe import Recipe, SourceConfig
from ishara.training.data.corpus import CorpusReader
from ishara.training.network.adaptive_softmax import AdaptiveSoftmaxLoss
from ishara.training.network.export import read_network
from ishara.training.network.initialization import create_network, pretrain_embeddings
from ishara.training.network.loss import SELF_NORMALIZATION_WEIGHT
from ishara.training.network.pretrained_vectors import fit_embedding_table
from ishara.training.network.sampled_softmax import SampledSoftmaxLoss
from ishara.training.network.task import create_trainer
from ishara.training.pipeline.preparation import prepare_corpus
from ishara.training.progress import ignore_progress


@pytest.fixture(scope="module")
def prepared(generate_text):
    finnish = get_language("fi")
    reader = CorpusReader(finnish)
    for line in generate_text(1500).split("\n"):
        reader.add_paragraph(line)
    corpus = reader.build_corpus()
    return prepare_corpus(corpus, finnish, Recipe(), [SourceConfig()], ignore_progress)


def train_network_on_cpu(network, dataset, schedule):
    list(create_trainer(network, dataset, schedule, torch.device("cpu")).run_steps())


@pytest.mark.parametrize(("is_quantized", "tolerance"), [(False, 1e-3), (True, 0.1)])
def test_inference_matches_torch(is_quantized, tolerance, trained_pack, generate_text, monkeypatch):
    if not is_quantized:  # keep the activations exact, to compare the layers themselves

        def keep_floats(values):
            return QuantizedMatrix(values, np.ones(len(values), np.float32))

        monkeypatch.setattr(QuantizedMatrix, "from_floats", keep_floats)
        monkeypatch.setattr(kernels, "_HAS_NUMKONG", False)
        monkeypatch.setattr("ishara.engine.models.neural.embeddings.CODE_DTYPE", np.float32)
    scorer = Scorer(trained_pack)
    vocabulary, lexicon = scorer.vocabulary, scorer.lexicon
    network = read_network(trained_pack, vocabulary)
    layout = EmbeddingLayout.from_vocabulary(vocabulary)

    def embed_words(words):
        rows = layout.get_row_indices(words.ids, words.morph_ids)
        rows[words.ids == UNKNOWN_ID, 3] = 0  # an unknown word has no whole-word embedding
        return network.embed_words(torch.tensor(rows))

    tokens = lexicon.tokenize_text(generate_text(10) + "Uusissa tulee uusissa")
    keys = [START_TOKEN, *(token.key for token in tokens)]
    candidates = lexicon.encode_words([*vocabulary.words[1:], "uusissa"])
    is_copyable = torch.tensor([[is_word(key) for key in keys]])
    document_ids = torch.zeros(1, len(keys))
    with torch.no_grad():
        inputs = embed_words(lexicon.encode_words(keys))[None]
        prediction = network(inputs, document_ids, is_copyable)
        logits = prediction.query[0] @ embed_words(candidates).T + torch.tensor(
            candidates.log_priors
        )
    pointer = prediction.pointer_log_probabilities[0].exp().numpy()
    copy_probabilities = pointer[:, :-1] @ np.equal.outer(keys, candidates.keys)
    expected = logits.clamp(max=0).exp().numpy() * pointer[:, -1:] + copy_probabilities
    for length in range(1, len(keys) + 1):
        actual = scorer.network.predict_next(History(keys[:length])).get_probabilities(candidates)
        np.testing.assert_allclose(actual, expected[length - 1], rtol=tolerance)


@pytest.mark.parametrize("softmax", ["sampled", "adaptive"])
def test_training_lowers_loss_and_self_normalizes(softmax, prepared, create_overrides):
    overrides = create_overrides(softmax=softmax, samples=64, passes=4, learning_rate=0.02)
    recipe = apply_overrides(Recipe(), overrides)
    network, dataset = create_network(prepared, recipe, None), prepared.dataset
    exact_loss = SampledSoftmaxLoss(network, dataset, sample_count=len(dataset.embedding_rows))
    holdout_windows = torch.tensor(prepared.holdout_corpus.token_ids).long().unfold(0, 33, 32)
    _, initial_cross_entropy = exact_loss(holdout_windows)
    train_network_on_cpu(network, dataset, recipe.schedule)
    loss, cross_entropy = exact_loss(holdout_windows)
    assert cross_entropy < 0.7 * initial_cross_entropy
    # The root mean square of the log partition function is below 0.4.
    assert loss - cross_entropy < SELF_NORMALIZATION_WEIGHT * 0.4**2


def test_adaptive_softmax_sums_to_one(prepared, create_overrides):
    network = create_network(prepared, apply_overrides(Recipe(), create_overrides()), None)
    loss = AdaptiveSoftmaxLoss(network, prepared.dataset, head_size=16)
    word_ids = loss.log_priors.isfinite().nonzero()[:, 0]
    query = 10 * torch.randn(network.config.width).expand(len(word_ids), -1)
    assert len(loss.cluster_embeddings) > 2
    probabilities = loss.compute_softmax(query, word_ids).log_probabilities.exp()
    assert probabilities.sum().item() == pytest.approx(1, rel=1e-4)


@pytest.mark.nlp
@pytest.mark.parametrize("is_frozen", [False, True])
def test_pretrained_embeddings_change_unless_frozen(is_frozen, prepared, create_overrides):
    settings = {"method": "word2vec", "frozen": is_frozen}
    recipe = apply_overrides(Recipe(), {**create_overrides(passes=0.1), "vectors": settings})
    network = create_network(prepared, recipe, None)
    random_embeddings = network.embeddings.clone()
    pretrain_embeddings(network, prepared, recipe, ignore_progress)
    pretrained_embeddings = network.embeddings.clone()
    initial_weight = network.state_projection.weight.clone()
    train_network_on_cpu(network, prepared.dataset, recipe.schedule)
    assert not pretrained_embeddings.equal(random_embeddings)
    assert not network.state_projection.weight.equal(initial_weight)
    assert network.embeddings.equal(pretrained_embeddings) == is_frozen


def test_fitted_embedding_rows_sum_to_word_vectors(prepared):
    rows = prepared.dataset.embedding_rows
    row_vectors = np.random.default_rng(0).normal(size=(rows.max() + 1, 32)).astype(np.float32)
    word_vectors = row_vectors[rows[:, 1]]  # words with the same stem have the same vector
    table = fit_embedding_table(word_vectors, prepared.dataset)
    word_ids = np.unique(prepared.dataset.token_ids)
    actual, expected = table[rows[word_ids]].sum(1), word_vectors[word_ids]
    norms = np.linalg.norm(actual, axis=1) * np.linalg.norm(expected, axis=1)
    assert np.quantile(np.vecdot(actual, expected) / norms, 0.1) > 0.85
