"""NumPy's arrays and scalars, against NumPy itself."""

import copy
import random
import warnings

import pytest

from plywise import Engine, Game, check, perft
from plywise.compiler import Fault
from tests.compiler.harness import Cases, assert_same, function_from, outcomes

np = pytest.importorskip("numpy")
cases = Cases()
BOARDS = [
    np.array(rows, np.int8) for rows in ([[1, 0, -1], [0, 127, 3]], [[0, 0, 2], [-128, 0, 0]])
]
WEIGHTS = np.linspace(0.1, 3.3, 150).reshape(10, 15)
STEPS = [np.array([0, 1]), np.array([1, -1])]


@cases(*BOARDS)
def indexing(a):
    at = np.array([0, 1]) + STEPS[int(a[0, 0])]
    return (
        a[1, 2],
        a[-1][0],
        a[tuple(at)],
        a[:, 1],
        a[::-1, 1:],
        a[a > 0].tolist(),
        a[0, [2, 0]],
        a.flat[4],
    )


@cases(*BOARDS)
def keys_of_several_kinds(a):
    corner, key = np.s_[: int(a[0, 0]) % 2 + 1, 1:], (1, 2) if a[0, 1] > 0 else None
    a[corner] = a[corner][::-1]
    a[key] += 1
    return a, a[np.s_[1:]]


@cases(*BOARDS)
def views_share_cells(a):
    row, turned, twin = a[1], np.rot90(a), copy.deepcopy(a)
    row[0] = 9
    turned[0] += 1
    a[:, 1:] = a[:, :-1]
    a.T[a.T == 9] = -4
    a.reshape(6)[0] = 5
    return a, row, turned, twin


@cases(*BOARDS)
def arithmetic_wraps(a):
    return (a + 100, a * a, -a, abs(a)), (a // 2, a / 4, a.astype(np.uint8) - 1, (a > 0) + (a < 0))


@cases(*BOARDS)
def reductions(a):
    whole = a.sum(), a.max(), a.argmin(), a.mean(), a.any(), np.all(a), np.count_nonzero(a)
    return whole, a.sum(axis=0), (a == 0).all(1), np.trace(a), a[0] @ a[1], np.cumsum(a)


@cases(*BOARDS)
def searches(a):
    rows, columns = np.where(a == 0)
    found = [(r, c) for r, c in np.argwhere(a)], list(np.flatnonzero(a)), list(np.unique(a)), 3 in a
    return [*rows, *columns], found, np.where(a > 0, a, -1), np.isin(a, [1, 2]), a.tolist()


@cases(*BOARDS)
def turns(a):
    flips = np.fliplr(a).diagonal(), np.flip(a), np.diag(a, 1), np.roll(a, 1, axis=1)
    return flips, np.pad(a, 1), np.concatenate([a, a]), np.array_equal(a, a.copy())


@cases(0, 3, 9)
def floats_are_added_in_numpys_order(n):
    return (WEIGHTS * n).sum(), (WEIGHTS[n] / 7).sum(), np.sign(WEIGHTS[n, 0] - 1), np.clip(n, 1, 4)


@cases(*BOARDS)
def other_types(a):
    small, singles = a.astype(np.uint8), a.astype(np.float32)
    whole = small.sum(), ~small.sum() >> 3, singles.sum() / 3, singles[1, 1] * 0.1 == 12.7
    return whole, singles * 0.1 + 1, np.log2(abs(a.astype(int)) + 3), np.sqrt(small.max() * 2.0)


@cases(*BOARDS)
def three_axes_and_lists(a):
    cube = np.stack([a, a // 2, -a])
    sums = cube.sum(axis=0), cube.max(1), cube[..., 1].any(-1), np.diff(a, axis=0)
    picked = a[[1, 0]], a[:, [2, 0]], a[1, [0, 0]], np.vstack([a[0], a[1]])
    return sums, picked, np.convolve(a[1], [1, 2], "valid"), np.bincount(a[0] % 3, minlength=3)


@cases(*BOARDS)
def windows_and_axes(a):
    view = np.lib.stride_tricks.sliding_window_view
    squares, cube = view(a, (2, 2)), np.stack([a, -a])
    a[0, 1] = 7
    sums = squares.sum(axis=(-1, 2)), squares.max(0), view(a, 2, axis=1).all(-1), squares[0, 1]
    return sums, np.moveaxis(cube, 0, 2), np.moveaxis(cube, -1, 0), np.outer(a[0], [1, 2])


@cases(*BOARDS)
def lines_and_mixed_lists(a):
    slid = np.apply_along_axis(lambda line: np.array([*line[line != 0], 0, 0][:2], int), 0, a)
    mixed = np.array([a[0, 0], 300]), np.array([True, a[0, 2], 0.5])
    return slid, np.apply_along_axis(np.max, 1, a), mixed


@cases(*BOARDS)
def functions_for_operators_and_coordinates(a):
    rows, columns = np.indices(a.shape)
    sums = np.add((1, 2), a[:, 0]), np.subtract(a, 1), np.multiply(2, 3), np.mod(a, 3)
    lists = [part.tolist() for part in np.unique(a, return_counts=True)]
    step = np.add((1, 2) if a.any() else "pass", 1)
    tests = np.equal(rows, columns), np.not_equal(a, 0)
    return sums, lists, step, tests, np.column_stack(np.nonzero(a)).tolist()


@cases("X", "O")
def characters(mark):
    board = np.full((2, 2), ".")
    board[0] = mark
    return (board == "X").all(axis=1), np.sum(board != "."), "".join(board[0])


@cases(5, 200, -3)
def a_python_int_must_fit(n):
    board = np.zeros(2, dtype=np.int8)
    board[0] = n
    return board + n


@pytest.mark.sampled
@pytest.mark.parametrize(("function", "inputs"), cases)
def test_arrays_give_numpys_results(function, inputs):
    assert_same(function, inputs)


VIEWS = ["{}", "{}.T", "{}[::-1]", "{}[:, ::-1]", "np.rot90({}, k)", "{}.copy()", "np.roll({}, k)"]
STATEMENTS = [
    "{x} = {v}",
    "{x} {op}= {v}",
    "{x}[k % 3] {op}= {w}[:, 1]",
    "{x}[{v} {cmp} {w}] = k",
    "{x}[1:] = {v}[:2]",
    "{x}[k % 3, -1] = {v}[0, 0] {op} {w}.max()",
    "{x}[:] = ({v} {op} 77) // (abs(k) + 1)",
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_generated_programs_wrap_and_alias_as_numpy_does(seed):
    dice, lines = random.Random(seed), []
    for _ in range(7):
        v, w = (dice.choice(VIEWS).format(dice.choice("ab")) for _ in range(2))
        words = {"x": dice.choice("ab"), "op": dice.choice("+-*^"), "cmp": dice.choice("<>")}
        lines.append(dice.choice(STATEMENTS).format(v=v, w=w, **words))
    function = function_from("a, b, k", [*lines, "return a, b, a.sum()"], np=np)
    numbers = np.random.default_rng(seed)
    inputs = [(*numbers.integers(-128, 128, (2, 3, 3), np.int8), k) for k in (0, 1, 2, 7)]
    with warnings.catch_warnings(action="ignore"):  # of overflow
        assert_same(function, inputs)


def test_a_sum_whose_order_is_not_known_is_left_to_python():
    ((_, actual),) = outcomes(lambda n: WEIGHTS[::2, n].sum(), [(1,)])
    assert isinstance(actual, Fault)


class Spin(Game):
    """Mark a cell, and the board turns."""

    board: np.ndarray = np.zeros((3, 3), dtype=int)
    marked: set = set()

    def moves(self):
        return [tuple(cell) for cell in np.argwhere(self.board == 0)]

    def play(self, move):
        self.board[move] = 1 - 2 * self.player
        self.marked.add((move[0], move[1]))
        self.board, self.player = np.rot90(self.board), 1 - self.player

    def outcome(self):
        sums = np.concatenate([self.board.sum(0), self.board.sum(1)])
        if (abs(sums) == 3).any():
            return np.sign(sums[abs(sums).argmax()])
        return 0 if self.board.all() else None


@pytest.mark.slow
def test_a_game_on_an_array_compiles():
    fast, slow = (Engine(depth=3, exact=True, compiled=c).search(Spin()) for c in (True, False))
    assert fast.compiled and (fast.line, fast.nodes) == (slow.line, slow.nodes)
    assert perft(Spin(), 4) == 3024
    report = check(Spin, games=5)
    assert report.compiled and not report.findings
