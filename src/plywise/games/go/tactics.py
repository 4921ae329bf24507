"""Short reading: what a move does to liberties, self-atari, ladders and nakade."""

from collections.abc import Iterator

from plywise.games.go.board import EMPTY, PASS, Board
from plywise.games.go.shapes import LARGEST_NAKADE, vital_point


def liberties_after(board: Board, point: int, colour: int) -> int:
    """The liberties of the chain that a stone would make. After a capture it may have more."""
    count = 0
    for word in range(board.words):
        count += board.shared_liberties(point, colour, word).bit_count()
    for step in board.steps:
        if board.liberties(point + step) == 1 and board.colours[point + step] != colour:
            count += min(2, board.stone_counts[board.heads[point + step]])
    return count


def is_self_atari(board: Board, point: int, colour: int) -> bool:
    return board.sides(point, EMPTY) < 2 and liberties_after(board, point, colour) < 2


def is_fair_sacrifice(board: Board, point: int) -> bool:
    """Whether the stones that a self-atari gives up would leave their captor only one eye.

    Any other is how a seki is thrown away.
    """
    group = [point]
    for step in board.steps:
        stone = point + step
        if board.colours[stone] == board.player and board.is_first_contact(point, step):
            if len(group) + board.stone_counts[board.heads[stone]] > LARGEST_NAKADE:
                return False
            group.extend(board.chain(stone))
    return len(group) <= 3 or vital_point(board, group) != PASS


def counter_captures(board: Board, stone: int) -> Iterator[int]:
    """The moves that take a neighbour of a stone's chain. One may come up several times."""
    enemy = 1 - board.colours[stone]
    for member in board.chain(stone):
        for step in board.steps:
            if board.liberties(member + step) == 1 and board.colours[member + step] == enemy:
                yield board.liberty(member + step)


def can_run(board: Board, stone: int) -> bool:
    """Whether a chain in atari gets away by playing on its last liberty."""
    colour, way_out = board.colours[stone], board.liberty(stone)
    liberties = liberties_after(board, way_out, colour)
    if liberties != 2:
        return liberties > 2
    trial = board.copy()
    trial.place(way_out, colour)
    return not _is_chased_down(trial, stone, PASS)


def starts_ladder(board: Board, stone: int, atari: int) -> bool:
    """Whether an atari on a chain with two liberties catches it."""
    if liberties_after(board, board.liberty(stone, atari), board.colours[stone]) > 3:
        return False
    return _is_chased_down(board.copy(), stone, atari)


def _is_chased_down(trial: Board, stone: int, atari: int) -> bool:
    """Play out a ladder on a spare board. Unless told where, the chaser blocks the wider way."""
    colour = trial.colours[stone]
    while trial.liberties(stone) == 2:
        if atari == PASS:
            atari = trial.liberty(stone)
            other = trial.liberty(stone, atari)
            if liberties_after(trial, other, colour) > liberties_after(trial, atari, colour):
                atari = other
        if trial.is_suicide(atari, 1 - colour):
            return False
        trial.place(atari, 1 - colour)
        for _ in counter_captures(trial, stone):
            return False
        way_out, atari = trial.liberty(stone), PASS
        if trial.is_suicide(way_out, colour):
            return True
        trial.place(way_out, colour)
    return trial.liberties(stone) < 2


def may_be_eye_space(board: Board, point: int) -> bool:
    """A quick test that most points fail, to spare a call of `nakade`."""
    is_narrow = board.colours[point] == EMPTY and 0 < board.sides(point, EMPTY) < 3
    return is_narrow and not board.sides(point, board.player)


def nakade(board: Board, start: int) -> int:
    """The vital point of the small eye space of the opponent's that holds a point; or `PASS`."""
    space, visited = [start], 0
    while visited < len(space):
        point = space[visited]
        visited += 1
        if len(space) > LARGEST_NAKADE or board.sides(point, board.player):
            return PASS
        for step in board.steps:
            if board.colours[point + step] == EMPTY and point + step not in space:
                space.append(point + step)
    return vital_point(board, space) if len(space) > 2 else PASS
