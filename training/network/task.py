"""Training of the factored LSTM during a build, with progress, checkpoints and worker ranks."""

import ctypes
import math
import platform
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import torch
from msgspec import structs
from torch import Tensor
from torch.optim import AdamW, Optimizer

from ishara.engine.errors import IsharaError, Message
from ishara.engine.storage.tensors import Arrays
from ishara.training.config.recipe import ScheduleConfig
from ishara.training.data.token_dataset import TokenDataset
from ishara.training.network.adaptive_softmax import AdaptiveSoftmaxLoss
from ishara.training.network.loss import LanguageModelLoss
from ishara.training.network.model import FactoredLSTM
from ishara.training.network.sampled_softmax import SampledSoftmaxLoss
from ishara.training.optimization.checkpoints import (
    CheckpointStore,
    decode_state_dict,
    encode_state_dict,
)
from ishara.training.optimization.distributed import SINGLE_PROCESS, ProcessGroup
from ishara.training.optimization.muon import Muon
from ishara.training.optimization.optimizers import ADAM_BETAS
from ishara.training.optimization.schedules import WarmupStableDecay
from ishara.training.optimization.trainer import Trainer, TrainerConfig, has_bfloat16, select_device
from ishara.training.progress import ProgressCallback, ProgressTracker

CHECKPOINT_NAME = "checkpoint"
_LEARNING_RATE_SCHEDULE = WarmupStableDecay(warmup_fraction=0.02)  # untuned
_LOSS_CHECK_INTERVAL = 16  # steps; reading the loss makes the CPU wait for the GPU
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # mallopt parameters, from glibc's malloc.h


class LanguageModelTask:
    """Next-word prediction. A batch is this rank's windows of token ids, (batch, time + 1)."""

    def __init__(
        self,
        network: FactoredLSTM,
        dataset: TokenDataset,
        schedule: ScheduleConfig,
        device: torch.device,
        process_group: ProcessGroup,
    ) -> None:
        loss_type = AdaptiveSoftmaxLoss if schedule.softmax == "adaptive" else SampledSoftmaxLoss
        self.module: LanguageModelLoss = loss_type(network, dataset, schedule.samples).to(device)
        self.window_length = min(schedule.window, len(dataset.token_ids) - 1)
        self._dataset = dataset
        self._schedule = schedule
        self._device = device
        self._process_group = process_group

    def iterate_batches(self, start_step: int) -> Iterator[Tensor]:
        token_ids = torch.tensor(self._dataset.token_ids, device=self._device)
        offsets = torch.arange(self.window_length + 1, device=self._device)
        rank_slice = slice(self._process_group.rank, None, self._process_group.world_size)
        non_blocking = self._device.type == "cuda"  # MPS could read the source after it is freed
        batches = self._dataset.iterate_batches(
            self._schedule.batch, self.window_length, self._schedule.seed
        )
        for window_starts in islice(batches, start_step, None):
            local_starts = torch.from_numpy(window_starts[rank_slice].copy())
            local_starts = local_starts.to(self._device, non_blocking=non_blocking)
            yield token_ids[local_starts[:, None] + offsets].long()

    def compute_loss(self, batch: Tensor) -> Tensor:
        """Return this rank's part of the mean loss over the global batch."""
        loss: Tensor = self.module(batch, self._schedule.dropout)[0]
        return loss * len(batch) / self._schedule.batch

    def configure_optimizers(self) -> list[Optimizer]:
        """Use AdamW, with no weight decay on biases, and optionally Muon for the layer matrices."""
        learning_rate, weight_decay = self._schedule.learning_rate, self._schedule.weight_decay
        embedding_tables = set(self.module.embedding_tables)
        biases, tables, matrices = [], [], []
        for parameter in self.module.parameters():
            if not parameter.requires_grad:
                continue
            if parameter in embedding_tables:
                tables.append(parameter)
            elif parameter.ndim == 1:
                biases.append(parameter)
            else:
                matrices.append(parameter)

        decayed = tables if self._schedule.muon else tables + matrices
        groups = [
            {"params": decayed, "weight_decay": weight_decay},
            {"params": biases, "weight_decay": 0.0},
        ]
        optimizers: list[Optimizer] = [AdamW(groups, learning_rate, ADAM_BETAS, fused=True)]
        if self._schedule.muon:
            use_bfloat16 = has_bfloat16(self._device)
            optimizers.append(
                Muon(matrices, learning_rate, weight_decay, use_bfloat16=use_bfloat16)
            )
        return optimizers


def create_trainer(
    network: FactoredLSTM,
    dataset: TokenDataset,
    schedule: ScheduleConfig,
    device: torch.device,
    process_group: ProcessGroup = SINGLE_PROCESS,
) -> Trainer[Tensor]:
    """Move `network` to `device`, and return a trainer for `schedule.passes` epochs."""
    task = LanguageModelTask(network, dataset, schedule, device, process_group)
    token_count = schedule.passes * dataset.count_tokens_per_epoch()
    step_count = math.ceil(token_count / (schedule.batch * task.window_length))
    max_seconds = schedule.minutes and 60 * schedule.minutes
    config = TrainerConfig(
        step_count, _LEARNING_RATE_SCHEDULE, seed=schedule.seed, max_seconds=max_seconds
    )
    return Trainer(task, config, process_group)


def train_network(
    network: FactoredLSTM,
    dataset: TokenDataset,
    schedule: ScheduleConfig,
    checkpoints: CheckpointStore,
    process_group: ProcessGroup,
    report: ProgressCallback,
) -> dict[str, Any]:
    """Train on rank 0, from the checkpoint if there is one. Return metadata for the pack card."""
    schedule = structs.replace(schedule, batch=max(schedule.batch, process_group.world_size))
    checkpoint = checkpoints.load_checkpoint(CHECKPOINT_NAME)
    process_group.broadcast_object((network, dataset, schedule, checkpoint))
    trainer = _resume_trainer(network, dataset, schedule, checkpoint, process_group)
    initial_fraction = trainer.step / trainer.step_count
    progress = ProgressTracker(report, Message("Training the network"), initial_fraction)
    last_save_time = time.monotonic()
    for step, fraction, loss in trainer.run_steps():
        is_last_step = step == trainer.step_count
        if (is_last_step or step % _LOSS_CHECK_INTERVAL == 0) and not math.isfinite(loss.item()):
            raise IsharaError(
                "Training diverged: the loss is not finite at step {step}. "
                "Set schedule.learning_rate below {learning_rate}.",
                step=step,
                learning_rate=schedule.learning_rate,
            )
        if is_last_step or time.monotonic() - last_save_time >= schedule.checkpoint_seconds:
            checkpoints.save_checkpoint(CHECKPOINT_NAME, encode_state_dict(trainer.state_dict()))
            last_save_time = time.monotonic()
        progress.update_progress(fraction)
    device_type = select_device().type
    return {"steps": trainer.step, "device": device_type, "processes": process_group.world_size}


def run_worker_rank(process_group: ProcessGroup) -> None:
    """Receive the training inputs from rank 0, and compute this rank's gradients for every step."""
    try:
        network, dataset, schedule, checkpoint = process_group.broadcast_object()
    except RuntimeError:  # rank 0 closed the connection
        raise IsharaError("The rank 0 process exited before training started.") from None
    for _ in _resume_trainer(network, dataset, schedule, checkpoint, process_group).run_steps():
        pass


def _resume_trainer(
    network: FactoredLSTM,
    dataset: TokenDataset,
    schedule: ScheduleConfig,
    checkpoint: Arrays | None,
    process_group: ProcessGroup,
) -> Trainer[Tensor]:
    _configure_allocator()
    trainer = create_trainer(network, dataset, schedule, select_device(), process_group)
    if checkpoint:
        trainer.load_state_dict(decode_state_dict(checkpoint))
    return trainer


def _configure_allocator() -> None:
    """Make glibc keep freed memory. Otherwise every step page-faults its tensors in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**30)
