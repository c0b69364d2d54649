"""Almost any Bengali word can be reduplicated: `ধীরে ধীরে`, `জ্বর জ্বর`, `কে কে`, `যাব যাব`.

So only conjunctions, postpositions, personal pronouns and some finite verbs are flagged.
"""

from functools import partial
from itertools import pairwise

import regex

from ishara.engine.grammar.common import repeated_word
from ishara.engine.grammar.sentence import Sentence
from ishara.engine.languages.base import combine_affixes

_NEVER_REPEATED = combine_affixes("অথচ অথবা এবং কিংবা বরং যদিও সুতরাং")
_QUOTABLE_CONJUNCTIONS = combine_affixes("কিন্তু তবে যদি")  # `কিন্তু কিন্তু করা`, "to hesitate"
_FUNCTION_WORDS = combine_affixes(
    "আমি আমরা আমাকে আমার আমাদের তুমি তোমরা তোমাকে তোমার তোমাদের আপনি আপনারা আপনাকে আপনার তিনি তাঁরা "
    "আর ও এই সে তারা তাকে তাদের ওরা উনি এটা এটি সেটা সেটি একটি একটা একজন "
    "জন্য জন্যে দ্বারা চেয়েও বা কারণ তাই তাহলে আজ আজকে গতকাল আগামীকাল এখন তখন যখন ছিল হবে হয়েছে"
)
_FINITE_VERB = regex.compile(".{2,}(?:েছিল|ছিলাম|ছিলেন|েছি|েছে|ছেন|লাম|লেন|বেন)")


def _may_be_repeated(sentence: Sentence, index: int) -> bool:
    key = sentence.keys[index]
    if key in _QUOTABLE_CONJUNCTIONS:
        return sentence.get_key(index + 2).startswith("কর")
    if sentence.get_key(index + 2) == "করে":  # `একটি একটি করে`, "one by one"
        return True
    if any(left == right and left[0] == "য" for left, right in pairwise(sentence.keys[:index])):
        return True  # the correlative of a repeated relative: `যে যে আসবে সে সে পাবে`
    is_candidate = key in _FUNCTION_WORDS or _FINITE_VERB.fullmatch(key)
    return not is_candidate or repeated_word.is_repetition_attested(sentence, index)


find_repeated_words = partial(
    repeated_word.find_repeated_words,
    may_be_repeated=_may_be_repeated,
    unrepeatable_keys=_NEVER_REPEATED,
)
