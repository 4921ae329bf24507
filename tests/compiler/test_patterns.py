"""Regular expressions, against `re` itself."""

import random
import re

import pytest

from plywise.compiler import NotCompilable
from tests.compiler.harness import Cases, assert_same, function_from, outcomes

cases = Cases()
TEXTS = ["", "XXO.X", "ab XO\nOX", "X" * 9, "OXOX.OXO"]
RUNS = [re.compile(f"{mark}{{2,}}") for mark in "XO"]


@cases(*TEXTS)
def functions(text):
    found = re.search(r"(?P<run>X+)(O)?", text)
    parts = (found.span(), found["run"], found.group(2), found.groups()) if found else None
    return parts, bool(re.match("x", text, re.I)), bool(re.fullmatch(r"[XO.]*?", text))


@cases(*TEXTS)
def lists(text):
    starts = [found.start() for run in RUNS for found in run.finditer(text)]
    return starts, re.findall("(?=(X.))", text), re.findall(r"(\w)(\.?)", text), re.split("O", text)


@cases(*TEXTS)
def replacing(text):
    return re.sub("X*", "-", text), re.sub("O", lambda found: str(found.end()), text, count=2)


@cases(*TEXTS)
def anchors(text):
    return re.findall(r"\b\w|X$", text), re.findall(r"(?m)^.|(?<!X)O", text)


@pytest.mark.sampled
@pytest.mark.parametrize(("function", "inputs"), cases)
def test_patterns_give_pythons_results(function, inputs):
    assert_same(function, inputs)


def random_pattern(dice, depth):
    if not depth:
        return dice.choice(["X", "O", ".", "[XO]", "[^X]"])
    one, other = (random_pattern(dice, depth - 1) for _ in range(2))
    repeat = dice.choice(["*", "+", "?", "{2}", "{1,2}", "*?", "+?"])
    forms = "{0}{1}", "{0}{1}", "(?:{0}|{1})", "({0}){1}", "(?:{0}.){2}", "(?={0}){1}", "{0}(?!{1})"
    return dice.choice(forms).format(one, other, repeat)


@pytest.mark.sampled
@pytest.mark.parametrize("seed", range(5))
def test_generated_patterns_match_where_pythons_do(seed):
    dice = random.Random(seed)
    patterns = [random_pattern(dice, 3), random_pattern(dice, 3), f"({random_pattern(dice, 2)})\\1"]
    lines = [
        f"a{n} = [(m.span(), m.groups()) for m in re.finditer({p!r}, t)]"
        for n, p in enumerate(patterns)
    ]
    function = function_from("t", [*lines, "return a0, a1, a2"], re=re)
    assert_same(function, [("".join(dice.choices("XO.", k=n)),) for n in range(14)])


def test_a_pattern_must_be_a_constant():
    with pytest.raises(NotCompilable, match="not a constant"):
        outcomes(lambda text: bool(re.search(text + "+", "XX")), [("XO",), ("OO",)])
