"""Fixtures for the whole suite."""

import gc
import importlib.util
import json
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

pytest_plugins = ["tests.browsers"]

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure(config):
    _choose_cache(config)
    # By default xdist deals neighbouring tests to different workers, which then compile the same
    # game at the same time, and each start a browser or a cluster.
    if config.getoption("dist", None) == "load":
        config.option.dist = "worksteal"


def _choose_cache(config):
    """Keep compiled code in pytest's cache and out of the user's. Workers inherit the choice.

    Compiling is half of a first run, and later ones are spared it. `--cache-clear` starts afresh.
    """
    if os.environ.get("PLYWISE_CACHE"):
        return
    try:
        folder = config.cache.mkdir("plywise")
    except (AttributeError, OSError):  # It is switched off, or the checkout is read-only.
        folder = tempfile.mkdtemp(prefix="plywise-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ["PLYWISE_CACHE"] = str(folder)


@pytest.hookimpl(tryfirst=True)  # before `-m` goes by the marks
def pytest_collection_modifyitems(items):
    firsts = {}
    for item in items:
        is_sampled = item.get_closest_marker("sampled")
        if is_sampled and firsts.setdefault(item.function, item) is not item:
            item.add_marker("slow")


def pytest_collection_finish():
    """The tests and their libraries last for the whole run, so the collector need not scan them."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def shared():
    """The folder of public reference data and sample games that lies beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return SHARED


@pytest.fixture(params=[False, True], ids=["interpreted", "compiled"])
def compiled(request):
    return request.param


@pytest.fixture(scope="session")
def samples(shared):
    """Gives a sample game's class and its expected figures, by name."""
    folder = shared / "user-games"
    expected = json.loads((folder / "expected.json").read_text())

    @cache
    def sample(name):
        spec = importlib.util.spec_from_file_location(f"sample_{name}", folder / f"{name}.py")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return getattr(module, expected[name]["class"]), expected[name]

    return sample
