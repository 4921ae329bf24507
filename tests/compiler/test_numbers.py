"""Compiled arithmetic gives Python's results."""

import math
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto
from fractions import Fraction
from itertools import product

import pytest

from plywise import Bits
from plywise.compiler import Fault
from tests.compiler.harness import Cases, assert_same, outcomes

cases = Cases()
SMALL = list(product((-7, -1, 0, 1, 2, 9), repeat=2))
REALS = list(product((-7.5, -0.0, 0.25, 3.0, 2), repeat=2))
WORDS = [Bits(0), Bits(1), Bits(0xF0), Bits(1 << 63), Bits(-1)]


class Piece(IntEnum):
    NONE = 0
    MAN = 1
    KING = 5


class Side(Enum):
    WHITE = "w"
    BLACK = "b"

    @property
    def other(self):
        return Side.BLACK if self is Side.WHITE else Side.WHITE

    def forward(self, row):
        return row + (1 if self is Side.WHITE else -1)


class Phase(StrEnum):
    PLACE = "place"
    MOVE = "move"


class Rights(Flag):
    SHORT = auto()
    LONG = auto()


class Walls(IntFlag):
    NORTH = 1
    EAST = 4


KEYS = [2**63 + 5, 17, 2**64 - 1]


@cases(*product(map(Rights, range(4)), repeat=2))
def flags(one, other):
    return [one | other, one & ~other, one ^ Rights.LONG, other in one, bool(one), one.value]


@cases(Walls(0), Walls.EAST, Walls(5))
def int_flags(walls):
    return [walls | Walls.NORTH, walls & 4, walls + 1, Walls.EAST in walls]


@cases(*product(range(3), repeat=2))
def random_keys_use_all_64_bits(i, j):
    key = 0
    key ^= KEYS[i] ^ KEYS[j] >> 1
    return [key % 7, key >> 40, key > 2**63, key == KEYS[2], -i & KEYS[j] & 0xFF, Bits(key)]


@cases(0, 3)
def negative_powers(n):
    return 2**-n, math.fsum([0.1] * n + [1e100, 1.0, -1e100])


@cases(*SMALL)
def integer_operators(a, b):
    return [a + b, a - b, a * b, a & b, a | b, a ^ b, -a, ~a, abs(a), a // 4, a % 4, a // 3, a % -3]


@cases(*SMALL)
def division_rounds_down(a, b):
    return a // b, a % b, divmod(a, b), a / b, (a + 1) % b, (a + 1) % 3


@cases(*SMALL)
def shifts(a, b):
    return a << b, a >> b, a >> b + 100


@cases(*product((-3, 0, 2), (0, 1, 5)))
def powers(a, b):
    return a**b, a**2, pow(a, b, 7), 2.0**b, (a or 1) ** -1


@cases(*REALS)
def float_operators(a, b):
    return [a + b, a * b, -a, abs(a), a < b, a == b, a / b, a // b, a % b]


@cases(-2.5, -0.5, 0.5, 1.5, 2.675, 7, True, math.inf, math.nan)
def rounding(x):
    return [int(x), round(x), round(x, 2), math.floor(x), math.ceil(x), float(x), bool(x)]


@cases(-1.0, 0.0, 0.3, 2, 100.5)
def math_functions(x):
    exact = [math.sqrt(x), math.log(x), math.log(x, 3), math.exp(x), math.tanh(x), math.hypot(x, 3)]
    return [*exact, math.frexp(x), math.ldexp(x, 3), math.isclose(x, 0.3), math.copysign(1, x)]


@cases((12, 18), (0, 5), (7, 3), (5, 0), (-4, 6))
def integer_math(a, b):
    return [math.gcd(a, b), math.lcm(a, b), math.comb(a, b), math.isqrt(a), math.factorial(b)]


@cases(*product((True, False), (True, False, 2)))
def bools_stay_bools(a, b):
    return [a & b, a | b, a ^ b, a + b, a and b, a or b, not b, max(a, b), -a]


@cases(0, 1, 4)
def an_int_stays_an_int_beside_floats(count):
    total = 0
    for _ in range(count):
        total += 0.5
    return total, min(total, 1), sum([0.1] * 10 * count)


@cases(*product(WORDS, (-1, 0, 3, 64, 70)))
def bits_wrap(bits, n):
    return [bits + n, n - bits, bits * n, bits ^ n, -bits, ~bits, bits < n, n == bits, bits**3]


@cases(*product(WORDS, (-1, 0, 3, 64)))
def bits_shift_and_divide(bits, n):
    return [bits << n, bits >> n, 1 << bits, bits // (n + 2), bits % (n + 2)]


@cases(*WORDS)
def bits_scan(bits):
    scans = [bits.bit_count(), bits.lowest(), bits.highest(), bits.bit_length(), bits.signed()]
    return [
        *scans,
        *bits.indices(),
        bin(bits).count("1"),
        bits > 0xF000_0000_0000_0000,
        float(bits),
    ]


@cases(*product(Piece, (0, 1, 2)))
def int_enums(piece, n):
    return [piece + n, piece == n, piece is Piece.KING, piece.name, bool(piece), Piece(n), -piece]


@cases(*Side)
def plain_enums(side):
    return [side.other, side.value, side.forward(3), side == "w", Side("b"), Side["WHITE"], *Side]


@cases(*Phase)
def string_enums(phase):
    return [phase == "place", phase.upper(), {"move": 1}.get(phase), phase in ("a", "move")]


@cases("x", "O", ".", "●", "pass", "7")
def characters(c):
    tests = [c.isupper(), c in "XO", c < "a", c == "pass", len(c), c.lower(), c.swapcase(), c[0]]
    return [*tests, *c, chr(ord(c[0]) % 26 + 97), int(c) if c.isdigit() else None]


ODDS = {0: Fraction(1, 6), 1: Fraction(-2, 3), 4: Fraction(0)}
HALF = Fraction(1, 2)


@cases(0, 1, 2, 4)
def fractions(n):
    odds = sum(Fraction(k, 2 - n) * ODDS[n] for k in range(3)) + HALF
    other = 1 - odds / 3
    return [odds.numerator, other.denominator, float(HALF), odds * 0.1, odds > HALF, odds == HALF]


LONG = (0, -3, 2**63, -(2**63) - 1, 2**64 - 1, 2**64, 10**25, -(7**30))


@cases(*product(LONG, repeat=2))
def long_integers(a, b):
    assert b
    tests = [a < b, a == b, a >= 2**64, not a, a.bit_length(), b.bit_count(), a in {2**63: 1, 5: 2}]
    return [a + b, a - b, a & b, a | ~b, -a ^ b, abs(a), a // b, a % b, a * (b % 2**40), *tests]


@cases(*product(LONG, (-1, 0, 1, 40, 64, 200)))
def long_shifts(a, n):
    total = 0
    for step in range(3):
        total |= a >> n + step
    return [total, a << n % 41, 1 << n % 127, 3 ** (n % 70), Bits(a), hash(a), int(str(a % 999))]


@pytest.mark.parametrize(("function", "inputs"), cases)
def test_numbers_match_python(function, inputs):
    assert_same(function, inputs)


def beyond_64_bits(a, which):
    if which == 0:
        return a * a
    if which == 1:
        return a + a
    return a << 2 if which == 2 else (a + 1) / 3 if which == 3 else a + 1 == float(a)


def test_what_128_bits_would_get_wrong_trips_a_guard():
    results = outcomes(beyond_64_bits, [(2**126, which) for which in range(5)])
    assert [type(actual) for _, actual in results] == [Fault] * 5


def test_what_64_bits_would_get_wrong_trips_a_guard():
    results = outcomes(beyond_64_bits, [(2**62, which) for which in range(5)])
    assert [type(actual) for _, actual in results] == [Fault] * 5
