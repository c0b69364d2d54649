from itertools import islice
from types import SimpleNamespace

import pytest
import torch
from torch import nn

from ishara.training.optimization import trainer
from ishara.training.optimization.checkpoints import decode_state_dict, encode_state_dict
from ishara.training.optimization.optimizers import create_muon_optimizers
from ishara.training.optimization.schedules import LinearDecay, WarmupStableDecay
from ishara.training.optimization.trainer import Trainer, TrainerConfig, select_device


class RegressionTask:
    """Learn the sum of random inputs. Both the batches and the dropout use torch's generator."""

    def __init__(self):
        torch.manual_seed(0)
        self.module = nn.Sequential(nn.Linear(4, 8), nn.Dropout(0.1), nn.Linear(8, 1))

    def iterate_batches(self, start_step):
        while True:
            yield torch.randn(16, 4)

    def compute_loss(self, batch):
        return (self.module(batch)[:, 0] - batch.sum(1)).square().mean()

    def configure_optimizers(self):
        return create_muon_optimizers(self.module, learning_rate=0.05)


class ConstantGradientTask:
    """The gradient is 2 for both parameters, so each SGD update reveals the learning rate."""

    def __init__(self):
        self.module = nn.ParameterList([torch.zeros(()), torch.zeros(())])

    def iterate_batches(self, start_step):
        while True:
            yield None

    def compute_loss(self, batch):
        return 2 * sum(self.module)

    def configure_optimizers(self):
        first, second = self.module
        return [torch.optim.SGD([{"params": [first], "lr": 1.0}, {"params": [second], "lr": 0.1}])]


def test_resumed_trainer_matches_uninterrupted_run():
    config = TrainerConfig(step_count=20, seed=7)
    expected_task, resumed_task = RegressionTask(), RegressionTask()
    list(Trainer(expected_task, config).run_steps())

    interrupted = Trainer(RegressionTask(), config)
    list(islice(interrupted.run_steps(), 8))
    resumed = Trainer(resumed_task, config)
    resumed.load_state_dict(decode_state_dict(encode_state_dict(interrupted.state_dict())))
    assert [metrics.step for metrics in resumed.run_steps()] == list(range(9, 21))
    torch.testing.assert_close(
        resumed_task.module.state_dict(), expected_task.module.state_dict(), rtol=0, atol=0
    )
    assert not resumed_task.module.training


@pytest.mark.parametrize(("max_gradient_norm", "gradient"), [(None, 2.0), (1.0, 0.5**0.5)])
def test_trainer_clips_gradients_and_scales_each_learning_rate(max_gradient_norm, gradient):
    task = ConstantGradientTask()
    list(Trainer(task, TrainerConfig(4, LinearDecay(), max_gradient_norm)).run_steps())
    expected = -gradient * (1 + 0.75 + 0.5 + 0.25)
    assert [parameter.item() for parameter in task.module] == pytest.approx(
        [expected, 0.1 * expected], rel=1e-5
    )


def test_warmup_stable_decay_has_three_phases_and_no_zero_factor():
    schedule = WarmupStableDecay(warmup_fraction=0.2, decay_fraction=0.4)
    factors = [schedule.get_learning_rate_factor(step, 9) for step in range(9)]
    assert factors == pytest.approx([0.5, 1, 1, 1, 1, 1, 0.75, 0.5, 0.25])


@pytest.mark.parametrize("accelerator_type", ["cuda", "mps", None])
def test_select_device_prefers_accelerator(accelerator_type, monkeypatch):
    device = accelerator_type and torch.device(accelerator_type)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda check_available: device)
    assert select_device().type == (accelerator_type or "cpu")


class FakeClockTask(ConstantGradientTask):
    """Each step takes one second of a simulated clock."""

    def __init__(self, monkeypatch):
        super().__init__()
        self.seconds = 100.0
        monkeypatch.setattr(trainer, "time", SimpleNamespace(monotonic=lambda: self.seconds))

    def compute_loss(self, batch):
        self.seconds += 1
        return super().compute_loss(batch)


@pytest.mark.parametrize(("step_count", "expected_count"), [(1000, 4), (3, 3)])
def test_time_budget_shortens_the_schedule(monkeypatch, step_count, expected_count):
    task = FakeClockTask(monkeypatch)
    config = TrainerConfig(step_count, LinearDecay(), max_gradient_norm=None, max_seconds=4)
    *_, last_metrics = Trainer(task, config).run_steps()
    assert (last_metrics.step, last_metrics.fraction) == (expected_count, 1)
    # The factors of a complete linear decay over n steps sum to (n + 1) / 2.
    assert task.module[0].item() == pytest.approx(-(expected_count + 1))


def test_time_budget_counts_the_time_before_an_interruption(monkeypatch):
    config = TrainerConfig(1000, max_seconds=10)
    interrupted = Trainer(FakeClockTask(monkeypatch), config)
    list(islice(interrupted.run_steps(), 7))
    resumed = Trainer(FakeClockTask(monkeypatch), config)
    resumed.load_state_dict(interrupted.state_dict())
    assert [metrics.step for metrics in resumed.run_steps()] == [8, 9, 10]
