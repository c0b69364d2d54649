"""Bengali spelling errors: homophonous letters, phonetic conjuncts and regional verb forms."""

import re
from collections.abc import Mapping
from typing import ClassVar

from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.confusion_rules import (
    ConfusionRules,
    CorrectionThresholds,
    RankingWeights,
)

# A particle may be attached or separate, and a verb may end with ো or not. কিভাবে takes a short
# or a long i.
_ACCEPTED_VARIANTS = re.compile(
    " (?=(?:না|নি|তো|নাই|টা|টি|গুলো|ভাবে)$)|(?<=..[লবতছন])ো$|(?<=^[একযতম]ত)ো$|(?<=^ক)[িী](?=ভাবে)"
)
_CONJUNCT_RULES = "র্> ্র> ্ম> ্> লল>ল্ল ক্ষ>খ ক্ষ>ক্ক ক্ষ>ক্খ জ্ঞ>গ্গ জ্ঞ>গ জ্ঞ>ঙ্গ জ্ঞ>ঙ ত্র=এ ত্ত=ও"
_BROKEN_CLUSTER_RULES = "্>া ্>ে ্>ি ্>ো ^স্>^ইস্ ^স্>^ইস ত্ম>ক্ত ম্ম>ন্ম ম্ব>ম্ম দ্ধ>দ্দ চ্ছ>চ্চ"  # গেরাম, ইস্টেশন
_REGIONAL_ASPECT_RULES = (  # করতেছি, খাইছি: no standard form is spelled like these
    "ছ>তেছ ছ>তাছ ছ>তেস ছ>তাস ছ>তেচ চ্ছ>ইতেছ চ্ছ>ইতাছ চ্ছ>ইতেস চ্ছ>তেছ চ্ছ>তেস "
    "য়েছ>ইছ য়েছ>ইস য়েছ>ইচ িয়েছ>াইছ িয়েছ>াইস িয়েছ>াইচ"
)
_REGIONAL_VERB_RULES = (  # করছি for করেছি, খাইতে, দেখাইয়া
    "েছ>ছ েছ>স েছ>চ য়েছ>ছ াল>াইল াব>াইব াত>াইত েত>াইত েল>াইল য়ে>ইয়া িয়ে>াইয়া ে$>ইয়া$ ে$>িয়া$"
)


class BengaliConfusions(ConfusionRules):
    keyboard_layouts = (
        ".ওেরতযুিোপ াসদফগহজকল য.চভবনম",  # Avro (phonetic)
        "ঙযডপটচজহগ ৃুিা্বকতদ ঁোেরনসম",  # Jatiyo and Bijoy
        "দূীরটএুিওপেো াসডতগহজকল যশচআবনমৃ্",  # Probhat
    )
    sound_groups = "িীইঈ ুূউঊোও নণ শষস কখ গঘ চছ জঝয টঠ ডঢ তথৎ দধ পফ বভ ংঙ"
    omitted_signs = "'ঁ়্"
    phonetic_respellings: ClassVar[Mapping[str, str]] = {
        "ক্ষ": "খ",
        "জ্ঞ": "গ",
        "(?<![মর])্[বয]": "",
        "ৃ": "রি",
        "[ডঢ]়": "র",
    }
    rules_by_probability: ClassVar[Mapping[float, str]] = {
        0.08: f"ী>ি ূ>ু ণ>ন ষ>স ঁ> ড়>র ঢ়>র ঈ>ই ঊ>উ ৎ>ত {_REGIONAL_ASPECT_RULES}",
        0.04: "ি>ী শ>স ষ>শ ^য>^জ ঝ>জ ঠ>ট ছ>চ ধ>দ ঘ>গ ঢ>ড ঢ়>ড় ঙ্>ং",
        0.02: "ু>ূ ন>ণ স>শ শ>ষ র>ড় খ>ক থ>ত ভ>ব ফ>প য>জ ো>ু ৌ>ো ্ব> ্য> ৃ>্রি ৃ>ি ্যা>ে ্য>ে ত$>ৎ$ ং>ঙ্",
        0.01: "স>ষ ু>ো জ>য চ>ছ ট>ঠ দ>ধ ব>ভ ছ>স ো> ঃ> ই$=য়$ য়ি=ই য়ী>ই উ=ও "
        f"{_CONJUNCT_RULES} {_REGIONAL_VERB_RULES}",
        0.004: "_> ক>খ গ>ঘ ত>থ প>ফ জ>ঝ ড>ঢ ট=ত ড=দ স>ছ ড=ড় ে=ি ে>া >ো >্ >ঁ য়>য ই>য় য়>ই হ> হ>য় "
        "ঞ>ন ৈ>ই ৌ>উ ্য=্ব ও$>ো$ ও$>য়$ ো=ে শ>হ শ>ছ স>চ ল=ন য>ঝ ং=ঙ ঙ্গ=ঙ ্যা>া "
        f"ি>ৃ ্রি>ৃ ৃ>ির ৃ>রি {_BROKEN_CLUSTER_RULES}",
        0.001: ">া >ে >ি >ু >্য >্ব >ই া=ো া>ে অ>ও ও>অ আ=অ এ=ই ^আ>^হা ধ=ড থ=ঠ ধ>ত ভ>ফ",
    }
    regular_endings = combine_affixes("টা টি গুলো গুলি রা দের েরা েদের", "ে ের র কে তে য় য়ে য়ের", "ই ও")
    # Literary verb forms, some of which are also regional: করিয়া, পাইতে
    ambiguous_pattern = re.compile(".{2,}[িই](?:য়া|তে?|ল|লেন|লাম|তেছে)")
    thresholds = CorrectionThresholds(
        dictionary_word=-0.5,
        proofreading_weight=0.3,
        corpus_word=0.3,
        valid_form=3.0,
        unknown_word=-1.0,
        join_cost=12.0,
        max_letter_cost=3.8,
        rescoring_margin=2.5,
    )
    ranking_weights = RankingWeights(
        language_model_weight=0.85,
        dictionary_word=2.2,
        corpus_word=2.0,
        valid_form=-3.5,
        unknown_word=-0.2,
        frequency_margin=0.6,
        length_margin=6.0,
        ending_penalty=4.0,
        split_penalty=5.0,
        search_widening=1.0,
        trusted_beam_width=9.0,
    )

    def remove_accent(self, letter: str) -> str:
        """A nukta or a vowel sign is not an accent."""
        return letter

    def standardize_spelling(self, key: str) -> str:
        return _ACCEPTED_VARIANTS.sub("", key)
