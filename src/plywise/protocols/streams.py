"""Lines in and out of a client's pipes."""

import locale
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from plywise.storage.text import LONGEST_LINE

_CHUNK = 1 << 16
_LONGEST_REMARK = 500


def read_lines(source: IO[bytes], ends: bytes = rb"[\r\n]") -> Iterator[str]:
    """Each line as soon as it ends, by default in LF, CR or both.

    A line past the limit ends the input: whatever sends it is no client.
    """
    read, unfinished = getattr(source, "read1", source.read), bytearray()
    with suppress(OSError):
        while chunk := read(_CHUNK):
            *tails, rest = re.split(ends, chunk)
            for tail in tails:
                yield _decode(unfinished + tail)
                unfinished.clear()
            unfinished += rest
            if len(unfinished) > LONGEST_LINE:
                print(f"A command has over {LONGEST_LINE:,} characters.", file=sys.stderr)
                return
    yield _decode(unfinished)


def _decode(line: bytearray) -> str:
    """A client that does not send UTF-8 names its files in this computer's own encoding."""
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode(locale.getencoding(), "surrogateescape")


class Writer:
    """Sends whole lines from any thread. A client that has gone is not an error."""

    def __init__(self, sink: IO[bytes]) -> None:
        self._sink = sink
        self._lock = threading.Lock()

    def send(self, *lines: str) -> None:
        data = "".join(f"{line}\n" for line in lines).encode("ascii", "backslashreplace")
        with self._lock, suppress(OSError):
            while data:  # An unbuffered stream may take only a part.
                data = data[self._sink.write(data) :]
            self._sink.flush()


def one_line(message: object) -> str:
    """A message that may quote the client, made short and safe to send."""
    return " ".join(str(message).split())[:_LONGEST_REMARK]
