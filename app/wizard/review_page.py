"""The second page: word counts by language and file, and the skipped files."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QInputDialog,
    QListWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWizard,
    QWizardPage,
)

from ishara.app.i18n import tr, translate
from ishara.app.widgets.controls import create_button, create_plain_label, create_row_layout
from ishara.app.wizard.job_progress import JobProgress
from ishara.app.wizard.source_page import SourcePage
from ishara.engine import Assistant
from ishara.training.adaptation import DocumentSurvey, survey
from ishara.training.adaptation.pack_builder import build_pack


class ReviewPage(QWizardPage):
    def __init__(self, assistant: Assistant, source_page: SourcePage) -> None:
        super().__init__()
        self.setTitle(tr("Review what was found"))
        self.setButtonText(QWizard.WizardButton.NextButton, tr("&Train"))
        self._assistant, self._source_page = assistant, source_page
        self._build_directory: TemporaryDirectory[str] | None = None
        self.document_survey = DocumentSurvey()
        self.job = JobProgress()
        self.file_tree = QTreeWidget()
        self.file_tree.setUniformRowHeights(True)
        self.file_tree.setAccessibleName(tr("Words in each language and file"))
        self.file_tree.setHeaderLabels([tr("Language and file"), tr("Words")])
        self.file_tree.header().setStretchLastSection(False)
        self.file_tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.file_tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._skipped_title = create_plain_label()
        self.skipped_list = QListWidget()
        self.skipped_list.setWordWrap(True)
        self.skipped_list.setAccessibleName(tr("Skipped files"))
        self.skipped_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.build_button = create_button(tr("B&uild a language pack…"), self._build_pack)
        layout = QVBoxLayout(self)
        layout.addWidget(self.file_tree, 3)
        layout.addWidget(self._skipped_title)
        layout.addWidget(self.skipped_list, 2)
        layout.addWidget(self.job)
        layout.addLayout(create_row_layout(self.build_button))

    def initializePage(self) -> None:
        self._show_survey(DocumentSurvey())
        self.job.start(
            partial(survey, self._source_page.paths, self._assistant.pack_directories),
            self._handle_result,
        )

    def cleanupPage(self) -> None:
        self.job.stop()
        if self._build_directory:
            self._build_directory.cleanup()

    def isComplete(self) -> bool:
        return self.document_survey.has_supported_text

    def validatePage(self) -> bool:
        self.cleanupPage()  # cancels a pack build that is still running
        return True

    def _handle_result(self, document_survey: DocumentSurvey) -> None:
        self._show_survey(document_survey)
        if document_survey.unsupported_language:
            self.job.show_message(
                tr("Some of the text is in a language with no pack. Ishara can build one from it.")
            )
        elif not document_survey.has_supported_text:
            self.job.show_message(
                tr("There is nothing to learn from. Go back and choose other files.")
            )

    def _show_survey(self, document_survey: DocumentSurvey) -> None:
        self.document_survey = document_survey
        self.file_tree.clear()
        for language, word_count in document_survey.word_counts.most_common():
            unsupported_name = tr("No pack: {script} script", script=language.name)
            item = QTreeWidgetItem(
                self.file_tree,
                _format_cells(
                    language.name if language.pack_directory else unsupported_name, word_count
                ),
            )
            for path, counts in document_survey.word_counts_by_file.items():
                if language in counts:
                    QTreeWidgetItem(item, _format_cells(str(path), counts[language]))
            item.setExpanded(len(document_survey.texts) == 1 or item.childCount() < 10)
        self._skipped_title.setText(
            tr("Skipped: {count:,}", count=len(document_survey.skipped_files))
        )
        self.skipped_list.clear()
        self.skipped_list.addItems(
            [translate(skipped.reason) for skipped in document_survey.skipped_files]
        )
        for widget in (self._skipped_title, self.skipped_list):
            widget.setVisible(bool(document_survey.skipped_files))
        self.build_button.setVisible(document_survey.unsupported_language is not None)
        self.completeChanged.emit()

    def _build_pack(self) -> None:
        question = tr("The language's code, such as fr, fa or ru:")
        code, is_accepted = QInputDialog.getText(self, tr("Build a language pack"), question)
        if is_accepted and (language := self.document_survey.unsupported_language):
            self.cleanupPage()
            self._build_directory = TemporaryDirectory(prefix="ishara-", ignore_cleanup_errors=True)
            texts = self.document_survey.texts[language]
            task = partial(build_pack, texts, code.strip(), Path(self._build_directory.name))
            self.job.start(task, self._install_pack)

    def _install_pack(self, directory: Path) -> None:
        self._assistant.install_pack(directory)
        self.cleanupPage()
        self.initializePage()


def _format_cells(name: str, word_count: int) -> list[str]:
    return [name, tr("{count:,}", count=word_count)]
