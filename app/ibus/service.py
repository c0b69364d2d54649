"""The input method process, which serves IBus over the daemon's private D-Bus socket."""

import asyncio
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path

from dbus_fast import (
    DBusError,
    ErrorType,
    Message,
    MessageType,
    NameFlag,
    RequestNameReply,
    Variant,
)
from dbus_fast.aio import MessageBus

from ishara.app.ibus.component import (
    COMPONENT_NAME,
    INPUT_SOURCES,
    describe_component,
    run_ibus_command,
)
from ishara.app.ibus.engine import FocusState, InputEngine
from ishara.app.ibus.keys import load_keysym_converter
from ishara.app.ibus.panel import Panel
from ishara.app.profile_sync import ProfileSynchronizer
from ishara.engine import Assistant, IsharaError

_IBUS_NAME = "org.freedesktop.IBus"  # both the bus name and the interface
_IBUS_PATH = "/org/freedesktop/IBus"


async def run_service(assistant: Assistant, profile_directory: Path | None) -> None:
    """Serve until the daemon disconnects or sends SIGTERM.

    If `profile_directory` is None, follow the profile that is selected in the editor.
    """
    load_keysym_converter()  # report a missing library now, not at the first key
    bus = await _connect_to_daemon()
    factory = _EngineFactory(bus, ProfileSynchronizer(assistant, profile_directory))
    bus.add_message_handler(factory.handle_message)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, bus.disconnect)
    reply = await bus.request_name(COMPONENT_NAME, NameFlag.DO_NOT_QUEUE)
    if reply is not RequestNameReply.PRIMARY_OWNER:
        raise IsharaError("The input method is already running.")
    # Registering lets the service also run when it is started manually, without installation.
    body = [describe_component()]
    await bus.call(
        Message(_IBUS_NAME, _IBUS_PATH, _IBUS_NAME, "RegisterComponent", signature="v", body=body)
    )
    with suppress(EOFError, ConnectionError):
        await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
    assistant.finish_learning()


async def _connect_to_daemon() -> MessageBus:
    address = run_ibus_command("address")
    if address.startswith("unix:"):  # never over a network
        with suppress(OSError):
            return await MessageBus(address).connect()
    raise IsharaError("IBus is not running: start it with “ibus start”.")


class _EngineFactory:
    """Creates engines on request, and dispatches method calls to them by object path."""

    def __init__(self, bus: MessageBus, synchronizer: ProfileSynchronizer) -> None:
        self._bus, self._synchronizer = bus, synchronizer
        self._engines: dict[str | None, InputEngine] = {}
        self._engine_ids = count(1)
        self._focus_state = FocusState()

    def handle_message(self, message: Message) -> Message | None:
        """Return the reply, or None to leave `message` to the default handlers."""
        if message.message_type is not MessageType.METHOD_CALL:
            return None
        if message.member == "CreateEngine":
            return Message.new_method_return(message, "o", [self._create_engine(message.body[0])])
        if message.member == "Get" and message.body[1] == "FocusId":  # requests `FocusInId` calls
            return Message.new_method_return(message, "v", [Variant("b", True)])
        if message.path not in self._engines or message.member in ("Get", "GetAll"):
            return None
        if message.member == "Destroy":
            del self._engines[message.path]
            if not self._engines:  # another input method receives the text updates from now on
                self._focus_state.surrounding_texts.clear()
        elif method := self._engines[message.path].methods.get(message.member or ""):
            is_handled = method(*message.body)
            if is_handled is not None:
                return Message.new_method_return(message, "b", [is_handled])
        return Message.new_method_return(message)

    def _create_engine(self, name: str) -> str:
        """Return the object path of a new engine for the input source `name`."""
        if name not in INPUT_SOURCES:
            raise DBusError(ErrorType.INVALID_ARGS, f"Ishara has no engine named {name}.")
        source, assistant = INPUT_SOURCES[name], self._synchronizer.assistant
        # The preferred language is the one that is loaded on focus, before the first key.
        assistant.prefer_language(assistant.get_preferred_language(source.script).code)
        object_path = f"{_IBUS_PATH}/Engine/{next(self._engine_ids)}"
        panel = Panel(self._bus.send, object_path)
        engine = InputEngine(self._synchronizer, panel, source.is_phonetic, self._focus_state)
        self._engines[object_path] = engine
        return object_path
