"""The training loop of every network that is trained by minibatch gradient descent.

A `TrainingTask` supplies the module, the batches, the loss and the optimizers. `Trainer` adds mixed
precision, gradient reduction and clipping, the learning rate schedule and resumable state:

    for metrics in Trainer(task, TrainerConfig(step_count=1000)).run_steps():
        print(metrics.step, metrics.loss.item())
"""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from ishara.training.optimization.distributed import SINGLE_PROCESS, ProcessGroup
from ishara.training.optimization.schedules import LearningRateSchedule, WarmupStableDecay


class TrainingTask[Batch](Protocol):
    @property
    def module(self) -> nn.Module:
        """The owner of every trained parameter, already on the training device."""

    def iterate_batches(self, start_step: int) -> Iterator[Batch]:
        """Yield this process's batch for each step, from the zero-based `start_step` on.

        A task that samples its batches at random and is never resumed may ignore `start_step`.
        """

    def compute_loss(self, batch: Batch) -> Tensor:
        """Return the scalar loss. Gradients are summed over processes, not averaged."""

    def configure_optimizers(self) -> list[Optimizer]:
        """Return new optimizers. The schedule scales the initial `lr` of each parameter group."""


@dataclass(frozen=True)
class TrainerConfig:
    step_count: int
    learning_rate_schedule: LearningRateSchedule = field(default_factory=WarmupStableDecay)
    max_gradient_norm: float | None = 1.0
    """The L2 norm to which the gradients are clipped, or None for no clipping."""
    use_autocast: bool = True
    """Whether the loss is computed in bfloat16 on devices that support it in hardware."""
    seed: int | None = None
    """If set, torch is reseeded from (seed, step, rank) before each step, so a resumed run is
    bit-identical to an uninterrupted one. If None, the trainer leaves the generator alone."""
    max_seconds: float | None = None
    """A time budget, summed over resumed runs. The step count shrinks to fit it, and the learning
    rate schedule follows, so training still ends with a decayed rate."""


class StepMetrics(NamedTuple):
    step: int
    """The number of completed steps."""
    fraction: float
    """`step` divided by the total step count."""
    loss: Tensor
    """This process's loss. It stays on the device, because reading it synchronizes with the GPU."""


class Trainer[Batch]:
    def __init__(
        self,
        task: TrainingTask[Batch],
        config: TrainerConfig,
        process_group: ProcessGroup = SINGLE_PROCESS,
    ) -> None:
        self.config = config
        self.step = 0
        self.step_count = config.step_count
        self._elapsed_seconds = 0.0
        self._task = task
        self._process_group = process_group
        self._parameters = list(task.module.parameters())
        self._optimizers = task.configure_optimizers()
        self._base_learning_rates = [
            [group["lr"] for group in optimizer.param_groups] for optimizer in self._optimizers
        ]
        device = self._parameters[0].device
        self._device_type = device.type
        self._use_bfloat16 = config.use_autocast and has_bfloat16(device)

    def run_steps(self) -> Iterator[StepMetrics]:
        """Run the remaining steps, yield after each one, and leave the module in eval mode."""
        batches = self._task.iterate_batches(self.step)
        self._task.module.train()
        start_time = time.monotonic() - self._elapsed_seconds
        while self.step < self.step_count:
            if self.config.seed is not None:
                torch.manual_seed(hash((self.config.seed, self.step, self._process_group.rank)))
            loss = self._compute_gradients(next(batches))
            self._update_parameters()
            self.step += 1
            self._elapsed_seconds = time.monotonic() - start_time
            if self.config.max_seconds is not None:
                self._fit_step_count(self.config.max_seconds)
            yield StepMetrics(self.step, self.step / self.step_count, loss)
        self._task.module.eval()

    def state_dict(self) -> dict[str, Any]:
        return {
            "step": self.step,
            "step_count": self.step_count,
            "elapsed_seconds": self._elapsed_seconds,
            "module": self._task.module.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.step, self.step_count = state["step"], state["step_count"]
        self._elapsed_seconds = state["elapsed_seconds"]
        self._task.module.load_state_dict(state["module"])
        for optimizer, optimizer_state in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(optimizer_state)

    def _fit_step_count(self, max_seconds: float) -> None:
        """Set the step count to what `max_seconds` allows at rank 0's mean speed so far."""
        affordable_count = int(self.step * max_seconds / max(self._elapsed_seconds, 1e-9))
        step_count = min(max(affordable_count, self.step), self.config.step_count)
        self.step_count = self._process_group.broadcast_object(step_count)

    def _compute_gradients(self, batch: Batch) -> Tensor:
        """Backpropagate the loss of `batch`, reduce and clip the gradients, and return the loss."""
        with torch.autocast(self._device_type, torch.bfloat16, enabled=self._use_bfloat16):
            loss = self._task.compute_loss(batch)
        torch.autograd.backward(loss)
        gradients = [parameter.grad for parameter in self._parameters if parameter.grad is not None]
        self._process_group.all_reduce_sum(gradients)
        if self.config.max_gradient_norm is not None:
            nn.utils.clip_grad_norm_(self._parameters, self.config.max_gradient_norm)
        return loss.detach()

    def _update_parameters(self) -> None:
        schedule = self.config.learning_rate_schedule
        factor = schedule.get_learning_rate_factor(self.step, self.step_count)
        for optimizer, base_rates in zip(self._optimizers, self._base_learning_rates, strict=True):
            for group, base_rate in zip(optimizer.param_groups, base_rates, strict=True):
                group["lr"] = base_rate * factor
            optimizer.step()
            optimizer.zero_grad()


def select_device() -> torch.device:
    """Return the available accelerator, such as CUDA or MPS, or else the CPU."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Return whether `device` has hardware bfloat16. Emulation is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
