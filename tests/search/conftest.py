import importlib.util
import json
import sys
from functools import cache

import pytest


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
