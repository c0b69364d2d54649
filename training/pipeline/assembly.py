"""The last stage of a build: from a prepared corpus and a trained network to the pack's files."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ishara.engine.errors import Message
from ishara.engine.installation.validation import get_size_ratio, validate_pack
from ishara.engine.languages.offensive_filter import OffensiveWordFilter
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.models.scorer import Scorer
from ishara.engine.packs.pack import LanguagePack, PackCard, get_model_path, write_model
from ishara.engine.storage.tensors import Arrays
from ishara.training.base_pack import BasePack, count_ngrams
from ishara.training.config.recipe import Recipe
from ishara.training.correspondence import estimate_correspondence_model
from ishara.training.data.prepared_corpus import PreparedCorpus
from ishara.training.lexicon.derivations import estimate_derivation_model
from ishara.training.lexicon.morph_model import estimate_morph_model
from ishara.training.mixture.weights import fit_mixture
from ishara.training.network.export import write_network
from ishara.training.network.model import FactoredLSTM
from ishara.training.ngram.kneser_ney import estimate_kneser_ney
from ishara.training.pipeline.optional_models import NO_OPTIONAL_INPUTS, OptionalModelInputs
from ishara.training.progress import ProgressCallback, ProgressTracker, ignore_progress
from ishara.training.spelling.builder import build_spelling_model

_NGRAM_TARGET_SIZE_RATIO = 0.95  # of the size limit, when an oversized model is estimated again


def add_training_metadata(
    card: PackCard,
    recipe: Recipe,
    files: Sequence[Path],
    prepared: PreparedCorpus,
    run_metadata: Mapping[str, Any],
    *,
    base: BasePack | None = None,
    optional_inputs: OptionalModelInputs = NO_OPTIONAL_INPUTS,
) -> PackCard:
    """Return `card` with its sources and training record. It names files but no directories."""
    corpus = prepared.training_corpus
    token_counts = np.bincount(corpus.source_indices, corpus.document_lengths, len(files))
    sources = list(base.pack.card.sources) if base else []
    for file, token_count in zip(files, token_counts, strict=True):
        weight = recipe.get_source_config(file).weight
        sources.append(
            _get_attribution(file, recipe) | {"tokens": int(token_count), "weight": weight}
        )
    sources += [_get_attribution(file, recipe) for file in optional_inputs.files]

    settings = msgspec.to_builtins(recipe)
    settings["dictionaries"] = [Path(dictionary).name for dictionary in recipe.dictionaries]
    del settings["sources"]
    training = {
        "tokens": len(corpus.token_ids) + (base.token_count if base else 0),
        "held_back_tokens": len(prepared.holdout_corpus.token_ids),
        "vocabulary": len(prepared.vocabulary["parts"]),
        **({"continues": base.pack.card.identity} if base else {}),
        **run_metadata,
        "recipe": settings,
    }
    return replace(card, name=recipe.name or card.name, sources=sources, training=training)


def assemble_pack(
    pack_directory: Path,
    card: PackCard,
    recipe: Recipe,
    files: Sequence[Path],
    prepared: PreparedCorpus,
    network: FactoredLSTM,
    report: ProgressCallback = ignore_progress,
    *,
    base: BasePack | None = None,
    optional_inputs: OptionalModelInputs = NO_OPTIONAL_INPUTS,
) -> None:
    """Write and validate a complete pack. Models that are not rebuilt are copied from `base`.

    The order matters: the spelling model and the mixture load the models written before them.
    """
    pack_directory.mkdir(parents=True, exist_ok=True)
    vocabulary, corpus = Vocabulary(prepared.vocabulary), prepared.training_corpus
    write_model(pack_directory, "vocabulary", prepared.vocabulary)
    write_network(pack_directory, network, vocabulary, prepared.dataset)
    replace(card, identity=_compute_identity(pack_directory)).write_json(pack_directory)

    ProgressTracker(report, Message("Estimating the n-gram models"))
    offensive_filter = OffensiveWordFilter(card.code)
    write_model(pack_directory, "morphs", estimate_morph_model(vocabulary, recipe.schedule.seed))
    write_model(
        pack_directory, "endings", estimate_derivation_model(vocabulary, corpus, offensive_filter)
    )
    write_model(pack_directory, "ngram", _estimate_word_ngram(prepared, vocabulary, recipe, base))
    sources = [recipe.get_source_config(file) for file in files]
    base_pack = base.pack if base else None
    build_spelling_model(
        pack_directory, prepared, recipe, sources, optional_inputs.misspellings, report, base_pack
    )
    pack = LanguagePack(pack_directory)
    scorer = Scorer(pack)
    write_model(pack_directory, "mixture", fit_mixture(scorer, prepared.holdout_corpus, report))
    if letter_files := optional_inputs.correspondence:
        arrays = estimate_correspondence_model(letter_files, scorer.lexicon, recipe.min_documents)
        write_model(pack_directory, "correspondence", arrays)

    optional_inputs.train_models(pack_directory, report)
    if base_pack:
        for model_name in set(base_pack.list_models()) - set(pack.list_models()):
            source_path = get_model_path(base_pack.directory, model_name)
            shutil.copyfile(source_path, get_model_path(pack_directory, model_name))
    validate_pack(pack)


def _get_attribution(file: Path, recipe: Recipe) -> dict[str, Any]:
    source = recipe.get_source_config(file)
    return {"file": file.name, "credit": source.credit, "licence": source.licence}


def _estimate_word_ngram(
    prepared: PreparedCorpus, vocabulary: Vocabulary, recipe: Recipe, base: BasePack | None
) -> Arrays:
    """Estimate the n-gram model, pruned below `recipe.ngrams` if it exceeds the size limit."""
    dataset = prepared.dataset
    is_in_vocabulary = dataset.token_ids < len(vocabulary)
    token_ids = np.where(is_in_vocabulary, dataset.token_ids, np.int32(UNKNOWN_ID))
    max_ngram_count = recipe.ngrams
    while True:
        arrays: Arrays = estimate_kneser_ney(
            token_ids,
            dataset.document_starts,
            len(vocabulary),
            max_ngram_count=max_ngram_count,
            min_documents=recipe.min_documents,
            document_weights=dataset.document_weights,
        )
        if base:
            arrays = base.merge_ngram(arrays, len(token_ids), vocabulary, max_ngram_count)
        size_ratio = get_size_ratio(arrays)
        if size_ratio <= 1:
            return arrays
        ngram_count = count_ngrams(arrays, len(vocabulary))
        max_ngram_count = int(ngram_count * _NGRAM_TARGET_SIZE_RATIO / size_ratio)


def _compute_identity(pack_directory: Path) -> str:
    """Hash the models that a profile's fine-tuned weights depend on."""
    digest = hashlib.sha256()
    for model_name in ("vocabulary", "vectors", "layers"):
        digest.update(get_model_path(pack_directory, model_name).read_bytes())
    return digest.hexdigest()[:16]
