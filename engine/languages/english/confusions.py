"""English spelling errors: phonetic spelling, doubled letters, omitted endings and homophones."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.confusion_rules import (
    ConfusionRules,
    CorrectionThresholds,
    RankingWeights,
)
from ishara.engine.languages.english import past_tense
from ishara.engine.languages.english.sounds import SOUND_SPELLINGS

_BRITISH_TO_AMERICAN_RULES = [
    (re.compile(pattern), american)
    for pattern, american in (
        ("(?<=..[bcdgilmnpv])our|(?<=^od)our", "or"),
        ("(?<=...)([iy])s(?=e[drs]?$|ers$|ing|ation|abl)", r"\1z"),
        ("(?<=..[bt])re(?=s?$)", "er"),
        ("(?<=..[aeiou])ll(?=ed$|ing$|[eo]rs?$|ous)", "l"),
        ("(?<=[fct]en)ce(?=s?$)", "se"),
        ("(?<=log)ue(?=s?$)", ""),
        ("(?<=gram)me(?=s?$)", ""),
        ("[ao]e(?=[a-z]{3})", "e"),
        ("(?<=[gz])e(?=ing|ment|able)", ""),
        ("(?<=[aeiou])ll(?=ment|ful|s?$)(?<=.....)", "l"),
        ("(?:(?<=learn)|(?<=burn)|(?<=dream)|(?<=spoil)|(?<=lean)|(?<=leap))t$", "ed"),
        ("(?<=ward)s$", ""),
    )
]
_BRITISH_AMERICAN_STEM_PAIRS = (
    "aeroplane/airplane aluminium/aluminum cheque/check cosy/cozy draught/draft enquir/inquir "
    "grey/gray jewellery/jewelry kerb/curb manoeuvre/maneuver maths/math mould/mold "
    "moustache/mustache mum/mom plough/plow practis/practic pyjama/pajama sceptic/skeptic "
    "smelt/smelled speciality/specialty spelt/spelled spilt/spilled storey/story "
    "sulph/sulf tonne/ton tyre/tire whilst/while whisky/whiskey"
)
_AMERICAN_STEMS = dict(pair.split("/") for pair in _BRITISH_AMERICAN_STEM_PAIRS.split())
_BRITISH_STEM = re.compile("^(?:" + "|".join(_AMERICAN_STEMS) + ")")
_SUFFIX_RULES = (
    "ed$>$ s$>$ d$>$ e$>$ ed$>t$ ed$>d$ pped$>p$ tted$>t$ gged$>g$ bbed$>b$ ied$>y$ ies$>y$"
)


class EnglishConfusions(ConfusionRules):
    sound_groups = "aeiouy ckq sz gj"
    omitted_signs = "'aeiouy"
    phonetic_respellings: ClassVar[Mapping[str, str]] = {
        "ph": "f",
        "x": "ks",
        "c(?=[eiy])": "s",
        r"\b[kg]n": "n",
        r"\bwr": "r",
        "wh": "w",
        r"(?<=[ao]u)gh\b": "f",
        "tch": "ch",
        "dg": "j",
        "(?:t|s?s)i(?=[ao])|sh": "x",
        "(?<=[aeiou])(?:gh|[wr](?![aeiouyr]))": "",
    }
    sound_spellings = SOUND_SPELLINGS
    rules_by_probability: ClassVar[Mapping[float, str]] = {
        0.1: "'>",
        0.02: "ei=ie wh>w ^wr>^r ^kn>^n ck>k ph>f ies$>ys$ ied$>yed$ ght>t mb$>m$",
        0.01: "ea=ee ea>e ee>e ou>ow ow>o ou>o ou>u oo>o oo>u oa>o ai>a ay>a ur=er ir=er ir>ur "
        "ck>c tch>ch dg>g ight>ite igh>i ti>sh ci>sh le$=el$ ing>eing er$>a$ er$>e$ ough>o augh>o "
        f"ould>ud ^h>^ {_SUFFIX_RULES}",
        0.003: "$>e$ $>s$ s$>'s$ ing$>$ ing$>in$ y$>$ ce$>s$ c=s k=c g=j th>f th>v f=v ^w>^wh "
        "or=aw or=au or=al ar=al ar=a or>o x>cs qu>kw b=d m=n r> n> l> t>",
    }
    homophones = (
        "a/an an/and accept/except advice/advise affect/effect allowed/aloud are/our bare/bear "
        "been/bean blew/blue board/bored brake/break breath/breathe buy/by/bye choose/chose "
        "coarse/course dear/deer desert/dessert fair/fare flour/flower for/four/fore "
        "hear/here heard/herd higher/hire hole/whole hour/our its/it's knew/new knight/night "
        "know/no knows/nose lead/led lets/let's lose/loose made/maid mail/male meat/meet of/off "
        "one/won pair/pear passed/past peace/piece plain/plane principal/principle quiet/quite "
        "rain/reign read/red right/write road/rode sail/sale saw/sore scene/seen sea/see "
        "sight/site/cite so/sew some/sum son/sun stair/stare steal/steel tail/tale than/then "
        "their/there/they're threw/through to/too/two wait/weight weak/week wear/where "
        "were/where/we're weather/whether which/witch who's/whose wood/would your/you're"
    )
    allows_compounds = False
    regular_endings = combine_affixes("'s")
    has_complete_dictionary = True
    thresholds = CorrectionThresholds(
        dictionary_word=-1.5,
        corpus_word=-3.0,
        valid_form=0.5,
        unknown_word=-7.5,
        join_cost=6.5,
        rescoring_margin=7.0,
    )
    ranking_weights = RankingWeights(
        language_model_weight=1.6,
        frequency_discount=0.45,
        dictionary_word=2.25,
        corpus_word=-1.8,
        valid_form=0.5,
        unknown_word=4.5,
        clean_passage_margin=1.5,
        length_margin=6.0,
        omission_bonus=0.8,
        same_stem_bonus=1.7,
        split_penalty=3.5,
        unlisted_penalty=4.0,
        sound_weight=0.45,
        search_widening=2.5,
        trusted_beam_width=10.5,
        min_certain_lead=9.5,
    )

    def standardize_spelling(self, key: str) -> str:
        unaccented = key if key.isascii() else "".join(map(self.remove_accent, key))
        key = _BRITISH_STEM.sub(lambda match: _AMERICAN_STEMS[match[0]], unaccented)
        for british, american in _BRITISH_TO_AMERICAN_RULES:
            key = british.sub(american, key)
        return key

    def refers_to_past(self, key: str) -> bool:
        return past_tense.refers_to_past(key)

    def generate_inflections(self, headword: str) -> Iterator[str]:
        stem, last_letter = headword[:-1], headword[-1:]
        bases = {"e": [stem], "y": [headword, stem + "i"]}.get(last_letter, [headword])
        yield from (headword + ending for ending in ("s", "ly", "ness"))
        yield from (base + ending for base in bases for ending in ("es", "ed", "ing", "er", "est"))
        if re.search("[^aeiou][aeiou][bdglmnprt]$", headword):
            yield from (headword + last_letter + ending for ending in ("ed", "ing", "er"))
