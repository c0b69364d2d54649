"""Build a pack's spelling model. Text is sufficient; a dictionary and misspelling lists help."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ishara.engine.errors import IsharaError, Message
from ishara.engine.languages.base import Language
from ishara.engine.languages.confusion_rules import ConfusionRule
from ishara.engine.languages.registry import get_confusion_rules
from ishara.engine.lexicon.tokenizer import SPECIAL_TOKENS
from ishara.engine.lexicon.vocabulary import Vocabulary
from ishara.engine.packs.pack import LanguagePack, write_model
from ishara.engine.spelling.checker import SPELLING_MODEL_NAME
from ishara.engine.spelling.error_model import decode_rules, encode_rules
from ishara.engine.spelling.word_priors import (
    BOUNDARY_ID,
    FIRST_LETTER_ID,
    LETTER_MODEL_PREFIX,
    UNKNOWN_LETTER_ID,
)
from ishara.engine.storage.tensors import Arrays, decode_strings, encode_strings
from ishara.training.config.recipe import Recipe, SourceConfig
from ishara.training.data.prepared_corpus import PreparedCorpus
from ishara.training.data.text_files import read_lines
from ishara.training.ngram.kneser_ney import estimate_kneser_ney
from ishara.training.progress import ProgressCallback, ProgressTracker, ignore_progress
from ishara.training.spelling.error_model import MisspellingPairs, estimate_rules
from ishara.training.spelling.hunspell import HunspellDictionary
from ishara.training.spelling.sound_model import SoundModelEstimator
from ishara.training.spelling.valid_forms import build_valid_form_filter, is_listed
from ishara.training.spelling.word_labels import WordLabeler

# The assumed fraction of words that have an error of each kind. Untuned.
_CONFUSION_ERROR_RATE = 0.1
_TYPO_ERROR_RATE = 0.02
_LISTED_ERROR_RATE = 0.05

_MIN_LETTER_FREQUENCY = 3e-5
_MAX_LETTER_NGRAM_COUNT = 30_000
_MAX_LETTER_MODEL_WORD_COUNT = 150_000


def build_spelling_model(
    pack_directory: Path,
    prepared: PreparedCorpus,
    recipe: Recipe,
    sources: Sequence[SourceConfig],
    misspelling_paths: Sequence[Path] = (),
    report_progress: ProgressCallback = ignore_progress,
    base_pack: LanguagePack | None = None,
) -> None:
    """Add the model to `pack_directory`, which has the card, vocabulary and morph model.

    Each line of `misspelling_paths` is a misspelling, a tab and its correction. The rules, labels
    and word lists of `base_pack` take precedence over new estimates.
    """
    progress = ProgressTracker(report_progress, Message("Learning the spelling mistakes"))
    pack = LanguagePack(pack_directory)
    language, vocabulary = pack.card.language, Vocabulary(pack.read_arrays("vocabulary"))
    corpus = prepared.training_corpus
    dictionary = HunspellDictionary(recipe.dictionaries)
    confusions = get_confusion_rules(language, has_dictionary=bool(dictionary))
    alphabet = _extract_alphabet(vocabulary.words[len(SPECIAL_TOKENS) :])
    base_arrays = base_pack.read_arrays(SPELLING_MODEL_NAME) if base_pack else {}
    base_rules = decode_rules(base_arrays) if base_pack else {}

    listed_pairs = [pair for path in misspelling_paths for pair in _read_pairs(path, language)]
    corpus_pairs = [(typed, intended) for typed, (intended, _) in prepared.misspellings.items()]
    datasets = [
        MisspellingPairs(corpus_pairs, _CONFUSION_ERROR_RATE),
        MisspellingPairs(listed_pairs, _LISTED_ERROR_RATE),
    ]

    labeler = WordLabeler(corpus, vocabulary, confusions)
    is_source_proofread = np.array([source.proofread for source in sources])
    labeler.assign_penalties(is_source_proofread[corpus.source_indices])
    labeler.label_listed_words(dictionary)
    if base_pack:
        labeler.copy_labels(Vocabulary(base_pack.read_arrays("vocabulary")), base_arrays["marks"])
    # The initial rules find typos in the vocabulary, which then train the final rules.
    initial_rules = estimate_rules(confusions, alphabet, datasets) | base_rules
    typo_pairs = labeler.label_typos(initial_rules, alphabet, progress)
    datasets.append(MisspellingPairs(typo_pairs, _TYPO_ERROR_RATE))
    if dictionary:
        labeler.label_joined_words()
    labeler.label_known_misspellings(listed_pairs)

    oov_misspellings = {
        typed
        for typed, intended in listed_pairs
        if vocabulary.ids.get(intended, len(vocabulary)) < vocabulary.common_word_count
        and typed not in vocabulary.ids
        and not is_listed(typed, dictionary, confusions)
    }
    if base_pack:
        oov_misspellings.update(decode_strings(base_arrays["misspelt"]))
        valid_forms = base_arrays["well_formed"]
    else:
        rare_words = corpus.types[len(vocabulary) :]
        valid_forms = build_valid_form_filter(pack, rare_words, dictionary, confusions).bits
    sound_arrays: Arrays = {}
    sound_rules: Iterable[ConfusionRule] = ()
    if confusions.sound_spellings:
        sounds = SoundModelEstimator(confusions.sound_spellings, vocabulary, alphabet, listed_pairs)
        sound_arrays, sound_rules = sounds.encode_model(), sounds.generate_rules()
    arrays = {
        **encode_rules(estimate_rules(confusions, alphabet, datasets, sound_rules) | base_rules),
        **sound_arrays,
        **_estimate_letter_model(corpus.types[len(SPECIAL_TOKENS) :], alphabet),
        "alphabet": encode_strings(alphabet),
        "marks": labeler.labels,
        "misspelt": encode_strings(sorted(oov_misspellings)),
        "well_formed": valid_forms,
    }
    write_model(pack_directory, SPELLING_MODEL_NAME, arrays)


def _read_pairs(path: Path, language: Language) -> Iterator[tuple[str, str]]:
    """Yield the normalized (misspelling, correction) of each nonblank line."""
    for line_number, (line, _) in enumerate(read_lines(path), 1):
        fields = line.strip().split("\t")
        if len(fields) == 2:
            typed, intended = (map(language.normalize_word, field.split()) for field in fields)
            yield " ".join(typed), " ".join(intended)
        elif line.strip():
            raise IsharaError(
                "Line {line} of {file} is not a misspelling, a tab and a word.",
                line=line_number,
                file=path,
            )


def _extract_alphabet(words: Sequence[str]) -> str:
    """Return the letters of `words` by descending frequency, without the rare foreign ones."""
    counts = Counter("".join(words))
    min_count = _MIN_LETTER_FREQUENCY * counts.total()
    return "".join(letter for letter, count in counts.most_common() if count > min_count)


def _estimate_letter_model(words: Sequence[str], alphabet: str) -> Arrays:
    """Estimate a letter n-gram on word types, so that it mainly describes rare words."""
    letter_ids = {letter: letter_id for letter_id, letter in enumerate(alphabet, FIRST_LETTER_ID)}
    letter_ids[" "] = BOUNDARY_ID
    stride = len(words) // _MAX_LETTER_MODEL_WORD_COUNT + 1
    text = " ".join(["", *words[::stride], ""])
    ids = np.array([letter_ids.get(letter, UNKNOWN_LETTER_ID) for letter in text], np.int32)
    document_starts, id_count = np.zeros(1, np.int64), len(alphabet) + FIRST_LETTER_ID
    arrays = estimate_kneser_ney(
        ids, document_starts, id_count, max_ngram_count=_MAX_LETTER_NGRAM_COUNT, min_documents=1
    )
    return {LETTER_MODEL_PREFIX + name: array for name, array in arrays.items()}
