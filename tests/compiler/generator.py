"""Seeded random programs in the compiled subset, and inputs for them.

A rule's forms are separated by `¦` or a new line. In a form, `<rule>` stands for a random form of
that rule, `$name` for a variable that a comprehension binds, and `⏎` for a line break.
"""

import copy
import importlib.util
import random
import re
import sys
import textwrap
from enum import Enum, IntEnum

from plywise import Bits


class Suit(Enum):
    CLUBS = 1
    HEARTS = 2
    SPADES = 5


class Rank(IntEnum):
    LOW = -1
    MIDDLE = 0
    HIGH = 3


LIBRARY = f"""\
import itertools
import math
from collections import deque

from {__name__} import Rank, Suit
from plywise import Bits, Game

RAGGED = [[1], [], [4, 0, 2], [9, 8]]
STEPS = ((0, 1), (1, 0), (-1, 1))
WORTH = {{"x": 3, "o": -2, ".": 0}}

def clamp(value, low=-3, *, high=5):
    return low if value < low else high if value > high else value

def total(*values):
    return sum(values)

def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def bump(items):
    items[0] += 1
    return items[0]

def either(one, other, first):
    return one if first else other

def evens(items):
    for item in items:
        if item % 2 == 0:
            yield item

def countdown(n):
    if n > 0:
        yield n
        yield from countdown(n - 1)
        yield -n

def cells(grid):
    for row in grid:
        yield from row

def draining(items):
    while items:
        yield items.pop()
"""

LEAVES = {
    "int": "a ¦ b ¦ i ¦ j ¦ i ¦ j ¦ 0 ¦ 1 ¦ 2 ¦ 7 ¦ (-3)",
    "index": "0 ¦ 1 ¦ -1 ¦ i % 3 ¦ j % 2 ¦ i",
    "small": "i % 5 ¦ j % 4 ¦ 2 ¦ 3",
    "bound": "None ¦ i ¦ j ¦ 1 ¦ -1 ¦ 2 ¦ -2",
    "step": "1 ¦ 2 ¦ -1 ¦ -2 ¦ (j or 1)",
    "edge": "2**53 ¦ (2**53 + 1) ¦ (2**63 - 1) ¦ (-(2**63)) ¦ 2**63 ¦ 2**31 ¦ a ¦ b",
    "float": "x ¦ y ¦ x ¦ 0.5 ¦ (-0.0) ¦ 0.1 ¦ 2.0**53 ¦ 3.0",
    "bool": "p ¦ p ¦ (i < j) ¦ (j > 0) ¦ True ¦ False",
    "bits": "m ¦ m ¦ Bits(6) ¦ Bits(-1)",
    "char": "c ¦ c ¦ 'x' ¦ 'o'",
    "suit": "e ¦ e ¦ Suit.HEARTS",
    "rank": "r ¦ r ¦ Rank.HIGH",
    "maybe": "o ¦ o ¦ None",
    "pair": "t ¦ t ¦ (i, j)",
    "list": "xs ¦ ys ¦ zs ¦ xs ¦ grid[0] ¦ rows[-1]",
    "place": "xs ¦ ys ¦ zs ¦ grid[0] ¦ grid[j % 2] ¦ rows[0] ¦ rows[-1]",
    "grid": "grid ¦ rows",
    "set": "s ¦ u",
    "dict": "d",
    "items": "xs ¦ ys ¦ zs ¦ s ¦ range(j) ¦ stream",
    "pairs": "STEPS ¦ d.items() ¦ enumerate(xs)",
    "key": "abs ¦ lambda v: -v ¦ lambda v: v % 3 ¦ lambda v: (v & 1, -v) ¦ lambda v: v * x",
    "number": "a ¦ i ¦ j ¦ x ¦ p ¦ m ¦ r ¦ n",
    "any": "a ¦ x ¦ p ¦ m ¦ c ¦ e ¦ r ¦ o ¦ t ¦ n",
    "+": "+ ¦ - ¦ * ¦ // ¦ % ¦ & ¦ | ¦ ^ ¦ + ¦ -",
    "+.": "+ ¦ - ¦ * ¦ / ¦ // ¦ %",
    "|": "| ¦ & ¦ - ¦ ^",
    "==": "== ¦ != ¦ < ¦ <= ¦ > ¦ >=",
    "min": "min ¦ max",
    "counter": "a ¦ b ¦ i ¦ j",
}

BRANCHES = {
    "int": """
        (<int> <+> <int>) ¦ (<int> <+> <int>) ¦ (<int> <+> <edge>) ¦ (-<int>) ¦ (~<int>)
        abs(<int>) ¦ (<int> << <small>) ¦ (<int> >> <small>) ¦ (<int> ** (<small>))
        (<int> + <bool>) ¦ int(<number>) ¦ round(<float>) ¦ math.floor(<float>) ¦ len(<list>)
        <list>[<index>] ¦ <grid>[<index>][<index>] ¦ <pair>[j % 2] ¦ sum(<items>) ¦ len(<set>)
        <min>(<int>, <int>) ¦ <min>(<items>, default=0) ¦ <min>(<items>, key=<key>, default=1)
        (<int> if <bool> else <int>) ¦ (<maybe> or <int>) ¦ (<int> and <int>) ¦ ord(<char>)
        <list>.count(<int>) ¦ <list>.index(<int>) ¦ <dict>.get(<int>, <int>) ¦ WORTH[<char>]
        <suit>.value ¦ (<rank> * <int>) ¦ <bits>.bit_count() ¦ <bits>.lowest() ¦ <bits>.signed()
        clamp(<int>, high=<int>) ¦ total(<int>, *<pair>) ¦ fibonacci(<small>) ¦ bump(<place>)
        next(iter(<items>), -1) ¦ next(stream, -1) ¦ zs.pop() ¦ (j := <int>) ¦ tick(<int>)
        math.gcd(<int>, <int>) ¦ (<int>).bit_length() ¦ d.setdefault(<int>, <int>) ¦ q[<index>]
    """,
    "float": """
        (<float> <+.> <float>) ¦ (<float> <+.> <number>) ¦ (<int> / <int>) ¦ (<edge> / <int>)
        float(<number>) ¦ (-<float>) ¦ abs(<float>) ¦ math.sqrt(abs(<float>)) ¦ math.tanh(<float>)
        <min>(<float>, <float>) ¦ (<float> ** 2) ¦ sum([$v * 0.1 for $v in <items>], <float>)
    """,
    "bool": """
        (<int> <==> <int>) ¦ (<number> <==> <number>) ¦ (<edge> <==> <float>) ¦ (not <any>)
        (<int> <==> <int> <==> <int>) ¦ (<bool> and <bool>) ¦ (<bool> or <bool>) ¦ bool(<list>)
        (<any> == <any>) ¦ (<list> <==> <list>) ¦ (<pair> <==> <pair>) ¦ (<set> <==> <set>)
        (<int> in <items>) ¦ (<number> not in <set>) ¦ (<char> in 'xo') ¦ (<char> <==> <char>)
        (<maybe> is None) ¦ (<suit> is <suit>) ¦ (<place> is <place>) ¦ (<list> in <grid>)
        any($v > <int> for $v in <items>) ¦ all(<items>) ¦ (<bool> ^ <bool>) ¦ (<pair> in STEPS)
        isinstance(<any>, int) ¦ (<bits> <==> <edge>)
    """,
    "bits": """
        (<bits> <+> <bits>) ¦ (<bits> <+> <int>) ¦ (<edge> <+> <bits>) ¦ (~<bits>) ¦ (-<bits>)
        (<bits> << <int>) ¦ (<bits> >> (<small>)) ¦ Bits(<int>)
    """,
    "char": "'xo.'[<index>] ¦ (<char> if <bool> else <char>) ¦ chr(97 + <small>)",
    "suit": "Suit(<small>) ¦ (<suit> if <bool> else Suit.SPADES) ¦ list(Suit)[<index>]",
    "maybe": "(<int> if <bool> else None) ¦ <dict>.get(<int>) ¦ <min>(<items>, default=None)",
    "pair": """
        (<int>, <int>) ¦ divmod(<int>, <int>) ¦ STEPS[<index>] ¦ <pair>[::-1]
        <min>(<pair>, <pair>) ¦ <min>(<pairs>, key=lambda v: v[1], default=(0, 0))
    """,
    "number": """
        <int> ¦ <float> ¦ <bool> ¦ <bits> ¦ <rank> ¦ (<number> <+.> <number>) ¦ abs(<number>)
        <min>(<number>, <number>) ¦ (<number> if <bool> else <number>) ¦ (<number> or <number>)
        (-<number>) ¦ sum((<number>, <number>, <number>))
    """,
    "any": """
        <number> ¦ <int> ¦ <float> ¦ <bool> ¦ <bits> ¦ <char> ¦ <suit> ¦ <maybe> ¦ <pair>
        (<any> if <bool> else <any>) ¦ (<any> and <any>)
    """,
    "list": """
        [<int>, <int>, <int>] ¦ list(<items>) ¦ (<list> + <list>) ¦ (<list> * (<small>))
        <list>[<bound>:<bound>] ¦ <list>[<bound>:<bound>:<step>] ¦ <list>.copy() ¦ <grid>[<index>]
        [$v <+> <int> for $v in <items>] ¦ [$v for $v in <items> if $v <==> <int>] ¦ list(<set>)
        sorted(<items>) ¦ sorted(<items>, key=<key>, reverse=<bool>) ¦ [*<items>, <int>]
        [$v - $w for $v, $w in <pairs>] ¦ either(<list>, <list>, <bool>) ¦ (<list> or <list>)
        <min>(<grid>, key=sum) ¦ RAGGED[<index>][:] ¦ [$w for $v in <grid> for $w in $v]
    """,
    "grid": """
        [<list>, <list>] ¦ ([<list>] * 2) ¦ [$v[:] for $v in <grid>] ¦ <grid>[::-1] ¦ <grid>[:]
        [list($v) for $v in zip(*<grid>)] ¦ sorted(<grid>) ¦ (<grid> + [<list>])
    """,
    "set": """
        set(<items>) ¦ {<int>, <int>, <int>} ¦ {$v * 8 + <int> for $v in <items>} ¦ <set>.copy()
        (<set> <|> <set>) ¦ (<set> <|> <set>) ¦ <set>.union(<items>) ¦ <set>.difference(<items>)
        <set>.intersection(<items>) ¦ set(range(j, 90, 7)) ¦ {40, 8, 16, 3, 24} ¦ set(<dict>)
    """,
    "dict": "{<int>: <int>, <int>: <int>} ¦ {$v % 4: $v for $v in <items>} ¦ dict(<pairs>)",
    "items": """
        <list> ¦ <list> ¦ <set> ¦ <pair> ¦ <dict> ¦ <dict>.values() ¦ q ¦ reversed(<list>)
        range(<small>) ¦ range(<small>, -2, <step>) ¦ evens(<items>) ¦ countdown(<small>)
        cells(<grid>) ¦ draining(zs) ¦ ($v + <int> for $v in <items>) ¦ map(abs, <items>)
        filter(None, <items>) ¦ <bits>.indices() ¦ RAGGED[<index>]
        itertools.chain(<items>, <items>)
    """,
    "pairs": """
        enumerate(<items>, <int>) ¦ zip(<items>, <items>) ¦ <dict>.items()
        itertools.product(<list>, range(2)) ¦ {($v, <int>) for $v in <items>}
    """,
}

SIMPLE_STATEMENTS = """
    <counter> = <int> ¦ <counter> <+>= <int> ¦ a, b = <int>, <int> ¦ i, j = <pair> ¦ x = <float>
    y <+.>= <number> ¦ p = <bool> ¦ m = <bits> ¦ m <+>= <int> ¦ c = <char> ¦ e = <suit>
    o = <maybe> ¦ t = <pair> ¦ n = <number> ¦ n += <number> ¦ seen = <any> ¦ seen = <any>
    ys = <list> ¦ zs = <list> ¦ ys = <place> ¦ xs, ys = ys, xs ¦ zs += <list> ¦ rows = <grid>
    <place>[<index>] = <int> ¦ <place>[<index>] <+>= <int> ¦ <place>.append(<int>)
    <place>[<index>], <place>[<index>] = <int>, <int> ¦ <place>.reverse() ¦ <place>.sort(key=<key>)
    <place>[<bound>:<bound>] = <list> ¦ del <place>[<index>] ¦ del zs[<bound>:<bound>:<step>]
    <place>.insert(<int>, <int>) ¦ zs.remove(<int>) ¦ zs.extend(<list>) ¦ a, *zs = <list>
    <grid>[<index>] = <list> ¦ grid[0], grid[1] = grid[1], grid[0] ¦ rows.append(<list>)
    grid.reverse() ¦ <grid>.sort() ¦ grid[<index>] = <list> ¦ ys = grid[<index>]
    s = <set> ¦ u = <set> ¦ s.add(<int>) ¦ s.discard(<int>) ¦ u.remove(<int>) ¦ s <|>= <set>
    s.update(<list>) ¦ b = s.pop() ¦ u.difference_update(<list>) ¦ u.add(<int> * 8)
    d[<int>] = <int> ¦ d[i] += <int> ¦ o = d.pop(<int>, None) ¦ d = <dict> ¦ t = d.popitem()
    q.append(<int>) ¦ q.appendleft(<int>) ¦ a = q.popleft() ¦ b = q.pop() ¦ q.rotate(j)
    trail.append(<int>) ¦ trail.extend(<items>) ¦ trail.extend(<items>) ¦ assert <bool> or j
"""

COMPOUND_STATEMENTS = """
    if <bool>:<block> ¦ if <bool>:<block>⏎else:<block> ¦ if <any>:<block>⏎elif <bool>:<block>
    for b in <items>:<loop> ¦ for i in <items>:<loop>⏎else:<block> ¦ for a, b in <pairs>:<loop>
    for ys in <grid>:<loop> ¦ for b in <items>:⏎    trail.append(b)<loop>
    while fuel > 0 and <bool>:⏎    fuel -= 1<loop>⏎else:<block>
    match <pair>:⏎ case (0, b):<block>⏎ case (a, 1 | 2) if <bool>:<block>⏎ case _:<block>
    match <any>:⏎ case None | True:<block>⏎ case 1 | 'x' | Suit.CLUBS:<block>⏎ case int():<block>
    match <list>:⏎ case []:<block>⏎ case [a, *zs, 1]:<block>⏎ case [_, b, *_]:<block>
"""

FIELD_STATEMENTS = """
    self.xs = <list> ¦ self.grid = <grid> ¦ self.spare = <place> ¦ ys = self.spare
    self.xs, self.spare = self.spare, self.xs ¦ self.grid[<index>] = self.xs[:]
    self.xs[<index>] = <int> ¦ self.spare[<index>] += 1 ¦ self.xs = [$v + 1 for $v in self.xs]
    self.xs += <list> ¦ self.grid = [self.grid[1], self.grid[0]] ¦ self.spare = self.xs[::-1]
    self.score += <int> ¦ self.score = self.score * 3 + sum(<place>) ¦ ys = self.xs
"""

LOCALS = {
    "y": "y = x / 4",
    "n": "n = i if p else x",
    "t": "t = (j, i)",
    "ys": "ys = xs",
    "zs": "zs = [j, 5, i, 1]",
    "rows": "rows = [[i, 2, j], [3, j, 1]]",
    "s": "s = {i, j * 8, 16, 3}",
    "u": "u = set(xs)",
    "d": "d = {i: 1, 2: j}",
    "q": "q = deque([i, j, 4])",
    "seen": "seen = None",
    "trail": "trail = [0]",
    "fuel": "fuel = 4",
    "stream": "stream = (item + i for item in xs)",
    "tick": "def tick(by):\n    nonlocal i\n    i += by\n    return i",
}
PARAMETERS = ("a", "b", "i", "j", "x", "p", "m", "c", "e", "r", "o", "xs", "grid")
_SHOWN_AS = {"s": "list(s)", "u": "list(u)", "d": "list(d.items())", "q": "list(q)"}
_COPIED_AS = {name: f"{name}[:]" for name in ("xs", "ys", "zs")} | {
    name: f"[row[:] for row in {name}]" for name in ("grid", "rows")
}
_NOT_SHOWN = ("stream", "tick")


def _forms(text):
    return [form.strip() for form in re.split("[¦\n]", text) if form.strip()]


def _indent(text, levels=1):
    return textwrap.indent(text, "    " * levels)


def _nested(items):
    """Short tuples inside one another, since the items of a long one must share a layout."""
    rest = [_nested(items[3:])] if items[3:] else []
    return f"({', '.join([*items[:3], *rest])},)"


class _Writer:
    def __init__(self, seed, extra_statements=""):
        self.random = random.Random(seed)
        self.extra_statements = _forms(extra_statements)
        self.variables = 0

    def expand(self, form, depth, nesting=0):
        self.variables += 1
        form = re.sub(r"\$(\w)", rf"\g<1>{self.variables}", form).replace("⏎", "\n")
        return re.sub(r"<([a-z]+|\+\.?|\||==)>", lambda m: self.rule(m[1], depth, nesting), form)

    def rule(self, name, depth, nesting):
        if name in ("block", "loop"):
            lines = [self.statement(nesting + 1) for _ in range(self.random.randint(1, 2))]
            if name == "loop" and self.random.random() < 0.5:
                leave = self.random.choice(["break", "continue"])
                lines.insert(self.random.randint(0, 1), self.expand(f"if <bool>: {leave}", 1))
            return "\n" + _indent("\n".join(lines))
        if name in BRANCHES and depth > 0 and self.random.random() < 0.65:
            return self.expand(self.random.choice(_forms(BRANCHES[name])), depth - 1)
        return self.random.choice(_forms(LEAVES[name]))

    def statement(self, nesting=0):
        if self.random.random() < (0.3, 0.15, 0)[nesting]:
            return self.expand(self.random.choice(_forms(COMPOUND_STATEMENTS)), 1, nesting)
        is_extra = self.extra_statements and self.random.random() < 0.6
        forms = self.extra_statements if is_extra else _forms(SIMPLE_STATEMENTS)
        return self.expand(self.random.choice(forms), self.random.choice([1, 1, 2, 2, 3]))

    def statements(self):
        """Statements, after those that start the locals they use; and every variable's value."""
        while True:
            body = "\n".join(self.statement() for _ in range(self.random.randint(2, 5)))
            try:
                compile(body, "<generated>", "exec")
                break
            except SyntaxError:  # A walrus is not allowed everywhere in a comprehension.
                continue
        words = set(re.findall(r"(?<![.'])\b[a-z]+\b", body))
        used = [name for name in (*PARAMETERS, *LOCALS) if name in words]
        starts = [LOCALS[name] for name in used if name in LOCALS]
        shown = [_SHOWN_AS.get(name, name) for name in used if name not in _NOT_SHOWN]
        return "\n".join([*starts, body]), shown


def function_source(seed):
    """A module whose function `program` takes a tuple from `inputs`."""
    body, shown = _Writer(seed).statements()
    body += f"\nreturn {_nested([*shown, 'i'])}"
    return f"{LIBRARY}\ndef program({', '.join(PARAMETERS)}):\n{_indent(body)}\n"


def game_source(seed):
    """A module with a game whose `play` rebinds fields while other names still refer to them."""
    body, shown = _Writer(seed, FIELD_STATEMENTS).statements()
    # Copies, since a field's old list is overwritten when the position is stored again.
    copies = [_COPIED_AS.get(name, name) for name in shown]
    scalars = ", ".join(PARAMETERS[:-2])
    return f"""{LIBRARY}
class Generated(Game):
    xs: list[int] = []
    spare: list[int] = []
    grid: list[list[int]] = []
    score: int = 0
    move: tuple = ()

    def play(self, move):
        {scalars} = move
        xs, grid = self.xs, self.grid
{_indent(body, 2)}
        return {_nested([*copies, "i"])}
"""


_EDGES = [2**53, 2**53 + 1, -(2**53) - 1, 2**63 - 1, -(2**63), 2**62, 2**31, -(2**32), 3037000500]
_FLOATS = [0.0, -0.0, 0.1, 2.5, -1.5, 3.0, 7.25, 2.0**53, -(2.0**63), 1e308, float("inf")]


def inputs(seed, count=12):
    """Tuples of values for `PARAMETERS`. Every third has numbers at the edges."""
    chance = random.Random(seed)

    def row(length):
        return [chance.randint(-4, 20) for _ in range(length)]

    def one(is_extreme):
        wide = [chance.choice(_EDGES) if is_extreme else chance.randint(-9, 40) for _ in "ab"]
        return (
            *wide,
            chance.randint(-2, 3),
            chance.randint(-1, 5),
            chance.choice(_FLOATS if is_extreme else _FLOATS[:7]),
            chance.random() < 0.5,
            Bits(chance.choice(_EDGES) if is_extreme else chance.randrange(200)),
            chance.choice("xo."),
            chance.choice(list(Suit)),
            chance.choice(list(Rank)),
            chance.choice([None, 0, 4]),
            row(chance.randint(2, 6) if seed % 5 else 3),
            [row(3), row(chance.randint(2, 4) if seed % 4 else 3)],
        )

    return [one(index % 3 == 2) for index in range(count)]


def game_inputs(game, seed):
    """Positions of a game from `game_source`. Each holds the move that is to be played on it."""
    return [
        game(xs=xs, spare=xs[::-1], grid=grid, move=tuple(move)) for *move, xs, grid in inputs(seed)
    ]


def load(path, source):
    """Write a module and import it, so that its functions have a source file."""
    path.write_text(source, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class _Runaway(BaseException):
    pass


def is_brief(function, *arguments):
    """Whether Python soon ends this call: a random loop may feed the list that it walks."""
    steps = 0

    def watch(frame, event, argument):
        nonlocal steps
        steps += 1
        sizes = (
            value.bit_length() if isinstance(value, int) else len(value)
            for value in frame.f_locals.values()
            if isinstance(value, int | list | set)
        )
        if steps > 3000 or max(sizes, default=0) > 300:
            raise _Runaway
        return watch

    arguments, earlier = copy.deepcopy(arguments), sys.gettrace()
    sys.settrace(watch)
    try:
        function(*arguments)
    except _Runaway:
        return False
    except Exception:
        pass
    finally:
        sys.settrace(earlier)
    return True
