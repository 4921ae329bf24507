"""Games with hidden information as users might write them, and a brute-force best response."""

from collections import defaultdict

from plywise import CHANCE, Game
from plywise.core.values import freeze
from tests.algorithms.toys import noise


class LiarsDice(Game):
    """Bids name a count and a face, and rise. The observation is a string."""

    sides = 3
    dice_each = 1

    dice: list[int] = []
    bids: list[tuple[int, int]] = []
    called: bool = False
    player: int = CHANCE

    def chances(self):
        for face in range(1, self.sides + 1):
            yield face, 1 / self.sides

    def moves(self):
        for count in range(1, 2 * self.dice_each + 1):
            for face in range(1, self.sides + 1):
                if not self.bids or (count, face) > self.bids[-1]:
                    yield count, face
        if self.bids:
            yield "liar"

    def play(self, move):
        if self.player == CHANCE:
            self.dice.append(move)
            self.player = 0 if len(self.dice) == 2 * self.dice_each else CHANCE
            return
        if move == "liar":
            self.called = True
        else:
            self.bids.append(move)
        self.player = 1 - self.player

    def outcome(self):
        if self.called:
            count, face = self.bids[-1]
            return 1 if (self.dice.count(face) >= count) == (self.player == 0) else -1

    def observe(self, player):
        own = "".join(map(str, sorted(self.dice[player::2])))
        return f"{own} {' '.join(f'{count}x{face}' for count, face in self.bids)}"


class Tricks(Game):
    """Follow suit if you can. Too large to list, and what is played betrays the deal."""

    hand_size = 6

    hands: list[list[int]] = [[], []]
    played: list[int] = []
    lead: int = 0
    player: int = CHANCE

    def chances(self):
        left = [card for card in range(24) if card not in self.hands[0] + self.hands[1]]
        return [(card, 1 / len(left)) for card in left]

    def moves(self):
        hand = self.hands[self.player]
        if len(self.played) % 2:
            return [card for card in hand if card // 6 == self.played[-1] // 6] or list(hand)
        return list(hand)

    def play(self, card):
        if self.player == CHANCE:
            self.hands[len(self.hands[0]) > len(self.hands[1])].append(card)
            self.player = 0 if len(self.hands[1]) == self.hand_size else CHANCE
            return
        self.hands[self.player].remove(card)
        self.played.append(card)
        if len(self.played) % 2:
            self.player = 1 - self.player
            return
        if not (card // 6 == self.played[-2] // 6 and card > self.played[-2]):
            self.player = 1 - self.player
        self.lead += 1 if self.player == 0 else -1

    def outcome(self):
        return self.lead if len(self.played) == 2 * self.hand_size else None

    def observe(self, player):
        return sorted(self.hands[player]), self.played


class Fog(Game):
    """A random game: uneven deals, extra turns, and moves that only their player sees.

    Its observations leave out whose turn it is.
    """

    seed = 0
    zero_sum = True
    recalls = True

    node: int = 1
    public: int = 1
    """Decides who moves, and what they may do."""
    pasts: list[int] = [1, 1, 1]
    plies: int = 0
    player: int = CHANCE

    def chances(self):
        share = (1 + noise(self.seed, self.node, 1) % 9) / 10
        return [(0, share), (1, 1 - share)]

    def moves(self):
        moves = list(range(2 + noise(self.seed, self.public, 2) % 2))
        return moves[::-1] if self.node % 2 else moves  # The order is no part of a view.

    def play(self, move):
        is_open = self.plies > 1 and noise(self.seed, self.public, 3) % 2 == 0
        witness = self.plies % self.players if self.player == CHANCE else self.player
        if self.recalls or self.player == CHANCE:
            self.pasts[witness] = self.pasts[witness] * 4 + move
        self.node = self.node * 4 + move
        self.public = self.public * 4 + (move if is_open else 3)
        self.plies += 1
        turn = noise(self.seed, self.public, 4) % (2 * self.players + 1)
        self.player = CHANCE if self.plies < 2 or turn == 0 else turn % self.players

    def outcome(self):
        if self.plies < 6:
            return None
        shares = [noise(self.seed, self.node, 5 + seat) % 7 - 3 for seat in range(self.players)]
        return shares[0] if self.zero_sum and self.players <= 2 else tuple(shares)

    def observe(self, player):
        return self.pasts[player], self.public


def positions(state):
    """Every position in which a player is to move."""
    if state.outcome() is None:
        if state.player != CHANCE:
            yield state
        moves = [move for move, _ in state.chances()] if state.player == CHANCE else state.moves()
        for move in moves:
            yield from positions(state.after(move))


def view(state):
    return state.player, freeze(state.observe(state.player))


def policy_of(engine, start):
    examples = {view(state): state for state in positions(start)}
    return {key: engine.search(state).probabilities for key, state in examples.items()}


def utility(state, player):
    outcome = state.outcome()
    return outcome[player] if isinstance(outcome, tuple) else outcome * (-1) ** player


def branches(state, policy):
    return state.chances() if state.player == CHANCE else policy[view(state)]


def expected(state, policy, player):
    if state.outcome() is not None:
        return utility(state, player)
    return sum(p * expected(state.after(m), policy, player) for m, p in branches(state, policy))


def best_response(worlds, policy, player):
    """The most that a player who forgets nothing can get from these weighted positions."""
    total, alike, pending = 0.0, defaultdict(list), list(worlds)
    for state, weight in pending:
        if state.outcome() is not None:
            total += weight * utility(state, player)
        elif state.player == player:
            alike[view(state)].append((state, weight))
        else:
            pending += [(state.after(move), weight * p) for move, p in branches(state, policy)]
    for group in alike.values():
        total += max(
            best_response([(state.after(move), weight) for state, weight in group], policy, player)
            for move in group[0][0].moves()
        )
    return total


def exploitability(start, policy):
    gains = [
        best_response([(start, 1.0)], policy, player) - expected(start, policy, player)
        for player in range(start.players)
    ]
    return sum(gains) / start.players
