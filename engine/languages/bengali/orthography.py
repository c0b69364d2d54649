"""Bengali normalization, and segmentation into stem and suffixes: `ছেলেগুলোকেও → ছেলে + গুলোকেও`.

A split falls between grapheme clusters, so a vowel sign stays with its letter: `দেশের → দেশে + র`.
The stems `দেশে` and `দেশ` then share a stem class.
"""

import unicodedata

import regex

from ishara.engine.languages.base import Language, combine_affixes
from ishara.engine.languages.bengali.letters import HASANTA, RHA, RRA, YYA, compose_nukta_letters
from ishara.engine.text.boundaries import WORD
from ishara.engine.text.visarga import VISARGA

_NUKTA = "\N{BENGALI SIGN NUKTA}"
# Orthographic variants, as stored in profiles.
_COMPOSED_NUKTA, _DECOMPOSED_NUKTA = "whole", "apart"
_LEGACY_ENCODINGS = {
    f"ত{HASANTA}\N{ZERO WIDTH JOINER}": "ৎ",
    "অ\N{BENGALI VOWEL SIGN AA}": "আ",
    f"ব{_NUKTA}": "র",
    "\N{BENGALI LETTER RA WITH MIDDLE DIAGONAL}": "র",
}
_LEGACY_SEQUENCE = regex.compile("|".join(_LEGACY_ENCODINGS))
_MISORDERED_CANDRABINDU = regex.compile("(ঁ)([া-ৌ]+)")
_SKELETON_TABLE = str.maketrans("ীূণষশঈঊৎঙ", "িুনসসইউতং", "ঁ")
_FINAL_VOWEL_SIGN = regex.compile("(?<=..)[া-ৌ]$")
_MISPLACED_SIGN = regex.compile(f"[অ-ঔা-ৌৎংঃ{HASANTA}][া-ৌ]")  # a vowel sign needs a consonant

_NUMBER_SUFFIXES = "টা টি টো টুকু খানা খানি গুলো গুলি গুলা রা দের জন গণ গণে সমূহ সমূহে ভাবে দিগে দিগ"
_CASE_SUFFIXES = "র কে তে য় য়ে য়ের রে"
_TENSE_SUFFIXES = (
    "ছি ছে ছ ছো ছেন ছিস ছিল ছিলো ছিলে ছিলেন ছিলাম চ্ছি চ্ছে চ্ছ চ্ছো চ্ছেন চ্ছিল চ্ছিলো চ্ছিলেন চ্ছিলাম "
    "য়েছি য়েছে য়েছ য়েছেন য়েছিল য়েছিলো য়েছিলেন য়েছিলাম ল লো লে লি লেন লাম ব বো বে বি বেন বার "
    "ত তো তেন তাম ন নি ননি য়নি নো নোর ওয়া ওয়ার"
)
_LITERARY_SUFFIXES = (  # sadhu bhasha, the register of older books and of law
    "য়া য়াছি য়াছ য়াছে য়াছেন য়াছিল য়াছিলে য়াছিলেন য়াছিলাম তেছি তেছ তেছে তেছেন তেছিল তেছিলেন তেছিলাম "
    "ল লে লেন লাম ব বে বেন বার ত তে তেন তাম"
)
_DERIVATIONAL_SUFFIXES = (  # each attaches to almost any noun
    "সহ সুদ্ধ তা ত্ব হীন হীনতা বিহীন মূলক কৃত গত ময় তম জনিত যোগ্য যুক্ত মুক্ত পূর্ণ প্রাপ্ত ভুক্ত ভিত্তিক "
    "কেন্দ্রিক নির্ভর বিষয়ক সংক্রান্ত সংলগ্ন কালীন কালে জুড়ে ব্যাপী মুখী গামী বাহী শীল সম্পন্ন জনক বদ্ধ "
    "বান্ধব ধর্মী সূচক গ্রস্ত রূপে বশত ভর্তি প্রবণ সুলভ"
)
_AGENT_SUFFIXES = "কারী বাদী বিরোধী ধারী বাসী পন্থী কর্মী ওয়ালা"
_EMPHATIC_SUFFIXES = "ই ও"

_MAX_AMBIGUOUS_SUFFIX_LENGTH = 4  # a shorter suffix also begins or ends many unrelated words
_CLASSIFIERS = ("টা", "টি", "গুলো", "গুলি")
_VERB_ENDING = regex.compile(
    "(?:[েিত্]ছ|ছি?ল|[িই][লবত]|[িই]য়াছ)(?:[েি]|েন|াম)?$|(?:লাম|লেন|তাম|তেন|বেন|ছেন|িবার|[িই]য়া)$"
)
_INFLECTED_ENDING = regex.compile("(?:[েওৎঃ্]|ের|ায়|েই|রই|েরা|.{3}(?:টা|টি)র|গুল[োি]র)$")


class Bengali(Language):
    script = "Beng"
    suffixes = (
        combine_affixes(_NUMBER_SUFFIXES, _CASE_SUFFIXES, _EMPHATIC_SUFFIXES)
        | combine_affixes(_TENSE_SUFFIXES, _EMPHATIC_SUFFIXES)
        | combine_affixes("ই", _LITERARY_SUFFIXES)
        | combine_affixes(_DERIVATIONAL_SUFFIXES)
        | combine_affixes(_AGENT_SUFFIXES, "র কে রা দের")
    )
    derivational_suffixes = frozenset(
        suffix
        for suffix in combine_affixes(_DERIVATIONAL_SUFFIXES)
        if len(suffix) > _MAX_AMBIGUOUS_SUFFIX_LENGTH
    )
    apostrophe_clitics = combine_affixes("র ও ই কে তে টি টা জন")
    cleaner_name = "bnlp"
    titles = combine_affixes("অ্যাড ইঞ্জি ড ডা মি মু মো মোছা মোসা লে")
    abbreviations = combine_affixes("খ্রি দ্র পৃ লি")

    def normalize_word(self, word: str) -> str:
        return super().normalize_word(self.get_surface_form(word))

    def get_surface_form(self, word: str) -> str:
        """Keep joiners: they distinguish `র্য` from the ra with ya-phala of loanwords."""
        modernized = _LEGACY_SEQUENCE.sub(lambda match: _LEGACY_ENCODINGS[match[0]], word)
        reordered = _MISORDERED_CANDRABINDU.sub(r"\2\1", modernized)
        return unicodedata.normalize("NFC", super().get_surface_form(reordered))

    def detect_orthographic_variant(self, word: str, default_form: str) -> str | None:
        """Keyboards differ in whether they send `ড়`, `ঢ়` and `য়` as one code point or two."""
        if _NUKTA in word:
            return _DECOMPOSED_NUKTA
        return _COMPOSED_NUKTA if any(letter in word for letter in (RRA, RHA, YYA)) else None

    def apply_orthographic_variant(self, form: str, variant: str) -> str:
        return compose_nukta_letters(form) if variant == _COMPOSED_NUKTA else form

    def get_skeleton(self, key: str) -> str:
        return key.replace(f"ড{_NUKTA}", "র").replace(f"ঢ{_NUKTA}", "র").translate(_SKELETON_TABLE)

    def get_stem_class(self, stem: str) -> str:
        return _FINAL_VOWEL_SIGN.sub("", stem)

    def get_noun_suffixes(self, key: str) -> tuple[str, ...]:
        """The forms of the genitive and the locative depend on the last sound of `key`."""
        if _INFLECTED_ENDING.search(key) or self.is_verb_form(key):
            return ()
        if _FINAL_VOWEL_SIGN.search(key):
            genitive, locative = "র", "য়" if key.endswith("া") else "তে"
        elif key.endswith(("ই", "উ", "ং")):
            genitive, locative = "য়ের", "য়ে"
        else:
            genitive, locative = "ের", "ে"
        return (genitive, locative, "কে", *_CLASSIFIERS)

    def is_verb_form(self, key: str) -> bool:
        return bool(_VERB_ENDING.search(key))

    def get_final_suffixes(self, partial_word: str) -> tuple[str, ...] | None:
        """Nothing follows a visarga that stands for a colon."""
        is_colon = partial_word.endswith(VISARGA) and not WORD.fullmatch(partial_word)
        return () if is_colon else None

    def is_valid_spelling(self, key: str) -> bool:
        if _MISPLACED_SIGN.search(key):
            return False
        return VISARGA not in key or bool(WORD.fullmatch(key))
