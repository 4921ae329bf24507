"""What `Game` and `Result` offer to users, but higher layers carry out.

The core imports none of those. The package's `__init__` says where each function lives.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

HOMES: dict[str, str] = {}


def service(name: str) -> Callable[..., Any]:
    """A function, whose module is imported when it is first needed."""
    function: Callable[..., Any] = getattr(import_module(HOMES[name]), name)
    return function
