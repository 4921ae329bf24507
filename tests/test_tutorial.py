import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


def test_the_tutorial_prints_what_it_says_and_draws_its_pictures(tmp_path):
    page = (DOCS / "tutorial.md").read_text("utf-8")
    output = subprocess.check_output(
        [sys.executable, DOCS / "pictures/make.py", tmp_path], text=True
    )
    assert output.splitlines() == re.findall(r"^print\(.*\)  # (.*)", page, re.M)
    shown = set(re.findall(r"pictures/(\w+\.svg)", page))
    assert shown == {file.name for file in tmp_path.iterdir()}
    assert all((DOCS / "pictures" / name).exists() for name in shown)
