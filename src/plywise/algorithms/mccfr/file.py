"""A large strategy's file: a line of JSON for people, then compressed and checksummed columns."""

import json
import os
import sys
import zlib
from typing import Any, Final, NamedTuple

from plywise.core.errors import PlywiseError
from plywise.storage.documents import parse_first_line
from plywise.storage.text import FilePath
from plywise.storage.writing import write_atomically

FORMAT: Final = "plywise-strategy"
VERSION: Final = 2

_ITEM_SIZES: Final = 8, 2, 4
_LONGEST_HEADER: Final = 1 << 16


class Saved(NamedTuple):
    game: str
    rules: str
    """A digest of how the game plays, and of what its players observe."""
    about: dict[str, Any]
    """It has `iterations`, `stake`, and the start's `values`."""
    columns: list[Any]
    """A `Clerk`'s keys, shares and raw entries. Only a checkpoint has the last."""

    def is_checkpoint(self) -> bool:
        return bool(self.about.get("checkpoint"))


def write_compact(path: FilePath, saved: Saved) -> None:
    sizes = [len(column) for column in saved.columns]
    header = {"format": FORMAT, "version": VERSION, "game": saved.game, "rules": saved.rules}
    line = json.dumps(header | {"about": saved.about, "sizes": sizes}).encode() + b"\n"
    # A checkpoint is written often, and its regrets would hardly shrink.
    packer = zlib.compressobj(0 if saved.is_checkpoint() else 6)
    with write_atomically(path) as file:
        file.buffer.write(line + packer.compress(line))
        for size, column in zip(_ITEM_SIZES, map(bytes, saved.columns)):
            for byte in _planes(size):
                file.buffer.write(packer.compress(column[byte::size]))
        file.buffer.write(packer.flush())


def read_compact(path: FilePath, *, whole: bool = True) -> Saved | None:
    """None for any other kind of file, such as a strategy of version 1."""
    name = os.fspath(path)
    try:
        with open(path, "rb") as file:
            line = file.readline(_LONGEST_HEADER)
            header = parse_first_line(line, name, FORMAT, VERSION)
            if header is None or "sizes" not in header:
                return None
            saved = Saved(header["game"], header["rules"], dict(header["about"]), [])
            if not whole:
                return saved
            unpacker = zlib.decompressobj()
            body = memoryview(
                unpacker.decompress(file.read(), len(line) + sum(header["sizes"]) + 1)
            )
        if unpacker.eof and body[: len(line)] == line:
            start = len(line)
            for item_size, size in zip(_ITEM_SIZES, header["sizes"], strict=True):
                saved.columns.append(_interleaved(body[start : start + size], item_size))
                start += size
            return saved
    except OSError as error:
        raise PlywiseError(f"Cannot read {name}: {error.strerror}.") from None
    except (zlib.error, ValueError, TypeError, KeyError, OverflowError):
        pass
    raise PlywiseError(
        f"{name} is damaged or cut short. This strategy is a binary file: copy it as it is, "
        "and not through an editor."
    )


def _planes(size: int) -> range:
    """A column is stored as each number's lowest byte, then the next, which compresses well."""
    return range(size)[:: 1 if sys.byteorder == "little" else -1]


def _interleaved(planes: memoryview, size: int) -> bytearray:
    column, count = bytearray(len(planes)), len(planes) // size
    for place, byte in enumerate(_planes(size)):
        column[byte::size] = planes[place * count : (place + 1) * count]
    return column
