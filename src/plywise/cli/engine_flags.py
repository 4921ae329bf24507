"""An engine's options as a command's flags."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from plywise.cli.options import Interpret
from plywise.engine.options import OPTIONS

Command = Callable[..., None]

_INTERPRET = "interpret"


def engine_flags(*names: str) -> Callable[[Command], Command]:
    """Give a command these options, or else all that can be typed, in place of its `**keywords`.

    It gets only those that were given. `compiled` is the flag `--interpret`.
    """
    chosen = names or [name for name, option in OPTIONS.items() if option.typed_as]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: arguments.pop(name, None) for name in chosen}
            if arguments.pop(_INTERPRET, False):
                arguments["compiled"] = False
            given = {name: v for name, v in given.items() if v is not None and v is not False}
            command(**arguments, **given)

        *own, _ = inspect.signature(command, eval_str=True).parameters.values()
        run.__signature__ = inspect.Signature([*own, *map(_flag, chosen)])  # type: ignore[attr-defined]
        return run

    return decorate


def _flag(name: str) -> inspect.Parameter:
    option = OPTIONS[name]
    kind: Any = option.typed_as
    flag = Option(f"--{name}", metavar=option.metavar, help=option.help)
    annotation: Any = Annotated[kind if kind is bool else kind | None, flag]
    if name == "compiled":
        name, annotation = _INTERPRET, Interpret
    default = False if kind is bool else None
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )
