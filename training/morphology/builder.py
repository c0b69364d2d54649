"""Train the Arabic root, clitic, part-of-speech and diacritic models from annotated files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ishara.engine.errors import IsharaError, Message
from ishara.engine.languages.arabic.lemmas import encode_lemmas
from ishara.engine.lexicon.tokenizer import is_word
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.morphology import Morphology
from ishara.engine.packs.pack import LanguagePack, write_model
from ishara.training.morphology.diacritizer import train_diacritizer
from ishara.training.morphology.readers import read_lemmas, read_treebank
from ishara.training.morphology.roots import estimate_root_model
from ishara.training.morphology.segmenter import estimate_segmenter
from ishara.training.morphology.tagger import train_tagger
from ishara.training.progress import ProgressCallback, ProgressTracker, ignore_progress

_ROOT_MODEL_WORD_COUNT = 40_000  # the most frequent words, which the root model is fitted to


def add_morphology(
    pack_directory: Path, files: Sequence[Path], report: ProgressCallback = ignore_progress
) -> None:
    """Add every model that `files` can train to a pack that has its card and vocabulary.

    A `.tsv` file is a lemma list, a `.conllu` file is a treebank, and any other is vocalized text.
    """
    lemma_files = [file for file in files if ".tsv" in file.suffixes]
    treebank_files = [file for file in files if ".conllu" in file.suffixes]
    text_files = [file for file in files if file not in (*lemma_files, *treebank_files)]
    if not lemma_files:
        raise IsharaError("Arabic morphology needs a list of lemmas, in a .tsv file.")
    lemmas = [lemma for file in lemma_files for lemma in read_lemmas(file)]
    sentences = [sentence for file in treebank_files for sentence in read_treebank(file).training]

    ProgressTracker(report, Message("Learning roots"))
    write_model(pack_directory, "lemmas", encode_lemmas(lemmas))
    write_model(
        pack_directory, "roots", estimate_root_model(lemmas, _read_word_frequencies(pack_directory))
    )
    if sentences:
        ProgressTracker(report, Message("Learning clitics and parts of speech"))
        write_model(pack_directory, "lattice", estimate_segmenter(sentences))
        feature_extractor = Morphology(pack_directory).tagger_feature_extractor
        write_model(pack_directory, "tagger", train_tagger(sentences, feature_extractor))
    if text_files:
        write_model(
            pack_directory, "diacritics", train_diacritizer(text_files, lemmas, report=report)
        )


def _read_word_frequencies(pack_directory: Path) -> dict[str, float]:
    """Return the unigram probabilities of the pack's most frequent words, in descending order."""
    vocabulary = Vocabulary(LanguagePack(pack_directory).read_arrays("vocabulary"))
    priors = np.exp(vocabulary.log_priors)
    word_ids = np.argsort(-priors, kind="stable")[:_ROOT_MODEL_WORD_COUNT].tolist()
    return {
        vocabulary.words[word_id]: priors.item(word_id)
        for word_id in word_ids
        if is_word(vocabulary.words[word_id])
    }
