"""The last page: keystroke savings, and the new words and phrases, which can be forgotten."""

from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QVBoxLayout, QWidget, QWizardPage

from ishara.app.i18n import tr, translate
from ishara.app.profiles.entry_list import EntryList
from ishara.app.widgets.controls import create_button, create_plain_label, create_row_layout
from ishara.app.widgets.dialogs import report_errors
from ishara.app.wizard.savings_chart import SavingsChart
from ishara.app.wizard.training_page import TrainingPage
from ishara.engine import Assistant
from ishara.training.adaptation import AdaptationResult


class ResultPage(QWizardPage):
    def __init__(self, assistant: Assistant, training_page: TrainingPage) -> None:
        super().__init__()
        self.setTitle(tr("The result"))
        self._assistant, self._training_page = assistant, training_page
        self._language_tabs = QTabWidget(tabBarAutoHide=True, documentMode=True)
        self._language_tabs.setAccessibleName(tr("Languages"))
        self.restore_button = create_button(
            tr("Bring back the &previous model"), self._restore_previous_model
        )
        self._restored_label = create_plain_label(tr("The previous model is in use again."))
        self._restored_label.hide()
        layout = QVBoxLayout(self)
        layout.addWidget(self._language_tabs)
        layout.addLayout(create_row_layout(self.restore_button))
        layout.addWidget(self._restored_label)

    def initializePage(self) -> None:
        for result in self._training_page.results:
            self._language_tabs.addTab(
                self._create_tab(result), result.language_name.replace("&", "&&")
            )
        self.restore_button.setVisible(
            any(result.training for result in self._training_page.results)
        )

    def _create_tab(self, result: AdaptationResult) -> QWidget:
        tab = QWidget()
        layout = QVBoxLayout(tab)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addWidget(create_plain_label(translate(result.summary)))
        if result.savings:
            layout.addWidget(SavingsChart(result.savings))
            layout.addWidget(create_plain_label(translate(result.savings.description)))
        if not result.training:
            layout.addStretch()
            return tab
        lists = QHBoxLayout()
        lists.addWidget(EntryList(tr("New words"), self._forget_texts, result.new_words), 2)
        lists.addWidget(EntryList(tr("New phrases"), self._forget_texts, result.new_phrases), 3)
        layout.addSpacing(6)
        layout.addLayout(lists, 1)
        return tab

    def _forget_texts(self, *texts: str) -> None:
        self._training_page.profile.forget_texts(*texts)
        self._assistant.profile.refresh()

    def _restore_previous_model(self) -> None:
        with report_errors(self):
            self._training_page.profile.restore_previous_training()
            self._assistant.profile.refresh()
            self._language_tabs.setEnabled(False)
            self.restore_button.hide()
            self._restored_label.show()
