"""A plural marked twice: `সব ছেলেরা` → `সব ছেলে` or `ছেলেরা`, `শিক্ষকগণেরা` → `শিক্ষকগণ`."""

from collections.abc import Iterator

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.grammar.statistics import CorpusStatistics
from ishara.engine.languages.base import combine_affixes

_REASON = Message("The plural is marked twice. One marker is enough.")
_QUANTIFIERS = combine_affixes(
    "সব সকল সমস্ত সমুদয় যাবতীয় অনেক বহু অসংখ্য অজস্র অগণিত কিছু কতিপয় কয়েকজন কয়েকটি কয়েকটা অনেকগুলো "
    "অনেকগুলি সবগুলো সবগুলি কতগুলো কতকগুলি প্রত্যেক অধিকাংশ এসব সেসব যেসব এইসব সেইসব ওইসব"
)
_NUMERAL = regex.compile("(?:দু|দুই|তিন|চার|পাঁচ|ছয়|সাত|আট|নয়|দশ)(?:জন|টি|টা|টো)")
_OBJECT_MARKERS = "গুলো|গুলি|গুলা|সমূহ"
_PLURAL = regex.compile(
    rf"(?P<stem>.{{2,}}?)(?P<marker>রা|দের|গণ|বৃন্দ|{_OBJECT_MARKERS})(?P<case>কে|ে?র|তে|য়|ে)?(?P<emphasis>[ইও])?"
)
_STACKED = regex.compile(rf"(.{{2,}}(?:গণ|বৃন্দ|{_OBJECT_MARKERS}))(?:ে?রা|গণ|বৃন্দ|{_OBJECT_MARKERS})")
_PRONOUN_STEMS = combine_affixes("আম আমা তোম তোমা তো তা তাঁ যা যাঁ কা আপনা সে এই সেই ওই যে ওনা উনা নিজে তাহা জন")


def find_double_plurals(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys):
        if (key in _QUANTIFIERS or _NUMERAL.fullmatch(key)) and not sentence.is_hyphenated(
            index + 1
        ):
            if singular := _remove_plural(sentence.statistics, sentence.get_word(index + 1)):
                plural = sentence.get_text(index + 1)
                quantifier = sentence.get_text(index, 2).removesuffix(plural)
                fixes = [quantifier + sentence.format_word(index + 1, singular)]
                if key in ("সব", "সকল", "সমস্ত"):  # the others mean more than the plural does
                    fixes.append(plural)
                yield Proposal(index, tuple(fixes), _REASON, token_count=2)
        elif len(key) > 6 and (match := _STACKED.fullmatch(key)):
            yield Proposal(index, (sentence.format_word(index, match[1]),), _REASON)


def _remove_plural(statistics: CorpusStatistics, key: str) -> str | None:
    """Return the singular with the same case, or None if `key` is no plural, like `ক্যামেরা`."""
    match = _PLURAL.fullmatch(key)
    if not match or match["stem"] in _PRONOUN_STEMS:
        return None
    stem, marker, case = match["stem"], match["marker"], match["case"] or ""
    if marker in ("রা", "দের"):
        stem = max(stem, stem.removesuffix("ে"), key=statistics.get_frequency)  # `মানুষেরা`
        # A noun for people has both suffixes.
        has_nominative = stem + "রা" in statistics or stem + "েরা" in statistics
        has_oblique = stem + "দের" in statistics or stem + "েদের" in statistics
        if not (has_nominative and has_oblique) or (marker == "রা" and case):
            return None
        case = case or ("র" if marker == "দের" else "")
    if statistics.get_frequency(stem) <= statistics.get_frequency(key) / 4:
        return None
    if case in ("", "কে"):
        return stem + case + (match["emphasis"] or "")
    endings = ("র", "ের", "য়ের") if case.endswith("র") else ("তে", "ে", "য়", "য়ে")
    singular = max((stem + ending for ending in endings), key=statistics.get_frequency)
    return singular + (match["emphasis"] or "") if singular in statistics else None
