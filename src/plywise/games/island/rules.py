"""The rules of Island Traders."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Final, NamedTuple

from plywise import CHANCE, Bits, Game, PlywiseError
from plywise.games.island import island
from plywise.games.island.island import CORNERS_OF_HEX, PATHS, WASTE, WAYS_FROM, YIELDS

NOBODY: Final = -1
PLANS: Final = ("guard", "monument", "roadworks", "harvest", "monopoly")
GUARD, MONUMENT, ROADWORKS, HARVEST, MONOPOLY = range(5)

# In wood, clay, wool, grain and stone.
ROAD_COST: Final = (1, 1, 0, 0, 0)
VILLAGE_COST: Final = (1, 1, 1, 1, 0)
TOWN_COST: Final = (0, 0, 0, 2, 3)
PLAN_COST: Final = (0, 0, 1, 1, 1)

MOST_ROADS, MOST_VILLAGES, MOST_TOWNS = 15, 5, 4
SUPPLY: Final = 19
SAFE_HAND: Final = 7
LONG_ROAD, LARGE_GUARD = 5, 3


class Act(Enum):
    """What a move does. The comments say what its numbers mean."""

    VILLAGE = auto()  # corner
    TOWN = auto()  # corner
    ROAD = auto()  # path
    BUY = auto()
    PLAY = auto()  # plan
    SWAP = auto()  # the good given to the bank, the good taken
    OFFER = auto()  # the good given, the good asked for, how many are given
    ACCEPT = auto()
    DECLINE = auto()
    END = auto()
    ROLL = auto()
    DISCARD = auto()  # good
    ROB = auto()  # hex, victim
    TAKE = auto()  # good
    DICE = auto()  # sum
    STEAL = auto()  # good
    DRAW = auto()  # plan


class Move(NamedTuple):
    act: Act
    what: int = 0
    other: int = 0
    amount: int = 0


class Phase(Enum):
    FOUNDING = auto()
    FIRST_ROAD = auto()
    BEFORE_ROLL = auto()
    ROLLING = auto()
    DISCARDING = auto()
    ROBBING = auto()
    STEALING = auto()
    BUILDING = auto()
    DRAWING = auto()
    ANSWERING = auto()
    ROADWORKS = auto()
    HARVEST = auto()
    MONOPOLY = auto()


NO_MOVE: Final = Move(Act.END)
ROLLS: Final = [(Move(Act.DICE, roll), (6 - abs(7 - roll)) / 36) for roll in range(2, 13)]


class Rules(Game):
    players = 4
    goal = 10
    offers_a_turn = 1
    most_turns = 1000
    """Then the leaders share the win."""

    hands: list[list[int]] = []
    plans: list[list[int]] = []
    """Each player's cards of each kind, face down."""
    new_plans: list[int] = [0] * 5
    """Those bought in this turn, which must wait."""
    deck: list[int] = [14, 5, 2, 2, 2]
    bank: list[int] = [SUPPLY] * 5
    villages: list[Bits] = []
    towns: list[Bits] = []
    road_owners: list[int] = [NOBODY] * len(PATHS)
    guards: list[int] = []
    longest_road: int = NOBODY
    largest_guard: int = NOBODY
    robber: int = YIELDS.index(WASTE)

    # These follow from the pieces, and save counting them.
    crowded: Bits = Bits(0)
    """The corners that are taken, or next to one that is."""
    reached: list[Bits] = []
    road_counts: list[int] = []
    road_lengths: list[int] = []
    incomes: list[list[int]] = []
    """Each player's cards of each good, in 36 rolls."""
    prices: list[list[int]] = []

    phase: Phase = Phase.FOUNDING
    turn: int = 0
    turns: int = 0
    has_rolled: bool = False
    has_played: bool = False
    offers: int = 0
    owed: int = 0
    """Cards to discard, or free roads or goods to come."""
    pending: Move = NO_MOVE
    """The offer, the robbery or the founding that is under way."""
    last: tuple[int, Move] = (NOBODY, NO_MOVE)
    winner: int = NOBODY

    @classmethod
    def prepare(cls) -> None:
        if cls.players not in (3, 4):
            raise PlywiseError(f"Island Traders is for 3 or 4 players, not {cls.players}.")
        cls.hands = cls.plans = cls.incomes = [[0] * 5] * cls.players
        cls.villages = cls.towns = cls.reached = [Bits(0)] * cls.players
        cls.guards = cls.road_counts = cls.road_lengths = [0] * cls.players
        cls.prices = [[4] * 5] * cls.players

    def outcome(self) -> tuple[float, ...] | None:
        if self.winner != NOBODY:
            return tuple(float(seat == self.winner) for seat in range(self.players))
        if self.turns < self.most_turns:
            return None
        points = [self.points(seat) for seat in range(self.players)]
        return tuple((own == max(points)) / points.count(max(points)) for own in points)

    def points(self, seat: int) -> int:
        return self.open_points(seat) + self.plans[seat][MONUMENT]

    def open_points(self, seat: int) -> int:
        awards = (self.longest_road == seat) + (self.largest_guard == seat)
        return self.villages[seat].bit_count() + 2 * (self.towns[seat].bit_count() + awards)

    # What may be done

    def chances(self) -> list[tuple[Move, float]]:
        if self.phase is Phase.ROLLING:
            return ROLLS
        is_theft = self.phase is Phase.STEALING
        act, cards = (
            (Act.STEAL, self.hands[self.pending.other]) if is_theft else (Act.DRAW, self.deck)
        )
        return [(Move(act, kind), cards[kind] / sum(cards)) for kind in range(5) if cards[kind]]

    def moves(self) -> Iterator[Move]:
        phase, hand = self.phase, self.hands[self.player]
        if phase is Phase.BUILDING or phase is Phase.BEFORE_ROLL:
            yield Move(Act.END if self.has_rolled else Act.ROLL)
            for plan in GUARD, ROADWORKS, HARVEST, MONOPOLY:
                if not self.has_played and self.plans[self.turn][plan] > self.new_plans[plan]:
                    yield Move(Act.PLAY, plan)
            if self.has_rolled:
                yield from self.purchases()
                yield from self.trades()
        elif phase is Phase.ANSWERING:
            yield Move(Act.DECLINE)
            if hand[self.pending.other]:
                yield Move(Act.ACCEPT)
        elif phase is Phase.ROBBING:
            yield from self.robberies()
        elif phase is Phase.FOUNDING:
            for corner in (island.ALL_CORNERS & ~self.crowded).indices():
                yield Move(Act.VILLAGE, corner)
        elif phase is Phase.FIRST_ROAD or phase is Phase.ROADWORKS:
            for path in self.open_paths():
                yield Move(Act.ROAD, path)
        else:
            for good in range(5):
                if phase is Phase.DISCARDING and hand[good]:
                    yield Move(Act.DISCARD, good)
                elif phase is Phase.MONOPOLY or (phase is Phase.HARVEST and self.bank[good]):
                    yield Move(Act.TAKE, good)

    def purchases(self) -> Iterator[Move]:
        me = self.turn
        if self.can_pay(TOWN_COST) and self.towns[me].bit_count() < MOST_TOWNS:
            for corner in self.villages[me].indices():
                yield Move(Act.TOWN, corner)
        if self.can_pay(VILLAGE_COST) and self.villages[me].bit_count() < MOST_VILLAGES:
            for corner in (self.reached[me] & ~self.crowded).indices():
                yield Move(Act.VILLAGE, corner)
        if self.can_pay(ROAD_COST):
            for path in self.open_paths():
                yield Move(Act.ROAD, path)
        if self.can_pay(PLAN_COST) and any(self.deck):
            yield Move(Act.BUY)

    def trades(self) -> Iterator[Move]:
        hand, may_offer = self.hands[self.turn], self.offers < self.offers_a_turn
        for given in range(5):
            may_swap = hand[given] >= self.prices[self.turn][given]
            for asked in range(5 if may_swap or (may_offer and hand[given]) else 0):
                if asked != given and may_swap and self.bank[asked]:
                    yield Move(Act.SWAP, given, asked)
                for amount in range(min(hand[given], 2) if may_offer and asked != given else 0):
                    yield Move(Act.OFFER, given, asked, amount + 1)

    def robberies(self) -> Iterator[Move]:
        for place in range(len(YIELDS)):
            has_victim = False
            for seat in range(self.players if place != self.robber else 0):
                is_near = CORNERS_OF_HEX[place] & (self.villages[seat] | self.towns[seat])
                if is_near and seat != self.turn and any(self.hands[seat]):
                    has_victim = True
                    yield Move(Act.ROB, place, seat)
            if place != self.robber and not has_victim:
                yield Move(Act.ROB, place, NOBODY)

    def open_paths(self) -> list[int]:
        if self.road_counts[self.turn] == MOST_ROADS:
            return []
        starts = self.reached[self.turn] & ~self.rivals_of(self.turn)
        if self.phase is Phase.FIRST_ROAD:
            starts = Bits(1) << self.pending.what
        return [
            path
            for corner in starts.indices()
            for path, other in WAYS_FROM[corner]
            if self.road_owners[path] == NOBODY and (other > corner or not starts >> other & 1)
        ]

    def rivals_of(self, seat: int) -> Bits:
        """The corners where others have built."""
        taken = Bits(0)
        for other in range(self.players):
            if other != seat:
                taken |= self.villages[other] | self.towns[other]
        return taken

    def can_pay(self, cost: tuple[int, ...]) -> bool:
        return all(held >= due for held, due in zip(self.hands[self.turn], cost))

    # What it does

    def play(self, move: Move) -> None:
        act, me, self.last = move.act, self.turn, (self.player, move)
        if act is Act.ROLL:
            self.has_rolled, self.phase, self.player = True, Phase.ROLLING, CHANCE
        elif act is Act.DICE:
            self.roll(move.what)
        elif act is Act.END:
            self.begin_turn((me + 1) % self.players)
        elif act in (Act.OFFER, Act.ACCEPT, Act.DECLINE, Act.SWAP):
            self.trade(move)
        elif act in (Act.DISCARD, Act.ROB, Act.STEAL):
            self.rob(move)
        elif act in (Act.BUY, Act.DRAW, Act.PLAY, Act.TAKE):
            self.use_plan(move)
        elif act is Act.ROAD:
            self.build_road(move.what)
        else:
            self.build_house(move)
        if self.points(self.turn) >= self.goal:
            self.winner = self.turn

    def begin_turn(self, seat: int) -> None:
        self.turn, self.turns, self.offers = seat, self.turns + 1, 0
        self.has_rolled = self.has_played = False
        for plan in range(5):
            self.new_plans[plan] = 0
        self.resume()

    def resume(self) -> None:
        self.phase = Phase.BUILDING if self.has_rolled else Phase.BEFORE_ROLL
        self.player, self.pending, self.owed = self.turn, NO_MOVE, 0

    def roll(self, roll: int) -> None:
        if roll == 7:
            self.ask_for_discards(0)
            return
        for place in island.HEXES_OF_ROLL[roll]:
            if place != self.robber:
                self.produce(place)
        self.resume()

    def produce(self, place: int) -> None:
        """If the bank cannot pay everyone, it pays no one."""
        due = [self.share_of(place, seat) for seat in range(self.players)]
        if sum(due) <= self.bank[YIELDS[place]]:
            for seat, count in enumerate(due):
                self.draw_from_bank(seat, YIELDS[place], count)

    def share_of(self, place: int, seat: int) -> int:
        corners = CORNERS_OF_HEX[place]
        return (self.villages[seat] & corners).bit_count() + 2 * (
            self.towns[seat] & corners
        ).bit_count()

    def draw_from_bank(self, seat: int, good: int, count: int) -> None:
        self.bank[good] -= count
        self.hands[seat][good] += count

    def pay(self, cost: tuple[int, ...]) -> None:
        for good, count in enumerate(cost):
            self.draw_from_bank(self.turn, good, -count)

    def hand_over(self, giver: int, taker: int, good: int, count: int) -> None:
        self.hands[giver][good] -= count
        self.hands[taker][good] += count

    def trade(self, move: Move) -> None:
        """An offer goes round the table, and the first who accepts it has it."""
        me, offer, following = self.turn, self.pending, (self.player + 1) % self.players
        if move.act is Act.SWAP:
            self.draw_from_bank(me, move.what, -self.prices[me][move.what])
            self.draw_from_bank(me, move.other, 1)
        elif move.act is Act.OFFER:
            self.phase, self.player, self.pending = Phase.ANSWERING, following, move
            self.offers += 1
        elif move.act is Act.DECLINE and following != me:
            self.player = following
        else:
            if move.act is Act.ACCEPT:
                self.hand_over(me, self.player, offer.what, offer.amount)
                self.hand_over(self.player, me, offer.other, 1)
            self.resume()

    def ask_for_discards(self, first: int) -> None:
        for seat in range(first, self.players):
            if (held := sum(self.hands[seat])) > SAFE_HAND:
                self.phase, self.player, self.owed = Phase.DISCARDING, seat, held // 2
                return
        self.phase, self.player = Phase.ROBBING, self.turn

    def rob(self, move: Move) -> None:
        if move.act is Act.DISCARD:
            self.draw_from_bank(self.player, move.what, -1)
            self.owed -= 1
            if not self.owed:
                self.ask_for_discards(self.player + 1)
        elif move.act is Act.STEAL:
            self.hand_over(self.pending.other, self.turn, move.what, 1)
            self.last = self.pending.other, move
            self.resume()
        else:
            self.robber = move.what
            self.phase, self.player, self.pending = Phase.STEALING, CHANCE, move
            if move.other == NOBODY:
                self.resume()

    def use_plan(self, move: Move) -> None:
        me = self.turn
        if move.act is Act.BUY:
            self.pay(PLAN_COST)
            self.phase, self.player = Phase.DRAWING, CHANCE
        elif move.act is Act.DRAW:
            self.deck[move.what] -= 1
            self.plans[me][move.what] += 1
            self.new_plans[move.what] += 1
            self.resume()
        elif move.act is Act.PLAY:
            self.reveal(move.what)
        elif self.phase is Phase.MONOPOLY:
            for seat in range(self.players):
                self.hand_over(seat, me, move.what, self.hands[seat][move.what])
            self.resume()
        else:
            self.draw_from_bank(me, move.what, 1)
            self.owed -= 1
            if not self.owed or not any(self.bank):
                self.resume()

    def reveal(self, plan: int) -> None:
        me, self.has_played, self.owed = self.turn, True, 2
        self.plans[me][plan] -= 1
        if plan == GUARD:
            self.guards[me] += 1
            most = max(self.guards)
            if self.guards[me] == most >= LARGE_GUARD and self.guards.count(most) == 1:
                self.largest_guard = me
            self.phase = Phase.ROBBING
        elif plan == MONOPOLY:
            self.phase = Phase.MONOPOLY
        elif plan == HARVEST and any(self.bank):
            self.phase = Phase.HARVEST
        elif plan == ROADWORKS and self.open_paths():
            self.phase = Phase.ROADWORKS
        else:
            self.resume()

    def build_house(self, move: Move) -> None:
        me, corner, is_free = self.turn, move.what, self.phase is Phase.FOUNDING
        self.villages[me] ^= Bits(1) << corner
        for place in island.HEXES_AT[corner]:
            if YIELDS[place] != WASTE:
                self.incomes[me][YIELDS[place]] += island.ODDS[place]
                self.draw_from_bank(me, YIELDS[place], is_free and self.road_counts[me] == 1)
        if move.act is Act.TOWN:
            self.towns[me] |= Bits(1) << corner
            self.pay(TOWN_COST)
            return
        self.crowded |= island.CROWDED_BY[corner]
        for good in range(5):
            if island.PORT_AT[corner] in (good, island.ANY_GOOD):
                price = 2 if island.PORT_AT[corner] == good else 3
                self.prices[me][good] = min(self.prices[me][good], price)
        if is_free:
            self.phase, self.pending = Phase.FIRST_ROAD, move
            return
        self.pay(VILLAGE_COST)
        for seat in range(self.players):
            if seat != me and self.reached[seat] >> corner & 1:
                self.measure_road(seat)

    def build_road(self, path: int) -> None:
        me = self.turn
        self.road_owners[path] = me
        self.road_counts[me] += 1
        self.reached[me] |= Bits(1) << PATHS[path][0] | Bits(1) << PATHS[path][1]
        self.measure_road(me)
        if self.phase is Phase.BUILDING:
            self.pay(ROAD_COST)
        elif self.phase is Phase.ROADWORKS:
            self.owed -= 1
            if not self.owed or not self.open_paths():
                self.resume()
        elif (founded := sum(self.road_counts)) == 2 * self.players:
            self.begin_turn(0)
        else:  # The order of founding goes out and back.
            self.turn = self.player = min(founded, 2 * self.players - 1 - founded)
            self.phase, self.pending = Phase.FOUNDING, NO_MOVE

    def measure_road(self, seat: int) -> None:
        """The holder of the award keeps it in a tie."""
        blocked, lengths = self.rivals_of(seat), self.road_lengths
        starts = self.reached[seat].indices()
        lengths[seat] = max(self.trail_from(corner, seat, blocked) for corner in starts)
        best = max(lengths)
        if best < LONG_ROAD or self.longest_road == NOBODY or lengths[self.longest_road] < best:
            is_won = best >= LONG_ROAD and lengths.count(best) == 1
            self.longest_road = lengths.index(best) if is_won else NOBODY

    def trail_from(self, corner: int, seat: int, blocked: Bits) -> int:
        longest = 0
        for path, other in WAYS_FROM[corner]:
            if self.road_owners[path] == seat:
                self.road_owners[path] = NOBODY  # So that this trail does not use it again.
                rest = 0 if blocked >> other & 1 else self.trail_from(other, seat, blocked)
                self.road_owners[path], longest = seat, max(longest, 1 + rest)
        return longest
