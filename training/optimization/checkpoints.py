"""Storage for resuming an interrupted build: the prepared corpus and the trainer's state."""

import hashlib
import io
import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ishara.engine.errors import IsharaError, Message
from ishara.engine.packs.pack import PACK_FORMAT, get_model_path
from ishara.engine.storage.tensors import Arrays, read_arrays, write_arrays
from ishara.training.progress import ProgressCallback, ProgressTracker

# Increment this when a key of the prepared corpus or of the trainer's state changes, which includes
# renaming a torch attribute. An unfinished older build then restarts instead of failing to load.
_LAYOUT_VERSION = 3


class CheckpointStore:
    """Checkpoints stored under a digest of the inputs, so that only the same build resumes them."""

    def __init__(self, root_directory: Path, files: Sequence[Path], settings: object) -> None:
        """`files` is the corpus, and `settings` is every other input, as JSON-compatible data."""
        header = [PACK_FORMAT, _LAYOUT_VERSION, [file.name for file in files], settings]
        digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
        for file in files:
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        self._root_directory = root_directory
        self._build_directory = root_directory / digest.hexdigest()[:16]

    def report_resumption(self, report: ProgressCallback) -> None:
        """Report whether existing checkpoints will be resumed or discarded."""
        if self._build_directory.exists():
            ProgressTracker(report, Message("Resuming the build from its checkpoint"))
        elif self._root_directory.exists():
            ProgressTracker(
                report,
                Message("Restarting the build: the text, the settings or Ishara have changed"),
            )

    def load_checkpoint(self, name: str) -> Arrays | None:
        """Return None if the checkpoint is missing or damaged, as after a power failure."""
        try:
            return read_arrays(get_model_path(self._build_directory, name))
        except IsharaError:
            return None

    def save_checkpoint(self, name: str, arrays: Arrays) -> None:
        """Write a checkpoint. The first one deletes the checkpoints of any other build.

        They are deleted this late so that a mistyped command, which fails early, preserves them.
        """
        if not self._build_directory.exists():
            self.delete_checkpoints()
            self._build_directory.mkdir(parents=True)
        write_arrays(get_model_path(self._build_directory, name), arrays)

    def delete_checkpoints(self) -> None:
        shutil.rmtree(self._root_directory, ignore_errors=True)


def encode_state_dict(state: Mapping[str, Any]) -> Arrays:
    """Serialize a nested torch state dictionary as one byte array."""
    stream = io.BytesIO()
    torch.save(state, stream)
    return {"state": np.frombuffer(stream.getvalue(), np.uint8)}


def decode_state_dict(arrays: Arrays) -> dict[str, Any]:
    """Invert `encode_state_dict`, with all tensors on the CPU."""
    state: dict[str, Any] = torch.load(io.BytesIO(arrays["state"].data), "cpu", weights_only=True)
    return state
