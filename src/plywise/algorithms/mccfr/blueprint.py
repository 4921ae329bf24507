"""A sampled strategy, its memory and its file. An engine keeps one."""

import os
import random
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from plywise.algorithms.mccfr.external import Trainer
from plywise.algorithms.mccfr.file import Saved, read_compact, write_compact
from plywise.algorithms.mccfr.table import ABSENT, Clerk, Table, new_index
from plywise.books.library import rules_of
from plywise.compiler import Array, compile_methods
from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.inheritance import offers
from plywise.core.keys import stable_key
from plywise.core.playing import after, branches, utilities_of
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output

_FIRST_SLOTS: Final = 1 << 14
_SLOT_BYTES: Final = 16
_FULLEST: Final = 0.75
_INDEX_SHARE: Final = 0.36  # of the memory. While it grows, the old one takes half as much again.
_NUMBERS_SHARE: Final = 0.46
_LARGEST_STRETCH: Final = 1 << 20
_FEW_ENTRIES: Final = 50_000
_COARSE_STEP: Final = 256  # A large file keeps one byte of each share.
_PLIES_COMPARED: Final = 150


class Appraisal(NamedTuple):
    iterations: int
    exploitability: float | None = None
    lower_bound: float | None = None


def capacity(megabytes: float, players: int, width: float) -> int:
    """About how many information sets fit."""
    numbers = min(_NUMBERS_SHARE * megabytes * 2**18, 2**31) / (1 + players + 2 * width)
    return int(min(numbers, _FULLEST * _INDEX_SHARE * megabytes * 2**20 / _SLOT_BYTES))


class Blueprint:
    def __init__(self, start: Game, megabytes: float, compiled: bool) -> None:
        self.start, self.megabytes, self.compiled = start.copy(), megabytes, compiled
        self.iterations = self.entries = 0
        self.totals = [0.0] * (start.players + 1)
        """A weight, and each player's utility at the start times that."""
        self.stake = 0.0
        self.appraisal: Appraisal | None = None
        self.source: object = None
        """Which file it is from, if it cannot be trained further."""
        self._most_slots = max(int(_INDEX_SHARE * megabytes * 2**20) // _SLOT_BYTES, 64)
        numbers = min(int(_NUMBERS_SHARE * megabytes * 2**18), 2**31 - 1)
        self.table = Table(start.players, self._slots_for(0), max(numbers, 64))
        self._top = ABSENT + 1
        self._crew: list[Trainer] = []

    def prepare(self) -> None:
        """Compile now what moves its entries."""
        self._call(Clerk(self.table), "reindex")

    def values(self) -> list[float]:
        return [total / (self.totals[0] or 1) for total in self.totals[1:]]

    def equip(self, crew: Sequence[Trainer], seed: int) -> None:
        """Give each trainer the table, and room in it for as long as there is any."""
        if self._crew != list(crew):
            self._crew = list(crew)
            for thread, trainer in enumerate(crew):
                trainer.top = trainer.limit = trainer.added = 0
                trainer.reserve = 1
                trainer.dice = stable_key((seed, self.iterations, thread))
        for trainer in crew:
            if trainer.limit - trainer.top < trainer.reserve:
                self._allot(trainer, len(crew))
            trainer.table, trainer.iterations, trainer.crew_size = (
                self.table,
                self.iterations,
                len(crew),
            )

    def collect(self, crew: Sequence[Trainer]) -> None:
        for trainer in crew:
            self.iterations, self.entries = (
                self.iterations + trainer.done,
                self.entries + trainer.added,
            )
            self.totals = [old + new for old, new in zip(self.totals, trainer.totals.items)]
            self.stake, trainer.added, trainer.done = max(self.stake, trainer.stake), 0, 0
            trainer.totals.clear()

    def save(self, path: FilePath, force: bool) -> None:
        check_output(path, self._objection, force=force)
        self.write(path, is_checkpoint=False)

    def write(self, path: FilePath, is_checkpoint: bool) -> None:
        game, (clerk, lengths) = type(self.start), self.packed(is_checkpoint)
        columns: tuple[Array[Any], ...] = clerk.keys, clerk.shares, clerk.raw
        about: dict[str, Any] = {"rules": rules_of(game), "iterations": self.iterations}
        about |= {"information_sets": lengths[0], "stake": clerk.stake, "totals": self.totals}
        if self.appraisal and self.appraisal.iterations == self.iterations:
            about["exploitability"], about["exploitability_lower_bound"] = self.appraisal[1:]
        about |= {"checkpoint": True} if is_checkpoint else {}
        data = [column.items[:length].cast("B") for column, length in zip(columns, lengths)]
        write_compact(path, Saved(game.__name__, views_digest(self.start), about, data))

    def packed(self, is_checkpoint: bool = False) -> tuple[Clerk, tuple[int, int, int]]:
        """A clerk that holds the columns of a file, and their lengths."""
        clerk = Clerk(self.table)
        clerk.keys, clerk.shares = (
            Array("bits", len(self.table.index) // 2),
            Array("uint16", self._top),
        )
        clerk.raw, clerk.stake = Array("float32", self._top * is_checkpoint), self.stake or 1.0
        lengths = self._call(clerk, "pack", 1 if self.entries < _FEW_ENTRIES else _COARSE_STEP)
        return clerk, lengths

    @classmethod
    def load(
        cls, path: FilePath, start: Game, megabytes: float | None, compiled: bool
    ) -> "Blueprint":
        """With `megabytes` it is to be trained further. Otherwise it takes what it needs."""
        saved = read_compact(path)
        assert saved is not None
        check_fits(saved, start, path)
        keys, shares, raw = saved.columns
        count, numbers = len(keys) // 8, len(keys) // 8 + len(shares) + 2
        needed = max(count * _SLOT_BYTES / _FULLEST / _INDEX_SHARE, 4 * numbers / _NUMBERS_SHARE)
        if megabytes is not None and 2 * megabytes * 2**20 < needed:
            raise PlywiseError(
                f"To go on from {os.fspath(path)} takes memory={needed / 2**20:.0f}."
            )
        loaded = cls(start, max(megabytes or 0, needed / 2**20 + 0.01), compiled)
        loaded.table.index = new_index(loaded._slots_for(count))
        clerk = Clerk(loaded.table)
        clerk.keys, clerk.shares = _filled("bits", keys), _filled("uint16", shares)
        clerk.raw, clerk.stake = _filled("float32", raw), saved.about["stake"]
        loaded._top, loaded.entries = loaded._call(clerk, "unpack"), count
        loaded.iterations, loaded.totals = saved.about["iterations"], saved.about["totals"]
        loaded.stake = clerk.stake
        return loaded

    def _allot(self, trainer: Trainer, threads: int) -> None:
        slots = len(self.table.index) // 2
        if self.entries > slots * _FULLEST / 1.5 and slots < self._most_slots:
            clerk, slots = Clerk(self.table), self._slots_for(slots)
            clerk.keys, self.table.index = self.table.index, new_index(slots)
            self._call(clerk, "reindex")
        stretch = min(slots // threads, _LARGEST_STRETCH, len(self.table.numbers) - self._top)
        if self.entries > slots * _FULLEST:
            stretch = 0
        trainer.top, trainer.limit, trainer.reserve = self._top, self._top + stretch, stretch // 8
        self._top += stretch

    def _slots_for(self, entries: int) -> int:
        """Each size is half the next, so that growing never takes more than the memory allows."""
        slots = self._most_slots
        while slots // 2 >= max(_FIRST_SLOTS, 1.9 * entries):
            slots //= 2
        return slots

    def _call(self, clerk: Clerk, method: str, *arguments: int) -> Any:
        if not self.compiled:
            return getattr(clerk, method)(*arguments)
        return compile_methods(clerk, *Clerk.entry_points).call(clerk, method, *arguments)

    def _objection(self, path: FilePath) -> str | None:
        if (saved := read_compact(path, whole=False)) is None:
            return "holds something other than a strategy from mccfr"
        if saved.rules != views_digest(self.start):
            return f"holds a strategy for other rules, options or buckets of {saved.game}"
        theirs, ours = saved.about.get("exploitability"), self.appraisal and self.appraisal[1]
        if theirs is not None and ours is not None:
            is_better = theirs < ours and not saved.is_checkpoint()
            problem = (
                f"holds a better strategy, with exploitability {theirs:.2g} against {ours:.2g}"
            )
            return problem if is_better else None
        if (done := saved.about["iterations"]) > self.iterations:
            return f"holds a strategy from {done:,} iterations, and this has {self.iterations:,}"
        return None


def check_fits(saved: Saved, start: Game, path: FilePath) -> None:
    if saved.rules != views_digest(start):
        raise PlywiseError(
            f"{os.fspath(path)} holds a strategy for other rules, options or buckets "
            f"({saved.about.get('rules', saved.game)}), so it does not fit this "
            f"{type(start).__name__}. Solve the game again."
        )


def views_digest(start: Game) -> str:
    """What a few random games show of the rules, and of the keys that a strategy goes by."""
    dice, record, state = random.Random(0), list[object](), start
    group = type(start).bucket if offers(start, "bucket") else lambda view: view
    while len(record) < _PLIES_COMPARED or state is not start:
        if (utilities := utilities_of(state)) is not None or len(record) > 8 * _PLIES_COMPARED:
            record.append([round(utility, 6) for utility in utilities or ()])
            state = start
            continue
        moves = sorted(branches(state)[0], key=stable_key)
        with running_rules(state):
            seen = group(state.observe(state.player)) if state.player >= 0 else None
        record.append((state.player, len(moves), stable_key(seen)))
        state = after(state, moves[int(dice.random() * len(moves))])
    return f"{stable_key(record):016x}"


def _filled(kind: str, data: bytes) -> Array[Any]:
    size = Array[Any](kind, 1).items.itemsize
    column: Array[Any] = Array(kind, len(data) // size)
    column.block.bytes[:] = data
    return column
