"""The one place where a user's bytes become text."""

import codecs
import io
import json
import os
import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from plywise.core.errors import PlywiseError

LONGEST_LINE = 32_000_000  # characters
LARGEST_HELD = 256_000_000  # bytes, of a file that is not streamed
STANDARD_INPUT = "-"

FilePath = str | os.PathLike[str]

_CHUNK = 1 << 16
_STRETCH = 1 << 12
_BYTES_EXAMINED = 1 << 16
# The ends of tags and comments, and a draw written with half signs. A brace counts only beside a
# space, since in East Asian encodings it may also be a character's second byte.
_NOT_PROSE = re.compile(rb'"|[{}] | [{}]|\xbd-\xbd')
_DECLARATION = re.compile(rb"(?<![A-Z])CA\s*\[\s*([-\w]{1,30})\s*\]")  # SGF's
# Files that claim a national standard are written in its Windows superset.
_SUPERSETS = {"gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "iso8859-1": "cp1252"}


def encoding_of(path: FilePath) -> str:
    """The encoding in which a `rereadable` file is read."""
    with _open_bytes(path) as binary:
        return _encoding(binary)


def read_lines(path: FilePath, *, keep_ends: bool = False) -> Iterator[str]:
    """Stream a file's lines, by default without their ends."""
    with _open_text(path, keep_ends) as text:
        while line := text.readline(LONGEST_LINE + 1):
            body = line.rstrip("\r\n")
            # Joined files have byte-order marks and DOS's end mark inside, and some programs
            # write a C string's final zero.
            bare = _checked(path, body.strip("\ufeff\x1a").removesuffix("\0"))
            if len(line) > LONGEST_LINE:
                raise PlywiseError(f"{path} has a line of over {LONGEST_LINE:,} characters.")
            yield bare + line[len(body) :] if keep_ends else bare


def numbered_lines(path: FilePath, *, keep_ends: bool = False) -> Iterator[tuple[int, str]]:
    """`read_lines`, each with its number. `path` may be an `Excerpt`."""
    if isinstance(path, Excerpt):
        return ((number, f"{line}\n" if keep_ends else line) for number, line in path.lines)
    return enumerate(read_lines(path, keep_ends=keep_ends), start=1)


def read_text(path: FilePath, longest: int = LARGEST_HELD) -> str:
    """A whole file of up to `longest` characters, with line feeds for its line ends."""
    chunks: list[str] = []
    length = 0
    with _open_text(path) as text:
        while chunk := text.read(_CHUNK):
            chunks.append(_checked(path, chunk.removesuffix("\0")))
            if (length := length + len(chunks[-1])) > longest:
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


class Excerpt(os.PathLike[str]):
    """Some numbered lines of a file, which a reader takes for all of it."""

    def __init__(self, path: FilePath, lines: list[tuple[int, str]]) -> None:
        self._path, self.lines = path, lines

    def __fspath__(self) -> str:
        return os.fspath(self._path)

    def __str__(self) -> str:
        return str(self._path)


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
def _open_text(path: FilePath, keep_ends: bool = False) -> Iterator[TextIO]:
    with _open_bytes(path) as binary:
        encoding = _encoding(binary)
        try:
            with io.TextIOWrapper(binary, encoding, newline="" if keep_ends else None) as text:
                yield text
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 30) : error.end + 10]
            raise PlywiseError(
                f"{path} is not all text in one encoding: it begins as {encoding}, "
                f"but has {near.decode(encoding, 'replace')!a}. Save it as UTF-8."
            ) from None


def _encoding(binary: io.BufferedReader) -> str:
    """Unicode is certain, so it comes before what a file declares, and that before a guess."""
    # JSON's test for UTF-16 and UTF-32 suits any text that begins with ASCII or a byte-order mark.
    if (unicode := json.detect_encoding(binary.peek(4)[:4])) != "utf-8":
        return unicode
    head, sample = binary.peek(), _sample(binary)
    for encoding in filter(None, ("utf-8", _declared(head + sample))):
        with suppress(UnicodeDecodeError):
            codecs.getincrementaldecoder(encoding)().decode(sample)  # It may end in mid-letter.
            return encoding

    # Moves and results are in no language, and would drown a name or two.
    passages = b"".join(part + b"\n" for part in _NOT_PROSE.split(sample) if not part.isascii())
    if not passages:
        return "cp1252"  # Its only bytes past ASCII are that encoding's half signs.

    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(passages, encoding_era=era, prefer_superset=True)["encoding"] or "utf-8"


def _declared(data: bytes) -> str | None:
    """The encoding that a file names, if Python knows it and the name can be written in it."""
    if named := _DECLARATION.search(data):
        with suppress(LookupError, UnicodeError):
            encoding = codecs.lookup(named[1].decode()).name
            if b"(;CA".decode(encoding) == "(;CA":
                return _SUPERSETS.get(encoding, encoding)
    return None


def _sample(binary: io.BufferedReader) -> bytes:
    """The first stretches that are not ASCII, or what a pipe holds so far. Nothing is used up."""
    if not binary.seekable():
        return binary.peek()
    start, sample = binary.tell(), b""
    while len(sample) < _BYTES_EXAMINED and binary.tell() < LARGEST_HELD:
        if not (chunk := binary.read(_STRETCH) + binary.readline(_CHUNK)):
            sample += b"\n"  # So that a last byte is not taken for half a letter.
            break
        if not chunk.isascii():
            sample += chunk
    binary.seek(start)
    return sample


def _checked(path: FilePath, text: str) -> str:
    if "\0" in text:
        raise PlywiseError(f"{path} is not a text file. Save it as UTF-8.")
    return text


def _check_size(path: FilePath, size: int) -> None:
    if size > LARGEST_HELD:
        raise PlywiseError(f"{path} has over {LARGEST_HELD:,} bytes, which is the limit.")
