"""Results as the plain data that JSON can hold."""

import math
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any


def as_json(data: Any, infinite: Callable[[float], object] = str) -> Any:
    """Lists, dicts and numbers. JSON has no infinities, so by default they are "inf" and "-inf"."""
    if data is None or isinstance(data, int | str):
        return data
    if isinstance(data, list | tuple):
        return [as_json(item, infinite) for item in data]
    if isinstance(data, dict):
        return {name: as_json(item, infinite) for name, item in data.items()}
    if isinstance(data, float) or not is_dataclass(data):
        return float(data) if math.isfinite(data) else infinite(float(data))
    return {each.name: as_json(getattr(data, each.name), infinite) for each in fields(data)}
