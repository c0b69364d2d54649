"""PyArabic's letter constants, imported without its SyntaxWarnings. Import `araby` from here.

Its source has invalid escape sequences, which Python reports whenever it has no cached bytecode.
"""

import warnings

with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
    from pyarabic import araby  # noqa: TID251

__all__ = ["araby"]
