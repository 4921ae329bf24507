"""Lines in and out of a client's pipes."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

_CHUNK = 1 << 16
_LONGEST_REMARK = 500


def read_lines(source: IO[bytes], ends: bytes = rb"[\r\n]") -> Iterator[str]:
    """Each line as soon as it ends, by default in LF, CR or both. Bad bytes become U+FFFD."""
    read, unfinished = getattr(source, "read1", source.read), bytearray()
    with suppress(OSError):
        while chunk := read(_CHUNK):
            *tails, rest = re.split(ends, chunk)
            for tail in tails:
                yield (unfinished + tail).decode("utf-8-sig", "replace")
                unfinished.clear()
            unfinished += rest
    yield unfinished.decode("utf-8-sig", "replace")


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
