import os
from functools import partial
from operator import attrgetter, itemgetter

import pytest

from ishara.app.cli.worker_pool import map_in_workers
from ishara.engine import Engine, IsharaError


@pytest.fixture(autouse=True)
def use_two_cores(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)


@pytest.mark.parametrize("max_worker_count", [0, 2])
def test_results_keep_their_order(max_worker_count):
    items = [(index,) for index in range(20)]
    assert list(map_in_workers(partial(itemgetter, 0), items, max_worker_count)) == list(range(20))


def test_worker_error_reaches_caller(tmp_path):
    with pytest.raises(IsharaError, match="missing"):
        list(map_in_workers(partial(Engine, tmp_path / "missing"), [1, 2], 2))


def test_caller_does_the_work_if_workers_cannot_start(monkeypatch):
    def raise_os_error(*_):
        raise OSError("semaphores are unavailable")

    monkeypatch.setattr("ishara.app.cli.worker_pool.ProcessPoolExecutor", raise_os_error)
    assert list(map_in_workers(partial(attrgetter, "real"), [1, 2, 3], 2)) == [1, 2, 3]
