"""Keyboard layouts send some Arabic ligatures as presentation forms, which are not letters."""

import re
import unicodedata

# U+FDFA to U+FDFF are symbols in their own right, such as ﷺ and the rial sign.
_PRESENTATION_FORM = re.compile("[\ufb50-\ufdf9\ufe70-\ufefc]")


def expand_presentation_forms(text: str) -> str:
    """Return `text` with each Arabic presentation form as its letters: U+FEFB becomes `لا`."""
    # An isolated diacritic decomposes to a space and the diacritic.
    return _PRESENTATION_FORM.sub(
        lambda match: unicodedata.normalize("NFKC", match[0]).lstrip(" "), text
    )
