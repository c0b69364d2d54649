"""Shortcuts by physical key, for keyboard layouts that assign other characters to the keys.

Under an Arabic layout Ctrl+S may arrive as Ctrl+س, and under a Bengali one Alt+1 as Alt+১.
"""

import sys

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

Modifier = Qt.KeyboardModifier

# The rows of a US keyboard, by the scan code of their first key.
_PC_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'", 44: "ZXCVBNM,./"}
_PC_CHARACTERS = {
    scan_code: character
    for first_scan_code, row in _PC_ROWS.items()
    for scan_code, character in enumerate(row, start=first_scan_code)
}
_MAC_CHARACTERS = dict(enumerate("ASDFHGZXCV§BQWERYT123465=97-80]OU[IP\rLJ'K;\\,/NM."))
_IS_RIGHT_SHIFT_BY_SCAN_CODE = {42: False, 54: True}
_XKB_KEYCODE_OFFSET = 8  # X11 and Wayland add this to the scan code
_LAST_LATIN_CODE_POINT = 0x24F
_WINDOW_CONTEXTS = (Qt.ShortcutContext.WindowShortcut, Qt.ShortcutContext.ApplicationShortcut)


def trigger_physical_shortcut(widget: QWidget, event: QKeyEvent) -> bool:
    """Trigger the action that `event` would match on a US layout. Return whether there is one.

    The actions of `widget` take precedence over the window-wide actions.
    """
    if not (shortcut := _get_us_shortcut(event)):
        return False
    window_actions = [
        action
        for action in widget.window().findChildren(QAction)
        if action.shortcutContext() in _WINDOW_CONTEXTS
    ]
    for action in widget.actions() + window_actions:
        if action.isEnabled() and shortcut in action.shortcuts():
            if action.autoRepeat() or not event.isAutoRepeat():
                action.trigger()
            return True
    return False


def is_right_shift(event: QKeyEvent) -> bool | None:
    """Return whether `event` is the right Shift key, or None if its side is unknown.

    Always None on macOS, where the screenshot shortcuts look like Command+Shift pressed alone.
    """
    if sys.platform == "darwin":
        return None
    return _IS_RIGHT_SHIFT_BY_SCAN_CODE.get(_get_physical_code(event))


def _get_us_shortcut(event: QKeyEvent) -> QKeySequence | None:
    modifiers = event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier)
    if modifiers not in (Modifier.ControlModifier, Modifier.AltModifier):  # both: AltGr on Windows
        return None
    us_characters = _MAC_CHARACTERS if sys.platform == "darwin" else _PC_CHARACTERS
    character = us_characters.get(_get_physical_code(event))
    # The letters of a Latin layout keep their meaning. Digits are matched by physical key even
    # there, because the French layout needs Shift for them.
    key = event.key()
    is_non_latin = _LAST_LATIN_CODE_POINT < key <= sys.maxunicode or key in (0, Qt.Key.Key_unknown)
    if character and (is_non_latin or character.isdigit()):
        return QKeySequence(QKeyCombination(event.modifiers(), Qt.Key(ord(character))))
    return None


def _get_physical_code(event: QKeyEvent) -> int:
    """Return the virtual key code on macOS, and the PC scan code elsewhere."""
    if sys.platform == "darwin":
        return event.nativeVirtualKey()
    return event.nativeScanCode() - (0 if sys.platform == "win32" else _XKB_KEYCODE_OFFSET)
