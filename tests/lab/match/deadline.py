from types import SimpleNamespace
from unittest.mock import patch

from plywise.lab.match.organiser import Organiser
from plywise.lab.players import as_player
from plywise.lab.pool import open_pool


def play_until(is_due, start, *named):
    """A match whose deadline passes on a cue, so that a slow machine changes nothing."""
    players = [as_player(one).prepared(type(start), {}) for one in named]
    organiser = Organiser(start, players, games=None, seed=0, deadline=1)
    clock = SimpleNamespace(time=lambda: 2 if is_due() else 0)
    with (
        patch("plywise.lab.match.organiser.now", clock.time),
        patch("plywise.lab.pool.threads.time", clock),
        open_pool(start, 1) as pool,
    ):
        organiser.play(pool)
    return organiser.result()
