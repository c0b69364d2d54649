"""Large buttons below the text, for input by pointer, switch or eye tracker."""

from collections.abc import Callable
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.controllers.document_commands import DocumentCommands
from ishara.app.editor.controllers.spelling import SpellingController
from ishara.app.editor.controllers.suggestion_item import SuggestionItem
from ishara.app.editor.overlays.suggestion_button import SuggestionButton
from ishara.app.editor.view.fonts import create_text_font
from ishara.app.editor.view.text_view import TextView
from ishara.app.editor_options import MAX_SUGGESTION_COUNT
from ishara.app.i18n import tr

_FONT_SCALE = 1.3
_MIN_BUTTON_HEIGHT_PIXELS = 48
_PADDING_PIXELS = 24  # the layout's vertical margins and spacing
_SUGGESTION_ROW_STRETCH, _TOOL_ROW_STRETCH = 4, 3
_POINTS_PER_INCH = 72
_FIX_SLOT_COUNT = 3  # when suggestions are disabled


def preserve_positions(old_slots: list[str | None], ranked_texts: list[str]) -> list[str | None]:
    """Assign `ranked_texts` to slots. A text keeps its slot, so a slow pointer does not miss it."""
    ranked_texts = ranked_texts[: len(old_slots)]
    new_texts = (text for text in ranked_texts if text not in old_slots)
    return [text if text in ranked_texts else next(new_texts, None) for text in old_slots]


class ButtonBar(QWidget):
    def __init__(
        self,
        view: TextView,
        completion: CompletionController,
        spelling: SpellingController,
        commands: DocumentCommands,
    ) -> None:
        super().__init__(view)
        self._view = view
        self._completion = completion
        self._slots: list[str | None] = []  # the suggestion text assigned to each visible button
        self.buttons = [
            SuggestionButton(index + 1, self, is_large=True)
            for index in range(MAX_SUGGESTION_COUNT)
        ]
        suggestion_row, tool_row = QHBoxLayout(), QHBoxLayout()
        for button in self.buttons:
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            button.suggestion_clicked.connect(self._accept_suggestion)
            suggestion_row.addWidget(button)
        self._no_space_button = self._create_tool_button("no_space", tr("No space"))
        self._no_space_button.setCheckable(True)
        self._tool_buttons = [
            self._create_tool_button("fix", tr("Fix"), spelling.select_recent_mistake),
            self._create_tool_button("undo", tr("Undo"), view.undo),
            self._create_tool_button("copy", tr("Copy"), commands.copy_document),
            self._no_space_button,
        ]
        for tool_button in self._tool_buttons:
            tool_row.addWidget(tool_button)
        layout = QVBoxLayout(self)
        layout.addLayout(suggestion_row, _SUGGESTION_ROW_STRETCH)
        layout.addLayout(tool_row, _TOOL_ROW_STRETCH)
        self.setAutoFillBackground(True)
        self.setAccessibleName(tr("Large buttons"))

    def apply_options(self) -> None:
        """Update the slot count, fonts, height and visibility from the view's options."""
        self._slots = [None] * (self._completion.max_suggestion_count or _FIX_SLOT_COUNT)
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(self._slots))
        self.show_suggestions([])
        font = self._create_font("")
        for tool_button in self._tool_buttons:
            tool_button.setFont(font)
        self.setFixedHeight(self._compute_height(font))
        is_enabled = self._view.options.large_buttons
        self.setVisible(is_enabled)
        self._view.setViewportMargins(0, 0, 0, self.height() if is_enabled else 0)
        self.update_position()

    def update_position(self) -> None:
        viewport = self._view.viewport().geometry()
        self.setGeometry(viewport.x(), viewport.bottom() + 1, viewport.width(), self.height())

    def show_suggestions(self, suggestions: list[SuggestionItem]) -> None:
        suggestions_by_text = {suggestion.text: suggestion for suggestion in suggestions}
        slots = preserve_positions(self._slots, list(suggestions_by_text))
        if suggestions:  # the list is briefly empty while the engine is busy; keep the slots then
            self._slots = slots
        for button, text in zip_longest(self.buttons, slots):
            if text:
                suggestion = suggestions_by_text[text]
                is_best = suggestion is suggestions[0]
                button.set_suggestion(suggestion, self._create_font(text), is_best)
            else:
                button.clear_suggestion()

    def _accept_suggestion(self, suggestion: SuggestionItem, append_space: bool) -> None:
        append_space &= not self._no_space_button.isChecked()
        self._no_space_button.setChecked(False)
        self._completion.accept_suggestion(suggestion, append_space)

    def _compute_height(self, font: QFont) -> int:
        """Return the bar height at which a tool button is twice as high as `font`."""
        two_ems = round(2 * font.pointSizeF() * self.logicalDpiY() / _POINTS_PER_INCH)
        tool_row_height = max(_MIN_BUTTON_HEIGHT_PIXELS, two_ems)
        total_stretch = _SUGGESTION_ROW_STRETCH + _TOOL_ROW_STRETCH
        return tool_row_height * total_stretch // _TOOL_ROW_STRETCH + _PADDING_PIXELS

    def _create_font(self, text: str) -> QFont:
        font = create_text_font(self._view.options, text)
        font.setPointSizeF(font.pointSizeF() * _FONT_SCALE)
        return font

    def _create_tool_button(
        self, name: str, label: str, on_click: Callable[[], None] | None = None
    ) -> QPushButton:
        button = QPushButton(label, self)
        button.setObjectName(name)
        button.setAccessibleName(label)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # every tool has a keyboard equivalent
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        if on_click:
            button.clicked.connect(on_click)
        return button
