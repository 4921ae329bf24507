"""Programs written against a release keep working: no name, argument, flag or route goes away.

`released.txt` lists them. To add one, add its line.
"""

import dataclasses
import inspect
import re
from pathlib import Path

import typer.main

import plywise
from plywise import adapters, cli
from plywise.checks.report import Finding, Report
from plywise.core.hooks import HOOKS
from plywise.engine.options import OPTIONS
from plywise.explanations import Explanation
from plywise.games.registry import BUILT_INS
from plywise.learning.tuning import TuneResult
from plywise.matches.result import Effort, MatchResult
from plywise.pictures import Sketch
from plywise.web.app import create_app

HERE = Path(__file__).parent
HANDED_OUT = [Effort, Explanation, Finding, MatchResult, Report, Sketch, TuneResult]
INTERNAL = {"Report.warn", "MatchResult.comparison", "MatchResult.score_fields"}


def arguments(name, function):
    """Those that may be given by position are listed with it, since it must not change either."""
    yield name
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(p for p in parameters if not p.name.startswith("_")):
        if parameter.kind is parameter.KEYWORD_ONLY:
            yield f"{name}({parameter.name}=)"
        elif parameter.kind is not parameter.VAR_KEYWORD:
            yield f"{name}({place}: {parameter.name})"


def members(kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    for name in {*vars(kind), *inspect.get_annotations(kind), *(field.name for field in fields)}:
        value, label = getattr(kind, name, None), f"{kind.__name__}.{name}"
        if not name.startswith("_") and label not in INTERNAL:
            yield from arguments(label, value) if inspect.isroutine(value) else [label]


def flags(name, command):
    yield name
    for parameter in command.params:
        spellings = (*parameter.opts, *parameter.secondary_opts)
        yield from (f"{name} {flag}" for flag in spellings if flag.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", inner)


def surface():
    for name in plywise.__all__:
        value = getattr(plywise, name)
        yield from arguments(name, value) if inspect.isfunction(value) else [name]
        if inspect.isclass(value):
            yield from members(value)
    for kind in HANDED_OUT:
        yield from members(kind)
    yield from (f"adapters.{name}" for name in adapters.__all__)
    yield from (f"Engine({option}=)" for option in OPTIONS)
    yield from (f"Game.{hook}" for hook in HOOKS)
    for name, game in BUILT_INS.items():
        yield f"games.{game.module}.{game.class_name}"
        yield from (f"load {name}{option}" for option in ["", *(f":{o}" for o in game.options)])
    yield from flags("plywise", typer.main.get_command(cli.application()))
    yield from (f"serve {route.path}" for route in create_app().routes)


def test_the_public_names_are_those_released():
    released, present = set((HERE / "released.txt").read_text().splitlines()), set(surface())
    assert not released - present, "These were released, and must be kept."
    assert not present - released, "These would be kept for good. If that is meant, list them."


def test_the_reference_has_every_name_option_and_hook():
    quoted = " ".join(re.findall("`(.*?)`", (HERE.parent / "docs/api.md").read_text("utf-8")))
    fields = [field.name for field in dataclasses.fields(plywise.Result)]
    wanted = {*plywise.__all__, *OPTIONS, *HOOKS, *fields}
    assert not wanted - set(re.findall(r"\w+", quoted))
