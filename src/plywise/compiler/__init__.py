"""Python source to machine code.

`layout` chooses how values lie in memory. `frontend` turns functions into the `ir`, with the
`prelude` in place of Python's built-ins, and `backend` turns that into object code. The `cache`
keeps the code under its `fingerprint`. `program` runs these stages, and calls the result.

The compiler knows no game, no hook and no search. It knows one class, the base of positions: its
fields and their defaults, that it is copied and compared by them, and whether the order of a dict
in a field counts. `positions` is the only file that asks.
"""

from plywise.compiler.abi import MISFIT, OVERFLOW, SET_ORDER
from plywise.compiler.directives import (
    bits_float,
    boundary,
    digest,
    float_bits,
    inline,
    noinline,
    now,
)
from plywise.compiler.errors import Fault, Location, NotCompilable
from plywise.compiler.layout.inference import shape_of, with_long_integers
from plywise.compiler.layout.memory import Array, Slots
from plywise.compiler.layout.shapes import Misfit, Shape
from plywise.compiler.program import Program, compile_methods, compile_together

__all__ = [
    "MISFIT",
    "OVERFLOW",
    "SET_ORDER",
    "Array",
    "Fault",
    "Location",
    "Misfit",
    "NotCompilable",
    "Program",
    "Shape",
    "Slots",
    "bits_float",
    "boundary",
    "compile_methods",
    "compile_together",
    "digest",
    "float_bits",
    "inline",
    "noinline",
    "now",
    "shape_of",
    "with_long_integers",
]
