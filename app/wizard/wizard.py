"""The wizard, whose four pages each read their input from the previous one."""

from PySide6.QtWidgets import QWidget, QWizard

from ishara.app.i18n import tr
from ishara.app.wizard.result_page import ResultPage
from ishara.app.wizard.review_page import ReviewPage
from ishara.app.wizard.source_page import SourcePage
from ishara.app.wizard.training_page import TrainingPage
from ishara.engine import Assistant


class TrainingWizard(QWizard):
    def __init__(self, assistant: Assistant, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Learn from my documents"))
        self.setWizardStyle(QWizard.WizardStyle.ClassicStyle)  # the one that follows any palette
        for option in (
            QWizard.WizardOption.NoBackButtonOnStartPage,
            QWizard.WizardOption.NoBackButtonOnLastPage,
            QWizard.WizardOption.NoCancelButtonOnLastPage,
        ):
            self.setOption(option)
        self.setOption(QWizard.WizardOption.NoCancelButton, False)  # macOS leaves it out
        self.source_page = SourcePage(assistant)
        self.review_page = ReviewPage(assistant, self.source_page)
        self.training_page = TrainingPage(assistant, self.review_page)
        self.result_page = ResultPage(assistant, self.training_page)
        for page in (self.source_page, self.review_page, self.training_page, self.result_page):
            self.addPage(page)
        self.resize(760, 600)

    def fraction(self, result: int) -> None:
        self.review_page.cleanupPage()
        self.training_page.cleanupPage()
        super().done(result)
