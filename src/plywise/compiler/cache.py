"""Object code kept on disk. A file that is missing, damaged or unwritable only costs time."""

from __future__ import annotations

import contextlib
import hashlib
import os
import threading
from collections.abc import Callable
from pathlib import Path

MAX_BYTES = 256 << 20
_MAGIC = b"plywise code 1\n"
_SUFFIX = ".code"


def folder() -> Path:
    if chosen := os.environ.get("PLYWISE_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("plywise")


def load(key: str) -> bytes | None:
    try:
        content = (folder() / (key + _SUFFIX)).read_bytes()
    except OSError:
        return None
    seal_size = len(_seal(key, b""))
    body = content[seal_size:]
    return body if content[:seal_size] == _seal(key, body) else None


def has_passed(key: str, test: Callable[[], bool]) -> bool:
    """Run a slow test of some code, unless it has passed under this key before."""
    if load(key) is None:
        if not test():
            return False
        save(key, b"passed")
    return True


def save(key: str, body: bytes) -> None:
    """Readers see the whole file or none of it, however many processes write at once."""
    draft = folder() / f"{key}.{os.getpid()}.{threading.get_ident()}.draft"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_seal(key, body) + body)
        draft.replace(folder() / (key + _SUFFIX))
        _drop_oldest()
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()


def _seal(key: str, body: bytes) -> bytes:
    return _MAGIC + hashlib.sha256(key.encode() + body).digest()


def _drop_oldest() -> None:
    files = [(path.stat(), path) for path in folder().glob("*" + _SUFFIX)]
    total = 0
    for status, path in sorted(files, key=lambda pair: -pair[0].st_mtime):
        total += status.st_size
        if total > MAX_BYTES:
            path.unlink()
