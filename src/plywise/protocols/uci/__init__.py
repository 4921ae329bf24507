"""The Universal Chess Interface, from the engine's side.

Importing this loads neither chess nor the compiler, so that `uci` is answered at once.
"""

import os
import sys
from contextlib import suppress
from typing import NoReturn

from plywise.protocols.uci.session import serve
from plywise.system.waiting import take_stdin

__all__ = ["main", "serve"]


def main() -> NoReturn:
    """The `plywise-uci` executable."""
    source, sink = take_stdin(), open(1, "wb", 0, closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr  # Only the protocol may reach the GUI.
    with suppress(KeyboardInterrupt):
        serve(source, sink)
    os._exit(0)  # A compile cannot be interrupted, and may have seconds to run.
