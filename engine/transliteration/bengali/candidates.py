"""Generate and score the Bengali words that a source word may stand for, without context.

Users mix three conventions. `valo` is a Bengali word spelled by sound, which the channel model
scores. `poRa` follows Avro's rules. And `nice` and `fb` are English, which users borrow more often
than a Bengali corpus predicts. The entry point is `TransliterationSearch.get_candidates`.
"""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, batched, compress, pairwise, starmap
from typing import NamedTuple

import numpy as np
import regex

from ishara.engine.errors import IsharaError
from ishara.engine.languages.bengali.avro_rules import (
    fold_capitals,
    get_explicit_letters,
    is_avro_spelling,
    to_lowercase_letters,
    transliterate_strictly,
)
from ishara.engine.languages.bengali.irregular_loanwords import IRREGULAR_LOANWORDS
from ishara.engine.languages.bengali.letters import (
    CONSONANTS,
    HASANTA,
    MASKED_LETTER,
    VOWEL_SIGNS,
    WORD_BOUNDARY,
    YYA,
    compose_nukta_letters,
    key_to_letters,
    letters_to_key,
    transliterate_acronym,
)
from ishara.engine.languages.bengali.loanwords import transliterate_loanword
from ishara.engine.lexicon.batches import WordBatch
from ishara.engine.lexicon.vocabulary import UNKNOWN_ID, Vocabulary
from ishara.engine.models.ngram import KneserNey
from ishara.engine.models.scorer import Scorer
from ishara.engine.packs.catalog import find_pack
from ishara.engine.storage.tensors import FloatArray
from ishara.engine.transliteration.bengali.beam_search import BeamSearch
from ishara.engine.transliteration.bengali.channel_model import (
    ChannelModel,
    Likelihoods,
    RomanizationStyle,
)
from ishara.engine.transliteration.bengali.config import TransliterationConfig
from ishara.engine.transliteration.bengali.letter_automata import LetterAutomaton, encode_letters

MODEL_NAME = "phonetic"
LETTER_NGRAM_PREFIX = "spelling."
"""The prefix of the letter n-gram's tensor keys in the model file."""

_FINAL_BARE_CONSONANT = regex.compile(f"(?<!{HASANTA})[{CONSONANTS}]$")
_DOUBLED_CONSONANT = regex.compile(r"([^aeiouy])\1")
_GEMINATE = regex.compile(f"(.)\\1|[{HASANTA}ৎংঃ]")  # any conjunct may sound doubled: জন্য, বিশ্ব
_VOWELLESS_WORD = regex.compile(".[^aeiou]*")  # the first letter may be a vowel
_CANDIDATE_CACHE_SIZE = 8192
_BATCH_SOURCE_COUNT = 1024


class CandidateSet(NamedTuple):
    words: WordBatch
    likelihoods: FloatArray
    """P(source | word)."""
    scores: FloatArray
    """P(source | word) · P(word). The letter n-gram gives P(word) outside the vocabulary."""
    loanword_scores: FloatArray
    """P(the source is an English word or an acronym, and is written as this word)."""
    common_strict_key: str
    """The strict transliteration if it is a common word, else ""."""


class _Proposal(NamedTuple):
    """The unscored candidates of one source word."""

    source_word: str
    letters: str
    """`source_word` in lowercase, without Avro's signs."""
    keys: list[str]
    strict_key: str
    loanword_prior: float
    loanword_weights: dict[str, float]


def load_english_vocabulary() -> Vocabulary:
    return Vocabulary(find_pack("en").read_arrays("vocabulary"))


class TransliterationSearch:
    def __init__(self, scorer: Scorer, config: TransliterationConfig) -> None:
        if not scorer.pack.has_model(MODEL_NAME):
            raise IsharaError(
                "The pack in {directory} was built without phonetic typing.",
                directory=scorer.pack.directory,
            )
        arrays = scorer.pack.read_arrays(MODEL_NAME)
        self._config, self._search_config = config.candidates, config.search
        self._lexicon, self._language = scorer.lexicon, scorer.language
        unknown_prior = float(np.exp(scorer.vocabulary.log_priors[UNKNOWN_ID]))
        self._oov_prior = unknown_prior * self._config.oov_prior_factor
        self._english_vocabulary = load_english_vocabulary()
        self._has_prefix = lru_cache(_CANDIDATE_CACHE_SIZE)(scorer.vocabulary.has_prefix)

        search = config.search
        self._channel = ChannelModel(arrays, search)
        ngram_arrays = {key.removeprefix(LETTER_NGRAM_PREFIX): arrays[key] for key in arrays}
        self._letter_ngram = KneserNey(ngram_arrays)
        trie = LetterAutomaton.from_vocabulary(scorer.vocabulary)
        self._vocabulary_search = BeamSearch(
            trie, self._channel, search.vocabulary_beam_width, search
        )
        ngram_automaton = LetterAutomaton.from_ngram(ngram_arrays, search.min_letter_probability)
        self._oov_search = BeamSearch(ngram_automaton, self._channel, search.oov_beam_width, search)
        self._candidates: OrderedDict[str, CandidateSet] = OrderedDict()  # least recent first

    def get_candidates(self, source_word: str) -> CandidateSet:
        if source_word in self._candidates:
            self._candidates.move_to_end(source_word)
        else:
            self.prefetch_candidates([source_word])
        return self._candidates[source_word]

    def prefetch_candidates(self, source_words: Iterable[str]) -> None:
        """Fill the cache of `get_candidates`. A batch is several times faster than its words."""
        cache = self._candidates
        missing_words = sorted({word for word in source_words if word not in cache}, key=str.lower)
        for batch in batched(missing_words, _BATCH_SOURCE_COUNT, strict=False):
            cache.update(zip(batch, self._build_candidates(batch), strict=True))
            while len(cache) > _CANDIDATE_CACHE_SIZE:
                cache.popitem(last=False)

    def get_prior(self, word: str) -> float:
        """Return the unigram probability of `word`, or 0 if the vocabulary lacks it."""
        vocabulary = self._lexicon.vocabulary
        word_id = vocabulary.ids.get(self._language.normalize_word(word))
        return 0.0 if word_id is None else float(np.exp(vocabulary.log_priors[word_id]))

    def get_loanword_prior(self, letters: str) -> float:
        """Return the probability of the English word `letters` in Bengali text."""
        word_id = self._english_vocabulary.ids.get(letters)
        if word_id is None:
            return 0.0
        config = self._config
        english_prior = float(np.exp(self._english_vocabulary.log_priors[word_id]))
        return min(english_prior * config.loanword_prior_factor, config.max_loanword_prior)

    def find_prefixes(self, source_word: str, limit: int) -> list[str]:
        """Return the `limit` best vocabulary prefixes, and the letter n-gram's best prefix."""
        letters = to_lowercase_letters(source_word)
        prefixes = self._vocabulary_search.find_prefixes(letters, limit)
        return prefixes + self._oov_search.find_prefixes(letters, 1)

    def compute_likelihoods(self, source_word: str, keys: Sequence[str]) -> Likelihoods:
        """Return the channel likelihoods of `keys`, adjusted for Avro's capitals and signs."""
        sources = [to_lowercase_letters(source_word)] * len(keys)
        full, prefix = self._run_channel(sources, keys, RomanizationStyle.ANY)
        factors = self._get_capital_factors(source_word, keys)
        return Likelihoods(full * factors, prefix * factors)

    def _build_candidates(self, source_words: Sequence[str]) -> list[CandidateSet]:
        """Run each model once, over the candidates of all `source_words`."""
        config, sources = self._search_config, list(map(to_lowercase_letters, source_words))
        known_words = self._vocabulary_search.find_words(sources, config.vocabulary_candidate_count)
        oov_words = self._oov_search.find_words(sources, config.oov_candidate_count)
        proposals = [
            self._propose_words(source_word, known + oov)
            for source_word, known, oov in zip(source_words, known_words, oov_words, strict=True)
        ]

        keys = [key for proposal in proposals for key in proposal.keys]
        key_sources = [proposal.letters for proposal in proposals for _ in proposal.keys]
        words = self._lexicon.encode_words(keys)
        priors = self._compute_priors(words)
        likelihoods = self._run_channel(key_sources, keys, RomanizationStyle.ANY).full
        key_counts = [len(proposal.keys) for proposal in proposals]
        is_english = np.repeat(
            [bool(proposal.loanword_prior) for proposal in proposals], key_counts
        )
        english_likelihoods = np.zeros(len(keys))
        english_likelihoods[is_english] = self._run_channel(
            list(compress(key_sources, is_english)),
            list(compress(keys, is_english)),
            RomanizationStyle.ENGLISH,
        ).full

        candidate_sets = []
        _, ids, morph_ids, log_priors = words
        spans = starmap(slice, pairwise(accumulate(key_counts, initial=0)))
        for proposal, span in zip(proposals, spans, strict=True):
            batch = WordBatch(proposal.keys, ids[span], morph_ids[span], log_priors[span])
            candidate_sets.append(
                self._score_words(
                    proposal, batch, priors[span], likelihoods[span], english_likelihoods[span]
                )
            )
        return candidate_sets

    def _propose_words(self, source_word: str, found_words: list[str]) -> _Proposal:
        letters = to_lowercase_letters(source_word)
        loanword_prior = 0.0 if is_avro_spelling(source_word) else self.get_loanword_prior(letters)
        weights = transliterate_loanword(letters, self._has_prefix) if loanword_prior else {}
        if loanword_prior and letters in IRREGULAR_LOANWORDS:
            weights[IRREGULAR_LOANWORDS[letters]] = 1.0
        strict_key = self._language.normalize_word(transliterate_strictly(source_word))
        proposals = [strict_key, transliterate_acronym(letters), *found_words, *weights]
        keys = list(filter(key_to_letters, dict.fromkeys(proposals)))
        return _Proposal(source_word, letters, keys, strict_key, loanword_prior, weights)

    def _score_words(
        self,
        proposal: _Proposal,
        words: WordBatch,
        priors: FloatArray,
        channel_likelihoods: FloatArray,
        english_likelihoods: FloatArray,
    ) -> CandidateSet:
        config = self._config
        source_word, letters, keys, strict_key, loanword_prior, loanword_weights = proposal
        is_avro = is_avro_spelling(source_word)
        is_vowelless = not is_avro and bool(_VOWELLESS_WORD.fullmatch(letters))
        acronym_key = transliterate_acronym(letters)
        is_strict = np.array([key == strict_key for key in keys])
        is_acronym = np.array([key == acronym_key for key in keys])

        likelihoods = self._adjust_likelihoods(proposal, channel_likelihoods, is_vowelless)
        bonus = config.avro_spelling_likelihood_bonus if is_avro else config.strict_likelihood_bonus
        acronym_likelihoods = is_acronym * config.acronym_likelihood
        likelihoods += is_strict * bonus + acronym_likelihoods
        scores: FloatArray = likelihoods * priors
        is_common = (
            len(letters) >= config.min_common_source_length
            and priors @ is_strict > config.min_common_word_prior
        )
        if is_common and self._get_vowel_factor(letters, strict_key, is_vowelless) == 1:
            scores = self._promote_strict_word(keys, scores)

        acronym_prior = config.acronym_prior * config.acronym_letter_probability ** len(letters)
        loanword_scores = is_acronym * (is_vowelless * acronym_prior)
        if loanword_prior:
            weights = english_likelihoods * config.english_channel_weight + acronym_likelihoods
            weights = weights + [loanword_weights.get(key, 0) for key in keys]
            weights *= priors**config.loanword_prior_exponent
            if irregular_key := IRREGULAR_LOANWORDS.get(letters):
                weights[keys.index(irregular_key)] = weights.sum() * config.irregular_loanword_odds
            loanword_scores += loanword_prior * weights / weights.sum()
        common_strict_key = strict_key if is_common else ""
        return CandidateSet(words, likelihoods, scores, loanword_scores, common_strict_key)

    def _adjust_likelihoods(
        self, proposal: _Proposal, likelihoods: FloatArray, is_vowelless: bool
    ) -> FloatArray:
        """Apply the effects of the whole word, which the per-letter channel cannot model."""
        config, (source_word, letters, keys, strict_key, *_) = self._config, proposal
        vowel_factors = [self._get_vowel_factor(letters, key, is_vowelless) for key in keys]
        likelihoods = likelihoods * vowel_factors * self._get_capital_factors(source_word, keys)
        folded_keys = list(map(fold_capitals, keys))
        if _DOUBLED_CONSONANT.search(letters):
            has_geminate = [bool(_GEMINATE.search(key)) for key in folded_keys]
            likelihoods *= np.where(has_geminate, 1, config.missing_geminate_factor)
        if not is_avro_spelling(source_word):
            folded_strict_key, floor = (
                fold_capitals(strict_key),
                config.min_lowercase_avro_likelihood,
            )
            floors = [floor * (key == folded_strict_key) for key in folded_keys]
            np.maximum(likelihoods, floors, out=likelihoods)
        return likelihoods

    def _run_channel(
        self, sources: Sequence[str], keys: Sequence[str], style: RomanizationStyle
    ) -> Likelihoods:
        words = list(map(key_to_letters, keys))
        full, prefix = self._channel.compute_likelihoods(sources, words, style)
        return Likelihoods(full * (full > prefix * self._config.min_full_to_prefix_ratio), prefix)

    def _compute_priors(self, words: WordBatch) -> FloatArray:
        """The letter n-gram gives the prior of a word that the vocabulary lacks."""
        priors: FloatArray = np.exp(words.log_priors, dtype=float)
        indices = (words.ids == UNKNOWN_ID).nonzero()[0].tolist()
        if indices:
            start = MASKED_LETTER + WORD_BOUNDARY  # no n-gram spans the masked letter
            texts = [start + key_to_letters(words.keys[index]) + WORD_BOUNDARY for index in indices]
            starts = np.cumsum([0, *map(len, texts[:-1])])
            probabilities = self._letter_ngram.score_sequence(encode_letters("".join(texts)))
            floor = self._search_config.min_letter_probability
            probabilities = np.maximum(probabilities, floor, dtype=float)
            probabilities[starts[:, None] + np.arange(len(start))] = 1
            priors[indices] = self._oov_prior * np.multiply.reduceat(probabilities, starts)
        return priors

    def _get_capital_factors(self, source_word: str, keys: Sequence[str]) -> FloatArray | float:
        """Penalize the `keys` that lack a letter which Avro's capitals or signs request."""
        config, explicit_letters = self._config, get_explicit_letters(source_word)
        if not explicit_letters:
            return 1.0
        is_avro = is_avro_spelling(source_word)
        penalty = config.missing_letter_factor if is_avro else config.missing_initial_letter_factor
        has_letters = [explicit_letters.issubset(compose_nukta_letters(key)) for key in keys]
        return np.where(has_letters, 1, penalty)

    def _get_vowel_factor(self, letters: str, key: str, is_vowelless: bool) -> float:
        """Return the likelihood multiplier for omitted vowels, or for an unwritten final `o`."""
        if is_vowelless:
            vowel_count = sum(map(key.count, VOWEL_SIGNS))
            return float(self._config.omitted_vowel_factor**vowel_count)
        if letters.endswith("o") and _FINAL_BARE_CONSONANT.search(compose_nukta_letters(key)):
            return self._config.unwritten_o_factor
        return 1.0

    def _promote_strict_word(self, keys: list[str], scores: FloatArray) -> FloatArray:
        """Return `scores` with `keys[0]`, the strict transliteration, ranked first if it is close.

        A user who types a common word exactly as Avro spells it rarely means a more common one.
        """
        config, scores = self._config, scores.copy()
        third_person_key = keys[0][:-1] + letters_to_key(YYA)
        if keys[0].endswith("ই") and third_person_key in keys:
            scores[keys.index(third_person_key)] *= config.third_person_factor
        promoted_score = scores[1:].max(initial=0) * config.promotion_margin
        if scores[0] < promoted_score < scores[0] * config.max_promotion_factor:
            scores[0] = promoted_score
        return scores


@lru_cache(1)
def get_shared_search(scorer: Scorer, config: TransliterationConfig) -> TransliterationSearch:
    """Return one instance for all documents and input fields, which then share its caches."""
    return TransliterationSearch(scorer, config)
