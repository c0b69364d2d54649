"""The third page: training. The profile changes in one transaction, when training ends."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWizardPage

from ishara.app.i18n import tr
from ishara.app.widgets.controls import create_plain_label
from ishara.app.wizard.job_progress import JobProgress
from ishara.app.wizard.review_page import ReviewPage
from ishara.engine import Assistant
from ishara.training.adaptation import AdaptationResult, adapt


class TrainingPage(QWizardPage):
    def __init__(self, assistant: Assistant, review_page: ReviewPage) -> None:
        super().__init__()
        self.setTitle(tr("Learning to write like you"))
        self._assistant, self._review_page = assistant, review_page
        self.profile = assistant.profile
        """The profile in training, even if the user switches to another meanwhile."""
        self.results: list[AdaptationResult] = []
        self.job = JobProgress()
        layout = QVBoxLayout(self)
        description = tr(
            "You can go on writing meanwhile. If you cancel, your profile stays as it was."
        )
        layout.addWidget(create_plain_label(description))
        layout.addStretch(1)
        layout.addWidget(self.job)
        layout.addStretch(2)

    def initializePage(self) -> None:
        self.profile = self._assistant.profile
        self.job.start(
            partial(adapt, self._review_page.document_survey, self.profile.directory),
            self._handle_result,
        )

    def cleanupPage(self) -> None:
        self.job.stop()

    def isComplete(self) -> bool:
        return bool(self.results)

    def _handle_result(self, results: list[AdaptationResult]) -> None:
        self.profile.install_trainings([result.training for result in results if result.training])
        self._assistant.profile.refresh()
        self.results = results
        self.wizard().next()
