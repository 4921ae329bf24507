"""The one place where a file is replaced."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from plywise.core.errors import PlywiseError
from plywise.core.text import FilePath


@contextmanager
def write_atomically(path: FilePath) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` only if the block ends well.

    Bytes go to its `buffer`.
    """
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f"plywise-{os.urandom(6).hex()}.tmp")
    if os.path.exists(path) and not os.path.isfile(path):
        raise PlywiseError(f"Cannot write {os.fspath(path)}: it is not a file.")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise PlywiseError(f"Cannot write {os.fspath(path)}: it is read-only.")
    try:
        with open(draft, "x", encoding="utf-8", errors="replace", newline="\n") as file:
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
