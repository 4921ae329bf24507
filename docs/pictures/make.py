"""Run the tutorial's code, which draws its pictures: `python docs/pictures/make.py [FOLDER]`."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

page = (HERE.parent / "tutorial.md").read_text("utf-8")
with tempfile.TemporaryDirectory() as scratch:
    program = Path(scratch, "tutorial.py")  # The compiler reads a game's source from its file.
    program.write_text("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), "utf-8")
    subprocess.run([sys.executable, program], cwd=sys.argv[1] if sys.argv[1:] else HERE, check=True)
