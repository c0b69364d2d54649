"""Arabic repeats adverbs, numbers and names: `رويدا رويدا`, `محمد محمد`."""

from functools import partial

from ishara.engine.grammar.common import repeated_word
from ishara.engine.grammar.config import CONFIG
from ishara.engine.grammar.sentence import Sentence
from ishara.engine.languages.base import combine_affixes

_CERTAIN_KEYS = combine_affixes("إلى عن مع")  # not `في`, which is also the letter V: `تي في في`
_NEVER_REPEATED = _CERTAIN_KEYS | combine_affixes("التي الذي الذين أو ثم في لن")
# `هو هو` means "unchanged", and `لم لم` "why not".
_REPEATABLE = combine_affixes("إن الله كل لا لم نعم هو هي")
_PRONOUNS_IN_ALIF = combine_affixes("إذا أنا كما لما ما هذا هنا")


def _may_be_repeated(sentence: Sentence, index: int) -> bool:
    key, statistics = sentence.keys[index], sentence.statistics
    is_accusative = key.endswith("ا") and not key.endswith(("ها", "نا", "وا"))
    if key in _REPEATABLE or len(key) == 1 or (is_accusative and key not in _PRONOUNS_IN_ALIF):
        return True
    frequency = statistics.get_frequency(key)
    if frequency > 10 * CONFIG.frequent_word_frequency and key != "محمد":
        return False
    is_rare = frequency < CONFIG.frequent_word_frequency / 10 and not key.startswith("ال")
    return is_rare or repeated_word.is_repetition_attested(sentence, index)


find_repeated_words = partial(
    repeated_word.find_repeated_words,
    may_be_repeated=_may_be_repeated,
    unrepeatable_keys=_NEVER_REPEATED,
    certain_keys=_CERTAIN_KEYS,
)
