"""The typing rules that every front end shares. Start at `TypingSession`."""

from ishara.engine.session.buffer import TextBuffer, TextContext, TextEdit
from ishara.engine.session.typing_session import PrivacyMode, TypingSession

__all__ = ["PrivacyMode", "TextBuffer", "TextContext", "TextEdit", "TypingSession"]
