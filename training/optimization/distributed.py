"""Data-parallel training under torchrun.

Rank 0 runs the whole build, and the other ranks only compute gradients. Only rank 0 reads the
corpus and writes files, so the machines need no shared file system.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import torch
from torch import Tensor, distributed

_COLLECTIVE_TIMEOUT = timedelta(days=7)  # the other ranks wait while rank 0 prepares the corpus


@dataclass(frozen=True)
class ProcessGroup:
    """The collective operations of a torchrun job. They are no-ops in a single process."""

    rank: int = 0
    world_size: int = 1

    def broadcast_object(self, value: Any = None) -> Any:
        """Return the `value` of rank 0 on every rank."""
        values = [value]
        if self.world_size > 1:
            distributed.broadcast_object_list(values)
        return values[0]

    def all_reduce_sum(self, tensors: list[Tensor]) -> None:
        """Replace each tensor, in place, with its sum over all ranks."""
        if self.world_size > 1:
            requests = [distributed.all_reduce(tensor, async_op=True) for tensor in tensors]
            for request in requests:
                request.wait()


SINGLE_PROCESS = ProcessGroup()


@contextmanager
def join_process_group() -> Iterator[ProcessGroup]:
    """Join the torchrun job. Outside torchrun, yield `SINGLE_PROCESS` and open no socket."""
    if not distributed.is_available() or not distributed.is_torchelastic_launched():
        yield SINGLE_PROCESS
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    backend = "cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo"
    distributed.init_process_group(backend, timeout=_COLLECTIVE_TIMEOUT)
    try:
        yield ProcessGroup(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
