"""The context menu: spelling and grammar fixes, clipboard actions and paragraph direction."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import QMenu

from ishara.app.editor.accessibility.announcer import announce_text
from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.composition import CompositionController
from ishara.app.editor.controllers.mistakes import MistakeRange
from ishara.app.editor.controllers.spelling import MAX_FIX_COUNT, SpellingController
from ishara.app.editor.text.positions import select_range
from ishara.app.editor.view.fonts import create_text_font
from ishara.app.editor.view.text_view import TextView
from ishara.app.editor.view.viewport import snap_to_nearest_line
from ishara.app.i18n import tr, translate
from ishara.engine.text.boundaries import WORD

_EDIT_ACTION_IDS = ("undo", "cut", "copy", "paste", "select_all")
_DIRECTION_ACTION_IDS = ("right_to_left", "left_to_right", "automatic_direction")


class ContextMenu:
    def __init__(
        self,
        view: TextView,
        actions_by_id: Mapping[str, QAction],
        *,
        composition: CompositionController,
        completion: CompletionController,
        spelling: SpellingController,
    ) -> None:
        self._view = view
        self._actions_by_id = actions_by_id
        self._composition = composition
        self._completion = completion
        self._spelling = spelling

    def open_menu(self, event: QContextMenuEvent) -> None:
        """Open a menu for the word under the pointer, or at the caret for the Menu key."""
        view = self._view
        self._composition.commit_preedit()
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            cursor, x = view.textCursor(), view.cursorRect().x()
        else:
            point = snap_to_nearest_line(view, QPointF(event.pos())).toPoint()
            cursor, x = view.cursorForPosition(point), point.x()
        position, line_bottom = cursor.selectionStart(), view.cursorRect(cursor).bottom()
        self._completion.hide_suggestions()
        menu = QMenu(view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if not view.isReadOnly() and (mistake := self._spelling.find_mistake_at(position)):
            self.add_spelling_actions(menu, mistake)
        menu.addActions(self._get_actions(_EDIT_ACTION_IDS))
        menu.addMenu(tr("Direction")).addActions(self._get_actions(_DIRECTION_ACTION_IDS))
        menu.aboutToHide.connect(self._completion.schedule_update)
        menu.popup(view.viewport().mapToGlobal(QPoint(x, line_bottom)))

    def add_spelling_actions(self, menu: QMenu, mistake: MistakeRange) -> None:
        spelling = self._spelling
        # The cursor tracks the word if the text changes while the menu is open.
        cursor = select_range(self._view.document(), mistake.start, mistake.end)
        font_options = replace(self._view.options, zoom=1)
        if mistake.reason:
            reason = translate(mistake.reason)
            menu.addAction(_escape_label(reason)).setEnabled(False)
            announce_text(self._view, reason)  # the arrow keys skip a disabled item
        for fix in mistake.fixes[:MAX_FIX_COUNT]:
            action = _add_action(menu, fix, partial(spelling.fix_occurrence, cursor, mistake, fix))
            action.setFont(create_text_font(font_options, fix))  # fixes may differ by one dot
        if not mistake.fixes:
            menu.addAction(tr("No fixes found")).setEnabled(False)
        menu.addSeparator()
        if mistake.is_grammar:
            _add_action(menu, tr("Ignore once"), partial(spelling.ignore_occurrence, cursor))
            if mistake.reason:
                ignore_rule = partial(spelling.ignore_rule, mistake.reason)
                _add_action(menu, tr("Ignore this rule"), ignore_rule)
        else:
            self._add_word_actions(menu, mistake)
        menu.addActions(self._get_actions(("fix_certain",)))
        menu.addSeparator()

    def _add_word_actions(self, menu: QMenu, mistake: MistakeRange) -> None:
        spelling, word = self._spelling, mistake.word
        if mistake.fixes:
            best_fix = mistake.fixes[0]
            label = tr("Fix all: {word}", word=best_fix)
            _add_action(menu, label, partial(spelling.fix_all_occurrences, word, best_fix))
        _add_action(menu, tr("Ignore"), partial(spelling.ignore_word, word))
        if WORD.fullmatch(word):
            _add_action(menu, tr("Add to dictionary"), partial(spelling.add_to_dictionary, word))

    def _get_actions(self, action_ids: tuple[str, ...]) -> list[QAction]:
        return [self._actions_by_id[action_id] for action_id in action_ids]


def _escape_label(label: str) -> str:
    return label.replace("&", "&&")  # a single & would mark a mnemonic


def _add_action(menu: QMenu, label: str, on_trigger: Callable[[], None]) -> QAction:
    action = menu.addAction(_escape_label(label))
    action.triggered.connect(lambda: on_trigger())
    return action
