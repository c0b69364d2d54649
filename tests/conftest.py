import os
import shutil
from functools import cache
from importlib.util import find_spec

import pytest
from hypothesis import settings

from ishara.engine import Engine

from .x11 import start_desktop

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# torch's OpenMP threads spin while they wait, which is many times slower if a core is busy.
os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("nlp") and not find_spec("gensim"):
        pytest.skip("needs the nlp extra, which run-tests installs")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Isolate every test from the data directory of the user."""
    directory = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ISHARA_HOME", str(directory))
    return directory


@pytest.fixture
def desktop(home):
    if not all(map(shutil.which, ("Xvfb", "xdotool", "setxkbmap"))):
        pytest.skip("needs Xvfb, xdotool and setxkbmap")
    with start_desktop(home) as desktop:
        yield desktop


@pytest.fixture(scope="session")
def engine_for():
    """The bundled engines, each loaded once. They learn nothing, so tests may share them."""
    return cache(Engine)
