"""Transliterate English loanwords, which are typed by spelling but written by pronunciation.

    nice  →  n ন   i াই, ি   c স   e _  →  নাইস, নিস

English spelling does not determine pronunciation, so each grapheme rule has several outputs, the
most probable first. A beam search prefers the outputs that begin a word of the Bengali vocabulary.
"""

from collections.abc import Callable, Iterator

import regex

from ishara.engine.languages.bengali.letters import (
    CONSONANTS,
    HASANTA,
    INHERENT_VOWEL,
    VOWEL_SIGNS,
    YYA,
    compose_nukta_letters,
    letters_to_key,
)

_LONG_VOWEL_CONTEXT = (
    "(?=[^aeiouwxy](?:e[sd]?$|e[^aeiour]|ing$|ers?$|le$))"  # `make`, `timer`, `title`
)
_SYLLABLE_END = "(?![aeiouyr])"
_GRAPHEME_RULES = {
    "s?[st]ion": "শ∘ন স∘ন জ∘ন চ∘ন",
    "(?<=[aeiou].*)[ct]i(?=a|ou|en)": "শি শ",
    "ture": "চার",
    "eigh": "েই ে",
    "igh": "াই",
    "[ao]ugh": "∘ ো াফ ু",
    "t?ch": "চ ক শ",
    "sh": "শ",
    "th": "থ দ",
    "ph": "ফ",
    "wh": "হোয় হু হ",
    "ck": "ক",
    "^[kw](?=[nr])|(?<=m)b$|(?<=[ao]u?)l(?=k|d$)": "_ ল",
    "qu": "কু কোয় ক",
    "dg": "জ",
    "ng(?![eiy])": "ং ঙ্গ ংগ",
    "n(?=k|c[^eihy])": "ং ঙ ন",
    "s?c(?=[eiy])": "স",
    "g(?=[eiy])": "জ গ",
    "(?<=[aeiou])s(?=[aeiouy]|$)": "স জ",
    "wi": "ুই ওয়াই",
    "w": "ওয় ু",
    "you": "ইউ ইয়ো ইও ইয়া",
    "^y": "ইয়",
    "are$|air": "েয়ার ার",
    "ere$|eer": "িয়ার েয়ার",
    "ear": "িয়ার ার েয়ার",
    "ire": "ায়ার িরে ার",
    "ure$": "িউর িওর ার",
    "our|ower": "াওয়ার োর ার োয়ার",
    f"[eiu]r{_SYLLABLE_END}": "ার ∘র ের",
    f"ar{_SYLLABLE_END}": "ার ∘র",
    "ee": "ি ী",
    "ea": "ি ে িয়া িয়ে ী",
    "oo": "ু া ো",
    "oa": "ো ∘",
    "a[iy]": "ে েই",
    "e[iy]": "ি ে েই",
    "ie": "ি ে াই িয়ে ায়ে",
    "o[iy]": "∘য়ে ∘য় ∘ই",
    "ou": "াউ া ু ো",
    "ow(?=[aei])": "াউ ো োয়",
    "ow": "ো াউ াও",
    "a[uw]": "∘",
    "i?ew|ue|ui": "িউ ু ি ুই",
    "(?<=[^aeioul])le(?=[sd]?$)": "∘ল েল ল",
    "(?<=[aeiouy].*[^aeiou])e$": "_",
    "(?<=[aeiouy].*[^aeiou])e(?=[sd]$)": "_ ে",
    "e$": "ি",
    "(?<=[aeiouy].*[^aeiou])e": "ে _ ি ∘ া",
    "e": "ে ি",
    f"a{_LONG_VOWEL_CONTEXT}": "ে েই ্যা া",
    "a(?=l[lkt])": "∘ ্যা ে া",
    "a$": "া",
    "a": "্যা া ে ∘",
    f"[iy]{_LONG_VOWEL_CONTEXT}": "াই ি",
    "(?<=^[^aeiou]+)[iy]$": "াই",
    "[iy]": "ি াই ী",
    f"o{_LONG_VOWEL_CONTEXT}": "ো া ু ∘",
    "o$": "ো ু",
    "o": "∘ ো া",
    f"u{_LONG_VOWEL_CONTEXT}": "িউ ু",
    "u": "া ু িউ",
    "x": "ক্স",
    **{
        f"{latin}+": bengali
        for latin, bengali in zip("bcdfghjklmnpqrstvz", "বকডফগহজকলমনপকরসটভজ", strict=True)
    },
}
"""The first matching rule applies. `_` is a silent grapheme, and ∘ the inherent vowel."""
_GRAPHEME = regex.compile("|".join(f"({pattern})" for pattern in _GRAPHEME_RULES))
_RULE_OUTPUTS = [compose_nukta_letters(outputs).split() for outputs in _GRAPHEME_RULES.values()]
_INDEPENDENT_VOWELS = {
    **dict(zip(VOWEL_SIGNS + INHERENT_VOWEL, "আইঈউঊঋএঐওঔঅ", strict=True)),
    "্যা": "অ্যা এ",
}
_USUAL_CONJUNCT = regex.compile("[রসঙ].|[কগপবফটডথ]র|[কগপবফ]ল|ন[টডসজচথ]|[কপল]ট|লড|ম[পব]")
_RANK_DECAY = 0.4  # the weight of an output relative to the preceding one
_VOCABULARY_BEAM_WIDTH = 12  # hypotheses that begin a vocabulary word
_UNCONSTRAINED_BEAM_WIDTH = 2


def transliterate_loanword(word: str, is_word_prefix: Callable[[str], bool]) -> dict[str, float]:
    """Return candidate keys for `word`, with weights of at most 1, in ascending order."""
    beam = {"": 1.0}
    for match in _GRAPHEME.finditer(word):
        weights = _extend_beam(beam, _RULE_OUTPUTS[(match.lastindex or 0) - 1])
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        in_vocabulary = [letters for letters in ranked if is_word_prefix(letters_to_key(letters))]
        survivors = in_vocabulary[:_VOCABULARY_BEAM_WIDTH] + ranked[:_UNCONSTRAINED_BEAM_WIDTH]
        beam = {letters: weights[letters] for letters in survivors}
    ascending = sorted(beam, key=beam.__getitem__)
    return {letters_to_key(letters): beam[letters] for letters in ascending}


def _extend_beam(beam: dict[str, float], sounds: list[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for prefix, prefix_weight in beam.items():
        for sound_rank, sound in enumerate(sounds):
            for spelling_rank, letters in enumerate(_append_sound(prefix, sound)):
                weight = prefix_weight * _RANK_DECAY ** (sound_rank + spelling_rank)
                weights[letters] = max(weight, weights.get(letters, 0))
    return weights


def _append_sound(prefix: str, sound: str) -> Iterator[str]:
    """Yield the spellings of `prefix` followed by `sound`, the most probable first.

    A vowel is a dependent sign after a consonant, and two consonants may form a conjunct.
    """
    follows_consonant = bool(prefix) and prefix[-1] in CONSONANTS
    if sound == "_":
        yield prefix + INHERENT_VOWEL * follows_consonant
    elif sound[0] in CONSONANTS and follows_consonant:
        spellings = [prefix + HASANTA + sound, prefix + sound]
        yield from spellings if _USUAL_CONJUNCT.match(prefix[-1] + sound[0]) else spellings[::-1]
    elif sound[0] not in VOWEL_SIGNS + INHERENT_VOWEL + HASANTA or follows_consonant:
        yield prefix + sound
    elif prefix.endswith(YYA):
        yield prefix + sound.replace("্যা", "া")
    else:
        vowel_sign = sound if sound in _INDEPENDENT_VOWELS else sound[0]
        if prefix and sound[0] not in "িু":
            yield prefix + YYA + sound.replace("্যা", "া")
        for vowel in _INDEPENDENT_VOWELS[vowel_sign].split():
            yield prefix + vowel + sound.removeprefix(vowel_sign)
