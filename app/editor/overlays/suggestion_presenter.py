"""Display of the current suggestions in the list or the button bar, as the options select."""

from ishara.app.editor.controllers.completion import CompletionController
from ishara.app.editor.overlays.button_bar import ButtonBar
from ishara.app.editor.overlays.suggestion_button import SuggestionButton
from ishara.app.editor.overlays.suggestion_list import SuggestionList
from ishara.app.editor.view.text_view import TextView


class SuggestionPresenter:
    def __init__(
        self,
        view: TextView,
        completion: CompletionController,
        suggestion_list: SuggestionList,
        button_bar: ButtonBar,
    ) -> None:
        self._view = view
        self._completion = completion
        self._suggestion_list = suggestion_list
        self._button_bar = button_bar

    @property
    def buttons(self) -> list[SuggestionButton]:
        """The active widget's buttons, by number. On the bar, that is not the order of rank."""
        return self._active_widget.buttons

    @property
    def _active_widget(self) -> ButtonBar | SuggestionList:
        return self._button_bar if self._view.options.large_buttons else self._suggestion_list

    def apply_options(self) -> None:
        self._suggestion_list.apply_options()
        self._button_bar.apply_options()

    def show_suggestions(self) -> None:
        self._active_widget.show_suggestions(self._completion.suggestions)
        self._view.viewport().update()  # repaints the inline suggestion

    def accept_suggestion(self, number: int, append_space: bool = True) -> None:
        """Accept the suggestion or fix that is shown with the one-based `number`, if any."""
        if suggestion := self.buttons[number - 1].suggestion:
            self._completion.accept_suggestion(suggestion, append_space)
