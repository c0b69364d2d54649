"""Commands that involve paragraph directions but not the engine."""

from PySide6.QtGui import QGuiApplication

from ishara.app.editor.controllers.composition import CompositionController
from ishara.app.editor.controllers.status_reporter import StatusReporter
from ishara.app.editor.text.clipboard import create_directional_data
from ishara.app.editor.text.direction import override_direction
from ishara.app.editor.view.text_view import TextView
from ishara.app.i18n import tr


class DocumentCommands:
    def __init__(
        self, view: TextView, composition: CompositionController, reporter: StatusReporter
    ) -> None:
        self._view = view
        self._composition = composition
        self._reporter = reporter

    def set_direction(self, right_to_left: bool | None) -> None:
        """Set the direction of the selected paragraphs. None restores automatic detection."""
        if not self._view.isReadOnly():
            self._composition.commit_preedit()
            override_direction(self._view.textCursor(), right_to_left)

    def copy_document(self) -> None:
        """Copy the whole text, with the direction of each paragraph."""
        self._composition.commit_preedit()
        document = self._view.document()
        starts_right_to_left = self._view.is_right_to_left(document.firstBlock())
        mime_data = create_directional_data(document.toRawText(), starts_right_to_left)
        QGuiApplication.clipboard().setMimeData(mime_data)
        self._reporter.post_message(tr("The whole text has been copied."))
