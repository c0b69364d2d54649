"""Initialization of the factored LSTM: at random, from gensim's vectors, or from a base pack."""

import numpy as np
import torch

from ishara.engine.errors import Message
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.models.neural.embeddings import EmbeddingLayout
from ishara.engine.storage.tensors import FloatArray
from ishara.training.base_pack import BasePack
from ishara.training.config.recipe import Recipe
from ishara.training.data.prepared_corpus import PreparedCorpus
from ishara.training.lexicon.vocabulary import find_indices
from ishara.training.network.export import read_network
from ishara.training.network.model import FactoredLSTM
from ishara.training.network.pretrained_vectors import fit_embedding_table, train_word_vectors
from ishara.training.progress import ProgressCallback, ProgressTracker


def create_network(prepared: PreparedCorpus, recipe: Recipe, base: BasePack | None) -> FactoredLSTM:
    """Return a seeded random network or, with `base`, that pack's network on the new vocabulary."""
    vocabulary = Vocabulary(prepared.vocabulary)
    embedding_count = max(
        int(prepared.dataset.embedding_rows.max()) + 1,
        EmbeddingLayout.from_vocabulary(vocabulary).row_count,
    )
    torch.manual_seed(recipe.schedule.seed)
    if base:
        network = _inherit_network(base, vocabulary, embedding_count)
    else:
        network = FactoredLSTM(recipe.network, embedding_count)
    network.embeddings.requires_grad_(not recipe.vectors.frozen)
    return network


def pretrain_embeddings(
    network: FactoredLSTM, prepared: PreparedCorpus, recipe: Recipe, report: ProgressCallback
) -> None:
    """Overwrite the embeddings with gensim's, unless `recipe.vectors.method` is "random"."""
    if recipe.vectors.method == "random":
        return
    ProgressTracker(report, Message("Learning word vectors"))
    corpus = prepared.training_corpus
    word_vectors = train_word_vectors(
        corpus.token_ids,
        corpus.document_starts,
        corpus.types,
        network.config.width,
        method=recipe.vectors.method,
        skip_gram=recipe.vectors.skip_gram,
        seed=recipe.schedule.seed,
    )
    table = fit_embedding_table(word_vectors, prepared.dataset)
    network.embeddings.data[: len(table)] = torch.from_numpy(table)


def _inherit_network(base: BasePack, vocabulary: Vocabulary, embedding_count: int) -> FactoredLSTM:
    base_network = read_network(base.pack, base.vocabulary)
    base_table = base_network.embeddings.detach().numpy()
    table = _remap_embeddings(base_table, base.vocabulary, vocabulary, embedding_count)
    network = FactoredLSTM(base_network.config, embedding_count)
    network.load_state_dict({**base_network.state_dict(), "embeddings": torch.from_numpy(table)})
    return network


def _remap_embeddings(
    old_table: FloatArray, old_vocabulary: Vocabulary, vocabulary: Vocabulary, embedding_count: int
) -> FloatArray:
    """Lay out `old_table` for `vocabulary`. Each common word keeps its summed embedding."""
    old_layout = EmbeddingLayout.from_vocabulary(old_vocabulary)
    layout = EmbeddingLayout.from_vocabulary(vocabulary)
    table = np.zeros((embedding_count, old_table.shape[1]), np.float32)
    sections = (
        (
            layout.prefix_offset,
            vocabulary.prefixes,
            old_layout.prefix_offset,
            old_vocabulary.prefixes,
        ),
        (
            layout.suffix_offset,
            vocabulary.suffixes,
            old_layout.suffix_offset,
            old_vocabulary.suffixes,
        ),
        (layout.stem_offset, vocabulary.stems, old_layout.stem_offset, old_vocabulary.stems),
    )
    for offset, morphs, old_offset, old_morphs in sections:
        # A new morph starts from morph 0, the empty one, which represented it in the base pack.
        old_morph_ids = find_indices(morphs, old_morphs).clip(0)
        table[offset : offset + len(morphs)] = old_table[old_offset + old_morph_ids]

    common_words = vocabulary.words[: vocabulary.common_word_count]
    old_indices = find_indices(common_words, old_vocabulary.words)
    word_ids = np.flatnonzero(old_indices >= 0)
    old_word_ids = old_indices[word_ids]
    old_rows = old_layout.get_row_indices(old_word_ids, old_vocabulary.morph_ids[old_word_ids])
    rows = layout.get_row_indices(word_ids, vocabulary.morph_ids[word_ids])
    table[layout.word_offset + word_ids] = old_table[old_rows].sum(1) - table[rows].sum(1)
    return table
