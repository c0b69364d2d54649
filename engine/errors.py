"""User-facing messages, stored as a template and its values so that they can be translated."""

from typing import Any


class Message:
    """A translatable sentence: `Message("{file} is empty.", file=path)`.

    `template` must be a string literal, because the catalogs are extracted from the source.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class IsharaError(Exception):
    """An error that the user can cause or fix. Its message names the file and the cause."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        self.template = template
        self.values = values
        super().__init__(str(self.message))

    @staticmethod
    def from_message(message: Message) -> IsharaError:
        return IsharaError(message.template, **message.values)

    def __reduce__(self) -> tuple[Any, ...]:  # worker processes return errors by pickling them
        return IsharaError.from_message, (self.message,)
