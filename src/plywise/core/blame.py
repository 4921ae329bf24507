"""Pointing at the line of a user's code that raised."""

import os
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def describe_exception(error: BaseException) -> str:
    """`file.py:12: IndexError: ...`, and under it the innermost line that the user wrote."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        file, line, source = error.filename, error.lineno, error.text or ""
        summary = f"{type(error).__name__}: {error.msg}"
    else:
        summary = f"{type(error).__name__}: {error}".removesuffix(": ")
        frames = traceback.extract_tb(error.__traceback__)
        if not frames:
            return summary
        frame = max(reversed(frames), key=lambda frame: _ownership(frame.filename))
        file, line, source = frame.filename, frame.lineno or 0, frame.line or ""
    return f"{os.path.basename(file)}:{line}: {summary}\n    {source.strip()}".rstrip()


@contextmanager
def running_rules(position: Game | None = None) -> Iterator[None]:
    """Turn an exception from a game's code into a `RulesError` with its line and the position."""
    try:
        yield
    except PlywiseError:
        raise
    except Exception as error:
        place = "" if position is None else f"\nThe position is {Game.__repr__(position)}."
        raise RulesError(describe_exception(error) + place) from error


def _ownership(file: str) -> int:
    """How likely a file is to hold the mistake: Plywise, then Python's library, then the rest."""
    if file.startswith(_PACKAGE) and not file.startswith(_PACKAGE + "games"):
        return 0
    library = file.startswith(sysconfig.get_path("stdlib")) and "site-packages" not in file
    return 1 if library or file.startswith("<frozen") else 2
