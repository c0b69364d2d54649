"""Single-instance mode: a second process forwards its files to the first, then exits.

The protocol runs over a local socket that only the user can access. The client sends a JSON array
of absolute paths on one line, and the server acknowledges it with an empty line.
"""

import ctypes
import hashlib
import json
import sys
import time
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from ishara.app.window.process_lock import try_acquire_lock

_TIMEOUT_SECONDS = 5  # for a first instance that is still starting, or busy
_CONNECT_TIMEOUT_MS = 1000
_RETRY_DELAY_SECONDS = 0.05


class SingleInstance(QObject):
    open_requested = Signal(list)  # of paths

    def __init__(self, instance_key: str) -> None:
        """Processes with the same `instance_key` share one window."""
        super().__init__()
        name = "ishara-" + hashlib.sha256(ascii(instance_key).encode()).hexdigest()[:12]
        # Qt verifies that only the user can access this directory.
        directory = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.RuntimeLocation)
        self._address = name if sys.platform == "win32" else f"{directory}/{name}"
        self._lock_path = Path(directory, f"{name}.lock") if directory else None
        self._lock: QLockFile | None = None
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept_connection)

    def forward_files(self, paths: list[Path]) -> bool:
        """Return True if a running instance accepted `paths`. If none runs, start listening."""
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while self._lock_path and time.monotonic() < deadline:
            self._lock = try_acquire_lock(self._lock_path)
            if self._lock:
                QLocalServer.removeServer(self._address)  # a terminated process leaves its socket
                self._server.listen(self._address)
                break
            socket = QLocalSocket()
            socket.connectToServer(self._address)
            if socket.waitForConnected(_CONNECT_TIMEOUT_MS):
                if sys.platform == "win32":  # permit the first instance to raise its window
                    ctypes.windll.user32.AllowSetForegroundWindow(-1)
                socket.write(json.dumps([str(path.absolute()) for path in paths]).encode() + b"\n")
                return socket.waitForReadyRead(_TIMEOUT_SECONDS * 1000)
            time.sleep(_RETRY_DELAY_SECONDS)
        return False

    def close(self) -> None:
        self._server.close()
        self._lock = None

    def _accept_connection(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.disconnected.connect(socket.deleteLater)
        socket.readyRead.connect(lambda: self._read_request(socket))

    def _read_request(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            paths = json.loads(bytes(socket.readLine().data()))
            socket.write(b"\n")
            socket.flush()
            self.open_requested.emit([Path(path) for path in paths])
