import json
import sys

import pytest

from plywise import PlywiseError
from plywise.system.extras import require

GIT = {"url": "https://example.org/plywise", "vcs_info": {"vcs": "git", "commit_id": "c0ffee"}}


@pytest.fixture
def advice(tmp_path, monkeypatch):
    """The command that is given for a missing extra, after an install from some origin."""
    record = tmp_path / "plywise-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: plywise\nVersion: 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "executable", "/my env/python")

    def advice(origin, installer="pip", shells_python="/my env/python"):
        (record / "direct_url.json").write_text(json.dumps(origin))
        (record / "INSTALLER").write_text(f"{installer}\n")
        monkeypatch.setattr("shutil.which", lambda name: shells_python)
        with pytest.raises(PlywiseError, match=r"absent, from the `go` extra\. Inst") as caught:
            require("absent.part", "go")
        return str(caught.value).splitlines()[-1].strip()

    return advice


def test_an_extra_is_installed_from_where_plywise_came_from(advice, tmp_path):
    clone = {"url": tmp_path.as_uri(), "dir_info": {"editable": True}}
    origins = [GIT, {"url": "https://example.org/p.whl"}, clone, {"url": "file:///gone.whl"}, {}]
    assert [advice(origin).removeprefix("python -m pip install ") for origin in origins] == [
        '"plywise[go] @ git+https://example.org/plywise@c0ffee"',
        '"plywise[go] @ https://example.org/p.whl"',
        f'--editable "{tmp_path}[go]"',
        *['".[go]"  # in a clone of Plywise'] * 2,
    ]


def test_an_extra_is_installed_where_plywise_is(advice):
    assert advice(GIT, shells_python="/bin/python").startswith('"/my env/python" -m pip install ')
    assert advice(GIT, installer="uv").startswith("uv pip install --python python ")


def test_a_library_that_is_there_but_broken_gives_its_reason(tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text("raise ImportError('built for another NumPy')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(PlywiseError, match="Importing it failed: built for another NumPy"):
        require("broken", "plot")
