from types import SimpleNamespace
from unittest.mock import patch

from plywise.matches.organiser import Organiser
from plywise.matches.players import as_player
from plywise.parallel import open_pool


def play_until(is_due, start, *named):
    """A match whose deadline passes on a cue, so that a slow machine changes nothing."""
    players = [as_player(one).prepared(type(start), {}) for one in named]
    organiser = Organiser(start, players, games=None, seed=0, deadline=1)
    clock = SimpleNamespace(time=lambda: 2 if is_due() else 0)
    with (
        patch("plywise.matches.organiser.now", clock.time),
        patch("plywise.parallel.threads.time", clock),
        open_pool(start, 1) as pool,
    ):
        organiser.play(pool)
    return organiser.result()
