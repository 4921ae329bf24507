"""Python source to machine code. The compiler knows no game and no search."""

from plywise.compiler.abi import OVERFLOW
from plywise.compiler.directives import bits_float, boundary, digest, float_bits, inline, noinline
from plywise.compiler.errors import Fault, Location, NotCompilable
from plywise.compiler.memory import Array, Slots
from plywise.compiler.program import Program, compile_methods
from plywise.compiler.shapes import Misfit, Shape
from plywise.compiler.shaping import shape_of, with_long_integers

__all__ = [
    "OVERFLOW",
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
    "digest",
    "float_bits",
    "inline",
    "noinline",
    "shape_of",
    "with_long_integers",
]
