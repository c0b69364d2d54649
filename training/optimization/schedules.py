"""Learning rate schedules."""

from dataclasses import dataclass
from typing import Protocol


class LearningRateSchedule(Protocol):
    def get_learning_rate_factor(self, step: int, step_count: int) -> float:
        """Return the multiplier of the base learning rate for the zero-based `step`."""


@dataclass(frozen=True)
class WarmupStableDecay:
    """A linear warmup, a constant phase and a linear decay toward zero.

    The phases are fractions of the step count, and the defaults are untuned. A `decay_fraction` of
    1 leaves no constant phase: the warmup ends where it meets the decay.
    """

    warmup_fraction: float = 0.03
    decay_fraction: float = 0.7

    def get_learning_rate_factor(self, step: int, step_count: int) -> float:
        progress = (step + 1) / (step_count + 1)  # in (0, 1), so that no step has a rate of zero
        return min(progress / self.warmup_fraction, 1.0, (1 - progress) / self.decay_fraction)


@dataclass(frozen=True)
class LinearDecay:
    """A linear decay from the base learning rate toward zero, with no warmup."""

    def get_learning_rate_factor(self, step: int, step_count: int) -> float:
        return 1 - step / step_count
