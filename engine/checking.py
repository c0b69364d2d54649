"""Check a text's spelling and grammar in short steps, and merge the mistakes without overlaps."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import Protocol

from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.sentence import Proposal, Sentence, split_sentences
from ishara.engine.grammar.statistics import CorpusStatistics
from ishara.engine.grammar.verification import ProposalVerifier
from ishara.engine.languages.registry import get_primary_subtag
from ishara.engine.models.scorer import Scorer
from ishara.engine.personalization.user_model import UserModel
from ishara.engine.results import Mistake
from ishara.engine.spelling.checker import SpellChecker
from ishara.engine.spelling.config import DEFAULT_SPELLING_CONFIG
from ishara.engine.text.boundaries import WORD
from ishara.engine.text.prose import Prose


class CheckerRule(Protocol):
    def __call__(self, sentence: Sentence, /) -> Iterable[Proposal]:
        """Return the possible mistakes of `sentence`, in well under a millisecond."""


class Checker:
    def __init__(self, scorer: Scorer, user_model: UserModel, spell_checker: SpellChecker) -> None:
        self._scorer = scorer
        self._user_model = user_model
        self._spell_checker = spell_checker
        self._statistics = CorpusStatistics(scorer)
        self._verifier = ProposalVerifier(scorer)

    def find_mistakes(self, text: str) -> Iterator[Mistake | None]:
        """Yield the mistakes in order, and None after each 1-2 ms of work."""
        prose = Prose(text)
        for mistake in self._merge_mistakes(prose.text):
            yield mistake and prose.map_mistake(mistake)

    def find_grammar_mistakes(self, text: str) -> Iterator[Mistake | None]:
        """Like `find_mistakes`, but only grammar, for `text` without markup."""
        return self._check_sentences(split_sentences(text, self._statistics))

    def _check_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Mistake | None]:
        for sentence in sentences:
            mistakes = yield from self._check_sentence(sentence)
            yield from mistakes

    def _check_sentence(self, sentence: Sentence) -> Generator[None, None, list[Mistake]]:
        """Return the grammar mistakes in order. Of two rules that overlap, the earlier wins."""
        mistakes: list[Mistake] = []
        for rule in self._rules:
            for proposal in rule(sentence):
                fixes = yield from self._verifier.select_fixes(sentence, proposal)
                mistake = self._create_mistake(sentence, proposal, fixes)
                if mistake and not any(_do_overlap(mistake, other) for other in mistakes):
                    mistakes.append(mistake)
                yield None
        yield None
        return sorted(mistakes, key=attrgetter("start"))

    @cached_property
    def _rules(self) -> tuple[CheckerRule, ...]:
        """Only the pack's language is imported."""
        match get_primary_subtag(self._scorer.pack.card.code):
            case "ar":
                from ishara.engine.grammar import arabic

                return arabic.RULES
            case "bn":
                from ishara.engine.grammar import bengali

                return bengali.RULES
            case "en":
                from ishara.engine.grammar import english

                return english.RULES
            case _:
                from ishara.engine.grammar import common

                return common.RULES

    def _create_mistake(
        self, sentence: Sentence, proposal: Proposal, fixes: tuple[str, ...]
    ) -> Mistake | None:
        """Return None if no fix can be offered, or if it would capitalize an exempt word."""
        start = sentence.tokens[proposal.start_index].start
        typed = sentence.get_text(proposal.start_index, proposal.token_count)
        fixes = tuple(
            fix for fix in fixes if not any(map(self._user_model.is_blocked, self._get_keys(fix)))
        )
        is_exempt = self._user_model.is_added(typed) or typed in self._spell_checker.offensive_words
        if not fixes or (is_exempt and fixes[0].lower() == typed):
            return None
        is_certain = proposal.is_certain and fixes[0] == proposal.fixes[0]
        return Mistake(start, start + len(typed), fixes, "grammar", proposal.reason, is_certain)

    def _merge_mistakes(self, text: str) -> Iterator[Mistake | None]:
        """Merge spelling and grammar. Grammar is checked only as far as the merge needs it."""
        sentences = split_sentences(text, self._statistics)
        pending: deque[Mistake] = deque()  # the grammar mistakes before `checked_end`
        checked_end = 0
        for spelling in self._spell_checker.find_mistakes(text):
            if spelling is None:
                yield None
                continue
            while checked_end < spelling.end and (sentence := next(sentences, None)) is not None:
                pending += yield from self._check_sentence(sentence)
                checked_end = sentence.tokens[-1].end
            while pending and pending[0].end <= spelling.start:
                yield pending.popleft()
            if pending and _do_overlap(pending[0], spelling):
                if self._should_prefer_grammar(text, pending[0], spelling):
                    pending[0] = _add_fixes(pending[0], spelling)
                    continue
                while pending and _do_overlap(pending[0], spelling):
                    pending.popleft()
            yield spelling
        yield from pending
        yield from self._check_sentences(sentences)

    def _should_prefer_grammar(self, text: str, grammar: Mistake, spelling: Mistake) -> bool:
        """Grammar wins if both have the same fix, or if it replaces correctly spelled words."""
        if spelling.start < grammar.start or grammar.end < spelling.end:
            return False
        if grammar.fixes[:1] == spelling.fixes[:1]:
            return True
        typed_keys = self._get_keys(text[grammar.start : grammar.end])
        if spelling.fixes and self._is_likelier_typo("".join(typed_keys), spelling.fixes[0]):
            return False
        is_analyzed = len(typed_keys) == 1 or all(key in self._statistics for key in typed_keys)
        is_misspelled = any(map(self._spell_checker.is_common_misspelling, typed_keys))
        return is_analyzed and not is_misspelled and typed_keys != self._get_keys(grammar.fixes[0])

    def _is_likelier_typo(self, key: str, fix: str) -> bool:
        """Match a rare word whose fix is an unrelated frequent one: `he cave` for `he gave`."""
        get_frequency = self._statistics.get_frequency
        is_rare = 0 < get_frequency(key) < CONFIG.frequent_word_frequency < get_frequency(fix)
        return is_rare and key[:2] != fix[:2]

    def _get_keys(self, text: str) -> list[str]:
        return list(map(self._scorer.language.normalize_word, WORD.findall(text)))


def _do_overlap(first: Mistake, second: Mistake) -> bool:
    return first.start < second.end and second.start < first.end


def _add_fixes(grammar: Mistake, spelling: Mistake) -> Mistake:
    """If `spelling` has the same span and another first fix, append its fixes."""
    is_same_span = (grammar.start, grammar.end) == (spelling.start, spelling.end)
    if not is_same_span or spelling.fixes[:1] == grammar.fixes[:1]:
        return grammar
    fixes = tuple(dict.fromkeys(grammar.fixes + spelling.fixes))
    return replace(grammar, fixes=fixes[: DEFAULT_SPELLING_CONFIG.max_fix_count], is_certain=False)
