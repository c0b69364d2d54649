"""Find the tokens of a passage that may be mistakes, with their candidates.

This step adjusts each word's context-free candidates for its case, its diacritics and repetition,
adds the fixes that join two tokens, and skips code, links, offensive words and the user's words.
"""

import math
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from ishara.engine.languages.offensive_filter import OffensiveWordFilter
from ishara.engine.lexicon.tokenizer import START_TOKEN, Token, is_sentence_start
from ishara.engine.personalization.casing import Casing
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.spelling.apostrophes import has_mistyped_apostrophe
from ishara.engine.spelling.candidates import Candidate, CorrectionGenerator, get_best_candidate
from ishara.engine.spelling.config import SpellingConfig
from ishara.engine.spelling.misspellings import MisspellingDetector
from ishara.engine.spelling.user_words import UserWordFixer
from ishara.engine.spelling.weighting import CandidateWeighter
from ishara.engine.spelling.word_priors import is_name
from ishara.engine.text.code_masking import MASK

# A word next to one of these patterns is part of a number, a path, code or an identifier.
_CODE_BEFORE = regex.compile(
    rf"(?<=[\d_\\#@=<>{MASK}]|[\d{MASK}][-'’]|[A-Za-z\d]\.(?=[a-z])"
    r"|(?<!\S)(?:\.|[.~]{0,2}/(?:[!-~]{0,200}/)?))"
)
_CODE_AFTER = regex.compile(rf"[\d_\\@=<>{MASK}]|(?<=[A-Za-z])(?:\.[a-z]{{1,4}}\b|\(\))")
_ABBREVIATION = regex.compile(r".*\p{Ll}\p{Lu}.*|\p{Lu}{2,}\p{Ll}{1,2}|\p{Lu}{2,4}|.*ـ")


class CandidateSpan(NamedTuple):
    token_index: int
    candidates: list[Candidate]
    """The typed word is absent if it is certainly wrong, so the list may be empty."""


class SpanFinder:
    def __init__(
        self,
        generator: CorrectionGenerator,
        offensive_words: OffensiveWordFilter,
        user_model: UserModel,
        misspellings: MisspellingDetector,
        config: SpellingConfig,
    ) -> None:
        self._generator = generator
        self._offensive_words = offensive_words
        self._user_model = user_model
        self._misspellings = misspellings
        self._config = config.spans
        self._weighter = CandidateWeighter(generator, config.weighting)
        self._user_words = UserWordFixer(generator, user_model, misspellings, config.user_words)
        self._phrase_patterns = [
            (regex.compile(pattern), replacement)
            for pattern, replacement in generator.confusions.misspelled_phrases.items()
        ]
        self._confusions = generator.confusions
        self._priors = generator.priors
        self._vocabulary = generator.lexicon.vocabulary
        self._alphabet = frozenset(generator.priors.alphabet)
        self._has_name = lru_cache(maxsize=1 << 10)(self._contains_name)

    def find_spans(
        self, text: str, tokens: Sequence[Token], context_fits: Sequence[float]
    ) -> Iterator[CandidateSpan | None]:
        """Yield the spans from last to first, and None between steps of work.

        The order is reversed because a join needs the candidates of the next word.
        """
        config, weights = self._config, self._generator.ranking_weights
        key_counts = Counter(token.key for token in tokens)
        error_count = yield from self._count_obvious_errors(text, tokens, key_counts)
        clean_text_bonus = self._get_clean_text_bonus(error_count, len(tokens))
        max_fit = config.max_searched_fit - config.clean_text_fit_weight * clean_text_bonus
        max_fit += weights.search_widening
        refers_to_past = any(map(self._confusions.refers_to_past, key_counts))
        next_candidates: list[Candidate] = []
        for index in reversed(range(len(tokens))):
            token = tokens[index]
            if not token.is_word or self._is_exempt(text, token):
                next_candidates = []
                continue
            if has_mistyped_apostrophe(token):
                candidates = self._get_word_candidates(token, bonus=0.0)
                yield CandidateSpan(index, [fix._replace(is_fix=True) for fix in candidates])
                next_candidates = []
                continue
            is_trusted = self._generator.is_trusted(token.key)
            lacks_context = is_trusted and len(tokens) < config.min_context_length
            if self._misspellings.is_accepted(token.key):
                next_candidates = [self._create_original(token.key)]
                continue
            if phrase_fix := self._find_phrase_fix(text, tokens[index : index + 2]):
                yield CandidateSpan(index, [phrase_fix])
                next_candidates = [phrase_fix] if phrase_fix.token_count == 1 else []
                continue
            bonus = self._get_margin_bonus(tokens, index, key_counts)
            bonus = math.inf if lacks_context else bonus
            use_search = not is_trusted or self._fits_badly(token.key, context_fits[index], max_fit)
            candidates = word_candidates = self._get_word_candidates(token, bonus, use_search)
            if next_candidates and text[token.end : tokens[index + 1].start] == " ":
                next_key = tokens[index + 1].key
                candidates = self._add_joins(token.key, candidates, next_key, next_candidates)
            fixes = [candidate for candidate in candidates if candidate.is_fix]
            if self._is_certain_mistake(token.key, word_candidates, bonus):
                yield CandidateSpan(index, fixes)
            elif fixes:
                margin = clean_text_bonus
                if not error_count:
                    margin += config.ambiguous_word_bonus * self._is_ambiguous(token.key)
                    margin += weights.clean_passage_margin * is_trusted
                    if is_trusted and not refers_to_past:
                        fixes = [self._penalize_tense_change(fix, token.key) for fix in fixes]
                originals = [other.add_cost(-margin) for other in candidates if not other.is_fix]
                yield CandidateSpan(index, originals + fixes)
            else:
                yield None
            next_candidates = word_candidates

    def _count_obvious_errors(
        self, text: str, tokens: Sequence[Token], key_counts: Counter[str]
    ) -> Generator[None, None, int]:
        """Count the untrusted words that a fix beats without context. Yield after each search."""
        error_count = 0
        for index, token in enumerate(tokens):
            key = token.key
            if not token.is_word or self._generator.is_trusted(key) or self._is_ambiguous(key):
                continue
            if not (self._is_exempt(text, token) or self._misspellings.is_accepted(key)):
                bonus = self._get_margin_bonus(tokens, index, key_counts)
                bonus += self._config.obvious_error_margin
                candidates = self._get_word_candidates(token, bonus)
                error_count += bool(candidates) and get_best_candidate(candidates).is_fix
                yield
        return error_count

    def _get_clean_text_bonus(self, error_count: int, token_count: int) -> float:
        """Return the extra margin, in nats, for a passage with few obvious errors."""
        config = self._config
        prior_error_count = config.prior_error_rate * config.prior_token_count
        error_rate = (error_count + prior_error_count) / (token_count + config.prior_token_count)
        bonus = math.log(config.prior_error_rate / error_rate)
        return min(max(bonus, 0.0), config.max_clean_text_bonus)

    def _fits_badly(self, key: str, fit: float, max_fit: float) -> bool:
        """A frequent word may have a low `fit` and still be too probable for any edit to beat."""
        log_probability = self._priors.get_prior(key).log_prior + fit
        max_log_probability = self._generator.ranking_weights.max_searched_log_probability
        return fit < max_fit and log_probability < max_log_probability

    def _penalize_tense_change(self, fix: Candidate, key: str) -> Candidate:
        """`I study` is less frequent than `I studied`, but is no mistake."""
        is_past = self._confusions.refers_to_past(fix.text)
        if is_past and self._generator.have_same_stem(fix.text, key):
            return fix.add_cost(self._config.tense_change_penalty)
        return fix

    def _is_ambiguous(self, key: str) -> bool:
        is_match = self._confusions.ambiguous_pattern.fullmatch(key) is not None
        return is_match and self._priors.get_prior(key).is_listed

    def _is_exempt(self, text: str, token: Token) -> bool:
        key = token.key
        return bool(
            key in self._offensive_words
            or _CODE_BEFORE.match(text, token.start)
            or _CODE_AFTER.match(text, token.end)
            or not (self._alphabet.issuperset(key) or self._priors.is_known_misspelling(key))
        )

    def _find_phrase_fix(self, text: str, tokens: Sequence[Token]) -> Candidate | None:
        """Return the fix of a formula that starts at the first of `tokens`: `انشاء الله`."""
        if not self._phrase_patterns:
            return None
        phrases = [tokens[0].key]
        if len(tokens) > 1 and text[tokens[0].end : tokens[1].start] == " ":
            phrases.append(f"{tokens[0].key} {tokens[1].key}")
        for token_count, phrase in enumerate(phrases, 1):
            for pattern, replacement in self._phrase_patterns:
                if (match := pattern.fullmatch(phrase)) and match.expand(replacement) != phrase:
                    fix = self._generator.create_fix(match.expand(replacement))
                    return fix._replace(cost=0.0, token_count=token_count)
        return None

    def _is_certain_mistake(self, key: str, candidates: list[Candidate], bonus: float) -> bool:
        if self._priors.is_known_misspelling(key):
            return all(candidate.is_fix for candidate in candidates)
        return self._priors.get_prior(key).is_implausible and not bonus

    def _get_margin_bonus(
        self, tokens: Sequence[Token], index: int, key_counts: Counter[str]
    ) -> float:
        """Return the extra margin, in nats, for the surface form and recurrence of a token."""
        key, bonus = tokens[index].key, self._get_surface_form_bonus(tokens, index)
        if key_counts[key] == 1 or self._priors.get_prior(key).is_listed or bonus == math.inf:
            return bonus
        is_capitalized = tokens[index].text[0].isupper()
        if is_capitalized and self._misspellings.is_misspelling(key, Casing.NAME):
            return 0.0  # `Tusday` is no name, however often it recurs
        is_term = bonus or not self._misspellings.is_misspelling(key)
        return bonus + self._config.repetition_bonus if is_term else bonus

    def _get_surface_form_bonus(self, tokens: Sequence[Token], index: int) -> float:
        key, form, _ = tokens[index]
        if form == key:
            return 0.0
        if _ABBREVIATION.fullmatch(form) and not _is_in_uppercase_text(tokens, index):
            return math.inf
        if form[0].isupper():
            name_bonus = self._confusions.thresholds.name_bonus
            if not is_sentence_initial(tokens, index):
                return name_bonus
            return 0.0 if key in self._vocabulary.ids else name_bonus / 2
        is_diacritized = len(form) > len(key) + 1
        return self._config.diacritized_bonus if is_diacritized else 0.0

    def _get_word_candidates(
        self, token: Token, bonus: float, use_search: bool = True
    ) -> list[Candidate]:
        key = token.key
        if bonus == math.inf or (len(key) == 1 and key not in self._generator.homophones):
            return [self._create_original(key)]
        candidates = []
        for candidate in self._weighter.get_candidates(key, use_search=use_search):
            if not candidate.is_fix:
                candidates.append(candidate.add_cost(-bonus))
            elif self._is_suggestible(candidate.text):
                if token.text.islower() and self._has_name(candidate.text):
                    candidate = candidate.add_cost(self._config.lowercase_name_penalty)
                candidates.append(candidate)
        for fix in self._user_words.find_fixes(key):
            if self._is_suggestible(fix.text):
                candidates = [*(other for other in candidates if other.text != fix.text), fix]
        return candidates

    def _create_original(self, key: str) -> Candidate:
        return Candidate(key, 0.0, self._priors.get_prior(key).log_prior, is_fix=False)

    def _contains_name(self, text: str) -> bool:
        word_ids = map(self._vocabulary.ids.get, text.split(" "))
        return any(word_id and is_name(self._vocabulary, word_id) for word_id in word_ids)

    def _is_suggestible(self, text: str) -> bool:
        return not any(
            key in self._offensive_words or self._user_model.is_blocked(key)
            for key in text.split(" ")
        )

    def _add_joins(
        self, key: str, candidates: list[Candidate], next_key: str, next_candidates: list[Candidate]
    ) -> list[Candidate]:
        is_clitic = key in self._confusions.clitics and len(next_key) > 1
        if is_clitic:
            joins = self._attach_clitic(key, next_candidates)
        else:
            joins = self._join_words(key, next_key, next_candidates)
        joins = [join for join in joins if join.cost < math.inf and self._is_suggestible(join.text)]
        if joins and is_clitic and key in self._confusions.conjunctions:
            return joins  # a detached conjunction is always a mistake
        return candidates + joins

    def _attach_clitic(self, clitic: str, next_candidates: list[Candidate]) -> list[Candidate]:
        """Attach `clitic` to each candidate of the next word: `و ايجابيه` → `وإيجابية`."""
        config = self._config
        min_cost = min(candidate.cost for candidate in next_candidates)
        attaches_to_any_word = clitic in self._confusions.conjunctions
        joins = []
        for candidate in next_candidates[: config.max_clitic_join_count]:
            text = self._confusions.attach_clitic(clitic, candidate.text)
            fix = self._generator.create_fix(self._vocabulary.corrections.get(text, text))
            penalty = 0.0 if attaches_to_any_word and fix.cost < math.inf else fix.cost
            cost = config.detached_clitic_cost + candidate.cost - min_cost + penalty
            joins.append(fix._replace(cost=cost, token_count=2))
        return joins

    def _join_words(
        self, key: str, next_key: str, next_candidates: list[Candidate]
    ) -> list[Candidate]:
        """Join two words into one: `him self` → `himself`, `some were` → `somewhere`.

        The competing one-token candidates omit the next word's cost, so it is subtracted here.
        """
        generator, typed = self._generator, key + next_key
        text = self._vocabulary.corrections.get(typed, typed)
        if text in self._vocabulary.ids:
            if generator.are_variants(f"{key} {next_key}", text):
                return []
            costs = {text: generator.error_model.get_cost(text, typed)}
        else:
            min_length = self._config.min_joined_fix_length
            costs = {
                key + fix.text: fix.cost
                for fix in next_candidates
                if fix.is_fix
                and len(fix.text) >= min_length
                and key + fix.text in self._vocabulary.ids
                and generator.is_trusted(key + fix.text)
                and not self._has_name(key + fix.text)
            }
        if not costs:
            return []
        next_candidate = get_best_candidate(next_candidates)
        join_cost = self._confusions.thresholds.join_cost - next_candidate.cost
        if not next_candidate.is_fix:
            join_cost -= self._weighter.get_margin(next_key)
        return [
            generator.create_fix(text, join_cost + cost)._replace(token_count=2)
            for text, cost in costs.items()
        ]


def is_sentence_initial(tokens: Sequence[Token], index: int) -> bool:
    previous_keys = [token.key for token in tokens[max(index - 2, 0) : index]]
    second_previous_key, previous_key = [START_TOKEN, START_TOKEN, *previous_keys][-2:]
    return is_sentence_start(previous_key, second_previous_key)


def _is_in_uppercase_text(tokens: Sequence[Token], index: int) -> bool:
    words = [token.text for token in tokens[max(index - 2, 0) : index + 3] if token.is_word]
    return len(words) > 2 and all(word.isupper() for word in words)
