"""The one place where a user's file becomes text."""

import codecs
import io
import os
from collections.abc import Iterator

from plywise.core.errors import PlywiseError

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


def read_lines(path: str | os.PathLike[str]) -> Iterator[str]:
    """Stream a file's lines without their ends, whichever system saved it.

    A byte-order mark names the encoding. Otherwise it is UTF-8, and bytes that are not are Latin-1.
    """
    try:
        with open(path, "rb") as binary:
            start = binary.peek(4)
            encoding = next((name for mark, name in _MARKS if start.startswith(mark)), "utf-8-sig")
            for line in io.TextIOWrapper(binary, encoding, errors=_LATIN_1):
                if "\0" in line:
                    raise PlywiseError(f"{path} is not a text file. Save it as UTF-8.")
                yield line.removesuffix("\n")
    except OSError as error:
        raise PlywiseError(f"Cannot read {path}: {error.strerror}.") from None
