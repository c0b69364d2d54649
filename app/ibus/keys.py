"""IBus key events: an X keysym, an evdev keycode and a modifier mask."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ishara.engine import IsharaError

BACKSPACE, TAB, ESCAPE, UP, DOWN, F12 = 0xFF08, 0xFF09, 0xFF1B, 0xFF52, 0xFF54, 0xFFC9
ENTER_KEYSYMS = (0xFF0D, 0xFF8D)  # Return and KP_Enter
SHIFT_MASK, ALT_MASK = 1 << 0, 1 << 3
_CONTROL_MASK = 1 << 2
_SUPER_MASK = 1 << 6 | 0b111 << 26  # Mod4, and the virtual Super, Hyper and Meta
_RELEASE_MASK = 1 << 30
_MODIFIER_KEYSYMS = {*range(0xFFE1, 0xFFEF), *range(0xFE01, 0xFE14), 0xFF7E, 0xFF7F}
_DEAD_KEYSYMS = {*range(0xFE50, 0xFE94), 0xFF20}  # the dead keys and Compose
_DIGIT_KEYCODES = range(2, 11)  # the physical keys 1 to 9, in any layout
_Z_KEYCODE = 44  # identifies Ctrl+Z in a layout without Latin letters


class KeyEvent(NamedTuple):
    keysym: int
    keycode: int
    state: int

    @property
    def is_keystroke(self) -> bool:
        """Whether this is a press of a key that is not a modifier."""
        return not self.state & _RELEASE_MASK and self.keysym not in _MODIFIER_KEYSYMS

    @property
    def modifiers(self) -> int:
        """The modifier mask, without the locks and AltGr."""
        return self.state & (SHIFT_MASK | ALT_MASK | _CONTROL_MASK | _SUPER_MASK)

    @property
    def text(self) -> str:
        """The printable character that the key types, or "" for a shortcut or a control key."""
        code_point = 0 if self.modifiers & ~SHIFT_MASK else load_keysym_converter()(self.keysym)
        return chr(code_point) if code_point >= ord(" ") and code_point != 0x7F else ""

    @property
    def digit(self) -> int | None:
        """The key's digit from 1 to 9, by its position or else by its keysym."""
        if self.keycode in _DIGIT_KEYCODES:
            return self.keycode - 1
        return self.keysym - ord("0") if ord("1") <= self.keysym <= ord("9") else None

    @property
    def is_word_deletion(self) -> bool:
        """Whether this is Ctrl+Backspace or Ctrl+Z, which remove at least the last word typed."""
        is_z = self.keysym == ord("z") or (self.keycode == _Z_KEYCODE and self.keysym > 0x7F)
        return self.modifiers == _CONTROL_MASK and (self.keysym == BACKSPACE or is_z)

    @property
    def is_dead_key(self) -> bool:
        return self.keysym in _DEAD_KEYSYMS


@cache
def load_keysym_converter() -> Callable[[int], int]:
    """Return libxkbcommon's map from keysym to code point. Most layouts use pre-Unicode keysyms."""
    try:
        return ctypes.CDLL("libxkbcommon.so.0").xkb_keysym_to_utf32
    except OSError:
        raise IsharaError("The input method needs the library libxkbcommon.") from None
