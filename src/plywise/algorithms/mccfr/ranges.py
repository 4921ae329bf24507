"""Poker-like games, with a vector of all the hands at each public position. This can be compiled.

One walk serves to train, with the shared cards sampled (Johanson and others, 2012), and to find an
exact best response. A showdown sorts the hands by strength, and so takes linear time.
"""

from typing import Any, Final

from plywise.algorithms.mccfr.external import Trainer
from plywise.algorithms.mccfr.poker import MOST_HANDS, MOST_PLIES, MOST_WIDTH, Deck
from plywise.compiler import Array, boundary, inline
from plywise.compiler.vectors import LANES, load, splat, store, total, where_positive
from plywise.core.bits import Bits
from plywise.core.game import CHANCE
from plywise.core.keys import MIXER, scrambled
from plywise.runtime.setup import Setup

_SCRATCH: Final = MOST_PLIES + 2
_ROWS: Final = (MOST_PLIES + 2) * MOST_HANDS
_NO_CARD: Final = 64


class Board:
    """The hands that some shared cards leave, from the weakest up. There is a row for each ply."""

    def __init__(self) -> None:
        self.cards: Array[Bits] = Array("bits", MOST_PLIES + 2)
        self.counts: Array[int] = Array("int32", MOST_PLIES + 2)
        self.hands: Array[Bits] = Array("bits", _ROWS)
        self.lows: Array[int] = Array("uint8", _ROWS)
        self.highs: Array[int] = Array("uint8", _ROWS)
        """Each hand's cards. A hand of one has `_NO_CARD` here."""
        self.tie_ends: Array[int] = Array("int32", _ROWS)
        """For the first hand of each strength, where the next strength begins."""
        self.numbers: Array[int] = Array("int32", _ROWS)
        """Each hand's place in the deck's list."""
        self.runs: Array[int] = Array("int32", _ROWS)
        """Where each run begins: neighbours that share a bucket, and fit in one vector."""
        self.run_counts: Array[int] = Array("int32", MOST_PLIES + 2)


class RangeTrainer(Trainer):
    """`states[0]` is the first decision, with no private cards in it."""

    entry_points = ("iterate", "count", "respond")

    def __init__(self, setup: Setup, halt: Array[int], deck: Deck) -> None:
        super().__init__(setup, halt)
        self.deck, self.board = deck, Board()
        self.reach: Array[float] = Array("float32", _ROWS)
        """At each ply, how likely the opponent is to come there with each hand."""
        self.values: Array[float] = Array("float32", _ROWS * (MOST_WIDTH + 1))
        """The traverser's counterfactual values at each ply, and after each of its moves."""
        self.entries: Array[int] = Array("int32", _ROWS)
        self.policies: Array[float] = Array("float32", _ROWS * MOST_WIDTH)
        self.masses: Array[float] = Array("float32", MOST_HANDS)
        self.by_card: Array[float] = Array("float64", _NO_CARD + 1)
        self.by_hand: Array[float] = Array("float64", MOST_HANDS)
        self.run_keys: Array[Bits] = Array("bits", MOST_HANDS)
        self.leads: Array[float] = Array("float32", MOST_HANDS)
        self.ramp: Array[float] = Array("float32", 2 * LANES)
        """Ones and then zeros, from which to load a mask for the first lanes."""
        store(self.ramp, 0, splat(1.0))
        self.is_training = self.is_best = False
        self.deal = Bits(0)
        """Both players' traversals draw the same cards, which are then laid out only once."""

    def traverse(self) -> None:
        self.is_training = True
        self.deal = self.deal if self.traverser else self._roll()
        self.worths[self.traverser] = self._start()
        self.worths[1 - self.traverser] = -self.worths[self.traverser]
        self.note_root()

    def respond(self, player: int, is_best: bool) -> float:
        """What a player gets against the average strategy: at best, or by following it."""
        self.is_training, self.is_best, self.traverser, self.stopped = False, is_best, player, False
        return self._start()

    def _start(self) -> float:
        if not self.board.counts[0]:
            self._lay_out(0, 0, Bits(0))
        count, value = self.board.counts[0], 0.0
        for hand in range(count):
            self.reach[hand] = 1 / self.deck.rivals
        self._visit_all(0, 0, 0, self.deal)
        for hand in range(count):
            value += self.values[hand]
        return value / count

    def _visit_all(self, ply: int, row: int, start: int, dice: Bits) -> None:
        """Fill the ply's `values`, for the hands of the board in `row`."""
        state = self.rules.states[ply]
        if not self.visit():
            return
        if self._is_finished(state):
            self._settle(ply, row)
        elif state.player == CHANCE:
            self._deal_all(ply, row, start, dice, self.board.cards[row], ply, 1.0)
        else:
            self._decide(ply, row, start, dice)

    def _decide(self, ply: int, row: int, start: int, dice: Bits) -> None:
        rules, values, lanes = self.rules, self.values, range(0, self.board.counts[row], LANES)
        end = rules.expand(rules.states[ply], start)
        own, after, here = self._values_at(ply), self._values_at(ply + 1), ply * MOST_HANDS
        is_own = rules.states[ply].player == self.traverser
        is_greedy = is_own and self.is_best and not self.is_training
        self._look_up(ply, row, start, end, is_greedy)
        for at in lanes:
            store(values, own + at, splat(0.0))
        for move in range(start, end):
            rank = self.ranks[move]
            shares = (ply * MOST_WIDTH + rank) * MOST_HANDS
            if not self._pass_on_reach(here, shares, lanes, is_own):
                continue
            rules.make(ply, move, ply + 1)
            self._visit_all(ply + 1, row, end, dice)
            for at in lanes:
                so_far, value = load(values, own + at), load(values, after + at)
                if is_greedy and move > start:
                    value = where_positive(value - so_far, value - so_far)
                elif is_own and not is_greedy:
                    store(values, own + (1 + rank) * MOST_HANDS + at, value)
                    value *= load(self.policies, shares + at)
                store(values, own + at, so_far + value)
        if self.is_training and not self.stopped:
            self._learn(ply, row, end - start, is_own)

    def _pass_on_reach(self, here: int, shares: int, lanes: range, is_own: bool) -> bool:
        """False if the opponent never makes the move."""
        live = splat(0.0)
        for at in lanes:
            reach = load(self.reach, here + at)
            if not is_own:
                reach *= load(self.policies, shares + at)
            store(self.reach, here + MOST_HANDS + at, reach)
            live += reach
        return is_own or total(live) > 0

    def _look_up(self, ply: int, row: int, start: int, end: int, is_greedy: bool) -> None:
        """The entry of each run of hands, and the policy of each hand."""
        board, moves, width = self.board, self.rank_moves(start, end), end - start
        self.rules.states[_SCRATCH] = self.rules.states[ply]
        state, first = self.rules.states[_SCRATCH], row * MOST_HANDS
        for run in range(0 if is_greedy else board.run_counts[row]):
            self._hold(state, state.player, board.hands[first + board.runs[first + run]])
            self.run_keys[run] = self.entry_key(state, moves, width)
            self.table.prefetch(self.run_keys[run])
        for run in range(0 if is_greedy else board.run_counts[row]):
            key = self.run_keys[run]
            entry = self.entry_for(key) if self.is_training else self.table.find(key)
            self.entries[ply * MOST_HANDS + run] = entry
            self.table.numbers.prefetch(entry)
        for run in range(0 if is_greedy else board.run_counts[row]):
            if self.is_training:
                self.table.policy(self.entries[ply * MOST_HANDS + run], width, self.mix, 0)
            else:
                self.table.average(self.entries[ply * MOST_HANDS + run], width, self.mix, 0)
            for rank in range(width):  # The next run overwrites what is past this one.
                at = (ply * MOST_WIDTH + rank) * MOST_HANDS + board.runs[first + run]
                store(self.policies, at, splat(self.mix[rank]))

    def _learn(self, ply: int, row: int, width: int, is_own: bool) -> None:
        """The traverser's regrets, or the opponent's average strategy."""
        numbers, own, here = self.table.numbers, self._values_at(ply), ply * MOST_HANDS
        if is_own:
            self._weigh_rivals(ply, row)
        for run in range(self.board.run_counts[row]):
            if not (entry := self.entries[here + run]):
                continue
            hand, regrets = self.board.runs[row * MOST_HANDS + run], self.table.regrets(entry)
            length = self.board.runs[row * MOST_HANDS + run + 1] - hand
            weights = load(self.ramp, LANES - length) * self.weight
            if is_own:
                value = load(self.values, own + hand)
                for rank in range(width):
                    gain = load(self.values, own + (1 + rank) * MOST_HANDS + hand) - value
                    # Old losses fade, as in discounted CFR, except where they are mostly luck.
                    regret = numbers[regrets + rank]
                    regret = max(regret, regret / 2) if row else regret
                    numbers[regrets + rank] = regret + total(gain * weights)
                numbers[entry] += total(load(self.masses, hand) * weights)
                numbers[entry + 1 + self.traverser] += total(value * weights)
                numbers[entry + 2 - self.traverser] -= total(value * weights)
            else:
                weight = self.weight * total(load(self.reach, here + hand) * weights)
                for rank in range(width):
                    share = self.policies[(ply * MOST_WIDTH + rank) * MOST_HANDS + hand]
                    numbers[regrets + width + rank] += weight * share

    def _deal_all(
        self, ply: int, row: int, start: int, dice: Bits, cards: Bits, top: int, odds: float
    ) -> None:
        """The cards of one deal, which began at the ply `top`. To train, one of each is drawn.

        Otherwise they come in rising order, and a first deal only in one of its suits' forms.
        """
        rules, state, own = self.rules, self.rules.states[ply], self._values_at(top)
        for hand in range(self.board.counts[row] if ply == top else 0):
            self.values[own + hand] = 0.0
        if state.player != CHANCE or self._is_finished(state):
            self._play_on(ply, row, start, dice, cards, top, odds)
            return
        end = rules.expand_chance(state, start)
        # Two hands cannot be dealt, so each other card is likelier than it is listed to be.
        odds /= end - start - 2 * self.deck.hand_size
        if self.is_training:
            start, odds = self.draw(start, end, scrambled(dice)), odds * (end - start)
            end = start + 1
        for move in range(start, end):
            card = Bits(1) << int(rules.moves[move])
            if self.is_training or card > cards & ~self.board.cards[row]:
                rules.make(ply, move, ply + 1)
                orders = 1 if self.is_training else ply - top + 1
                self._deal_all(ply + 1, row, end, dice + MIXER, cards | card, top, odds * orders)
        if ply == top and not self.is_training and not self.board.cards[row]:
            self._even_out_suits(own, row)

    def _play_on(
        self, ply: int, row: int, start: int, dice: Bits, cards: Bits, top: int, odds: float
    ) -> None:
        board = self.board
        if not self.is_training and not board.cards[row]:
            odds *= self.deck.forms_of(cards)
        if not odds:
            return
        below = cards.bit_count()
        if board.cards[below] != cards:
            self._lay_out(ply, below, cards)
        places = self.by_hand
        for hand in range(board.counts[row]):
            places[board.numbers[row * MOST_HANDS + hand]] = self.reach[top * MOST_HANDS + hand]
        for hand in range(board.counts[below]):
            self.reach[ply * MOST_HANDS + hand] = places[board.numbers[below * MOST_HANDS + hand]]
        store(self.reach, ply * MOST_HANDS + board.counts[below], splat(0.0))
        self._visit_all(ply, below, start, dice)
        for number in range(len(self.deck.hands)):
            places[number] = 0.0
        for hand in range(board.counts[below]):
            places[board.numbers[below * MOST_HANDS + hand]] = self.values[
                self._values_at(ply) + hand
            ]
        for hand in range(board.counts[row]):
            value = places[board.numbers[row * MOST_HANDS + hand]]
            self.values[self._values_at(top) + hand] += odds * value

    def _even_out_suits(self, own: int, row: int) -> None:
        """A deal stood for its other forms, so hands that differ only in suits share a value."""
        forms, numbers, count = self.deck.forms, self.board.numbers, self.board.counts[row]
        for number in range(count):
            self.by_hand[number] = self.masses[number] = 0.0
        for hand in range(count):
            self.by_hand[forms[numbers[hand]]] += self.values[own + hand]
            self.masses[forms[numbers[hand]]] += 1
        for hand in range(count):
            form = forms[numbers[hand]]
            self.values[own + hand] = self.by_hand[form] / self.masses[form]

    def _settle(self, ply: int, row: int) -> None:
        """A fold pays the same whatever the hands. The rules are asked about one pair of them."""
        board, first, count = self.board, row * MOST_HANDS, self.board.counts[row]
        weak, strong = first, first + count - 1
        while strong > weak and board.hands[strong] & board.hands[weak]:
            strong -= 1
        won = self._payoff(ply, board.hands[strong], board.hands[weak])
        lost = self._payoff(ply, board.hands[weak], board.hands[strong])
        self.stake, own = max(self.stake, abs(won), abs(lost)), self._values_at(ply)
        self._weigh_rivals(ply, row, won != lost)
        # With `masses` for all the rivals, those that win are what `leads` does not count.
        for at in range(0, count, LANES):
            value = load(self.masses, at) * lost + load(self.leads, at) * ((won - lost) / 2)
            store(self.values, own + at, value)

    @inline
    def _weigh_rivals(self, ply: int, row: int, is_showdown: bool = False) -> None:
        """Set `masses` to the reach of the hands that share no card with each.

        For a showdown, `leads` gets twice that of the weaker ones, plus that of the equal ones.
        """
        board, reach, first, here = self.board, self.reach, row * MOST_HANDS, ply * MOST_HANDS
        for card in range(len(self.by_card)):
            self.by_card[card] = 0.0
        begin, mass, pairs = 0, 0.0, self.deck.hand_size - 1.0
        while begin < board.counts[row]:
            end = board.tie_ends[first + begin] if is_showdown else board.counts[row]
            for hand in range(begin, end if is_showdown else 0):
                self.leads[hand] = mass - self._blocked(first + hand)
            for hand in range(begin, end):
                self.by_card[board.lows[first + hand]] += reach[here + hand]
                self.by_card[board.highs[first + hand]] += reach[here + hand] * pairs
                mass += reach[here + hand]
            for hand in range(begin, end if is_showdown else 0):
                self.leads[hand] += mass - self._blocked(first + hand) + reach[here + hand] * pairs
            begin = end
        for hand in range(board.counts[row]):
            self.masses[hand] = mass - self._blocked(first + hand) + reach[here + hand] * pairs

    @inline
    def _blocked(self, at: int) -> float:
        """A hand of two cards counts itself twice here."""
        return self.by_card[self.board.lows[at]] + self.by_card[self.board.highs[at]]

    @boundary
    def _lay_out(self, ply: int, row: int, cards: Bits) -> None:
        board, hands, first = self.board, self.deck.hands, row * MOST_HANDS
        self.rules.states[_SCRATCH] = self.rules.states[ply]
        state: Any = self.rules.states[_SCRATCH]
        ranking, state.player = [], 0
        for number in range(len(hands)):
            if not hands[number] & cards:
                self._hold(state, 0, hands[number])
                ranking.append((self._strength(state), self.rules.bucket_key(state), number))
        ranking.sort()
        runs, tie_start = 0, 0
        for place, (strength, key, number) in enumerate(ranking):
            at, hand = first + place, hands[number]
            board.numbers[at], board.hands[at], board.lows[at] = number, hand, hand.lowest()
            board.highs[at] = hand.highest() if hand & hand - 1 else _NO_CARD
            tie_start = tie_start if strength == ranking[tie_start][0] else place
            board.tie_ends[first + tie_start] = place + 1
            if (
                not place
                or key != ranking[place - 1][1]
                or place - board.runs[first + runs - 1] == LANES
            ):
                board.runs[first + runs], runs = place, runs + 1
        board.cards[row], board.counts[row] = cards, len(ranking)
        board.runs[first + runs], board.run_counts[row] = len(ranking), runs

    def _payoff(self, ply: int, own: Bits, other: Bits) -> float:
        self.rules.states[_SCRATCH] = self.rules.states[ply]
        state = self.rules.states[_SCRATCH]
        self._hold(state, self.traverser, own)
        self._hold(state, 1 - self.traverser, other)
        self.rules.judge_all(state)
        return self.rules.shares[self.traverser]

    def _is_finished(self, state: Any) -> bool:
        """The rules are never asked about a showdown between no cards."""
        self.rules.states[_SCRATCH] = state
        scratch = self.rules.states[_SCRATCH]
        for player in range(2):
            self._hold(scratch, player, self.deck.hands[player * (len(self.deck.hands) - 1)])
        return self.rules.judge_all(scratch)

    @boundary
    def _hold(self, state: Any, player: int, hand: Bits) -> None:
        state.hold(player, hand)

    @boundary
    def _strength(self, state: Any) -> int:
        return int(state.hand_strength(0))

    def _values_at(self, ply: int) -> int:
        return ply * MOST_HANDS * (MOST_WIDTH + 1)
