"""A network's file: a line of JSON for people, and then the rest, compressed and checksummed."""

import json
import os
import random
import sys
import zlib
from array import array
from dataclasses import fields
from functools import lru_cache
from itertools import count
from typing import Final

from plywise.compiler import digest
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.inheritance import own_estimate
from plywise.core.playing import after, branches, utilities_of
from plywise.core.simultaneous import sequenced_rules
from plywise.evaluators.network.inputs import as_json, from_json
from plywise.evaluators.network.model import Design, Network
from plywise.storage.documents import parse_first_line
from plywise.storage.text import FilePath
from plywise.storage.writing import write_atomically

FORMAT: Final = "plywise-network"
VERSION: Final = 1

_MOST_BYTES: Final = 64 << 20
_PLIES_COMPARED: Final = 150
_LONGEST_GAME: Final = 500


def write_network(path: FilePath, network: Network) -> None:
    header = {"format": FORMAT, "version": VERSION, "game": network.game, "about": network.about}
    design = {field.name: as_json(getattr(network.design, field.name)) for field in fields(Design)}
    facts = {"game": network.game, "rules": network.rules, "search": network.search}
    body = json.dumps(facts | {"design": design}).encode() + b"\n" + _little_endian(network.weights)
    with write_atomically(path) as file:
        file.buffer.write(json.dumps(header).encode() + b"\n" + zlib.compress(body))


def read_network(path: FilePath) -> Network:
    name = os.fspath(path)
    try:
        with open(path, "rb") as file:
            return _parse(name, file.readline(1 << 16), file.read(_MOST_BYTES))
    except OSError as error:
        raise PlywiseError(f"Cannot read {name}: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _parse(name: str, first_line: bytes, packed: bytes) -> Network:
    """The same file gives the same object, so that an engine keeps what it has set up for it."""
    header = parse_first_line(first_line, name, FORMAT, VERSION)
    if header is None:
        raise PlywiseError(f"{name} is not a network. `plywise learn` makes one.")
    try:
        unpacker = zlib.decompressobj()
        text, _, weights = unpacker.decompress(packed, _MOST_BYTES).partition(b"\n")
        facts = json.loads(text)
        design = Design(**{key: from_json(value) for key, value in facts.pop("design").items()})
        if unpacker.eof and len(weights) == 4 * design.size:
            about = dict(header.get("about", {}))
            return Network(**facts, design=design, weights=_little_endian(weights), about=about)
    except (zlib.error, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise PlywiseError(
        f"{name} is damaged or cut short. A network is a binary file: copy it as it is, "
        "and not through an editor."
    )


def check_fits(network: Network, game: type[Game]) -> None:
    if network.rules != rules_digest(game):
        names = [base.__name__ for base in game.__mro__]
        subject = "other rules or options of " * (network.game in names) + network.game
        raise PlywiseError(
            f"The network was learned for {subject}, so it does not fit this {game.__name__}. "
            "Run `plywise learn` on these rules."
        )
    if network.design.estimate_unit and not own_estimate(game):
        raise PlywiseError(f"The network adds to an estimate, which {game.__name__} no longer has.")


def rules_digest(game: type[Game]) -> str:
    """What a few random games show of the rules. Hints and the order of moves do not count."""
    record: list[object] = [sorted((game := sequenced_rules(game))._fields), game.players]
    try:
        start = game()
    except Exception:  # Not every game has a default start.
        return f"{digest(record):016x}"
    for seed in count():
        state, dice = start, random.Random(seed)
        for _ in range(_LONGEST_GAME):
            if (utilities := utilities_of(state)) is not None:
                record.append([round(utility, 6) + 0.0 for utility in utilities])
                break
            moves = sorted(branches(state)[0], key=digest)
            record.append((state.player, len(moves)))
            state = after(state, moves[int(dice.random() * len(moves))])
        if len(record) > _PLIES_COMPARED:
            break
    return f"{digest(record):016x}"


def _little_endian(weights: bytes) -> bytes:
    numbers = array("f", weights)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers.tobytes()
