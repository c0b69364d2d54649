"""The mapping between torch attribute names and the tensor keys in packs and profiles."""

from collections.abc import Mapping
from typing import ClassVar

import torch
from torch import Tensor, nn

from ishara.engine.storage.tensors import Arrays


class StoredModule(nn.Module):
    """A module whose weights are stored under keys that are independent of its attribute names."""

    STORED_NAMES: ClassVar[Mapping[str, str]]
    """The stored name of each attribute, at any depth. Other attributes keep their names.

    With `{"query_projection": "ask"}`, `layers.0.query_projection.bias` is stored as
    `layers.0.ask.bias`. The stored names are part of the pack format and cannot change.
    """

    def export_weights(self) -> dict[str, Tensor]:
        """Return `state_dict()` with stored keys."""
        return {self._get_stored_key(name): tensor for name, tensor in self.state_dict().items()}

    def import_weights(self, arrays: Arrays) -> None:
        """Load every weight from its stored key in `arrays`, which may also hold other keys."""
        self.load_state_dict(
            {name: torch.tensor(arrays[self._get_stored_key(name)]) for name in self.state_dict()}
        )

    def _get_stored_key(self, name: str) -> str:
        return ".".join(self.STORED_NAMES.get(part, part) for part in name.split("."))
