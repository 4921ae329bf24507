"""The built-in games' boards. Each module's `sketch_board` is an ordinary hook."""

from importlib import import_module
from typing import Any


class _LazyHook:
    def __init__(self, module: str) -> None:
        self.module = module

    def __get__(self, state: object, game: type | None = None) -> Any:
        return import_module(f"{__name__}.{self.module}").sketch_board.__get__(state, game)


def hook(module: str) -> Any:
    """A module's `sketch_board` as a method, imported only when a picture is wanted."""
    return _LazyHook(module)
