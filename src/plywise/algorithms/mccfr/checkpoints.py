"""Where unfinished work is kept."""

import os
from contextlib import suppress

from plywise.algorithms.mccfr.blueprint import check_fits, views_digest
from plywise.algorithms.mccfr.file import read_compact
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.runtime.profile import profile_of
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output


def can_resume(path: FilePath, start: Game) -> bool:
    def objection(path: FilePath) -> str | None:
        saved = read_compact(path, whole=False)
        if not saved or not saved.is_checkpoint():
            return "is not a checkpoint"
        check_fits(saved, start, path)
        return None

    check_output(path, objection, force=False)
    return os.path.exists(path) and os.path.getsize(path) > 0


def checkpoint_for(out: str, state: Game, force: bool) -> str:
    """`out` itself if it holds no finished strategy, so that a killed run leaves one to play."""
    start = profile_of(type(state)).start or state
    with suppress(PlywiseError):
        can_resume(out, start)
        return out
    spare = f"{out}.checkpoint"
    saved = read_compact(spare, whole=False) if force and os.path.isfile(spare) else None
    if saved and saved.is_checkpoint() and saved.rules != views_digest(start):
        os.remove(spare)
    return spare
