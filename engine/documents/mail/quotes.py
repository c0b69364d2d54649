"""Remove quotes, reply headers, forwarded text and the signature from a message body.

Lines that start with ">" are removed with their attribution ("On Monday, Mira wrote:"), and inline
replies between them are kept. Where a quote has no prefix, as in Outlook, everything from its
header onward is removed.
"""

import unicodedata

import regex

from ishara.engine.documents.paragraphs import strip_line

QUOTE_SELECTOR = "blockquote, .gmail_quote, .yahoo_quoted, .protonmail_quote, .moz-cite-prefix"
SIGNATURE_SELECTOR = (
    ".gmail_signature, .gmail_signature_prefix, .moz-signature, #Signature, #signature, "
    "#AppleMailSignature, #ms-outlook-mobile-signature, .protonmail_signature_block"
)


def _compile_alternatives(*patterns: str) -> regex.Pattern[str]:
    return regex.compile(unicodedata.normalize("NFC", "|".join(patterns)), regex.IGNORECASE)


_ATTRIBUTION_VERB = _compile_alternatives(r"\b(?:wrote|writes|كتبت?|লিখেছেন?|লিখেছিলেন)\b")
_DATE_OR_ADDRESS = _compile_alternatives(r"\d{4}|\d[:/.]\d|\S@\S")
_LEADING_DATE = _compile_alternatives(r"(?:On|في|بتاريخ) .*\d", r".*\d{4}.*\d:\d\d")
_ADDRESS = _compile_alternatives(r"<\s?\S+@\S+\s?>")
_FROM_FIELD = _compile_alternatives(r"\*?(?:From|من|المرسل|থেকে|প্রেরক) ?:")
_HEADER_FIELD = _compile_alternatives(
    r"\*?(?:Sent|Date|To|Cc|Subject|تم الإرسال|تاريخ الإرسال|مرسل|التاريخ|إلى|الموضوع"
    r"|পাঠানো হয়েছে|প্রেরিত|তারিখ|প্রতি|প্রাপক|বিষয়) ?:"
)
_TRAILER_START = _compile_alternatives(
    r"--|_{10,}|Begin forwarded message:|بداية الرسالة المحولة:",
    r"-{2,}.*(?:original|forwarded|الأصلية|توجيه|المحولة|মূল|আসল|ফর(?:ও|ো)য়ার্ড).*-{2,}",
    r"Sent (?:from|with|via) (?:my |Yahoo|Mail|Outlook|Proton|Gmail)[^.]{0,40}\.?",
    r"Get Outlook for.*",
    r"(?:أرسلت?|مرسل|تم الإرسال) من .{0,30}(?:[a-z]|هاتف|جهاز).{0,30}|.{0,15}على Outlook ل.{0,20}",
    r"আমার .{0,30}(?:[a-z]|ফোন).{0,20} থেকে (?:পাঠানো|প্রেরিত).{0,12}",
    r"(?:Confidentiality notice|Disclaimer|إخلاء (?:ال)?مسؤولية) ?:.*",
    r"This (?:e-?mail|message) (?:and any|is confidential|(?:may )?contains? (?:conf|priv)).*",
)
_SIGN_OFF = _compile_alternatives(
    r"(?:(?:(?:best|kind|warm|with) )*(?:regards|wishes)|best|(?:many )?thanks|thank you|cheers"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours"
    r"|(?:و?تفضلوا|و?تقبلوا?|مع) .{0,30}(?:تحي|احترام|تقدير|شكر).{0,15}|تحياتي|و?شكرا(?: لكم?)?"
    r"|ধন্যবাদ(?:ান্তে)?|শুভেচ্ছা(?:ন্তে|সহ)?|বিনীত(?: নিবেদক)?|ইতি)[\s,.!،।-]*"
)
_NAME = regex.compile(r"(?:\S+ ){0,4}\S*[^\s\p{Sentence_Terminal}:]")
# Bidi controls, the byte order mark, Arabic diacritics and tatweel.
_IGNORED_CHARACTER = regex.compile(r"[\p{Bidi_Control}\ufeff\u064b-\u0652\u0640]")
_NUMBER = regex.compile(r"\d+")

_MAX_SIGNATURE_LINE_COUNT = 10
_REPLY_HEADER_LINE_COUNT = 6  # lines in which the fields of a reply header are expected
_QUOTE_SEARCH_LINE_COUNT = 4  # lines after an attribution in which its quote must start
_MAX_ATTRIBUTION_LENGTH = 250  # characters
_MAX_TRAILER_LENGTH = 1000  # characters


def extract_authored_lines(lines: list[str], sender_name: str) -> list[str]:
    """Return the `lines` that the sender wrote.

    `sender_name` is the display name in the From header, which often starts a signature.
    """
    normalized_lines = list(map(_normalize_line, lines))
    indices = _find_unquoted_lines(normalized_lines)
    nonblank_indices = [index for index in indices if normalized_lines[index]]
    nonblank_lines = [normalized_lines[index] for index in nonblank_indices]
    signature_start = _find_signature_start(nonblank_lines, sender_name)
    end = len(lines) if signature_start is None else nonblank_indices[signature_start]
    return [strip_line(lines[index]) for index in indices if index < end]


def _normalize_line(line: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_IGNORED_CHARACTER.sub("", line).split()))


def _find_unquoted_lines(lines: list[str]) -> list[int]:
    """Return the indices of the lines that are not a quote, an attribution or in the trailer."""
    indices = []
    index = 0
    while index < len(lines):
        if _is_trailer_start(lines[index : index + _REPLY_HEADER_LINE_COUNT]):
            break
        if attribution_line_count := _count_attribution_lines(lines[index : index + 2]):
            index += attribution_line_count
            next_line = next(filter(None, lines[index : index + _QUOTE_SEARCH_LINE_COUNT]), "")
            if not next_line.startswith(">"):  # the rest is a quote without a prefix
                break
        else:
            if not lines[index].startswith(">"):
                indices.append(index)
            index += 1
    return indices


def _is_trailer_start(lines: list[str]) -> bool:
    """Whether `lines` start a reply header, a forwarded message, a signature or a disclaimer."""
    if _FROM_FIELD.match(lines[0]):
        return sum(1 for line in lines[1:] if _HEADER_FIELD.match(line)) >= 2
    return len(lines[0]) < _MAX_TRAILER_LENGTH and bool(_TRAILER_START.fullmatch(lines[0]))


def _count_attribution_lines(lines: list[str]) -> int:
    """Return the length of the attribution that starts `lines`: 0, 1, or 2 if it is wrapped."""
    if lines[0].startswith(">") or len(lines[0]) > _MAX_ATTRIBUTION_LENGTH:
        return 0
    if _is_attribution(lines[0]):
        return 1
    may_be_wrapped = (
        len(lines) == 2 and _LEADING_DATE.match(lines[0]) and not _LEADING_DATE.match(lines[1])
    )
    return 2 if may_be_wrapped and _is_attribution(" ".join(lines)) else 0


def _is_attribution(line: str) -> bool:
    if not line.endswith(":"):
        return False
    if _ADDRESS.search(line):
        return bool(_ATTRIBUTION_VERB.search(line) or _LEADING_DATE.match(line))
    # "In 1925 the poet wrote:" is authored text. A mail client also gives the day or the time.
    has_date = _DATE_OR_ADDRESS.search(line) and len(_NUMBER.findall(line)) >= 2
    return bool(_ATTRIBUTION_VERB.search(line) and has_date)


def _find_signature_start(lines: list[str], sender_name: str) -> int | None:
    """Return the index of a line near the end that is `sender_name`, or a name after a sign-off."""
    for index in range(max(1, len(lines) - _MAX_SIGNATURE_LINE_COUNT), len(lines)):
        if lines[index].casefold() == sender_name.casefold():
            return index
        if index > 1 and _SIGN_OFF.fullmatch(lines[index - 1]) and _NAME.fullmatch(lines[index]):
            return index
    return None
