"""Engines that stay with a worker from task to task, since a new one must load its code."""

import threading
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from plywise.core.game import Game
from plywise.engine.engine import Engine

_SPARE_ENGINES = 4
_this_thread = threading.local()


class _Closable(Protocol):
    def close(self) -> None: ...


_Program = TypeVar("_Program", bound=_Closable)


def kept_engine(game: type[Game], options: dict[str, Any], slot: int = 0, among: int = 1) -> Engine:
    """This thread's engine with these options. A task that needs several gives each a `slot`."""
    engines: dict[object, Engine] = vars(_this_thread).setdefault("engines", {})
    key = game, slot, repr(options)
    engine = engines[key] = engines.pop(key) if key in engines else Engine(**options)
    engine._clock.can_wait = True
    for oldest in list(engines)[: -among - _SPARE_ENGINES]:
        del engines[oldest]
    return engine


def kept_program(key: object, start: Callable[[], _Program]) -> _Program:
    """This thread's outside engine of that key. It runs until the engines are released."""
    programs: dict[object, _Program] = vars(_this_thread).setdefault("programs", {})
    if key not in programs:
        programs[key] = start()
    return programs[key]


def release_engines() -> None:
    """Free this thread's engines. They hold tables, and code from rules that may be changed."""
    vars(_this_thread).pop("engines", None)
    for program in vars(_this_thread).pop("programs", {}).values():
        program.close()
