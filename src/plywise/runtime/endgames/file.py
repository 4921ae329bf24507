"""A database's file: a line of JSON, a record for each table, and a last record with none.

A record is three words (the bytes of its facts, those of its table, and a checksum), its facts as
JSON, and its table. Everything is padded to whole words.
"""

import json
import mmap
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from io import BytesIO
from typing import Any, BinaryIO, Final, NamedTuple

from plywise.compiler import Array
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.runtime.endgames.identity import identity_of
from plywise.runtime.endgames.lookup import key_of_slice
from plywise.runtime.endgames.tables import Tables
from plywise.runtime.profile import traits_of
from plywise.storage.documents import parse_first_line
from plywise.storage.text import FilePath

FORMAT: Final = "plywise-endgames"
VERSION: Final = 1

_FRAME = struct.Struct("<QQQ")
_PIECE = 1 << 20  # bytes read at a time


class Summary(NamedTuple):
    """A table's facts. Results are the mover's."""

    slice: Any
    """None in a table of keyed positions."""
    name: str
    wins: int
    draws: int
    losses: int
    longest_win: int | None
    longest_loss: int | None
    keys: int = 0
    """The words before the table that hold keys."""


class Record(NamedTuple):
    summary: Summary | None
    start: int
    table: int
    end: int


def first_line(game: type[Game]) -> bytes:
    header = {"format": FORMAT, "version": VERSION, "game": game.__name__}
    return _padded(header | {"rules": identity_of(game)})


def framed(summary: Summary | None, *parts: bytes | memoryview) -> bytes:
    """A record, from the parts of its table."""
    checksum = zlib.crc32(facts := _padded(summary and summary._asdict()))
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return b"".join([_FRAME.pack(len(facts), sum(map(len, parts)), checksum), facts, *parts])


def read_header(file: BinaryIO, name: str) -> dict[str, Any]:
    header = parse_first_line(file.readline(1 << 12), name, FORMAT, VERSION)
    if header is None:
        raise PlywiseError(f"{name} is not an endgame database. `plywise endgames` builds one.")
    return header


def check_suits(game: type[Game]) -> None:
    if not (traits := traits_of(game)).is_plain():
        raise PlywiseError(
            f"Endgame databases are not for {game.__name__}, which has {traits.describe()}."
        )


def check_rules(header: dict[str, Any], name: str, game: type[Game]) -> None:
    if header.get("rules") != identity_of(game):
        built_for = f"{header.get('game')!s:.80}"
        is_kin = built_for in [base.__name__ for base in game.__mro__]
        raise PlywiseError(
            f"{name} was built for {'other rules or options of ' * is_kin}{built_for}, so it does "
            f"not fit this {game.__name__}. Run `plywise endgames` on these rules."
        )


def sound_records(file: BinaryIO) -> Iterator[Record]:
    """Those from here on, as far as the first that is damaged or cut short."""
    while (start := file.tell()) % 8 == 0 and len(frame := file.read(_FRAME.size)) == _FRAME.size:
        facts_size, left, expected = _FRAME.unpack(frame)
        facts = file.read(min(facts_size, _PIECE))
        table, checksum = file.tell(), zlib.crc32(facts)
        while piece := file.read(min(left, _PIECE)):
            left, checksum = left - len(piece), zlib.crc32(piece, checksum)
        if left or checksum != expected or not 0 < len(facts) == facts_size:
            return
        found = json.loads(facts)
        if found and isinstance(found["slice"], list):
            found["slice"] = tuple(found["slice"])
        yield Record(found and Summary(**found), start, table, file.tell())


def tables_in(buffer: mmap.mmap | bytearray, records: Iterable[Record] | None = None) -> Tables:
    """Without `records`, the buffer holds only records."""
    slices, keyed = {}, []
    for summary, _, table, _ in sound_records(BytesIO(buffer)) if records is None else records:
        if summary and summary.slice is None:
            keyed.append(table // 8 + summary.keys)
        elif summary:
            slices[key_of_slice(summary.slice)] = table // 8
    return Tables(Array.over(buffer, "bits"), slices, keyed)


class Database:
    """A whole and sound file. Its tables are mapped, and so read only where they are used."""

    def __init__(self, name: str) -> None:
        self.name = name
        with open(name, "rb") as file:
            self.header = read_header(file, name)
            self.records = list(sound_records(file))
            last = self.records.pop() if self.records else None
            if last is None or last.summary or last.end != os.fstat(file.fileno()).st_size:
                raise PlywiseError(
                    f"{name} is damaged, cut short or unfinished. A database is a binary file: "
                    "copy it as it is, or run `plywise endgames` again."
                )
            self._pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)

    @cached_property
    def tables(self) -> Tables:
        return tables_in(self._pages, self.records)

    def check_fits(self, game: type[Game]) -> None:
        check_suits(game)
        check_rules(self.header, self.name, game)

    def __reduce__(self) -> tuple[Any, ...]:
        return read_database, (os.path.abspath(self.name),)


def read_database(path: FilePath) -> Database:
    name = os.fspath(path)
    try:
        status = os.stat(name)
        return _opened(name, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError as error:
        raise PlywiseError(f"Cannot read {name}: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _opened(name: str, *edition: int) -> Database:
    """The same file gives the same object, so that it is checked once."""
    return Database(name)


def _padded(data: object) -> bytes:
    text = json.dumps(data).encode()
    return text + b" " * (-(len(text) + 1) % 8) + b"\n"
