"""The one place where a user's file becomes text, and where a file is replaced."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from plywise.core.errors import PlywiseError

LONGEST_LINE = 32_000_000  # characters

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LATIN_1 = "plywise-latin-1"


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error(_LATIN_1, _as_latin_1)


def read_lines(
    path: str | os.PathLike[str], declared: str | None = None, *, keep_ends: bool = False
) -> Iterator[str]:
    """Stream a file's lines without their ends, whichever system saved it.

    A byte-order mark names the encoding. Otherwise it is the `declared` one or UTF-8, and bytes
    that are not are Latin-1.
    """
    try:
        with open(path, "rb") as binary:
            start = binary.peek(4)
            encoding = next((name for mark, name in _MARKS if start.startswith(mark)), declared)
            newline = "" if keep_ends else None
            text = io.TextIOWrapper(binary, encoding or "utf-8-sig", _LATIN_1, newline)
            while line := text.readline(LONGEST_LINE + 1):
                if len(line) > LONGEST_LINE:
                    raise PlywiseError(f"{path} has a line of over {LONGEST_LINE:,} characters.")
                # Some programs write a C string's final zero too.
                bare = line.rstrip("\r\n")
                line = bare.removesuffix("\0") + line[len(bare) :] * keep_ends
                if "\0" in line:
                    raise PlywiseError(f"{path} is not a text file. Save it as UTF-8.")
                yield line
    except OSError as error:
        raise PlywiseError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def write_atomically(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` only if the block ends well.

    Bytes go to its `buffer`.
    """
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    if os.path.exists(path) and not os.path.isfile(path):
        raise PlywiseError(f"Cannot write {os.fspath(path)}: it is not a file.")
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as file:
            with suppress(OSError):
                os.chmod(draft, os.stat(target).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BrokenPipeError:
        raise  # Standard output was closed meanwhile, which is not this file's fault.
    except OSError as error:
        raise PlywiseError(f"Cannot write {os.fspath(path)}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            os.remove(draft)
