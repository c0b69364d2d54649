"""Split clitics from words by Viterbi search over a segmentation lattice, with a morph trigram.

    وبمدرستهم → و+ ب+ مدرست +هم      وجد → وجد, and not و+ جد

A treebank is small, so the trigram's vocabulary has only clitics and common hosts. Any other host
maps to one of three classes, and its probability within the class comes from the pack's vocabulary.
The entry point is `CliticSegmenter.segment_words`.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ishara.engine.languages.arabic.orthography import CONJUNCTIONS, PRONOUNS
from ishara.engine.lexicon.tokenizer import ATTACHED_MARKER, START_TOKEN, is_word
from ishara.engine.models.ngram import KneserNey
from ishara.engine.morphology.config import DEFAULT_SEGMENTER_CONFIG, SegmenterConfig
from ishara.engine.morphology.word_frequencies import WordFrequencies
from ishara.engine.storage.tensors import Arrays, decode_strings

CLITIC_MARKER = "+"
HOST_CLASSES = _DEFINITE_HOST, _IMPERFECT_HOST, _OTHER_HOST = "<definite>", "<imperfect>", "<host>"

_ARTICLE = "ال"
_IMPERFECT_PREFIXES = "يتنأ"
_PROCLITIC_SEQUENCES = [
    tuple(filter(None, proclitics))
    for proclitics in product(("", *CONJUNCTIONS.split()), ("", "ب", "ل", "ك", "س"))
]
# For each proclitic, the prefixes that can precede its letter only if that letter begins a host.
_HOST_EVIDENCE_PREFIXES = {"و": "وي", "ف": "وي", "ب": "بي", "ل": "بي", "ك": "بي", "س": "ب"}
_PROCLITICS = tuple(_HOST_EVIDENCE_PREFIXES)
_ENCLITICS = tuple(PRONOUNS.split())
# The last letter of a host before an enclitic, and the ending of the same word without one.
_FREE_ENDINGS = {"ت": "ة", "ا": "ى", "ئ": "ء", "ؤ": "ء", "و": "وا"}
_CACHE_SIZE = 1 << 16

Segmentation = tuple[str, ...]
"""The morphs of a word. A clitic has `CLITIC_MARKER` on the side where it attaches."""
_TrigramState = tuple[int, int]
_Path = tuple[Segmentation, "_Path"] | None  # a linked list, last word first
_Hypotheses = dict[_TrigramState, tuple[float, _Path]]  # the best log probability and its path


class _Arc(NamedTuple):
    morphs: Segmentation
    symbol_ids: list[int]
    host_log_probability: float
    """log P(host | its class), or 0 if the trigram's vocabulary has the host."""


class CliticSegmenter:
    def __init__(
        self,
        arrays: Arrays,
        frequencies: WordFrequencies,
        config: SegmenterConfig = DEFAULT_SEGMENTER_CONFIG,
    ) -> None:
        symbols = decode_strings(arrays["morphs"])
        self._symbol_ids = {symbol: symbol_id for symbol_id, symbol in enumerate(symbols)}
        self._get_frequency, self._config = frequencies.get_frequency, config
        self._get_trigram_probability = lru_cache(_CACHE_SIZE)(KneserNey(arrays).get_probability)
        self._get_arcs = lru_cache(_CACHE_SIZE)(self._build_arcs)

    def segment_words(self, keys: Sequence[str], look_ahead: bool = True) -> list[Segmentation]:
        """Segment the normalized tokens `keys`. Without `look_ahead`, the search is greedy."""
        start_id = self._symbol_ids[START_TOKEN]
        hypotheses: _Hypotheses = {(start_id, start_id): (0.0, None)}
        for key in keys:
            hypotheses = self._extend_hypotheses(hypotheses, key)
            if not look_ahead:
                best_state = _find_best_state(hypotheses)
                hypotheses = {best_state: hypotheses[best_state]}
        _, path = hypotheses[_find_best_state(hypotheses)]
        segmentations = []
        while path:
            morphs, path = path
            segmentations.append(morphs)
        return segmentations[::-1]

    def _extend_hypotheses(self, hypotheses: _Hypotheses, key: str) -> _Hypotheses:
        extended: _Hypotheses = {}
        for (state, (score, path)), arc in product(hypotheses.items(), self._get_arcs(key)):
            score += arc.host_log_probability
            for symbol_id in arc.symbol_ids:
                score += math.log(self._get_trigram_probability(state, symbol_id))
                state = state[1], symbol_id
            if state not in extended or score > extended[state][0]:
                extended[state] = score, (arc.morphs, path)
        return extended

    def _build_arcs(self, key: str) -> list[_Arc]:
        arcs = []
        for morphs in _generate_segmentations(key):
            host = get_host(morphs)
            if host in self._symbol_ids or not is_word(host):
                log_probability = 0.0
            elif len(host) > 1 or len(morphs) == 1:
                probability = self._estimate_host_probability(morphs)
                log_probability = math.log(probability / self._config.host_class_probability)
            else:
                continue
            symbols = map_to_symbols(morphs, self._symbol_ids)
            symbol_ids = [self._symbol_ids[symbol] for symbol in symbols]
            arcs.append(_Arc(morphs, symbol_ids, log_probability))
        return arcs

    def _estimate_host_probability(self, morphs: Segmentation) -> float:
        """Return the host's corpus frequency, reduced if it seems to contain a clitic itself.

        `وقال` is frequent but is not a host: if it were, `ووقال` would occur too.
        """
        config, host, forms = self._config, get_host(morphs), get_free_forms(morphs)
        oov_probability = config.oov_host_probability * config.letter_probability ** len(host)
        probability = self._get_frequency(*forms) + oov_probability
        supports = []  # the frequencies of affixed forms that only a real host has
        if host[0] in _HOST_EVIDENCE_PREFIXES:
            prefixes = _ARTICLE, *_HOST_EVIDENCE_PREFIXES[host[0]]
            prefixed_forms = (prefix + form for form in forms for prefix in prefixes)
            supports.append(self._get_frequency(*prefixed_forms))
        if host.endswith(_ENCLITICS) and not host.startswith(_ARTICLE):
            suffixed_forms = (host + suffix for suffix in ("ه", "ت", "ة"))
            supports.append(self._get_frequency(_ARTICLE + host, *suffixed_forms))
        ratios = (config.max_support_ratio * support / probability for support in supports)
        factors = (min(1, config.unsupported_host_factor + ratio) for ratio in ratios)
        return probability * math.prod(factors)


def mark_clitics(segments: Sequence[str]) -> Segmentation:
    """Add `CLITIC_MARKER` to the clitics of a word: `و مدرست هم → و+ مدرست +هم`."""
    morphs, host_index = list(segments), 0
    while host_index < len(morphs) - 1 and morphs[host_index] in _PROCLITICS:
        morphs[host_index] += CLITIC_MARKER
        host_index += 1
    if host_index < len(morphs) - 1 and morphs[-1] in _ENCLITICS:
        morphs[-1] = CLITIC_MARKER + morphs[-1]
    return tuple(morphs)


def get_host(morphs: Segmentation) -> str:
    return next(morph for morph in morphs if not morph.endswith(CLITIC_MARKER))


def get_free_forms(morphs: Segmentation) -> list[str]:
    """Return the host's spellings without clitics: `ل+ لغة` has `اللغة`, `مدرست +ه` has `مدرسة`."""
    host = get_host(morphs)
    if morphs[-1].startswith(CLITIC_MARKER) and host[-1] in _FREE_ENDINGS:
        return [host, host[:-1] + _FREE_ENDINGS[host[-1]]]
    if _has_elided_article(morphs, host):
        return ["ا" + host, _ARTICLE + host, host]
    return [host]


def map_to_symbols(morphs: Segmentation, symbol_ids: Mapping[str, int]) -> Iterator[str]:
    """Yield each morph's trigram symbol: the morph if `symbol_ids` has it, else its host class."""
    for morph in morphs:
        if morph in symbol_ids:
            yield morph
        elif morph.startswith(_ARTICLE) or _has_elided_article(morphs, morph):
            yield _DEFINITE_HOST
        else:
            yield _IMPERFECT_HOST if morph[0] in _IMPERFECT_PREFIXES else _OTHER_HOST


def list_clitics() -> list[str]:
    proclitics = [clitic + CLITIC_MARKER for clitic in _PROCLITICS]
    return proclitics + [CLITIC_MARKER + clitic for clitic in _ENCLITICS]


def _has_elided_article(morphs: Segmentation, host: str) -> bool:
    """Return whether `host` may begin with an article that lost its alif after the clitic `ل`."""
    return host.startswith("ل") and morphs[-2:] == ("ل" + CLITIC_MARKER, host)


def _find_best_state(hypotheses: _Hypotheses) -> _TrigramState:
    return max(hypotheses, key=lambda state: hypotheses[state][0])


def _generate_segmentations(key: str) -> Iterator[Segmentation]:
    if not is_word(key):
        yield (key.removesuffix(ATTACHED_MARKER),)
        return
    for proclitics in _PROCLITIC_SEQUENCES:
        remainder = key[len(proclitics) :]
        if not (remainder and key.startswith("".join(proclitics))):
            continue
        if proclitics[-1:] == ("س",) and remainder[0] not in _IMPERFECT_PREFIXES:
            continue  # the future marker attaches only to an imperfect verb
        yield mark_clitics([*proclitics, remainder])
        for enclitic in _ENCLITICS:
            if len(remainder) > len(enclitic) + 1 and remainder.endswith(enclitic):
                yield mark_clitics([*proclitics, remainder.removesuffix(enclitic), enclitic])
