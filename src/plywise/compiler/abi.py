"""What Python and compiled code agree on when one calls the other.

An exported function takes a context and the address of its owner. The context is an array of
64-bit words, laid out as below. The function returns 0, or the number of the guard that tripped.
"""

from plywise.core.bits import Bits

ARENA_TOP, ARENA_END, CALL_DEPTH, SUBJECT, SNAPSHOT, RESULT_COUNT = range(6)
EXCHANGE = 6
"""From here on, the arguments going in, and a (kind, value) pair for each result coming out."""

CONTEXT_WORDS = 128
NOT_A_TUPLE = -1
"""The `RESULT_COUNT` of a lone result."""

KINDS: tuple[type, ...] = (type(None), int, bool, float, Bits)

SHORT_TUPLE = 4
"""Longer tuples of like items lie in memory as lists do, instead of travelling in registers."""

# Functions of `math`: from the C library that Python uses, as instructions, or by a call to Python.
C_FUNCTIONS = frozenset(
    {"exp", "expm1", "log", "log2", "log10", "log1p", "pow", "fmod"}
    | {"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"}
)
LLVM_FUNCTIONS = frozenset({"sqrt", "fabs", "copysign"})
_HOST_FUNCTIONS = frozenset({"hypot", "erf", "erfc", "gamma", "lgamma", "cbrt", "exp2", "atanh"})
FLOAT_FUNCTIONS = C_FUNCTIONS | LLVM_FUNCTIONS | _HOST_FUNCTIONS

NUMPY_FUNCTIONS = ("exp", "log", "log10", "log1p", "log2", "sqrt", "tanh")
"""Those of NumPy's that the front end has, for one number."""

HOST_PREFIX = "plywise_math_"
"""Starts the symbol of a function that only Python computes exactly; its name and arity follow."""

NOW = "plywise_now"
"""The symbol of the clock, which only WebAssembly's host provides."""

ENDLESS = "a loop ran ten million times in one call without ending"
OVERFLOW = "an integer outgrew 64 bits (plywise.Bits wraps instead)"
LOOP_LIMIT = 10_000_000

SET_ORDER = "the result depends on the order of a set (use sorted() on the set)"
"""Listed among the guards wherever a set's order may show, though nothing trips it."""

MISFIT = "a value does not fit the layout that was chosen for it"
