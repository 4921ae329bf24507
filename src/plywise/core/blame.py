"""Pointing at the line of a user's code that raised."""

import os
import sysconfig
import traceback
from collections.abc import Iterable

from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LONGEST_POSITION = 2000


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
        frame = users_frame(frames) or frames[-1]
        file, line, source = frame.filename, frame.lineno or 0, frame.line or ""
    return f"{os.path.basename(file)}:{line}: {summary}\n    {source.strip()}".rstrip()


def users_frame(frames: Iterable[traceback.FrameSummary]) -> traceback.FrameSummary | None:
    """Of the calls most likely to hold a mistake, the innermost. None if all are Plywise's."""
    suspects = [frame for frame in frames if _ownership(frame.filename)]
    return max(reversed(suspects), key=lambda frame: _ownership(frame.filename), default=None)


class running_rules:
    """Turns an exception from a game's code into a `RulesError` with its line and the position."""

    def __init__(self, position: Game | None = None, *played: object) -> None:
        self._position, self._played = position, played

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, PlywiseError):
            place = whereabouts(self._position, *self._played)
            raise RulesError(describe_exception(error) + place) from error


def whereabouts(state: Game | None, *played: object) -> str:
    """The last lines of an error: the position, and any move that was being played in it."""
    lines = [] if state is None else [f"Position: {Game.__repr__(state)[:_LONGEST_POSITION]}"]
    return "".join(f"\n{line}" for line in [*lines, *(f"Move: {move!r}" for move in played)])


def is_users_file(file: str) -> bool:
    """Whether a file is neither Plywise's, nor Python's, nor an installed package's."""
    return _ownership(file) == 3


def _ownership(file: str) -> int:
    """How likely a file is to hold the mistake: Plywise, Python, a package, and then the rest."""
    if file.startswith(_PACKAGE):
        return 2 if file.startswith(_PACKAGE + "games") else 0
    if "site-packages" in file or "dist-packages" in file:
        return 2
    return 1 if file.startswith((sysconfig.get_path("stdlib"), "<frozen")) else 3
