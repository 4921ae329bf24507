"""The one place where a file is replaced, and where it is decided whether it may be."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from plywise.core.errors import PlywiseError
from plywise.storage.text import FilePath

Objection = Callable[[FilePath], str | None]
"""Why a file must stay, such as "holds a bigger book", or None if nothing would be lost with it.

It may instead raise a reader's `PlywiseError`, which says why the file is not of the right kind.
"""

CURE = "Name another file, or replace it with --force (in Python, force=True)."
_BYTES_SEARCHED = 1 << 22


def check_output(
    path: FilePath, objection: Objection, *, force: bool, inputs: Iterable[FilePath | None] = ()
) -> None:
    """Refuse a file that cannot be written or, without `force`, one that should not be.

    Call it before the work. A file that is missing or empty is free.
    """
    _check_writable(path)
    if force or not os.path.exists(path):
        return
    try:
        if is_among(path, inputs):
            reason: str | None = "is also an input"
        else:
            reason = objection(path) if os.path.getsize(path) else None
    except OSError as error:
        reason = f"cannot be read ({error.strerror})"
    except PlywiseError as error:
        raise PlywiseError(f"{error}\nThe file is left as it is. {CURE}") from None
    if reason is not None:
        raise PlywiseError(f"{os.fspath(path)} {reason}, so it is left as it is. {CURE}")


def unless_marked(mark: bytes, kind: str) -> Objection:
    """Objects to any file but our own `kind`, which has the pattern `mark` near its start."""

    def objection(path: FilePath) -> str | None:
        with open(path, "rb") as file:
            return None if re.search(mark, file.read(_BYTES_SEARCHED)) else f"is not {kind}"

    return objection


def is_among(path: FilePath, others: Iterable[FilePath | None]) -> bool:
    """Whether one of `others` is the same file, by any name or link. It need not exist yet."""
    return any(
        os.path.samefile(path, other)
        if os.path.exists(path) and os.path.exists(other)
        else os.path.realpath(path) == os.path.realpath(other)
        for other in others
        if other is not None
    )


@contextmanager
def write_atomically(path: FilePath) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` only if the block ends well.

    Bytes go to its `buffer`.
    """
    _check_writable(path)
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f"plywise-{os.urandom(6).hex()}.tmp")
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


def _check_writable(path: FilePath) -> None:
    folder = os.path.dirname(path) or os.curdir
    if os.path.isdir(os.path.realpath(path)):
        problem = "it is a folder"
    elif os.path.exists(path) and not os.path.isfile(path):
        problem = "it is not a file"
    elif os.path.exists(path) and not os.access(path, os.W_OK):
        problem = "it is read-only"
    elif not os.path.isdir(folder):
        problem = f"there is no folder {folder}"
    elif not os.access(folder, os.W_OK):
        problem = f"the folder {folder} is read-only"
    else:
        return
    raise PlywiseError(f"Cannot write {os.fspath(path)}: {problem}.")
