"""The past forms of English verbs, for the spelling and grammar checkers."""

from ishara.engine.languages.base import combine_affixes

IRREGULAR_PAST = dict(
    pair.split("/")
    for pair in combine_affixes(
        "become/became begin/began break/broke bring/brought build/built buy/bought catch/caught "
        "choose/chose come/came draw/drew drink/drank drive/drove eat/ate fall/fell feed/fed "
        "feel/felt fight/fought find/found fly/flew forget/forgot get/got give/gave go/went "
        "grow/grew hear/heard hide/hid hold/held keep/kept know/knew leave/left lose/lost "
        "make/made mean/meant meet/met pay/paid ride/rode ring/rang run/ran say/said see/saw "
        "sell/sold send/sent shoot/shot sing/sang sit/sat sleep/slept speak/spoke spend/spent "
        "stand/stood steal/stole swim/swam take/took teach/taught tell/told think/thought "
        "throw/threw understand/understood wake/woke wear/wore win/won write/wrote"
    )
)
PAST_FORMS = frozenset([*IRREGULAR_PAST.values(), "did", "had", "was", "were"])
_PAST_ADVERBS = combine_affixes("ago yesterday")


def is_past_form(key: str) -> bool:
    return key in PAST_FORMS or (key.endswith("ed") and not key.endswith("eed"))


def refers_to_past(key: str) -> bool:
    return key in _PAST_ADVERBS or is_past_form(key)
