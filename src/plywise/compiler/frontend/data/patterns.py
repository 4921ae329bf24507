"""From a regular expression, as Python's own parser reads it, to the prelude's steps."""

import re
from importlib import import_module
from typing import Any

from plywise.compiler.errors import NotCompilable
from plywise.compiler.prelude import patterns as steps

_parser, _compiler = import_module("re._parser"), import_module("re._compiler")

_CHARACTERS = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
_MOST_COPIES = 12  # of a part that repeats
_ANCHORS = {
    "AT_END": r"(?=\n?\Z)",
    "AT_BOUNDARY": r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))",
}
_LINE_ANCHORS = {"AT_BEGINNING": r"(?<![^\n])", "AT_END": r"(?![^\n])"}


def stand_in(pattern: re.Pattern[Any]) -> steps.Pattern:
    if not isinstance(pattern.pattern, str):
        raise NotCompilable("a pattern of bytes cannot be compiled")
    parts = _parser.parse(pattern.pattern, pattern.flags)
    return steps.Pattern(pattern, _chain(parts, steps.Step(is_last=True), pattern.flags))


def _chain(parts: Any, then: Any, flags: int) -> Any:
    for count, (operation, argument) in enumerate(reversed(parts), 1):
        # Steps are inlined into one another, which has a limit.
        then = _step(operation, argument, then if count % 16 else steps.Shared(then), flags)
    return then


def _step(operation: Any, argument: Any, then: Any, flags: int) -> Any:
    match operation.name, argument:
        case name, _ if name in _CHARACTERS:
            return steps.Run(_one_character([(operation, argument)], flags), 1, 1, True, then)
        case "MAX_REPEAT" | "MIN_REPEAT" as name, (fewest, most, body):
            return _repeat(body, fewest, int(most), name == "MAX_REPEAT", then, flags)
        case "BRANCH", (_, branches):
            shared = steps.Shared(then)
            *others, chain = (_chain(branch, shared, flags) for branch in branches)
            for other in reversed(others):
                chain = steps.Either(other, chain)
            return chain
        case "SUBPATTERN", (group, added, removed, body):
            inner = (flags | added) & ~removed
            if group is None:
                return _chain(body, then, inner)
            return steps.Mark(2 * group, _chain(body, steps.Mark(2 * group + 1, then), inner))
        case "GROUPREF", group if not flags & re.IGNORECASE:
            return steps.Again(group, then)
        case "ASSERT" | "ASSERT_NOT" as name, (direction, body):
            back = body.getwidth()[0] if direction < 0 else 0
            return steps.Look(_chain(body, steps.Step(), flags), back, name == "ASSERT", then)
        case "AT", place if place.name != "AT_NON_BOUNDARY":
            spellings = _ANCHORS | _LINE_ANCHORS if flags & re.MULTILINE else _ANCHORS
            if place.name in spellings:
                return _chain(_parser.parse(spellings[place.name]), then, flags)
            return steps.Edge(place.name.startswith("AT_BEGINNING"), then)
    raise NotCompilable("this regular expression cannot be compiled")


def _repeat(body: Any, fewest: int, most: int, is_greedy: bool, then: Any, flags: int) -> Any:
    if len(body) == 1 and body[0][0].name in _CHARACTERS:
        return steps.Run(_one_character(body.data, flags), fewest, most, is_greedy, then)
    is_endless = most == _parser.MAXREPEAT
    if (fewest if is_endless else most) > _MOST_COPIES or (most > 1 and not body.getwidth()[0]):
        raise NotCompilable("this repetition in a regular expression cannot be compiled")

    def optionally(rest: Any) -> Any:
        ways = _chain(body, rest, flags), onwards
        return steps.Either(*ways[:: 1 if is_greedy else -1])

    chain = onwards = steps.Shared(then) if fewest < most else then
    if is_endless:
        chain = steps.Loop()
        chain.then = optionally(chain)
    for _ in range(0 if is_endless else most - fewest):
        chain = optionally(chain)
    for _ in range(fewest):
        chain = _chain(body, chain, flags)
    return chain


def _one_character(parts: list[Any], flags: int) -> Any:
    state = _parser.State()
    state.flags = flags
    return _compiler.compile(_parser.SubPattern(state, parts), flags)
