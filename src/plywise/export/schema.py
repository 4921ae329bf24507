"""Layouts as JSON, by which `layout.js` reads and writes values, and as TypeScript's types."""

import json
from collections import deque
from enum import Enum
from typing import Any

from plywise.compiler.layout import shapes, sparse, stand_ins
from plywise.compiler.layout.shapes import Shape, field_names
from plywise.core.bits import Bits
from plywise.core.values import attributes_of

Schema = dict[str, Any]

_SAFE = 2**53
_LISTED_CHOICES = 40


def json_of(value: Any) -> Any:
    """A tuple or a set is an array, a dict an array of pairs, and an enum's member its name."""
    if isinstance(value, Enum):
        return value.name or value.value
    if value is None or isinstance(value, bool | str | float):
        return value
    if isinstance(value, int):
        return int(value) if abs(value) < _SAFE else str(value)
    if hasattr(value, "tolist"):
        return json_of(value.tolist())
    if isinstance(value, dict):
        return [json_of(pair) for pair in value.items()]
    if isinstance(value, tuple | list | deque | set | frozenset | range | bytes | bytearray):
        return [json_of(item) for item in value]
    if callable(value):
        return getattr(value, "__name__", None)
    return {name: json_of(part) for name, part in attributes_of(value).items()}


def schema_of(shape: Shape) -> Schema:
    return {"size": shape.size, **_described(shape)}


def _described(shape: Shape) -> Schema:
    def part(name: str, within: Any = shape) -> Schema:
        place = within.names.index(name)
        return schema_of(within.fields[place]) | {"at": within.offsets[place]}

    def order() -> Schema:
        arrivals = shape.parts[shape.names.index("arrivals")]  # type: ignore[attr-defined]
        found = part("order", arrivals)
        return found | {"at": found["at"] + part("arrivals")["at"]}

    match shape:
        case shapes.NumberShape():
            return {"kind": "bits" if shape.kind is Bits else "number", "code": shape.code}
        case shapes.ChoiceShape():
            is_text = shape.kind is str
            choices = json_of(shape.words if is_text else shape.choices)
            return {"kind": "choice", "code": shape.code, "choices": choices, "ascii": is_text}
        case shapes.ConstantShape():
            return {"kind": "constant", "value": json_of(shape.value)}
        case shapes.SequenceShape():
            length = (
                None if shape.always_full else schema_of(shape.length) | {"at": shape.length_offset}
            )
            return {
                "kind": "list",
                "item": schema_of(shape.item),
                "capacity": shape.capacity,
                "length": length,
            }
        case shapes.UnionShape():
            options = [schema_of(o) | {"at": at} for o, at in zip(shape.options, shape.offsets)]
            for option, kind in zip(options, shape.options):
                if option["kind"] == "record":
                    option["class"] = kind.kind.__name__  # type: ignore[attr-defined]
            return {"kind": "union", "options": options, "tag": shape.offsets[-1]}
        case stand_ins.TextShape():
            return {"kind": "text", "characters": schema_of(shape.items[0])}
        case stand_ins.LongShape():
            return {"kind": "long"}
        case stand_ins.SetShape():
            return {"kind": "set", "keys": json_of(shape.keys)}
        case stand_ins.DictShape():
            return {
                "kind": "dict",
                "keys": json_of(shape.keys),
                "held": part("held"),
                "order": order(),
            }
        case sparse.SparseDictShape():
            return {
                "kind": "sparseDict",
                "named": part("named"),
                "held": part("held"),
                "order": order(),
            }
        case sparse.SparseShape():
            return {"kind": "sparseSet", "named": part("named")}
        case shapes.TupleShape() if shapes.is_array_class(getattr(shape.kind, "stands_for", tuple)):
            sides = shape.items[2].value  # type: ignore[attr-defined]
            return {"kind": "grid", "cells": schema_of(shape.items[0]), "sides": list(sides)}
        case shapes.TupleShape() | shapes.RecordShape():
            parts = [schema_of(part) | {"at": at} for part, at in zip(shape.parts, shape.offsets)]
            if issubclass(shape.kind, tuple):
                return {"kind": "tuple", "parts": parts}
            names = (
                shape.names if isinstance(shape, shapes.RecordShape) else field_names(shape.kind)
            )
            return {"kind": "record", "names": list(names), "parts": parts}
    return {"kind": "nothing"}


def typescript_of(schema: Schema, *, is_move: bool = False) -> str:
    """A move is JSON, so there a large integer is a string."""

    def inner(part: Schema) -> str:
        return typescript_of(part, is_move=is_move)

    match schema["kind"]:
        case "number":
            return "boolean" if schema["code"] == "?" else "number"
        case "bits" | "long":
            return "number | string" if is_move else "bigint"
        case "choice" if not schema["ascii"] and len(schema["choices"]) <= _LISTED_CHOICES:
            return " | ".join(map(json.dumps, schema["choices"]))
        case "choice" | "text":
            return "string"
        case "constant":
            return "null" if schema["value"] is None else "unknown"
        case "list":
            return f"Array<{inner(schema['item'])}>"
        case "grid":
            depth = len(schema["sides"])
            return "Array<" * depth + inner(schema["cells"]["item"]) + ">" * depth
        case "union":
            return " | ".join(dict.fromkeys(map(inner, schema["options"])))
        case "tuple":
            return f"[{', '.join(map(inner, schema['parts']))}]"
        case "record":
            fields = [f"{n}: {inner(part)}" for n, part in zip(schema["names"], schema["parts"])]
            fields += [f'class: "{schema["class"]}"'] if "class" in schema else []
            return f"{{ {'; '.join(fields)} }}"
        case "set":
            return f"Array<{_type_of_keys(schema['keys'])}>"
        case "sparseSet":
            return inner(schema["named"])
        case "dict":
            held = schema["held"]["item"]
            held = held | {"options": held["options"][1:]} if held["kind"] == "union" else held
            return f"Array<[{_type_of_keys(schema['keys'])}, {inner(held)}]>"
        case "sparseDict":
            return f"Array<[{inner(schema['named']['item'])}, {inner(schema['held']['item'])}]>"
    return "never"


def _type_of_keys(keys: list[Any]) -> str:
    names = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}
    kinds = {names[type(key)] for key in keys if type(key) in names}
    if inner := [item for key in keys if isinstance(key, list) for item in key]:
        kinds.add(f"Array<{_type_of_keys(inner)}>")
    return " | ".join(sorted(kinds)) or "unknown"
