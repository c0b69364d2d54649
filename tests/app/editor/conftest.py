"""A fake assistant, and a driver that sends real Qt events to the editor.

In marked text, `|` is the caret and `^` is the anchor of a selection.
"""

import time
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import regex
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QInputMethodEvent, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QVBoxLayout, QWidget

from ishara.app.editor import Editor, EditorOptions
from ishara.app.editor.accessibility import announcer
from ishara.engine import Mistake, PackCard, Suggestion, get_partial_word
from ishara.engine.errors import Message
from ishara.engine.text.boundaries import WORD

CARDS = [
    PackCard("en", "English", "Latn"),
    PackCard("ar", "العربية", "Arab"),
    PackCard("bn", "বাংলা", "Beng"),
]
WORDS = {
    "en": ["the", "thank you very much", "there", "this", "those", "though", "hello", "help"],
    "ar": ["المدرسة", "المدينة", "المدير", "السلام عليكم"],
    "bn": ["বাংলা", "বাংলাদেশ", "বাড়ি", "আমি", "আমার"],
}
FIXES = {
    "teh": ("the", "ten", "tea", "tech", "eh", "meh"),
    "المدرسه": ("المدرسة",),
    "বাংলদেশ": ("বাংলাদেশ",),
    "rnd": ("R&D",),
    "xqz": (),
}
CERTAIN_MISSPELLINGS = {"teh", "المدرسه"}
ARTICLE_REASON = Message("Use “{article}” before this word.", article="an")
WRONG_ARTICLE = regex.compile(r"\ba(?= eg)")


class FakeAssistant:
    """An `Assistant` that suggests from `WORDS`, checks against `FIXES` and records its calls."""

    languages = CARDS

    def __init__(self):
        self.preferred_language = CARDS[0]
        self.prepare_step_count = 0  # each step takes 2 ms
        self.suggest_calls, self.learned_texts, self.checked_texts = [], [], []
        self.learned_corrections = []
        self.added_words = set()
        self.profile = SimpleNamespace(
            add_word=self.added_words.add, is_added=self.added_words.__contains__
        )

    def detect_current_language(self, text_before):
        last_letter = regex.search(r"(?r)\p{L}", text_before)
        for card in CARDS:
            if last_letter and card.language.matches_script(last_letter[0]):
                return card
        return self.preferred_language

    def prepare(self, text_before):
        for _ in range(self.prepare_step_count):
            time.sleep(0.002)
            yield

    def suggest(self, text_before, limit=3):
        self.suggest_calls.append(text_before)
        prefix, code = get_partial_word(text_before), self.detect_current_language(text_before).code
        words = [word for word in WORDS[code] if word.startswith(prefix) and word != prefix]
        return [Suggestion(word, len(prefix), code) for word in words[:limit]]

    def checking(self, text):
        self.checked_texts.append(text)
        for match in WORD.finditer(text):
            fixes, is_certain = FIXES.get(match[0]), match[0] in CERTAIN_MISSPELLINGS
            yield None if fixes is None else Mistake(*match.span(), fixes, is_certain=is_certain)
        for match in WRONG_ARTICLE.finditer(text):
            yield Mistake(*match.span(), ("an",), "grammar", ARTICLE_REASON, is_certain=True)

    def create_learner(self, get_length):
        return Mock()

    def learn_correction(self, learner, text_before, typed, intended, start_offset, text_after):
        self.learned_corrections.append((text_before, typed, intended, start_offset))

    def learn_word(self, learner, text_before, end_offset):
        self.learned_texts.append(text_before)


class EditorDriver:
    def __init__(self, editor, qtbot):
        self.editor, self.qtbot = editor, qtbot

    def set_options(self, **options):
        self.editor.set_options(EditorOptions(**options))

    def load_text(self, marked_text):
        def find_marker(marker):
            prefix = regex.sub(r"[|^]", "", marked_text.partition(marker)[0])
            return len(prefix.encode("utf-16-le")) // 2

        self.editor.set_text(regex.sub(r"[|^]", "", marked_text))
        cursor = self.editor.textCursor()
        cursor.setPosition(find_marker("^" if "^" in marked_text else "|"))
        cursor.setPosition(find_marker("|"), QTextCursor.MoveMode.KeepAnchor)
        self.editor.setTextCursor(cursor)
        return self

    def type_keys(self, keys):
        """Send literal characters, and named keys in angle brackets: `hel<Tab><Ctrl+Z>`."""
        for key_name, character in regex.findall(r"(?s)<([^>]+)>|(.)", keys):
            if key_name:
                combination = QKeySequence(key_name)[0]
                QTest.keyClick(self.editor, combination.key(), combination.keyboardModifiers())
                while self.editor.spelling.is_busy:
                    QApplication.processEvents()
            else:
                self.press_key(ord(character.upper()[0]), text=character)
        return self

    def press_key(
        self, key, modifiers=Qt.NoModifier, text="", scan_code=0, auto_repeat=False, release=True
    ):
        for event_type in (QEvent.KeyPress, QEvent.KeyRelease) if release else (QEvent.KeyPress,):
            event = QKeyEvent(event_type, key, modifiers, scan_code, 0, 0, text, auto_repeat)
            QApplication.sendEvent(self.editor, event)

    def send_preedit(self, preedit_text, commit="", replace_count=0):
        """Send an input method event whose `commit` replaces `replace_count` preceding units."""
        event = QInputMethodEvent(preedit_text, [])
        event.setCommitString(commit, -replace_count, replace_count)
        QApplication.sendEvent(self.editor, event)

    def open_menu(self, position=None):
        """Open the context menu with a right click at `position`, or with the Menu key if None."""
        editor, reasons = self.editor, QContextMenuEvent.Reason
        if position is None:
            QApplication.sendEvent(editor, QContextMenuEvent(reasons.Keyboard, QPoint(), QPoint()))
        else:
            point = self.get_point(position)
            event = QContextMenuEvent(reasons.Mouse, point, point)
            QApplication.sendEvent(editor.viewport(), event)
        return QApplication.activePopupWidget()

    def click_menu_item(self, position, label):
        menu = self.open_menu(position)
        (action,) = [action for action in menu.actions() if action.text() == label]
        QTest.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(action).center())
        return self

    def wait_until_idle(self):
        """Wait for background checking and completion, then repaint."""
        editor = self.editor
        self.qtbot.waitUntil(lambda: not editor.checker.is_busy and not editor.completion.is_busy)
        editor.viewport().repaint()
        return self

    def get_point(self, position):
        """Return the viewport coordinates of the document `position`."""
        cursor = self.editor.textCursor()
        cursor.setPosition(position)
        return self.editor.cursorRect(cursor).center()

    @property
    def marked_text(self):
        cursor = self.editor.textCursor()
        encoded = self.editor.text().encode("utf-16-le")
        markers = {cursor.anchor(): "^", cursor.position(): "|"}
        for position, marker in sorted(markers.items(), reverse=True):
            encoded = encoded[: 2 * position] + marker.encode("utf-16-le") + encoded[2 * position :]
        return encoded.decode("utf-16-le")

    @property
    def suggestions(self):
        """The text of each visible suggestion button, or None if it is empty."""
        buttons = [button for button in self.editor.presenter.buttons if button.isVisible()]
        return [button.suggestion and button.suggestion.text for button in buttons]

    @property
    def inline_text(self):
        return self.editor.inline_suggestion.get_text()

    @property
    def underlined_words(self):
        return [mistake.word for mistake, _ in self.editor.underlines.get_segments()]

    @property
    def directions(self):
        """One letter per paragraph: R for right to left, and L for left to right."""
        document = self.editor.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        return "".join("R" if self.editor.is_right_to_left(block) else "L" for block in blocks)


@pytest.fixture
def assistant():
    return FakeAssistant()


@pytest.fixture
def announcements(monkeypatch):
    messages = []
    screen_reader = SimpleNamespace(
        isActive=lambda: True, updateAccessibility=lambda event: messages.append(event.message())
    )
    monkeypatch.setattr(announcer, "QAccessible", screen_reader)
    return messages


@pytest.fixture
def editor(qtbot, assistant):
    window = QWidget()
    qtbot.addWidget(window)
    editor = Editor(assistant)
    layout = QVBoxLayout(window)
    layout.addWidget(editor)
    layout.addWidget(QLineEdit())
    window.resize(600, 500)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    editor.setFocus()
    yield editor
    QApplication.clipboard().clear()


@pytest.fixture
def driver(editor, qtbot):
    return EditorDriver(editor, qtbot)
