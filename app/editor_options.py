"""Options of the editor widget. This module imports no Qt, so that the settings can hold them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

MAX_SUGGESTION_COUNT = 6


@dataclass(frozen=True)
class EditorOptions:
    """The field names are keys in `settings.json`."""

    suggestions: int = 3  # number shown, up to MAX_SUGGESTION_COUNT; 0 disables suggestions
    grey_text: bool = True  # paint the best suggestion inline, after the caret
    spelling: bool = True  # False also hides the grammar underlines
    grammar: bool = True
    autocorrect: bool = False  # apply certain fixes during typing
    visual_arrows: bool = True  # False: Left and Right move in logical order
    large_buttons: bool = False  # show the button bar instead of the suggestion list
    speak: bool = False  # read suggestions and fixes aloud automatically
    fonts: Mapping[str, str] = field(default_factory=dict)  # family by script: {"Arabic": "Amiri"}
    font_size: float = 15  # points
    zoom: float = 1  # multiplies font_size
    line_spacing: float = 1.1  # multiplies the natural line height; values below 1 act as 1
