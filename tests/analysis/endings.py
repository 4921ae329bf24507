"""Small games with endings to build, and a plain reference to hold databases against."""

from plywise import Bits, DrawRules, Game, placement, placement_index, placements
from tests.algorithms.toys import noise


class Web(Game):
    """Random layers with cycles and extra turns, and now and then a move to a lower layer."""

    seed: int = 1000
    layer: int = 3
    node: int = 0

    def moves(self):
        return range(1 + self.roll(0) % 3)

    def roll(self, salt):
        return noise(self.seed, 100 * self.layer + self.node, salt)

    def play(self, move):
        roll = self.roll(10 + move)
        self.layer -= self.layer > 0 and roll % 29 == 0
        self.node = roll // 29 % 60
        if self.players == 2 and roll // 7 % 4:
            self.player = 1 - self.player

    def outcome(self):
        return (self.roll(2) % 7 - 3) / 2 if self.node and self.roll(1) % 9 == 0 else None


class LonelyWeb(Web):
    players = 1


class SlicedWeb(Web):
    def endgame_slice(self):
        return self.seed, self.layer

    def endgame_index(self):
        return 2 * self.node + self.player

    def set_endgame(self, slice, index):
        self.seed, self.layer = slice
        self.node, self.player = divmod(index, 2)

    @classmethod
    def endgame_size(cls, slice):
        return 120

    @classmethod
    def endgame_slices(cls, pieces):
        return [(seed, 3) for seed in range(pieces)]


class Hunt(DrawRules):
    """Two hounds corner a fox on a strip of two rows, if patience allows."""

    patience = 6
    utility_range = (-1, 1)
    board: list[int] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 2]

    def key(self):
        return Bits(2 * placement_index(self.board, (1, 2)) + self.player)

    def moves(self):
        for cell in range(10):
            if self.board[cell] == 1 + self.player:
                for goal in (cell - 1, cell + 1, (cell + 5) % 10):
                    is_near = goal // 5 == cell // 5 or abs(goal - cell) == 5
                    if is_near and not self.board[goal]:
                        yield cell, goal

    def play(self, move):
        before = self.key()
        self.board[move[1]], self.board[move[0]] = self.board[move[0]], 0
        self.player = 1 - self.player
        self.note(before, self.key(), progress=False)

    def outcome(self):
        return 0 if self.is_drawn() else None

    def stuck(self):
        return 1 if self.player else -1


class SlicedHunt(Hunt):
    def endgame_slice(self):
        return self.player

    def endgame_index(self):
        return placement_index(self.board, (1, 2))

    def set_endgame(self, slice, index):
        self.board, self.player = placement(index, 10, (2, 1), (1, 2), 0), slice

    @classmethod
    def endgame_size(cls, slice):
        return placements(10, (2, 1))


def reference(root):
    """Each position's value and plies for its mover, by iterating until nothing changes."""
    children, waiting = {}, [root]
    for state in waiting:
        if state not in children:
            over = state.outcome() is not None
            children[state] = [] if over else [state.after(move) for move in state.moves()]
            waiting += children[state]
    side = {state: 1 - 2 * state.player for state in children}
    known = {s: (side[s] * s.outcome(), 0) for s in children if not children[s]}
    for level in sorted({abs(value) for value, _ in known.values()} - {0}, reverse=True):
        for plies in range(1, len(children)):
            news = {}
            for state in children.keys() - known.keys():
                seen = [
                    side[state] * side[child] * known[child][0]
                    for child in children[state]
                    if child in known and abs(known[child][0]) >= level
                ]
                if level in seen or (len(seen) == len(children[state]) and max(seen) == -level):
                    news[state] = level if level in seen else -level, plies
            if not news:
                break
            known |= news
    return {state: known.get(state, (0, None)) for state in children if children[state]}
