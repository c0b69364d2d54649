"""Merge a partial mapping of settings into a typed configuration."""

import reprlib
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct, structs

from ishara.engine.errors import IsharaError

RecipeOverrides = Mapping[str, Any]
"""Settings nested as in a recipe file: `{"language": "fi", "schedule": {"seed": 7}}`."""


def apply_overrides[Config: Struct](
    config: Config, overrides: RecipeOverrides, key_prefix: str = ""
) -> Config:
    """Return `config` with `overrides` applied. Nested tables are merged and lists are replaced.

    Raise `IsharaError` for an unknown key or an invalid value. The message names the key after
    `key_prefix`, which is the dotted path of `config` in the recipe.
    """
    field_types = {field.name: field.type for field in structs.fields(config)}
    changes = {}
    for key, value in overrides.items():
        qualified_key = f"{key_prefix}{key}"
        if key not in field_types:
            raise IsharaError(
                "A recipe has no setting {key}. The valid keys are: {valid_keys}.",
                key=qualified_key,
                valid_keys=", ".join(field_types),
            )
        current_value = getattr(config, key)
        if isinstance(current_value, Struct) and isinstance(value, Mapping):
            changes[key] = apply_overrides(current_value, value, f"{qualified_key}.")
        else:
            changes[key] = _convert_value(qualified_key, value, field_types[key])
    return structs.replace(config, **changes)


def _convert_value(key: str, value: object, field_type: Any) -> Any:
    try:
        return msgspec.convert(value, field_type)
    # msgspec encodes a string before it looks it up, which fails for a lone surrogate.
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise IsharaError(
            "The setting {key} cannot be {value}: {reason}.",
            key=key,
            value=reprlib.repr(value),
            reason=str(error),
        ) from None
