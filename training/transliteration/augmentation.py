"""Informal Bengali romanization, which a list of carefully romanized words does not show.

Users omit vowels (`amr`, `vlo`), drop the `h` of an aspirate (`tik`), use a Latin letter for the
sound of its English name (`akta` for একটা), and follow pronunciation or Avro (`ase`, `ace` for
আছে). The probabilities here are untuned estimates for each kind of variant. The network
distributes the remaining probability of each letter.
"""

from random import Random

import regex

from ishara.engine.languages.bengali.letters import (
    CANDRABINDU,
    HASANTA,
    INHERENT_VOWEL,
    RHA,
    RRA,
    YYA,
)

TYPING_VARIANTS: dict[str, dict[str, float]] = {
    INHERENT_VOWEL: {"": 0.1, "o": 0.05},
    CANDRABINDU: {"": 0.8},
    "া": {"": 0.06, "aa": 0.005, "ah": 0.003},
    "ি": {"": 0.02, "e": 0.02},
    "ী": {"": 0.02, "e": 0.02},
    "ু": {"": 0.02, "o": 0.03},
    "ূ": {"": 0.02, "o": 0.03},
    "ে": {"": 0.05, "a": 0.07},
    "ো": {"": 0.08, "u": 0.02, "oh": 0.005},
    "ৃ": {"rri": 0.05, "i": 0.03},
    "অ": {"o": 0.2},
    "আ": {"a": 0.3},
    "ই": {"i": 0.2, "e": 0.05, "y": 0.03, "ii": 0.01},
    "উ": {"o": 0.04},
    "এ": {"e": 0.25, "a": 0.35},
    "ও": {"o": 0.2, "w": 0.08, "u": 0.03},
    "খ": {"k": 0.08},
    "ঘ": {"g": 0.08},
    "ঙ": {"ng": 0.15},
    "ক": {"kh": 0.01},
    "চ": {"c": 0.35, "s": 0.03},
    "ছ": {"s": 0.2, "c": 0.2, "chh": 0.03, "sh": 0.01},
    "জ": {"j": 0.3, "g": 0.02},
    "ঝ": {"j": 0.25, "z": 0.03},
    "ট": {"th": 0.005},
    "ঠ": {"t": 0.15},
    "ঢ": {"dh": 0.6, "d": 0.1},
    "ত": {"th": 0.02},
    "থ": {"t": 0.08},
    "ধ": {"d": 0.1},
    "ভ": {"v": 0.25, "b": 0.02, "vh": 0.01},
    "য": {"j": 0.1, "z": 0.04},
    "শ": {"s": 0.3},
    "ষ": {"s": 0.3},
    "স": {"sh": 0.06, "c": 0.02},
    RRA: {"r": 0.8},
    RHA: {"rh": 0.4, "r": 0.5},
    YYA: {"y": 0.1, "i": 0.02, "e": 0.02, "": 0.1},
    "ঃ": {"": 0.4},
}
"""P(chunk | letter) for the informal chunks of each letter."""

_INHERENT_O_PROBABILITY = 0.85
_PHALA_PROBABILITY = 0.5
_INITIAL_E_PROBABILITY = 0.5
_PHALA_PATTERN = regex.compile(f"(?<![রম]){HASANTA}[যব]")


def apply_pronunciation(letters: str, chunks: list[str], generator: Random) -> list[str]:
    """Randomly rewrite `chunks`, which follow the spelling, to follow the pronunciation.

    The inherent vowel becomes `o`: `kamal` is কামাল, and কমল is `komol`. A phala (্য or ্ব) doubles
    the consonant before it (`moddhe`, `bissho`), and at the start of a word it only changes the
    vowel (`bebohar`).
    """
    result = list(chunks)
    for index, (letter, chunk) in enumerate(zip(letters, chunks, strict=True)):
        is_inherent_a = chunk == "a" and letter in (INHERENT_VOWEL, "অ")
        if is_inherent_a and generator.random() < _INHERENT_O_PROBABILITY:
            result[index] = "o"
    for phala in _PHALA_PATTERN.finditer(letters):
        consonant_index, vowel_index = phala.start() - 1, phala.end()
        chunk = chunks[consonant_index]
        if not chunk or generator.random() >= _PHALA_PROBABILITY:
            continue
        is_initial = consonant_index == 0
        is_doubled = (
            consonant_index > 0
            and letters[consonant_index - 1] != HASANTA
            and chunk[:1] != chunk[1:2]
        )
        result[consonant_index:vowel_index] = chunk[0] + chunk if is_doubled else chunk, "", ""
        changes_vowel = (
            is_initial and phala[0].endswith("য") and letters[vowel_index] in (INHERENT_VOWEL, "া")
        )
        if changes_vowel and generator.random() < _INITIAL_E_PROBABILITY:
            result[vowel_index] = "e"
    return result
