"""Run Plywise on Windows Python under Wine, or on Arm Linux under QEMU, from x86-64 Debian.

python .ci/emulate.py {windows | arm} FOLDER [PYTEST ARGUMENT...]

The first run makes FOLDER, and puts conda-forge's Python and the libraries there. Each run checks
that compiled searches equal interpreted ones, and then runs the tests given, or its usual ones.
CONTRIBUTING.md lists the programs that this needs.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "3.12"
EXTRAS = "chess,go,plot,tune,web"
# pip reads markers for the machine that runs it, so it would leave out colorama.
FOR_TESTS = ["colorama", "httpx2", "hypothesis", "psutil", "pytest"]
MAIN_JOB = """
import platform, sys, warnings
from plywise import load, search

warnings.simplefilter("error")
for game, limit in [
    ("examples/nim.py", {"depth": 12}),
    ("connect-four", {"depth": 6}),
    ("tic-tac-toe", {"algorithm": "mcts", "nodes": 300, "seed": 1}),
]:
    fast, slow = (search(load(game), compiled=c, **limit) for c in (True, False))
    assert fast.compiled and not slow.compiled, game
    assert (fast.move, fast.value, fast.proven) == (slow.move, slow.value, slow.proven), game
    print(f"{sys.platform} {platform.machine()}: {game} is the same compiled and interpreted.")
"""


class Platform(NamedTuple):
    conda: str
    wheels: list[str]
    libraries: str
    """Where its Python looks for packages."""
    tests: str


PLATFORMS = {
    "windows": Platform(
        conda="win-64",
        wheels=["win_amd64"],
        libraries="Lib/site-packages",
        # Wine only pretends to make a symbolic link.
        tests="""-k 'not symlink' tests/books tests/cli tests/compiler tests/core tests/formats
            tests/notation tests/storage tests/system
            tests/games/test_loading.py tests/matches tests/parallel tests/protocols
            tests/engine/test_engine.py tests/runtime/test_runner.py tests/web""",
    ),
    "arm": Platform(
        conda="linux-aarch64",
        wheels=["manylinux_2_28_aarch64", "manylinux_2_27_aarch64", "manylinux2014_aarch64"],
        libraries=f"lib/python{PYTHON}/site-packages",
        # Few, because compiling is slow under QEMU.
        tests="""tests/core tests/compiler/test_native.py tests/compiler/test_numbers.py
            tests/compiler/test_shapes.py tests/compiler/test_sources.py
            tests/compiler/test_stored.py tests/parallel/test_pool.py
            tests/engine/test_engine.py tests/algorithms/test_pvs.py""",
    ),
}


def install(platform: Platform, home: Path) -> None:
    conda = ["micromamba", "create", "--yes", "--quiet", "--channel=conda-forge"]
    subprocess.run(
        [*conda, "--platform", platform.conda, "--prefix", home, f"python={PYTHON}"], check=True
    )
    (home / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)  # It is optional, and Wine cannot run it.
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--only-binary=:all:"]
    pip += [f"--platform={tag}" for tag in platform.wheels]
    pip += ["--python-version", PYTHON, "--no-compile", "--target", home / platform.libraries]
    subprocess.run([*pip, f"{ROOT}[{EXTRAS}]", *FOR_TESTS], check=True)


def under_wine(home: Path) -> tuple[list[str], dict[str, str]]:
    """The command that starts Python, and the variables that it needs."""
    variables = {"WINEPREFIX": str(home.with_name("wine")), "WINEDEBUG": "-all"}
    # Microsoft's C library comes with Python, and Wine would use its own in its place.
    variables["WINEDLLOVERRIDES"] = "ucrtbase=native,builtin"
    variables["WINEPATH"] = str(home / "Library" / "bin")
    return ["wine", str(home / "python.exe")], variables


def under_qemu(home: Path) -> tuple[list[str], dict[str, str]]:
    """The kernel cannot start an Arm program, so `sys.executable` is a script that does."""
    script = home / "bin" / "emulated-python"
    script.write_text('#!/bin/sh\nexec qemu-aarch64 -0 "$0" "${0%/*}/python" "$@"\n')
    script.chmod(0o755)
    return [str(script)], {"QEMU_LD_PREFIX": "/usr/aarch64-linux-gnu"}


def run(command: list[str], variables: dict[str, str]) -> None:
    """Through pipes, since Python does not start under Wine with a file for its output."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | variables, **pipes) as process:
        process.stdin.close()
        while output := process.stdout.read1():
            os.write(1, output)
    if process.returncode:
        sys.exit(process.returncode)


def main(name: str, place: str, *tests: str) -> None:
    platform, folder = PLATFORMS[name], Path(place).resolve()
    home = folder / name
    if not (home / platform.libraries / "plywise").is_dir():
        install(platform, home)
    python, variables = {"windows": under_wine, "arm": under_qemu}[name](home)
    variables |= {"PYTHONPATH": str(ROOT / "src"), "PLYWISE_CACHE": str(folder / "cache")}
    run([*python, "-u", "-c", MAIN_JOB], variables)
    run(
        [
            *python,
            "-m",
            "pytest",
            "-p",
            "no:cacheprovider",
            *(tests or shlex.split(platform.tests)),
        ],
        variables,
    )


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in PLATFORMS:
        sys.exit(__doc__)
    main(*sys.argv[1:])
