"""Mouse clicks between lines, and zooming with Ctrl and the wheel."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent

from ishara.app.editor.view.text_view import TextView
from ishara.app.editor.view.viewport import snap_to_nearest_line

_WHEEL_STEP_ANGLE = 120  # eighths of a degree, the unit of `angleDelta`


class PointerHandler(QObject):
    """An event filter for the viewport of `view`."""

    pointer_used = Signal()  # a click, a drag or a turn of the wheel
    zoom_requested = Signal(int)  # wheel steps; positive zooms in

    def __init__(self, view: TextView) -> None:
        super().__init__(view)
        self._view = view
        self._pending_angle = 0
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self.pointer_used.emit()
            return self._handle_wheel(event)
        if isinstance(event, QMouseEvent) and (event.buttons() or event.button()):
            self.pointer_used.emit()
            return self._handle_mouse_button(event)
        return False

    def _handle_mouse_button(self, event: QMouseEvent) -> bool:
        point = snap_to_nearest_line(self._view, event.position())
        if point == event.position():
            return False
        button_state = event.button(), event.buttons(), event.modifiers()
        snapped_event = QMouseEvent(event.type(), point, event.globalPosition(), *button_state)
        return self._view.viewportEvent(snapped_event)

    def _handle_wheel(self, event: QWheelEvent) -> bool:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        self._pending_angle += event.angleDelta().y()  # a touchpad sends fractions of a step
        if step_count := int(self._pending_angle / _WHEEL_STEP_ANGLE):
            self._pending_angle -= step_count * _WHEEL_STEP_ANGLE
            self.zoom_requested.emit(step_count)
        return True
