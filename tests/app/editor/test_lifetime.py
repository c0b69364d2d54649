"""The collaborators and their signal connections must not keep a closed editor in memory."""

import gc
import weakref

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from ishara.app.editor import Editor

from .conftest import EditorDriver


def test_deleted_editor_is_garbage_collected(qtbot, assistant):
    window = QWidget()
    qtbot.addWidget(window)
    editor = Editor(assistant, parent=window)
    window.show()
    EditorDriver(editor, qtbot).type_keys("teh hel<Tab>").wait_until_idle()
    references = [weakref.ref(editor), weakref.ref(editor.session)]
    editor.deleteLater()
    del editor
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
    gc.collect()
    assert [reference() for reference in references] == [None, None]
