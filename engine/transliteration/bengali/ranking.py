"""Rank the transliterations of a word by P(source | word) · P(word | context).

`pora` is পরা after `জামা` and পড়া after `বই`. A word that the user has selected before takes
precedence. The n-gram decides most words alone, and the full language model decides the close
cases. The entry point is `TransliterationRanker.find_best_word`.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np
import regex

from ishara.engine.engine import Engine
from ishara.engine.languages.bengali.avro_rules import (
    get_explicit_letters,
    is_avro_spelling,
    restore_joiner,
    transliterate_strictly,
)
from ishara.engine.languages.bengali.letters import compose_nukta_letters, key_to_letters
from ishara.engine.languages.bengali.number_suffixes import find_number_suffix
from ishara.engine.languages.bengali.script_conversion import find_title
from ishara.engine.models.base import NextWordDistribution
from ishara.engine.storage.tensors import FloatArray
from ishara.engine.text.boundaries import MAX_WORD_LENGTH
from ishara.engine.text.context_window import get_context_start
from ishara.engine.transliteration.base import UndoAction
from ishara.engine.transliteration.bengali.apostrophes import ApostropheRanker
from ishara.engine.transliteration.bengali.candidates import CandidateSet, get_shared_search
from ishara.engine.transliteration.bengali.colons import AMBIGUOUS_SIGN, rank_colon_readings
from ishara.engine.transliteration.bengali.config import TransliterationConfig
from ishara.engine.transliteration.bengali.local_context import LocalNgram, contains_word

_LAST_APOSTROPHE = regex.compile("(?r)['’]")
_CONTRACTION = regex.compile("'(?:[tsmd]|ll|re|ve|am)$")  # English, and so without it: ডোন্ট
_WRITTEN_HOST = regex.compile(r"(?r)((?:\p{Bengali}|\p{Join_Control})+)['’]$")

_Scores = dict[str, float]
"""Scores by normalized word."""


class TransliterationRanker:
    """In all methods, `text_before` is the text up to `source_word`."""

    def __init__(self, engine: Engine, config: TransliterationConfig) -> None:
        self.engine = engine
        self._config = config.ranking
        self._completer, self._lexicon = engine.completer, engine.scorer.lexicon
        self._language = engine.scorer.language
        self._search = get_shared_search(engine.scorer, config)
        self._apostrophes = ApostropheRanker(self._search, self._lexicon, self._config)
        self._ngram = LocalNgram(engine)
        self._explicit_letters: set[str] = set()  # typed by this user with Avro's capitals or signs
        self._score_cache: tuple[NextWordDistribution | None, str, _Scores] = None, "", {}

    def prepare_context(self, text_before: str) -> Iterator[None]:
        self._search.get_candidates("a")  # imports avro.py and fills the lazy tables, once
        yield
        yield from self.engine.prepare(text_before)

    def prefetch_words(self, source_words: list[str]) -> None:
        max_length = self._config.max_source_length
        words = (word for word in source_words if len(word) <= max_length)
        self._search.prefetch_candidates(filter(str.isalpha, words))

    def find_best_word(self, text_before: str, source_word: str) -> str:
        """Return the most probable word that is typed as exactly `source_word`."""
        if endings := self._rank_endings(text_before, source_word):
            return endings[0]
        if selections := self._get_selections(source_word):
            return self._find_best_selection(text_before, selections)
        if len(source_word) > self._config.max_source_length:
            return transliterate_strictly(source_word)
        if readings := self._rank_sign_interpretations(text_before, source_word):
            return readings[0]
        if title := find_title(source_word):
            return title
        spells_common_word = bool(self._search.get_candidates(source_word).common_strict_key)
        if spells_common_word and is_avro_spelling(source_word):  # `poRa`, but not `YouTube`
            self._explicit_letters |= get_explicit_letters(source_word)
        if key := self._find_decisive_key(text_before, source_word):
            if self._language.detect_orthographic_variant(key, key):  # it follows the document
                deque(self._completer.prepare_context(text_before), maxlen=0)
            return self._get_surface_form(key, source_word)
        for key in _sort_by_score(self._get_scores(self._predict_next(text_before), source_word)):
            if self._is_writable(key, source_word):
                return self._get_surface_form(key, source_word)
        return transliterate_strictly(source_word)

    def rank_candidates(self, text_before: str, source_word: str, limit: int) -> list[str]:
        """Return the `limit` best words, then the strict transliteration and `source_word`."""
        words = [self.find_best_word(text_before, source_word)]
        words += reversed(self._get_selections(source_word))
        if len(source_word) <= self._config.max_source_length:
            readings = self._rank_sign_interpretations(text_before, source_word)
            alternatives = readings or self._generate_alternatives(text_before, source_word)
            words += islice(alternatives, limit)
        words = self._remove_duplicates(words)[:limit]
        return self._remove_duplicates([*words, transliterate_strictly(source_word), source_word])

    def record_selection(
        self, text_before: str, source_word: str, selected_word: str
    ) -> UndoAction | None:
        """Store `selected_word` in the profile, unless it is the best word or a completion.

        A stored completion would make Space complete `source_word` from then on.
        """
        if selected_word == self.find_best_word(text_before, source_word):
            return None
        if self._is_completion(text_before, source_word, selected_word):
            return None
        return self.engine.profile.record_transliteration(
            self.engine.card.code, source_word, selected_word, text_before
        )

    def _is_completion(self, text_before: str, source_word: str, word: str) -> bool:
        literal_words = source_word, transliterate_strictly(source_word)
        if word in literal_words or word in self._get_selections(source_word):
            return False
        if AMBIGUOUS_SIGN.search(source_word) or _LAST_APOSTROPHE.search(source_word):
            return False
        key = self._language.normalize_word(word)
        if key in self._get_scores(self._predict_next(text_before), source_word):
            return False
        if not key_to_letters(key):
            return True
        return not self._search.compute_likelihoods(source_word, [key]).full.any()

    def _find_decisive_key(self, text_before: str, source_word: str) -> str:
        """Return the word that the n-gram scores far above all others, or ""."""
        distribution = self._ngram.predict_next(text_before)
        scores = self._compute_scores(distribution, self._search.get_candidates(source_word))
        if not scores:
            return ""
        best_key, *rivals = _sort_by_score(scores)
        if rivals and scores[best_key] < scores[rivals[0]] * self._config.decisive_score_ratio:
            return ""
        # The n-gram cannot know that a rare word of this document is likely to recur.
        window = text_before[get_context_start(len(text_before)) :]
        is_frequent = self.engine.user_model.is_frequent
        if any(contains_word(window, key) and not is_frequent(key) for key in rivals):
            return ""
        # The two cases in which `_is_writable` does not depend on the document.
        is_suggestible = is_frequent(best_key) and self._completer.is_suggestible(best_key)
        return best_key if is_suggestible or self._is_typed_clearly(best_key, source_word) else ""

    def _get_surface_form(self, key: str, source_word: str) -> str:
        return restore_joiner(self._completer.surface_forms.get_mid_sentence_form(key), source_word)

    def _get_scores(self, distribution: NextWordDistribution, source_word: str) -> _Scores:
        """One keystroke needs the scores several times, so the last result is cached."""
        cached_distribution, cached_word, scores = self._score_cache
        if cached_distribution is not distribution or cached_word != source_word:
            scores = self._compute_scores(distribution, self._search.get_candidates(source_word))
            self._score_cache = distribution, source_word, scores
        return scores

    def _compute_scores(
        self, distribution: NextWordDistribution, candidates: CandidateSet
    ) -> _Scores:
        config, words = self._config, candidates.words
        priors = np.exp(words.log_priors, dtype=float)
        context_ratios = distribution.get_probabilities(words) / priors
        capped_ratios = np.minimum(context_ratios, config.max_loanword_context_ratio)
        native_scores = self._penalize_omitted_capitals(candidates)
        scores = native_scores * context_ratios**config.context_exponent
        scores += candidates.loanword_scores * capped_ratios**config.loanword_context_exponent
        return {key: score for key, score in zip(words.keys, scores.tolist(), strict=True) if score}

    def _penalize_omitted_capitals(self, candidates: CandidateSet) -> FloatArray:
        """A user who has typed `poRa` does not mean ড় by `r`, if র also forms a common word."""
        if not (self._explicit_letters and candidates.common_strict_key):
            return candidates.scores
        letters = self._explicit_letters - set(compose_nukta_letters(candidates.common_strict_key))
        keys = candidates.words.keys
        needs_capital = [not letters.isdisjoint(compose_nukta_letters(key)) for key in keys]
        factors = np.where(needs_capital, self._config.omitted_capital_factor, 1)
        scores: FloatArray = factors * candidates.scores
        return scores

    def _is_writable(self, key: str, source_word: str) -> bool:
        """An offensive word or a rare name is never suggested, but is written if typed clearly."""
        return self._is_typed_clearly(key, source_word) or self._completer.is_suggestible(key)

    def _is_typed_clearly(self, key: str, source_word: str) -> bool:
        engine = self.engine
        if engine.user_model.is_blocked(key) or engine.spell_checker.is_common_misspelling(key):
            return False
        candidates = self._search.get_candidates(source_word)
        threshold = candidates.likelihoods.max() * self._config.min_unsuggestible_likelihood_ratio
        return bool(candidates.likelihoods[candidates.words.keys.index(key)] > threshold)

    def _generate_alternatives(self, text_before: str, source_word: str) -> Iterator[str]:
        """Yield the suggestible transliterations and completions, best first."""
        distribution = self._predict_next(text_before, is_completion=True)
        scores = self._score_completions(distribution, source_word)
        for key, score in self._get_scores(self._predict_next(text_before), source_word).items():
            scores[key] = max(score, scores.get(key, 0))
        keys = filter(self._completer.is_suggestible, _sort_by_score(scores))
        words = (self._get_surface_form(key, source_word) for key in keys)
        blocklist = self.engine.profile.dictionary.blocklist
        return (word for word in words if not blocklist.is_completed_by(text_before, word))

    def _score_completions(self, distribution: NextWordDistribution, source_word: str) -> _Scores:
        config = self._config
        prefixes = self._search.find_prefixes(source_word, config.completion_prefix_limit)
        queries = map(self._lexicon.get_prefix_query, prefixes)
        proposals = (key for query in queries for key in distribution.propose_words(query))
        keys = list(filter(key_to_letters, dict.fromkeys(proposals)))
        if not keys:
            return {}
        probabilities = distribution.get_probabilities(self._lexicon.encode_words(keys))
        top_indices = probabilities.argsort()[-config.completion_limit :]
        keys = [keys[index] for index in top_indices]
        likelihoods = self._search.compute_likelihoods(source_word, keys).prefix
        scores = probabilities[top_indices] * likelihoods * config.completion_factor
        return dict(zip(keys, scores.tolist(), strict=True))

    def _get_selections(self, source_word: str) -> list[str]:
        """Return the words that the user has selected for `source_word`, oldest first."""
        return self.engine.profile.get_transliterations(self.engine.card.code, source_word)

    def _find_best_selection(self, text_before: str, selections: list[str]) -> str:
        """Return the latest selection, unless the context strongly prefers an earlier one."""
        keys = list(map(self._language.normalize_word, selections))
        if keys[-1] not in self._lexicon.vocabulary.ids:  # the language model cannot judge it
            return selections[-1]
        distribution = self._predict_next(text_before)
        probabilities = distribution.get_probabilities(self._lexicon.encode_words(keys)).tolist()
        probabilities[-1] *= self._config.latest_selection_factor
        scores = [
            probability if self._language.matches_script(key) else 0.0
            for probability, key in zip(probabilities, keys, strict=True)
        ]
        return selections[scores.index(max(scores))]

    def _rank_endings(self, text_before: str, source_word: str) -> list[str]:
        """Return the readings of `source_word` as the end of a number or of a word like `মা'`."""
        if suffix := find_number_suffix(text_before, source_word):
            return [suffix]
        match = _WRITTEN_HOST.match(text_before[-MAX_WORD_LENGTH:])
        if (
            not (match and source_word.isalpha())
            or len(source_word) > self._config.max_source_length
        ):
            return []
        pairs = self._apostrophes.rank_pairs([self._apostrophes.create_host(match[1])], source_word)
        endings = (key for _, key in pairs if not self.engine.user_model.is_blocked(key))
        return [self._get_surface_form(key, source_word) for key in endings]

    def _rank_sign_interpretations(self, text_before: str, source_word: str) -> list[str]:
        """Return the readings of a word that has punctuation in it, or [] for any other."""
        if source_word.isalpha():
            return []
        if AMBIGUOUS_SIGN.search(source_word):
            return rank_colon_readings(
                source_word,
                lambda start, piece: self.find_best_word(text_before + start, piece),
                self._search.get_prior,
                self._config.colon_probability,
            )
        if not (match := _LAST_APOSTROPHE.search(source_word)):
            return []
        source_host, sign, source_ending = source_word.rpartition(match[0])
        english_word = f"{source_host}'{source_ending}".lower()
        if _CONTRACTION.search(english_word) and self._search.get_loanword_prior(english_word):
            return [self.find_best_word(text_before, source_host + source_ending)]
        best_host = self.find_best_word(text_before, source_host)
        readings = []
        if source_host.isalpha() and not self._get_selections(source_host):
            hosts = self._apostrophes.find_hosts(source_host)
            hosts = [host for host in hosts if self._is_writable(host.key, source_host)]
            for keys in self._apostrophes.rank_pairs(hosts, source_ending):
                readings.append(sign.join(self._get_surface_form(key, source_word) for key in keys))
        best_ending = self.find_best_word(text_before + best_host + sign, source_ending)
        blocklist = self.engine.profile.dictionary.blocklist
        readings = [word for word in readings if not blocklist.matches_text(word)]
        return [*readings, best_host + sign + best_ending]

    def _remove_duplicates(self, words: list[str]) -> list[str]:
        """Keep the first of any words that differ only in their Unicode encoding."""
        words_by_form: dict[str, str] = {}
        for word in filter(None, words):
            words_by_form.setdefault(self._language.get_surface_form(word), word)
        return list(words_by_form.values())

    def _predict_next(self, text_before: str, is_completion: bool = False) -> NextWordDistribution:
        """The correspondence n-gram completes formulas, but is too small to judge spellings."""
        window = text_before[get_context_start(len(text_before)) :]
        return self._completer.predict_next(window, use_correspondence=is_completion)


def _sort_by_score(scores: _Scores) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)
