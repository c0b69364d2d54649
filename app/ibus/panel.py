"""The D-Bus signals that an engine sends to IBus, and the serialization of IBus objects."""

from collections.abc import Callable, Sequence

from dbus_fast import Message, Variant

from ishara.app.i18n import tr

ENGINE_INTERFACE = "org.freedesktop.IBus.Engine"
INPUT_MODE_PROPERTY = "InputMode"  # GNOME shows the symbol of this property in its top bar

# Values of the IBus enumerations with the same names.
_ATTR_TYPE_UNDERLINE = 1
_ATTR_UNDERLINE_SINGLE = 1
_PROP_TYPE_TOGGLE = 1
_ORIENTATION_VERTICAL = 1
_ENGINE_PREEDIT_COMMIT = 1


def serialize_object(type_name: str, signature: str, *fields: object) -> Variant:
    """Return an `IBusSerializable`: a structure of `type_name`, no attachments, and `fields`."""
    return Variant(f"(sa{{sv}}{signature})", [type_name, {}, *fields])


class Panel:
    """One engine's connection to the focused application and to the desktop's panel."""

    def __init__(self, send_message: Callable[[Message], object], object_path: str) -> None:
        self._send_message, self._object_path = send_message, object_path
        self._preedit_text = self._auxiliary_text = ""
        self._lookup_table: tuple[Sequence[str], int] | None = None

    def commit_text(self, text: str) -> None:
        self._emit_signal("CommitText", "v", _serialize_text(text))

    def delete_surrounding_text(self, before_count: int, after_count: int) -> None:
        """Delete that many code points on each side of the caret."""
        self._emit_signal("DeleteSurroundingText", "iu", -before_count, before_count + after_count)

    def request_surrounding_text(self) -> None:
        self._emit_signal("RequireSurroundingText", "")

    def update_preedit(self, text: str) -> None:
        """On focus loss IBus or the application commits `text`, so the engine must not."""
        if text == self._preedit_text:
            return
        self._preedit_text = text
        underline = serialize_object(
            "IBusAttribute", "uuuu", _ATTR_TYPE_UNDERLINE, _ATTR_UNDERLINE_SINGLE, 0, len(text)
        )
        body = _serialize_text(text, underline), len(text), bool(text), _ENGINE_PREEDIT_COMMIT
        self._emit_signal("UpdatePreeditText", "vubu", *body)

    def update_auxiliary_text(self, text: str) -> None:
        """Set the line above the lookup table."""
        if text != self._auxiliary_text:
            self._auxiliary_text = text
            self._emit_signal("UpdateAuxiliaryText", "vb", _serialize_text(text), bool(text))

    def update_lookup_table(self, texts: Sequence[str], selected_index: int) -> None:
        state = (texts, selected_index) if texts else None
        if state == self._lookup_table:
            return
        self._lookup_table = state
        table = serialize_object(
            "IBusLookupTable",
            "uubbiavav",
            max(len(texts), 1),  # page_size
            selected_index,  # cursor_pos
            True,  # cursor_visible
            False,  # round
            _ORIENTATION_VERTICAL,
            list(map(_serialize_text, texts)),  # candidates
            [],  # labels
        )
        self._emit_signal("UpdateLookupTable", "vb", table, bool(texts))

    def update_input_mode(self, is_phonetic: bool) -> None:
        toggle = serialize_object(
            "IBusProperty",
            "suvsvbbuvv",
            INPUT_MODE_PROPERTY,
            _PROP_TYPE_TOGGLE,
            _serialize_text(tr("Phonetic Bengali")),  # label
            "",  # icon
            _serialize_text("F12"),  # tooltip
            True,  # sensitive
            True,  # visible
            int(is_phonetic),  # state
            _serialize_properties(),  # sub_props
            _serialize_text("অ" if is_phonetic else "A"),  # symbol
        )
        self._emit_signal("RegisterProperties", "v", _serialize_properties(toggle))
        self._emit_signal("UpdateProperty", "v", toggle)

    def _emit_signal(self, member: str, signature: str, *body: object) -> None:
        self._send_message(
            Message.new_signal(self._object_path, ENGINE_INTERFACE, member, signature, list(body))
        )


def _serialize_text(text: str, *attributes: Variant) -> Variant:
    attribute_list = serialize_object("IBusAttrList", "av", list(attributes))
    return serialize_object("IBusText", "sv", text, attribute_list)


def _serialize_properties(*properties: Variant) -> Variant:
    return serialize_object("IBusPropList", "av", list(properties))
