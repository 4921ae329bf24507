"""Choosing a network's inputs and outputs from what random games show."""

import math
import random
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import reduce
from statistics import fmean, pstdev
from typing import Any

from plywise.core.bits import Bits
from plywise.core.blame import running_rules
from plywise.core.errors import RulesError
from plywise.core.game import Game
from plywise.core.playing import after, legal_moves, utilities_of
from plywise.core.values import attributes_of, freeze
from plywise.evaluators.evaluator import Evaluator
from plywise.evaluators.network.coders import (
    NO_CODE,
    Coder,
    Either,
    Instances,
    Levels,
    Parts,
    Words,
)
from plywise.evaluators.network.inputs import (
    Bag,
    Bitboard,
    Both,
    Choice,
    Entries,
    Field,
    Places,
    Reader,
)
from plywise.evaluators.network.model import Design
from plywise.matches.openings import random_move
from plywise.runtime import faults
from plywise.runtime.profile import profile_of
from plywise.runtime.rules import Rules
from plywise.runtime.setup import Setup
from plywise.runtime.utility_range import utility_range

_PLIES = 2500
_FEWEST_GAMES = 8
_LONGEST_GAME = 1000
_POSITIONS = 600

_UNITS = 128
_SECONDS_FOR_MORE_UNITS = 240
_WIDE_GAME = 30  # moves
_MOST_MOVE_CODES = 512

_MOST_INPUTS = 4096
_INPUTS_FOR_A_BOARD = 1536  # Beyond this, its counts are read in coarser steps.
_MOST_CODES = 1024
_MOST_COMBINATIONS = 64  # of the parts of a cell
_FEWEST_LEVELS, _MOST_LEVELS = 16, 160
_PLACES_IN_A_PILE = 12
_MOST_COPIES = 8
_SHORT_TUPLE = 4
_FEW_RESULTS = 8


def design_for(start: Game, base: Evaluator, seconds: float = 0.0) -> Design:
    """`base` gives the game's own estimate, which the network builds on. `seconds` is to train."""
    positions, endings, plies = _random_games(start)
    cancel = start.players == 2 and all(first == -second for first, second in endings)
    outputs = 1 if cancel else start.players
    results = [utility for ending in endings for utility in ending]
    is_bounded = len(set(results)) <= _FEW_RESULTS and (
        start.players > 1 or set(results) <= {-1, 0, 1}
    )
    if is_bounded:
        # Random play may miss the rarest results.
        known = [
            bound for bound in utility_range(start).extremes if cancel and math.isfinite(bound)
        ]
        low, high = min(results + known, default=0), max(results + known, default=0)
        centre = 0.0 if cancel else (low + high) / 2
        spread = max(high - centre, centre - low)
    else:
        centre, spread = 0.0 if cancel else fmean(results), 2 * pstdev(results)
    unit = _estimate_unit(positions, base, outputs)
    if unit and is_bounded and hasattr(start, "expected_utility"):
        # The game knows what its estimate is worth, so begin by agreeing with it.
        wanted = centre + spread * math.sqrt(0.5)
        guesses = (unit * 1.1**power for power in range(-40, 20))
        unit = min(guesses, key=lambda guess: abs(start.expected_utility(guess) - wanted))
    # A search with quiescence estimates so often that it cannot afford more.
    is_lean, traits = hasattr(start, "noisy_moves"), profile_of(type(start)).traits
    return Design(
        inputs=_inputs(start, positions),
        units=_UNITS if is_lean or seconds < _SECONDS_FOR_MORE_UNITS else 2 * _UNITS,
        players=start.players,
        outputs=outputs,
        centre=centre,
        spread=spread or 1.0,
        is_bounded=is_bounded,
        estimate_unit=unit,
        moves=None if is_lean or traits.chance or traits.hidden else _move_coder(positions),
        plies=plies,
    )


def _estimate_unit(positions: list[Game], base: Evaluator, outputs: int) -> float:
    estimates, rules = [], Rules(Setup(profile_of(type(positions[0])), base), positions=0)
    with faults.reported(None):
        for state in positions:
            rules.estimate_each(state.copy())
            estimates += rules.shares.items[:outputs]
    return 2 * math.sqrt(fmean(estimate**2 for estimate in estimates))


def _inputs(start: Game, positions: list[Game]) -> Reader:
    names = getattr(start, "network_inputs", start._fields)
    if isinstance(names, str) or not all(isinstance(n, str) and hasattr(start, n) for n in names):
        raise RulesError(f"network_inputs must list names of fields or properties, not {names!r}.")
    with running_rules(start):
        columns = {name: [_plain(getattr(state, name)) for state in positions] for name in names}
    varying = {name: v for name, v in columns.items() if len(set(map(freeze, v))) > 1}
    fields = [Field(name, _reader(values)) for name, values in varying.items()]
    # Huge fields are mostly what a game keeps for its own speed, and would slow learning.
    while sum(field.size for field in fields) > _MOST_INPUTS and len(fields) > 2:
        fields.remove(max(fields, key=lambda field: field.size))
    return _all_of(fields)


def _plain(value: Any) -> Any:
    """Without NumPy's arrays and numbers, which read as lists and as Python's do."""
    if type(value) in (list, tuple, set):
        return type(value)(map(_plain, value))
    if type(value) is dict:
        return {_plain(key): _plain(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "__array_priority__") else value


def _move_coder(positions: list[Game]) -> Coder | None:
    """Priors pay only where moves are many, and yet few enough in all to learn each."""
    moves = [_plain(move) for state in positions for move in legal_moves(state)]
    coder = _coder(moves) if len(moves) >= _WIDE_GAME * len(positions) else None
    return coder if coder and coder.size <= _MOST_MOVE_CODES else None


def _random_games(start: Game) -> tuple[list[Game], list[list[float]], int]:
    """Some live positions, how the games ended, and their mean length."""
    dice, positions, endings, games = random.Random(0), list[Game](), [], 0
    while games < _FEWEST_GAMES or len(positions) < _PLIES:
        state, games = start, games + 1
        for _ in range(_LONGEST_GAME):
            if (utilities := utilities_of(state)) is not None:
                endings.append(utilities)
                break
            positions.append(state)
            state = after(state, random_move(state, dice))
    return dice.sample(positions, _POSITIONS), endings, len(positions) // games


def _reader(values: Sequence[Any], cells: int = 1, is_sure: bool = True) -> Reader:
    """For so many like cells, which have held these values.

    A cell has a usual value only if it `is_sure` to have a value at all.
    """
    levels = min(max(_INPUTS_FOR_A_BOARD // cells, _FEWEST_LEVELS), _MOST_LEVELS)
    if not _is_bitboard(values) and (coder := _coder(values, levels)):
        codes = Counter(map(coder.code, values))
        if is_sure and len(codes) == 1 and not isinstance(coder, Levels):
            return Reader()
        is_count = isinstance(coder, Levels) and len(codes) > 3 and _is_count(values)
        usual = codes.most_common(1)[0][0] if is_sure and cells > 2 else NO_CODE
        return Choice(coder, usual, is_count)
    kinds = _by_kind(values)
    if len(kinds) != 1:
        return _all_of(_reader(alike, cells, is_sure=False) for alike in kinds.values())
    if int in kinds:
        return _bitboard(values, levels)
    if list in kinds or str in kinds:
        return _sequence(values, cells)
    if set in kinds or dict in kinds:
        return _keyed(values, cells)
    return _all_of(Field(name, _reader(part, cells, is_sure)) for name, part in _columns(values))


def _by_kind(values: Sequence[Any]) -> dict[object, list[Any]]:
    kinds: dict[object, list[Any]] = {}
    for value in values:
        kinds.setdefault(_kind(value), []).append(value)
    return kinds


def _kind(value: Any) -> object:
    if isinstance(value, int | float):
        return int
    if isinstance(value, str | Enum):
        return str
    if isinstance(value, tuple) and (hasattr(value, "_fields") or len(value) <= _SHORT_TUPLE):
        return tuple
    if isinstance(value, list | tuple | deque | bytearray):
        return list
    if isinstance(value, set | frozenset | dict):
        return dict if isinstance(value, dict) else set
    return None if value is None else type(value)


def _columns(values: Sequence[Any]) -> list[tuple[str | int, list[Any]]]:
    """The values of each attribute, or of each place in a tuple."""
    columns: dict[str | int, list[Any]] = {}
    for value in values:
        for name, part in (
            enumerate(value) if isinstance(value, tuple) else attributes_of(value).items()
        ):
            columns.setdefault(name, []).append(_plain(part))
    return list(columns.items())


def _coder(values: Sequence[Any], levels: int | None = None) -> Coder | None:
    """None unless the values are small enough to number. A cell's count gets so many `levels`."""
    kinds = _by_kind(values)
    has_classes = sum(kind not in (None, int, str, tuple) for kind in kinds) > 1
    options = []
    for kind, alike in kinds.items():
        option = _coder_of_one_kind(kind, alike, levels)
        if has_classes and kind not in (None, int, str, tuple, list, set, dict):
            option = Instances(type(alike[0]).__name__, option)
        if option is None:
            return None
        options.append(option)
    coder = reduce(Either, options) if options else None
    return coder if coder and coder.size <= _MOST_CODES else None


def _coder_of_one_kind(kind: object, values: list[Any], levels: int | None) -> Coder | None:
    if kind is None:
        return Coder()
    if kind is int:
        return _levels(values, levels)
    if kind is str:
        words = {value.name or "" if isinstance(value, Enum) else value for value in values}
        is_board = len(words) > _FEWEST_LEVELS and len(min(words, key=len)) > _SHORT_TUPLE
        return None if is_board else Words(tuple(sorted(words)))
    if kind in (list, set, dict):
        return None
    coder: Coder | None = None
    for name, column in _columns(values):
        if len(column) < len(values) or _is_bitboard(column) or not (part := _coder(column)):
            return None
        coder = Parts(name, part, coder)
    return None if coder and levels and coder.size > max(levels, _MOST_COMBINATIONS) else coder


def _levels(values: list[Any], levels: int | None) -> Levels:
    """Good play takes a count further than random play does, so a cell's gets room to grow."""
    seen = sorted({int(v) if isinstance(v, int) else v for v in values if math.isfinite(v)}) or [0]
    low, high = seen[0], seen[-1]
    if levels and _is_count(values) and (len(seen) > 3 or high > 2):
        room = (high - low + 1) // 2
        low, high = low - room if low < -1 else min(low, 0) if low < room else low, high + room
    if all(isinstance(number, int) for number in seen):
        step = math.ceil((high - low + 1) / (levels or _MOST_CODES))
        return Levels(low, step, (high - low) // step + 1)
    return Levels(float(low), (high - low) / _FEWEST_LEVELS or 1.0, _FEWEST_LEVELS + 1)


def _is_count(values: Sequence[Any]) -> bool:
    """Numbers that stand for kinds of piece often leave a gap among their commonest values."""
    tally = Counter(values)
    if isinstance(values[0], Enum | bool) or not all(isinstance(value, int) for value in tally):
        return not isinstance(values[0], Enum | bool)
    common = [value for value, times in tally.items() if times > len(values) / 200]
    gaps = set(range(min(common, default=0), max(common, default=0))[:_MOST_LEVELS]) - set(tally)
    return not gaps or len(tally) > _FEWEST_LEVELS


def _is_bitboard(values: Sequence[Any]) -> bool:
    """A number whose values lie far apart. Those of a count, such as a score, lie close."""
    seen = sorted({value for value in values if isinstance(value, int)})
    if not seen or isinstance(seen[0], Enum):
        return False
    return isinstance(seen[-1], Bits) or (seen[0] >= 0 and seen[-1] >= 256) or seen[0] < -(1 << 32)


def _bitboard(values: Sequence[Any], levels: int) -> Reader:
    seen = {int(value) for value in values if isinstance(value, int)}
    width = max(seen).bit_length() if min(seen) >= 0 else 64
    if not width or (width > 20 and _look_random(seen - {0}, width)):
        return Reader()  # Nothing, a hash, or the state of some dice.
    # Random play may never reach the last row.
    width = min(width + 8, 64 if width <= 64 else 128)
    may_be_count = width <= 28 and not isinstance(values[0], Bits)
    count = Choice(_levels(list(seen), levels), NO_CODE, True) if may_be_count else Reader()
    return _all_of([Bitboard(width), count])


def _look_random(numbers: set[int], width: int) -> bool:
    shares = [fmean(number >> bit & 1 for number in numbers) for bit in range(width - 1)]
    leeway = max(0.2, 2 / math.sqrt(len(numbers)))
    return abs(fmean(shares) - 0.5) < leeway / 5 and all(abs(s - 0.5) < leeway for s in shares)


def _sequence(values: Sequence[Any], cells: int) -> Reader:
    """One of a fixed length is a board. Any other is a pile, whose order may or may not matter."""
    lengths, items = set(map(len, values)), [item for value in values for item in value]
    if not items:
        return Reader()
    if len(lengths) == 1:
        return _places(max(lengths), _reader(items, cells * max(lengths)))
    count = min(max(lengths) + 1, _PLACES_IN_A_PILE)
    return _all_of([_places(count, _reader(items, cells * count, is_sure=False)), _bag(values)])


def _places(count: int, item: Reader) -> Reader:
    return Places(min(count, _MOST_INPUTS // item.size), item) if item.size else Reader()


def _bag(values: Sequence[Any]) -> Reader:
    items = [item for value in values for item in value]
    if _is_bitboard(items) or not (coder := _coder(items)):
        return Reader()
    copies = max(max(Counter(map(coder.code, value)).values(), default=1) for value in values)
    return Bag(coder, min(copies, _MOST_COPIES))


def _keyed(values: Sequence[Any], cells: int) -> Reader:
    if isinstance(values[0], dict) and (key := _coder([key for value in values for key in value])):
        items = [item for value in values for item in value.values()]
        item = _reader(items, cells * key.size, is_sure=False)
        if 0 < key.size * item.size <= _MOST_INPUTS:
            return Entries(key, item)
    return _bag(values)


def _all_of(readers: Iterable[Reader]) -> Reader:
    useful = [reader for reader in readers if reader.size]
    if len(useful) < 2:
        return useful[0] if useful else Reader()
    middle = len(useful) // 2
    return Both(_all_of(useful[:middle]), _all_of(useful[middle:]))
