"""A real ibus-daemon on a private socket, and simulated text fields that type through it."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

IBUS_NAME = "org.freedesktop.IBus"
CONTEXT_INTERFACE = "org.freedesktop.IBus.InputContext"
PROPERTIES_INTERFACE = "org.freedesktop.DBus.Properties"
BASE_CAPABILITIES = 0b11111  # preedit, auxiliary text, lookup table, focus and properties
SURROUNDING_TEXT_CAPABILITY = 1 << 5
CONTROL_MASK, ALT_MASK, RELEASE_MASK = 1 << 2, 1 << 3, 1 << 30
CONTROL_KEYSYMS = {
    "⌫": 0xFF08,
    "\t": 0xFF09,
    "\n": 0xFF0D,
    "⎋": 0xFF1B,
    "←": 0xFF51,
    "↓": 0xFF54,
    "⑫": 0xFFC9,  # F12
}
TIMEOUT_SECONDS = 120

PHONETIC_ENGINE = "ishara-phonetic"
# Content types, as keyword arguments of `Desktop.open_field`.
PASSWORD, PIN, TERMINAL = {"purpose": 8}, {"purpose": 9}, {"purpose": 10}
PRIVATE = {"hints": 1 << 11}

_SESSION_VARIABLE_PREFIXES = (
    "IBUS_",
    "XDG_",
    "DISPLAY",
    "WAYLAND_",
    "XMODIFIERS",
    "GTK_IM_",
    "QT_IM_",
)


def get_keysym(character):
    """Return the keysym that X layouts send. Arabic letters have legacy keysyms."""
    code_point = ord(character)
    if character in CONTROL_KEYSYMS:
        return CONTROL_KEYSYMS[character]
    if 0x621 <= code_point <= 0x652:
        return code_point - 0x60
    return code_point if code_point < 0x100 else 0x1000000 + code_point


class Desktop:
    """A desktop session whose files and sockets are all under `home_directory`."""

    def __init__(self, home_directory):
        self.home_directory = home_directory
        self.profile_directory = home_directory / "ishara" / "profiles" / "default"
        self.address = f"unix:path={home_directory}/bus"
        inherited_variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_SESSION_VARIABLE_PREFIXES)
        }
        self.environment = inherited_variables | {
            "HOME": str(home_directory),
            "ISHARA_HOME": str(home_directory / "ishara"),
            "IBUS_ADDRESS": self.address,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home_directory}/no-session",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={home_directory}/no-system",
            "GIO_USE_VFS": "local",
        }
        self.command = [sys.executable, "-m", "ishara.app.cli"]
        self.daemon = self._bus = None
        self._loop = asyncio.new_event_loop()
        self._fields = {}

    def run_ishara(self, *arguments):
        command = [*self.command, *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def start_daemon(self):
        options = ["--single", "--panel=disable", "--config=disable", "--emoji-extension=disable"]
        self.daemon = subprocess.Popen(
            ["ibus-daemon", f"--address={self.address}", "--timeout=120000", *options],
            env=self.environment,
            start_new_session=True,
        )
        self.wait_until(lambda: self._loop.run_until_complete(self._try_connect()))

    def close(self):
        if self.daemon:
            self._bus.disconnect()
            os.killpg(self.daemon.pid, signal.SIGTERM)
            self.daemon.wait()
        self._loop.close()

    def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            self.process_events(0.01)

    def process_events(self, seconds):
        self._loop.run_until_complete(asyncio.sleep(seconds))

    def call_method(
        self, member, signature="", *body, path="/org/freedesktop/IBus", interface=IBUS_NAME
    ):
        message = Message(IBUS_NAME, path, interface, member, signature=signature, body=list(body))
        reply = self._loop.run_until_complete(self._bus.call(message))
        assert reply.message_type is MessageType.METHOD_RETURN, reply.body
        return reply.body[0] if reply.body else None

    def list_engines(self, member="ListEngines"):
        return {engine.value[2] for engine in self.call_method(member)}

    def open_field(
        self, engine="ishara", text="", reports_text=True, purpose=0, hints=0, text_after=""
    ):
        """Return a new `TextField` that has the focus."""
        field = TextField(self, text, text_after, reports_text)
        self._fields[field.path] = field
        field.set_property("ContentType", Variant("(uu)", [purpose, hints]))
        field.call_method("FocusIn")
        self.call_method("SetGlobalEngine", "s", engine)
        field.wait_for_engine()
        return field

    async def _try_connect(self):
        with suppress(OSError):
            self._bus = await MessageBus(self.address).connect()
            self._bus.add_message_handler(self._dispatch_signal)
        return self._bus

    def _dispatch_signal(self, message):
        if message.message_type is MessageType.SIGNAL and message.path in self._fields:
            self._fields[message.path].handle_signal(message.member, *message.body)


class TextField:
    """An IBus input context whose caret is between `text` and `text_after`.

    With `reports_text` it supports surrounding text, as GTK and Qt fields do.
    """

    def __init__(self, desktop, text, text_after, reports_text):
        self.text, self.text_after = text, text_after
        self.preedit = self.auxiliary_text = ""
        self.suggestions, self.unhandled_keys = [], []
        self.is_phonetic = self._reported_text = None
        self._desktop, self._reports_text = desktop, reports_text
        self.path = desktop.call_method("CreateInputContext", "s", "test")
        capabilities = BASE_CAPABILITIES | SURROUNDING_TEXT_CAPABILITY * reports_text
        self.call_method("SetCapabilities", "u", capabilities)

    def call_method(self, member, signature="", *body, interface=CONTEXT_INTERFACE):
        return self._desktop.call_method(
            member, signature, *body, path=self.path, interface=interface
        )

    def set_property(self, name, value):
        body = CONTEXT_INTERFACE, name, value
        self.call_method("Set", "ssv", *body, interface=PROPERTIES_INTERFACE)

    def type_keys(self, keys):
        for character in keys:
            self.send_surrounding_text()
            self.press_key(get_keysym(character), character=character)
            self.press_key(get_keysym(character), RELEASE_MASK)
        return self

    def press_key(self, keysym, state=0, character=""):
        """Return whether the engine handled the key. If not, apply `character` to the text."""
        is_handled = self.call_method("ProcessKeyEvent", "uuu", keysym, 0, state)
        if not is_handled and character:
            self.unhandled_keys.append(character)
            if character == "⌫":
                self.text = self.text[:-1]
            elif character.isspace() or character not in CONTROL_KEYSYMS:
                self.text += character
        return is_handled

    def send_surrounding_text(self):
        """Send the text only if it has changed, as the IBus client library does."""
        if self._reports_text and (self.text, self.text_after) != self._reported_text:
            self._reported_text = self.text, self.text_after
            attributes = Variant("(sa{sv}av)", ["IBusAttrList", {}, []])
            text = Variant("(sa{sv}sv)", ["IBusText", {}, self.text + self.text_after, attributes])
            self.call_method("SetSurroundingText", "vuu", text, len(self.text), len(self.text))

    def wait_for_engine(self):
        """Make a round trip, so that the engine has processed all earlier calls."""
        self.press_key(ord("a"), RELEASE_MASK)

    def wait_for_suggestions(self):
        self._desktop.wait_until(lambda: self.suggestions)
        return self.suggestions

    def handle_signal(self, member, *body):
        if member == "CommitText":
            self.text += _get_text(body[0])
        elif member == "DeleteSurroundingText":
            assert self._reports_text
            offset, length = body
            before_count, after_count = -offset, offset + length
            assert 0 <= before_count <= len(self.text)
            assert 0 <= after_count <= len(self.text_after)
            self.text = self.text[: len(self.text) - before_count]
            self.text_after = self.text_after[after_count:]
        elif member.startswith("UpdatePreeditText"):
            text, _, is_visible, *_ = body
            self.preedit = _get_text(text) if is_visible else ""
        elif member == "UpdateAuxiliaryText":
            text, is_visible = body
            self.auxiliary_text = _get_text(text) if is_visible else ""
        elif member == "UpdateLookupTable":
            table, is_visible = body
            self.suggestions = list(map(_get_text, table.value[7])) if is_visible else []
        elif member == "UpdateProperty":
            self.is_phonetic = bool(body[0].value[9])


def _get_text(text_object):
    return text_object.value[2]
