"""The one place where a user's bytes become text.

Nothing is guessed from statistics, which go wrong on text as short as a position. The first bytes
tell UTF-16 and UTF-32, all else is UTF-8, and a byte that cannot be is Windows's Latin-1.
"""

import codecs
import io
import json
import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from plywise.core.errors import PlywiseError

LONGEST_LINE = 32_000_000  # characters
LARGEST_HELD = 256_000_000  # bytes, of a file that is not streamed
STANDARD_INPUT = "-"

FilePath = str | os.PathLike[str]

_CHUNK = 1 << 20
_WINDOWS = "plywise-windows"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS, _as_windows)


def decode(line: bytes | bytearray) -> str:
    """A line of a protocol."""
    return line.decode("utf-8-sig", _WINDOWS)


def read_lines(
    path: FilePath, declared: str | None = None, *, keep_ends: bool = False
) -> Iterator[str]:
    """Stream a file's lines without their ends. An encoding that it `declared` replaces UTF-8."""
    with _open_text(path, declared, keep_ends) as text:
        while line := text.readline(LONGEST_LINE + 1):
            body = line.rstrip("\r\n")
            # Joined files have byte-order marks and DOS's end mark inside, and some programs
            # write a C string's final zero.
            bare = _checked(path, body.strip("\ufeff\x1a").removesuffix("\0"))
            if len(line) > LONGEST_LINE:
                raise PlywiseError(f"{path} has a line of over {LONGEST_LINE:,} characters.")
            yield bare + line[len(body) :] * keep_ends


def read_text(path: FilePath, longest: int = LARGEST_HELD) -> str:
    """A whole file of up to `longest` characters, with line feeds for its line ends."""
    chunks: list[str] = []
    with _open_text(path) as text:
        while chunk := text.read(_CHUNK):
            chunks.append(_checked(path, chunk.removesuffix("\0")))
            if sum(map(len, chunks)) > longest:
                raise PlywiseError(f"{path} has over {longest:,} characters, which is the limit.")
    return "".join(chunks)


def rereadable(path: FilePath) -> FilePath:
    """A file itself, or a copy of all that comes down a pipe."""
    return path if os.fspath(path) != STANDARD_INPUT and os.path.isfile(path) else _Copy(path)


def held(path: FilePath) -> FilePath:
    """A file that is small enough to be kept in memory."""
    path = rereadable(path)
    _check_size(path, os.path.getsize(path))
    return path


class _Copy(os.PathLike[str]):
    """A temporary file that messages call by the name of its source."""

    def __init__(self, source: FilePath) -> None:
        import tempfile

        self._name = str(source)
        with _open_bytes(source) as pipe, tempfile.NamedTemporaryFile(delete=False) as copy:
            self._path = copy.name
            weakref.finalize(self, os.remove, copy.name)
            while chunk := pipe.read(_CHUNK):
                _check_size(source, copy.tell() + len(chunk))
                copy.write(chunk)

    def __fspath__(self) -> str:
        return self._path

    def __str__(self) -> str:
        return self._name


@contextmanager
def _open_bytes(path: FilePath) -> Iterator[io.BufferedReader]:
    piped = os.fspath(path) == STANDARD_INPUT
    if "\0" in os.fspath(path):
        raise PlywiseError(f"{os.fspath(path)!r} is not the name of a file.")
    try:
        with open(0 if piped else path, "rb", closefd=not piped) as binary:
            yield binary
    except OSError as error:
        raise PlywiseError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def _open_text(
    path: FilePath, declared: str | None = None, keep_ends: bool = False
) -> Iterator[TextIO]:
    with _open_bytes(path) as binary:
        # JSON's rule holds for all our formats, since each begins with a mark or with ASCII.
        found = json.detect_encoding(binary.peek(4)[:4])
        encoding = declared if declared and found == "utf-8" else found
        with io.TextIOWrapper(binary, encoding, _WINDOWS, "" if keep_ends else None) as text:
            yield text


def _checked(path: FilePath, text: str) -> str:
    if "\0" in text:
        raise PlywiseError(f"{path} is not a text file. Save it as UTF-8.")
    return text


def _check_size(path: FilePath, size: int) -> None:
    if size > LARGEST_HELD:
        raise PlywiseError(f"{path} has over {LARGEST_HELD:,} bytes, which is the limit.")
