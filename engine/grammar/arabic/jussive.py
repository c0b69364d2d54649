"""A weak verb that keeps its long vowel after `لم`: `لم يأتي` → `يأت`, `لم يكون` → `يكن`."""

from collections.abc import Iterator

import regex

from ishara.engine.errors import Message
from ishara.engine.grammar.arabic.words import OBJECT_PRONOUN, add_conjunctions, replace_word
from ishara.engine.grammar.config import CONFIG, GAINS
from ishara.engine.grammar.sentence import Proposal, Sentence
from ishara.engine.grammar.statistics import CorpusStatistics
from ishara.engine.languages.arabic.letters import araby

JUSSIVE_PARTICLES = add_conjunctions("لم") | {"ألم", "أولم", "أفلم"}

_REASON = Message("After “لم” the verb is jussive, and loses its weak letter.")
_DEFECTIVE = regex.compile(
    rf"(?P<stem>[يتنأآ].+?)(?:(?P<vowel>[ويى])|(?P<vowel>[ويا])(?P<pronoun>{OBJECT_PRONOUN}))"
)
_HOLLOW = regex.compile(
    rf"(?P<onset>[يتنأ].*?[^اوي])[اوي](?P<final>[^اويىهك])(?P<pronoun>{OBJECT_PRONOUN})?"
)


def find_jussive_mistakes(sentence: Sentence) -> Iterator[Proposal]:
    for index, key in enumerate(sentence.keys[:-1], 1):
        # With a kasra the word is `لِمَ`, "why".
        if key not in JUSSIVE_PARTICLES or araby.KASRA in sentence.tokens[index - 1].text:
            continue
        verb = sentence.get_word(index)
        is_normalized = (
            sentence.statistics.lexicon.language.normalize_word(sentence.get_text(index)) == verb
        )
        jussive = _shorten_defective(sentence, verb) or _shorten_hollow(sentence.statistics, verb)
        if jussive and is_normalized:
            is_question = key != "ألم" and index == 1 and sentence.keys[-1] == "<?>"
            is_ambiguous = is_question or _may_have_consonant(sentence.statistics, verb)
            min_gain = GAINS.ambiguous_pattern if is_ambiguous else None
            yield Proposal(
                index, (replace_word(sentence, index, jussive),), _REASON, min_gain=min_gain
            )


def _shorten_defective(sentence: Sentence, verb: str) -> str | None:
    """In `لم تكتبي` and `لم يكتبوه` the vowel is the subject, so the stem is a verb without it."""
    if not (match := _DEFECTIVE.fullmatch(verb)):
        return None
    stem, vowel, pronoun = match["stem"], match["vowel"], match["pronoun"] or ""
    get_frequency = sentence.statistics.get_frequency
    masculine_stem = "ي" + stem[1:] if stem[0] != "آ" else "يأ" + stem[1:]
    indicative_frequency = get_frequency(masculine_stem + vowel.replace("ا", "ى"))
    if vowel == "و":  # `يذهبو` is a plural without its alif, and `يحو` the jussive of `يحوي`
        min_frequency = max(get_frequency(masculine_stem + ending) for ending in ("ون", "وي"))
    else:
        min_frequency = get_frequency(masculine_stem) * CONFIG.min_indicative_ratio
    if indicative_frequency <= min_frequency:
        return None
    if verb.endswith("ني") and not sentence.statistics.get_bigram_frequency("لم", masculine_stem):
        return None  # the object pronoun
    may_be_feminine = stem[0] == "ت" and vowel == "ي" and _addresses_listener(sentence)
    may_be_plural = stem[0] in "يت" and vowel == "و" and pronoun
    return None if may_be_feminine or may_be_plural else stem + pronoun


def _addresses_listener(sentence: Sentence) -> bool:
    return any(
        key in ("أنت", "وأنت", "إنك", "أنك", "لكنك", "ولكنك", "لأنك", "يا") for key in sentence.keys
    )


def _shorten_hollow(statistics: CorpusStatistics, verb: str) -> str | None:
    """The corpus must have the short form after `لم`, and not the long one, as it has `لم يغير`."""
    if not (match := _HOLLOW.fullmatch(verb)):
        return None
    pronoun = match["pronoun"] or ""
    stem, short_stem = verb.removesuffix(pronoun)[1:], match["onset"][1:] + match["final"]
    if not statistics.get_bigram_frequency("لم", "ي" + short_stem):
        return None
    frequency = statistics.get_frequency("ي" + stem)
    jussive_frequency = statistics.get_bigram_frequency("لم", "ي" + stem)
    if not frequency or jussive_frequency > CONFIG.max_hollow_jussive_fraction * frequency:
        return None
    return verb[0] + short_stem + pronoun


def _may_have_consonant(statistics: CorpusStatistics, verb: str) -> bool:
    """In `يصور` the `و` is a consonant, which the perfect `صورت` also has."""
    if not (match := _HOLLOW.fullmatch(verb)):
        return False
    stem = verb.removesuffix(match["pronoun"] or "")[1:]
    min_frequency = CONFIG.min_perfect_ratio * statistics.get_frequency("ي" + stem)
    return stem[-2] != "ا" and statistics.get_frequency(stem + "ت") > min_frequency
