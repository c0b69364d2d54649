"""A language pack: a directory with a JSON card, and one safetensors file per model.

Packs are data. Nothing in one is unpickled or executed, and typing never writes to one.
"""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

import msgspec
import regex
from msgspec import Meta

from ishara.engine.errors import IsharaError
from ishara.engine.languages.base import Language
from ishara.engine.languages.registry import get_language
from ishara.engine.packs.schema import DimensionMismatchError, PackValidator, SchemaError
from ishara.engine.storage.tensors import Arrays, make_damaged_file_error, read_arrays, write_arrays

PACK_FORMAT = 1
CARD_FILE_NAME = "card.json"
LANGUAGE_CODE = regex.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})*")
MAX_MODEL_BYTES = 16 * 2**20

_MAX_CARD_BYTES = 32 * 2**20  # a card lists every source file, at about 130 bytes each
_MAX_CARD_VALUE_COUNT = 2_000_000
_RIGHT_TO_LEFT_SCRIPTS = frozenset(["Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"])

_ShortString = Annotated[str, Meta(max_length=1000)]
_TokenCount = Annotated[int, Meta(ge=0, lt=2**53)]


@dataclass(frozen=True)
class PackCard:
    """The metadata of a pack. The annotated constraints are checked when a card is read."""

    code: Annotated[_ShortString, Meta(pattern=rf"\A{LANGUAGE_CODE.pattern}\Z")]
    name: Annotated[_ShortString, Meta(pattern=r"\S")]
    """The language's name, in that language."""
    script: Annotated[str, Meta(pattern=r"\A[A-Z][a-z]{3}\Z")]
    """An ISO 15924 code: `Arab`, `Beng`, `Latn`. It is interpolated into regular expressions."""
    identity: _ShortString = ""
    """A digest that differs between any two packs with different networks."""
    sources: list[dict[str, Any]] = field(default_factory=list, compare=False)
    training: dict[str, Any] = field(default_factory=dict, compare=False)
    format: int = PACK_FORMAT

    @property
    def is_right_to_left(self) -> bool:
        return self.script in _RIGHT_TO_LEFT_SCRIPTS

    @property
    def language(self) -> Language:
        return get_language(self.code, self.script)

    def write_json(self, pack_directory: Path) -> None:
        text = json.dumps(asdict(self), ensure_ascii=False, indent=2)
        (pack_directory / CARD_FILE_NAME).write_text(text + "\n", encoding="utf-8")


class LanguagePack:
    """Read access to the pack in `directory`. Only the card is read on construction."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.card = _read_card(directory)
        self._validator = PackValidator()

    def has_model(self, model_name: str) -> bool:
        return get_model_path(self.directory, model_name).exists()

    def list_models(self) -> list[str]:
        return sorted(path.stem for path in self.directory.glob("[!.]*.safetensors"))

    def read_arrays(self, model_name: str) -> Arrays:
        """Map the tensors of `model_name`, validated against the limits in `schema`."""
        path = get_model_path(self.directory, model_name)
        if path.is_file() and path.stat().st_size > MAX_MODEL_BYTES:
            raise IsharaError("{file} is larger than the limit of 16 MiB per model.", file=path)
        arrays = read_arrays(path, use_mmap=True)
        try:
            self._validator.validate_model(model_name, arrays)
        except SchemaError as error:
            raise IsharaError(
                "{file} is damaged: its tensor {tensor} is missing, malformed or too large.",
                file=path,
                tensor=str(error)[:80],
            ) from None
        except DimensionMismatchError:
            raise make_mismatch_error(self.directory) from None
        return arrays


def get_model_path(pack_directory: Path, model_name: str) -> Path:
    return pack_directory / f"{model_name}.safetensors"


def write_model(pack_directory: Path, model_name: str, arrays: Arrays) -> None:
    write_arrays(get_model_path(pack_directory, model_name), arrays)


def make_mismatch_error(pack_directory: Path) -> IsharaError:
    return IsharaError(
        "The models in {directory} are incompatible with each other: build the pack again.",
        directory=pack_directory,
    )


def _read_card(pack_directory: Path) -> PackCard:
    path = pack_directory / CARD_FILE_NAME
    if not path.is_file():
        raise IsharaError(
            "{directory} is not a language pack: it has no card.json.", directory=pack_directory
        )
    try:
        values = _read_bounded_json(path)
        if values["format"] > PACK_FORMAT:  # before validation: a newer format has other fields
            raise IsharaError(
                "The pack in {directory} has format {format}, which needs a newer Ishara.",
                directory=pack_directory,
                format=values["format"],
            )
        return _convert_card(values)
    except OSError, ValueError, TypeError, KeyError, RecursionError, regex.error:
        raise make_damaged_file_error(path) from None


def _read_bounded_json(path: Path) -> Any:
    """Parse with `json`: `msgspec.json` rejects the lone surrogates that a file name can have."""
    with path.open("rb") as file:
        data = file.read(min(path.stat().st_size, _MAX_CARD_BYTES) + 1)
    if len(data) > _MAX_CARD_BYTES or sum(map(data.count, b",[{")) > _MAX_CARD_VALUE_COUNT:
        raise ValueError(f"{path} exceeds the size limits of a card")
    return json.loads(data)


def _convert_card(values: dict[str, Any]) -> PackCard:
    """Raise `ValueError` for an invalid field, and `regex.error` for an unknown script."""
    card = msgspec.convert(values, PackCard)
    msgspec.convert(card.training.get("tokens", 0), _TokenCount)
    if unknown_names := values.keys() - {card_field.name for card_field in fields(card)}:
        raise ValueError(f"unknown card fields: {sorted(unknown_names)}")
    get_language(card.code, card.script)
    return card
