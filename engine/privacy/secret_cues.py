"""Cues: the words that announce a secret (`password`, `كلمة السر`, `পাসওয়ার্ড`).

This module only recognizes them. `redaction` decides how much text each one covers.
"""

import unicodedata

import regex

_OPTIONAL_MARKS = r"[\u064b-\u0652\u0640]*"
_CHARACTER_VARIANTS = {"ة": "[ةه]", "ي": "[يى]", "أ": "[أا]", "آ": "[آا]", " ": r"[\p{Zs}_-]*"}
_NUKTA_YA = "\N{BENGALI LETTER YA}\N{BENGALI SIGN NUKTA}"


def _build_pattern(phrases: str) -> str:
    """Match any of the comma-separated `phrases`, in any spelling and with any diacritics."""

    def build_letter_pattern(character: str) -> str:
        marks = _OPTIONAL_MARKS if "ء" <= character <= "ي" else ""
        return _CHARACTER_VARIANTS.get(character, character) + marks

    phrases = unicodedata.normalize("NFC", phrases)
    longest_first = sorted(phrases.split(", "), key=len, reverse=True)
    pattern = "|".join("".join(map(build_letter_pattern, phrase)) for phrase in longest_first)
    return "(?:" + pattern.replace(_NUKTA_YA, f"(?:{_NUKTA_YA}|\N{BENGALI LETTER YYA})") + ")"


_ENGLISH_CUE = _build_pattern(
    "password, passwd, pwd, passcode, pass phrase, api key, secret key, private key, access key, "
    "access token, auth token, api token, client secret, license key, licence key, product key, "
    "wifi key, wi fi key, seed phrase, recovery phrase, recovery key, recovery code, "
    "security answer, pass word, credentials, pasword, passwrd, pw, p/w, user/pass, maiden name, "
    "memorable word, door code, gate code, alarm code, access code, entry code, wifi code, "
    "wi fi code, log in as, sign in as"
)
_ARABIC_OR_BENGALI_CUE = _build_pattern(
    "كلمة السر, كلمة سر, كلمة المرور, كلمة مرور, كلمات المرور, عبارة المرور, رقم السري, رقم سري, "
    "رقمي السري, رمز السري, رمز سري, رمز المرور, رمز الدخول, رمز التحقق, مفتاح السري, باسورد, "
    "كلمات السر, كلمة السرية, كلمات سر, أرقام السرية, كلمتا المرور, كلمتي المرور, "
    "كلمة الدخول, عبارة السر, رمز الواي فاي, رمز الباب, رمز القفل, رمز الخاص بالباب, "
    "পাসফ্রেজ, পাসওর্য়াড, ওয়াইফাই পাস, পিন নম্বর, পিন নাম্বার, পিন কোড, পিনটা, পিনটি, "
    "باسوورد, باسوررد, পাসওয়ার্ড, পাসওয়াড, পাসকোড, গোপন কোড, গোপন নম্বর, গোপন সংকেত, গোপন শব্দ"
)
_AMBIGUOUS_CUE = _build_pattern(
    "pin, otp, cvv, cvc, code, pass, token, secret, key, login, combination, "
    "رمز, رموز, كود, مفتاح, পিন, ওটিপি, কোড, টোকেন"
)
_COPULA = _build_pattern("is, was, be, هي, هو, হল, হলো, হচ্ছে, ছিল")
_PRONOUN = _build_pattern("it, mine, ours, the new one, هي, هو, وهي, وهو, إنها, এটা, এটি, সেটা, সেটি")

_UNAMBIGUOUS_PATTERN = (
    rf"(?<![a-z]){_ENGLISH_CUE}s?(?![a-z])|\b(?-i:PIN|OTP|CVV|CVC)s?\b"
    rf"|{_ARABIC_OR_BENGALI_CUE}(?:\p{{Bengali}}++|[هكي]|ها|نا|ات)?(?!\p{{L}})"
)
_AMBIGUOUS_PATTERN = rf"\b(?:ال)?{_AMBIGUOUS_CUE}s?"
_ASSIGNMENT = r"[:=ঃ]|\s[-–—]\s"

CUE = regex.compile(
    rf"{_UNAMBIGUOUS_PATTERN}|{_AMBIGUOUS_PATTERN}(?="
    r"[\"'* ]{0,2}[:=ঃ]"  # code: tulip
    r"|(?:\s+\S+){0,2}?\s+\d{3}"  # code for the door 4821
    rf"|\s+{_COPULA}(?:\s+\S+){{1,3}}\s*$)",  # the code is tulip
    regex.IGNORECASE,
)
"""A cue in a sentence. An ambiguous word is one only if a value follows it."""

HEADER_CUE = regex.compile(rf"{_AMBIGUOUS_PATTERN}[\"'* ]*(?:$|[\t,;|،؛]|  )", regex.IGNORECASE)
"""An ambiguous word at the end of a heading or a cell, where it is a cue without a value."""

VALUE = regex.compile(rf"(?:{_ASSIGNMENT}|\b{_COPULA}\b)\W{{0,8}}+(?P<word>\w+)", regex.IGNORECASE)
"""The first word after a colon or a copula."""

BACK_REFERENCE = regex.compile(rf"{_PRONOUN}\b|\S+\s*$", regex.IGNORECASE)
"""The start of a sentence that continues the previous one: a pronoun, or its only word."""
