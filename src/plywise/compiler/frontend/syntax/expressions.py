"""Expressions."""

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from plywise.compiler.frontend.building.builder import Dead
from plywise.compiler.frontend.building.flow import Flow
from plywise.compiler.frontend.calling import calls
from plywise.compiler.frontend.calling.arguments import fixed, list_of
from plywise.compiler.frontend.control import inlining, iteration
from plywise.compiler.frontend.data import conversion, heap, sequences
from plywise.compiler.frontend.model.labels import Label
from plywise.compiler.frontend.model.source import Comprehension
from plywise.compiler.frontend.model.types import INT
from plywise.compiler.frontend.model.values import (
    NOTHING,
    UNBOUND,
    Argument,
    Closure,
    Known,
    Pack,
    Runtime,
    Spread,
    Value,
    boolean,
    class_of,
    is_plain_constant,
    make_tuple,
    type_of,
)
from plywise.compiler.frontend.operations import (
    attributes,
    comparisons,
    numbers,
    operators,
    strings,
)
from plywise.compiler.frontend.syntax import conditions, skipping
from plywise.compiler.prelude import arithmetic, dicts, lists
from plywise.compiler.prelude.builtins import count_ones
from plywise.reflection.syntax import FunctionNode

BINARY = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.MatMult: "matmul",
}
_UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}
_RELATIONS = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_LONGEST_SPREAD = 32


def evaluate(code: Flow, node: ast.expr) -> Value:
    with code.at(node):
        handler = _HANDLERS.get(type(node))
        if handler is None:
            code.refuse(f"`{ast.unparse(node)}`")
        return skipping.known(code, handler(code, node))


def evaluate_briefly(code: Flow, node: ast.expr) -> Value:
    """For a value that is read and dropped at once. A list or dict written there is not built."""
    if isinstance(node, ast.List):
        twin = ast.copy_location(ast.Tuple(node.elts, node.ctx), node)
        return evaluate(code, code.program.remember("tuple", node, lambda: twin))
    if isinstance(node, ast.Dict) and all(node.keys):
        items: list[Any] = list(_dict_items(code, node))
        if all(is_plain_constant(part) for pair in items for part in pair):
            return Known({key.value: value.value for key, value in items})
        with code.at(node):
            return _build_dict(code, items)
    return evaluate(code, node)


def read_name(code: Flow, name: str) -> Value:
    if owner := code.frame.owner_of(name):
        value = skipping.known(code, code.lookup((owner, name)))
        return conversion.without(code, value, UNBOUND, f"`{name}` was read before it was assigned")
    home = code.frame.definition.home
    if name in home.__code__.co_freevars:
        cell = (home.__closure__ or ())[home.__code__.co_freevars.index(name)]
        with suppress(ValueError):
            return Known(cell.cell_contents)
    elif name in home.__globals__:
        return Known(home.__globals__[name])
    elif hasattr(builtins, name):
        return Known(getattr(builtins, name))
    code.trap(f"`{name}` is not defined")


def closure(code: Flow, node: FunctionNode | Comprehension) -> Known:
    frame = code.frame
    definition = frame.definition.nested(node)
    for name, default in definition.defaults.items():
        code.define((frame, (definition, name)), evaluate(code, default))
    if not definition.defaults and not any(map(frame.owner_of, definition.free_names)):
        return Known(Closure(definition, None, None))
    return Known(Closure(definition, (frame.key, frame.serial), frame))


def _attribute(code: Flow, node: ast.Attribute) -> Value:
    name, base = code.frame.definition.spelling(node.attr), node.value
    if isinstance(base, ast.Call) and isinstance(base.func, ast.Name) and base.func.id == "super":
        names = ["__class__", *code.frame.definition.positional[:1]]
        after, owner = [evaluate(code, a) for a in base.args] or [read_name(code, n) for n in names]
        assert isinstance(after, Known)
        return conversion.dispatch(
            code, owner, lambda one: attributes.inherited(code, one, after.value, name)
        )
    is_lookup = isinstance(base, ast.Dict) and name in ("get", "items", "keys", "values")
    return attributes.get(code, (evaluate_briefly if is_lookup else evaluate)(code, base), name)


def slice_bounds(code: Flow, node: ast.Slice) -> list[Value]:
    return [
        evaluate(code, part) if part else NOTHING for part in (node.lower, node.upper, node.step)
    ]


def _subscript(code: Flow, node: ast.Subscript) -> Value:
    if isinstance(node.slice, ast.Slice):
        return operators.get_slice(code, evaluate(code, node.value), slice_bounds(code, node.slice))
    return operators.get_item(code, evaluate_briefly(code, node.value), evaluate(code, node.slice))


def _spread(code: Flow, nodes: list[ast.expr]) -> list[Argument]:
    """Values, with each starred one written out if its length is known."""
    arguments: list[Argument] = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            arguments.append(evaluate(code, node))
            continue
        value = conversion.without(code, evaluate(code, node.value), NOTHING, "None was starred")
        with code.at(node):
            count = sequences.fixed_length(value)
            if count is None or count > _LONGEST_SPREAD:
                arguments.append(Spread(iteration.collect(code, value)))
            else:
                arguments += sequences.unpack(code, value, count)
    return arguments


def _call(code: Flow, node: ast.Call) -> Value:
    match node:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name("bin") as name, [number], []), "count"),
            [ast.Constant("1")],
            [],
        ) if getattr(evaluate(code, name), "value", None) is bin:
            return code.call_prelude(count_ones, evaluate(code, number))
    callee = evaluate(code, node.func)
    arguments = _spread(code, node.args)
    keywords: dict[str, Value] = {}
    for keyword in node.keywords:
        value = evaluate(code, keyword.value)
        if keyword.arg:
            given = {keyword.arg: value}
        elif isinstance(value, Pack) and class_of(value) is dict:
            given = dict(zip(value.kind.names, value.items))
        elif isinstance(value, Known) and type(value.value) is dict:
            given = {name: Known(item) for name, item in value.value.items()}
        else:
            code.refuse("this ** argument")
        if given.keys() & keywords.keys():
            code.trap("a keyword argument was given twice")
        keywords |= given
    return calls.call(code, callee, arguments, keywords)


def _tuple(code: Flow, node: ast.Tuple) -> Value:
    arguments = _spread(code, node.elts)
    if any(isinstance(argument, Spread) for argument in arguments):
        return heap.freeze(code, list_of(code, arguments))
    return make_tuple(fixed(code, arguments))


def _dict_items(code: Flow, node: ast.Dict) -> Iterator[tuple[Value | None, Value]]:
    """Each key and value. A mapping after `**` has no key."""
    for key, value in zip(node.keys, node.values):
        yield evaluate(code, key) if key else None, evaluate(code, value)


def _build_dict(code: Flow, items: Iterable[tuple[Value | None, Value]]) -> Value:
    built = code.call_prelude(dict)
    for key, value in items:
        if key is None:
            code.call_prelude(dicts.merge, built, value)
        else:
            operators.set_item(code, built, key, value)
    return built


def _generator(code: Flow, node: Comprehension) -> tuple[Value, Value]:
    source = evaluate_briefly(code, node.generators[0].iter)
    if class_of(source) in (int, float, bool, type(None)):
        code.trap("a number or None was looped over")
    return iteration.generator(code, closure(code, node), [source]), source


def _list_comprehension(code: Flow, node: ast.ListComp) -> Value:
    marking = code.program.remember("marking", node, lambda: _marking(node))
    generator, source = _generator(code, marking or node)
    most = iteration.fixed_trips(source)
    capacity = max(most or 0, heap.FIRST_CAPACITY) * len(node.generators)
    if marking:
        is_enough = most is not None and len(node.generators) == 1
        return code.call_prelude(lists.marked, generator, Known(capacity), Known(is_enough))
    return iteration.collect(code, generator, capacity=capacity)


def _marking(node: ast.ListComp) -> ast.ListComp | None:
    """A filter that gives every item, with whether to keep it, if the items are free to make."""
    *outer, last = node.generators
    targets = {n.id for g in node.generators for n in ast.walk(g.target) if isinstance(n, ast.Name)}
    parts = node.elt.elts if isinstance(node.elt, ast.Tuple) else [node.elt]
    if len(last.ifs) != 1 or not all(getattr(part, "id", None) in targets for part in parts):
        return None
    pair = ast.Tuple([node.elt, ast.UnaryOp(ast.Not(), last.ifs[0])], ast.Load())
    twin = ast.ListComp(pair, [*outer, ast.comprehension(last.target, last.iter, [], 0)])
    return ast.fix_missing_locations(ast.copy_location(twin, node))


def _f_string(code: Flow, node: ast.JoinedStr) -> Value:
    parts = []
    for part in node.values:
        with code.at(part):
            if not isinstance(part, ast.FormattedValue):
                parts.append(evaluate(code, part))
                continue
            value = evaluate(code, part.value)
            manner = evaluate(code, part.format_spec) if part.format_spec else Known("")
            if part.conversion != -1 or not isinstance(manner, Known):
                code.refuse("an f-string with a conversion or a varying format")
            parts.append(strings.formatted(code, value, manner.value))
    return strings.concatenate(code, parts)


def _unary(code: Flow, node: ast.UnaryOp) -> Value:
    value = evaluate(code, node.operand)
    if isinstance(node.op, ast.Not):
        return boolean(code.negate(operators.truth(code, value)))
    return operators.unary(code, _UNARY[type(node.op)], value)


def _binary(code: Flow, node: ast.BinOp) -> Value:
    left, right = evaluate(code, node.left), evaluate(code, node.right)
    if isinstance(node.op, ast.Pow) and isinstance(node.right, ast.UnaryOp):
        return code.call_prelude(arithmetic.signed_power, left, right)
    match node:
        case ast.BinOp(ast.BinOp(_, ast.Add(), ast.Constant(1)), ast.Mod(), _) if (
            isinstance(left, Runtime) and left.type == type_of(right) == INT
        ):
            return numbers.wrap_around(code, left, right)
    return operators.binary(code, BINARY[type(node.op)], left, right)


def _short_circuit(code: Flow, node: ast.BoolOp) -> Value:
    done = Label()
    is_or = isinstance(node.op, ast.Or)

    def settle(value: Value) -> Value:
        """Leave with this value if it decides the matter."""
        decided, undecided = Label(), Label()
        yes, no = (decided, undecided) if is_or else (undecided, decided)
        code.fork(operators.truth(code, value), yes, no)
        with suppress(Dead):
            code.enter(decided)
            code.jump(done, value)
        return code.enter(undecided)

    with suppress(Dead):
        for operand in node.values[:-1]:
            conversion.dispatch(code, evaluate(code, operand), settle)
        code.jump(done, evaluate(code, node.values[-1]))
    return code.enter(done)


def relate(code: Flow, relation: ast.cmpop, left: Value, right: Value) -> Value:
    if type(relation) in _RELATIONS:
        return comparisons.compare(code, _RELATIONS[type(relation)], left, right)
    if isinstance(relation, ast.Is | ast.IsNot):
        holds = comparisons.identical(code, left, right)
    else:
        holds = comparisons.contains(code, right, left)
    return boolean(holds if isinstance(relation, ast.Is | ast.In) else code.negate(holds))


def _comparand(code: Flow, relation: ast.cmpop, left: Value, node: ast.expr) -> Value:
    if not isinstance(relation, ast.In | ast.NotIn):
        return evaluate(code, node)
    if isinstance(node, ast.Set) and class_of(left) not in (list, dict):
        with code.at(node):
            return _tuple(code, node)  # type: ignore[arg-type]
    return evaluate_briefly(code, node)


def _compare(code: Flow, node: ast.Compare) -> Value:
    def from_link(index: int, left: Value) -> Value:
        is_last, operand = index == len(node.ops) - 1, node.comparators[index]
        right = (
            _comparand(code, node.ops[index], left, operand) if is_last else evaluate(code, operand)
        )
        result = relate(code, node.ops[index], left, right)
        if is_last:
            return result
        return code.choose(
            operators.truth(code, result), lambda: from_link(index + 1, right), lambda: result
        )

    return from_link(0, evaluate(code, node.left))


def _conditional(code: Flow, node: ast.IfExp) -> Value:
    return conditions.branch(
        code, node.test, lambda: evaluate(code, node.body), lambda: evaluate(code, node.orelse)
    )


def _walrus(code: Flow, node: ast.NamedExpr) -> Value:
    value = heap.share(code, evaluate(code, node.value))
    inlining.assign(code, node.target.id, value)
    return value


def _yield(code: Flow, node: ast.Yield) -> Value:
    assert code.frame.consumer is not None
    code.frame.consumer(evaluate(code, node.value) if node.value else NOTHING)
    return NOTHING


def _yield_from(code: Flow, node: ast.YieldFrom) -> Value:
    assert code.frame.consumer is not None
    iteration.iterate(code, evaluate_briefly(code, node.value), code.frame.consumer)
    return NOTHING


_HANDLERS: dict[type, Callable[..., Value]] = {
    ast.Constant: lambda code, node: Known(node.value),
    ast.Name: lambda code, node: read_name(code, node.id),
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Slice: lambda code, node: code.call_prelude(slice, *slice_bounds(code, node)),
    ast.Call: _call,
    ast.Tuple: _tuple,
    ast.List: lambda code, node: list_of(code, _spread(code, node.elts)),
    ast.Set: lambda code, node: code.call_prelude(set, list_of(code, _spread(code, node.elts))),
    ast.Dict: lambda code, node: _build_dict(code, _dict_items(code, node)),
    ast.GeneratorExp: lambda code, node: _generator(code, node)[0],
    ast.ListComp: _list_comprehension,
    ast.SetComp: lambda code, node: code.call_prelude(set, _generator(code, node)[0]),
    ast.DictComp: lambda code, node: code.call_prelude(dict, _generator(code, node)[0]),
    ast.UnaryOp: _unary,
    ast.BinOp: _binary,
    ast.BoolOp: _short_circuit,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.NamedExpr: _walrus,
    ast.JoinedStr: _f_string,
    ast.Lambda: closure,
    ast.Yield: _yield,
    ast.YieldFrom: _yield_from,
}
