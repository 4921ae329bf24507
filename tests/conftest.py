"""Fixtures for the whole suite."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure(config):
    """Keep compiled code out of the user's cache, from before any test module is imported."""
    if not os.environ.get("PLYWISE_CACHE"):
        folder = os.environ["PLYWISE_CACHE"] = tempfile.mkdtemp(prefix="plywise-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.fixture(scope="session")
def shared():
    """The folder of public reference data and sample games that lies beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return SHARED
