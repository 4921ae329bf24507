"""Install Plywise in a fresh environment outside the checkout, and use it: bare, then with `[all]`.

python .ci/check_install.py [wheel | sdist | git]

It checks the Python that runs it, which needs pip and `build`. `git` takes the last commit.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "src" / "plywise"
RECORDS = {"game.pgn": "1. e4 e5 *\n", "game.sgf": "(;GM[1]SZ[5];B[cc];W[bb])\n"}

BARE = [
    "games",
    "solve nim.py --interpret --position heaps=[1,2]",
    "match nim.py pvs:depth=2 random --games 4 --workers 2",
    "perft chess 2 --interpret",
    "learn nim.py --games 20 --workers 1 --out nim.net",
    "best nim.py --network nim.net --nodes 50",
    "export nim.py --network nim.net --out engine",
    "check nim.py --games 2",
    "balance nim.py --player random --games 4 --workers 1",
    "endgames nim.py --out nim.endgames",
    "best backgammon --moves 31 --depth 1 --interpret",
    "explain --tree [[3,12],[2,4]] --out tree.html",
]
WITH_EXTRAS = [
    (
        "tune",
        "tune kalah:pits=3 --zero --games 8 --validation 4 --depth 1 --interpret --out w.json",
    ),
    ("plot", "audit kalah:pits=3 --games 4 --depth 1 --interpret --plot audit.png"),
    ("chess", "analyse game.pgn --depth 1 --interpret"),
    ("go", "analyse game.sgf --nodes 2 --interpret"),
]
FROM_PYTHON = """
import sys, plywise, nim
assert plywise.__file__.startswith(sys.prefix), plywise.__file__
result = plywise.search(nim.Nim(), depth=12)
assert (result.move, result.compiled) == ((0, 2), True), result
"""


class Installation:
    """An environment, and a user's folder with a game in it."""

    def __init__(self, folder: Path) -> None:
        venv.create(folder / "environment")
        self.programs = folder / "environment" / ("Scripts" if os.name == "nt" else "bin")
        self.home = folder / "home"
        self.home.mkdir()
        shutil.copy(ROOT / "examples" / "nim.py", self.home)
        for name, text in RECORDS.items():
            (self.home / name).write_text(text)
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        self.variables["PLYWISE_CACHE"] = str(folder / "cache")

    def install(self, requirement: str) -> None:
        pip = [sys.executable, "-m", "pip", "--python", self.programs / "python"]
        subprocess.run([*pip, "install", "--quiet", "--no-compile", requirement], check=True)

    def start(self, program: str, *arguments: str) -> "subprocess.Popen[str]":
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [self.programs / program, *arguments]
        return subprocess.Popen(command, cwd=self.home, env=self.variables, text=True, **pipes)

    def run(self, program: str, *arguments: str, typed: str = "", status: int = 0) -> str:
        """What it prints, or if it is to fail, its complaint."""
        with self.start(program, *arguments) as process:
            printed, complaint = process.communicate(typed)
        is_right = process.returncode == status and "Traceback" not in complaint
        assert is_right, f"{program} {arguments} gave {process.returncode}:\n{printed}{complaint}"
        return complaint if status else printed


def build(kind: str, folder: Path) -> str:
    """The URL to install from. The wheel is built from the sdist, so it proves both."""
    if kind == "git":
        return f"git+{ROOT.as_uri()}"
    subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", folder, ROOT], check=True)
    (sdist,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    with tarfile.open(sdist) as archive:
        parts = {part for name in archive.getnames() for part in name.split("/")}
    junk = {part for part in parts if part.startswith((".", "__pycache__"))} - {".ci", ".gitignore"}
    assert not junk, f"The sdist holds {junk}"
    return {"wheel": wheel, "sdist": sdist}[kind].as_uri()


def data_files(package: Path) -> set[Path]:
    files = (path for path in package.rglob("*.*") if path.suffix not in (".py", ".pyc"))
    return {path.relative_to(package) for path in files}


def check_bare(user: Installation) -> None:
    package = Path(user.run("python", "-c", "import plywise; print(plywise.__path__[0])").strip())
    assert data_files(package) == data_files(PACKAGE), data_files(package) ^ data_files(PACKAGE)
    best = json.loads(user.run("plywise", "best", "nim.py", "--depth=12", "--json"))
    assert best["compiled"] and best["proven"] and best["value"] == 1, best
    user.run("python", "-c", FROM_PYTHON)
    for command in BARE:
        user.run("plywise", *command.split())
    assert "window.Plywise" in (user.home / "tree.html").read_text("utf-8")
    assert "uciok" in user.run("plywise-uci", typed="uci\nquit\n")
    cluster = "match nim.py random random --scheduler none"  # No address, so nothing is contacted.
    for extra, command in [*WITH_EXTRAS, ("web", "serve --no-browser"), ("cluster", cluster)]:
        complaint = user.run("plywise", *command.split(), status=2)
        assert "pip install" in complaint and f"[{extra}]" in complaint, complaint


def check_extras(user: Installation) -> None:
    for _, command in WITH_EXTRAS:
        user.run("plywise", *command.split())
    user.run("python", "-c", "import distributed")
    with user.start("plywise", "serve", "nim.py", "--port=0", "--no-browser") as server:
        try:
            words = server.stdout.readline().split()
            assert words, server.stderr.read()
            url = next(word for word in words if word.startswith("http://127.0.0.1:"))
            files = [f"static/{path.name}" for path in (PACKAGE / "web" / "static").iterdir()]
            for page in ["", "lab", "api/games", *files]:
                with build_opener(ProxyHandler({})).open(url + page, timeout=60) as answer:
                    assert answer.read(), page
        finally:
            server.terminate()


def main(kind: str = "wheel") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, user = build(kind, Path(scratch)), Installation(Path(scratch))
        user.install(f"plywise @ {source}")
        check_bare(user)
        user.install(f"plywise[all] @ {source}")
        check_extras(user)
    print(f"Installed from {kind}, Plywise works with and without its extras.")


if __name__ == "__main__":
    main(*sys.argv[1:])
