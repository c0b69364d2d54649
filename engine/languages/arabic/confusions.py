"""Arabic spelling errors: hamza and its seats, word-final letters and phonetic spelling."""

import re
from collections.abc import Mapping
from typing import ClassVar

from ishara.engine.languages.arabic.orthography import CONJUNCTIONS
from ishara.engine.languages.base import combine_affixes
from ishara.engine.languages.confusion_rules import (
    ConfusionRules,
    CorrectionThresholds,
    RankingWeights,
)

_ACCEPTED_VARIANTS = [
    (re.compile(pattern), standard)
    for pattern, standard in (
        ("(?:[ئء]و|ؤو|أو)(?=[انه]|[كل].?|س|ف)", "ؤو"),  # شئون, رءوس, يقرأون, بدءوا
        ("أميرك", "أمريك"),
        ("مائ(?=[ةت])", "مئ"),
        ("(?<=عبد) (?=ال)", ""),
        ("(?<=موسيق)ا$", "ى"),
    )
]


class ArabicScriptConfusions(ConfusionRules):
    keyboard_layouts = (
        "ضصثقفغعهخحجد شسيبلاتنمكط ئءؤر.ىةوزظ",
        "ضصثقفغعهخحج شسيبلاتنمكط ذءؤرىةوزظد",  # on phones
    )
    omitted_signs = ""
    allows_compounds = False


class ArabicConfusions(ArabicScriptConfusions):
    sound_groups = "اأإآءئؤ ةه ىي ضظ ذز"
    rules_by_probability: ClassVar[Mapping[float, str]] = {
        0.3: "أ>ا إ>ا آ>ا",
        0.15: "ة$>ه$ ^إن>^أن",
        0.05: "ا>إ آ>أ ى$>ي$ وا$>و$ ا_>ا",
        0.02: "ا>أ أ=إ ي$>ى$ ه$>ة$ ءا$>ء$ ظ=ض ئ>ء ؤ>ء ء>ئ ؤ=ئ ئ=أ ؤ=أ ء=أ يي>ي",
        0.01: "ة$>ت$ ى$=ا$ و$>وا$ اء$>ا$ ئ>ي ؤ>و ئ>ى يء$>ئ$ يء$>ي$ أ>آ هذ>هاذ هؤ>هاؤ ذل>ذال لك>لاك",
        0.004: "ا> ي> و> ا$>ن$ ا>آ إ>آ ت$>ة$ ء$>ءا$ ذ=د ذ=ز ث>س ر_>ر و_>و د_>د ة_>ة ى_>ى ز_>ز",
        0.002: "خ=غ ق>ك ئ> ء> ص=س ط=ت ث=ت ض=د ق=غ ة$>ا$ ة$>تن$ ه$>هو$ ك$>كي$ ت$>تي$",
        # Letters of similar shape, most of which differ only in their dots.
        0.0005: "ب=ي ب=ت ت=ن ن=ب ن=ي ح=ج ح=خ د=ر ر=ز س=ش ص=ض ط=ظ ع=غ ف=ق",
    }
    conjunctions = combine_affixes(CONJUNCTIONS)
    clitics = combine_affixes(CONJUNCTIONS, "ب ل ك ال بال لل")
    misspelling_pattern = re.compile(
        "[وف]?(?:لا(?:بد|سيما|شك|زال.*|زل[تن].*|[يتن]زال.*)|ما(?:هو|هي|زال.*|زل[تن].*|دام[تو]?ا?)"
        "|[بلك]?ذالك|لاكن.*|[اإ]نشا?ء?الله)"
        "|[وف]?(?:[بلك]|[بك]?ال|لل)?(?:شي|شئ|شيئ|سئ|سيء)|.*ىء"
    )
    misspelled_phrases: ClassVar[Mapping[str, str]] = {
        "([وف]?)[اإأ]ن ?شا?ء? ?ا?لله": r"\1إن شاء الله",
        "([وف]?)ما ?شا?ء? ?ا?لله": r"\1ما شاء الله",
        "([وف]?)ب[اأ]?ذن ?الله": r"\1بإذن الله",
        "([وف]?)الحمد(?:لله| ?الله)": r"\1الحمد لله",
        "([وف]?)اللهم صل[يى]": r"\1اللهم صل",
    }
    # The past tense of forms VII, VIII and X, whose first person present has a hamza: احتاج, أحتاج
    ambiguous_pattern = re.compile("[وف]?ا(?:ست..|ن..|.ت.|[صض]ط.|زد.|ت.).+")
    thresholds = CorrectionThresholds(
        dictionary_word=-1.6,
        proofreading_weight=1.0,
        corpus_word=-2.0,
        valid_form=0.7,
        unknown_word=-1.0,
        join_cost=7.5,
        max_letter_cost=3.8,
        rescoring_margin=2.5,
    )
    ranking_weights = RankingWeights(
        dictionary_word=0.5,
        corpus_word=-2.0,
        valid_form=-1.5,
        unknown_word=0.4,
        search_widening=2.5,
        trusted_beam_width=9.0,
        max_searched_log_probability=-9.0,
        min_certain_lead=5.0,
    )

    def standardize_spelling(self, key: str) -> str:
        for variant, standard in _ACCEPTED_VARIANTS:
            key = variant.sub(standard, key)
        return key

    def attach_clitic(self, clitic: str, key: str) -> str:
        """The article loses its alif after the preposition: `ل المدرسة` becomes `للمدرسة`."""
        return clitic + key[1:] if clitic[-1] == "ل" and key.startswith("ال") else clitic + key
