"""What the players of Island Traders see, what a position is worth, and its text."""

import math
from pathlib import Path
from typing import NamedTuple

from plywise import Bits, reshuffle
from plywise.games import pictures
from plywise.games.island.island import (
    CENTRES,
    CORNERS,
    GOODS,
    NUMBERS,
    ODDS,
    ODDS_AT,
    PATHS,
    PORTS,
    WASTE,
    YIELDS,
)
from plywise.games.island.rules import (
    MONUMENT,
    MOST_VILLAGES,
    NO_MOVE,
    NOBODY,
    PLANS,
    SAFE_HAND,
    Act,
    Move,
    Phase,
    Rules,
)


class View(NamedTuple):
    seat: int
    hand: list[int]
    plans: list[int]
    new_plans: list[int]
    hand_sizes: list[int]
    plan_counts: list[int]
    unseen_plans: list[int]
    """Of each kind, in the deck and in the others' hands."""
    bank: list[int]
    villages: list[Bits]
    towns: list[Bits]
    road_owners: list[int]
    guards: list[int]
    awards: tuple[int, int]
    robber: int
    phase: Phase
    turn: tuple[int, int, bool, bool, int]
    pending: Move
    last: tuple[int, int, Move]
    """What is still owed, who made or saw the last move, and that move."""


class IslandTraders(Rules):
    """Be the first to 10 points on your own turn.

    Found two villages, each with a road. Each turn, roll the dice: hexes with that number give
    their good to the villages at their corners, and two to towns. Trade, and build:

    - A road (wood, clay) joins your roads. The longest line of 5 or more is worth 2 points.
    - A village (wood, clay, wool, grain) is 1 point. It stands on your road, next to no other.
    - A town (2 grain, 3 stone) replaces a village, and is 2 points.
    - A plan (wool, grain, stone) is a hidden card. A monument is 1 point. From your next turn on,
      play one of the others a turn: a guard moves the robber, and the most guards, 3 or more, are
      worth 2 points. Roadworks gives two roads, a harvest two goods, a monopoly all of one good.

    The bank gives any good for four of a kind, or at a port for three or two. Once a turn you may
    offer the others one or two of a good for one of another.

    On a 7, anyone with over seven cards discards half. The roller moves the robber, whose hex then
    gives nothing, and steals a card from someone beside it.
    """

    player_names = ("Red", "Blue", "White", "Orange")
    utility_range = (0, 1)
    estimate_range = (0, 1)
    network_inputs = (
        *("hands", "plans", "incomes", "prices", "guards", "road_lengths", "standings"),
        *("longest_road", "largest_guard", "phase", "turn", "has_played", "pending_offer"),
    )

    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        shipped = Path(__file__).parents[1] / "weights" / f"island-traders-{cls.players}.net"
        is_usual = (cls.goal, cls.offers_a_turn, cls.most_turns) == (10, 1, 1000)
        cls.network_file = shipped if is_usual and shipped.exists() else None

    def observe(self, player: int) -> View:
        seats = range(self.players)
        unseen = [
            self.deck[plan] + sum(self.plans[seat][plan] for seat in seats if seat != player)
            for plan in range(5)
        ]
        return View(
            player,
            self.hands[player],
            self.plans[player],
            list(self.new_plans) if player == self.turn else [sum(self.new_plans)],
            [sum(hand) for hand in self.hands],
            [sum(plans) for plans in self.plans],
            unseen,
            self.bank,
            self.villages,
            self.towns,
            self.road_owners,
            self.guards,
            (self.longest_road, self.largest_guard),
            self.robber,
            self.phase,
            (self.turn, self.turns, self.has_rolled, self.has_played, self.offers),
            self.pending,
            (self.owed, *self.last_seen_by(player)),
        )

    def last_seen_by(self, player: int) -> tuple[int, Move]:
        witness, move = self.last
        is_secret = move.act in (Act.STEAL, Act.DRAW) and player not in (witness, self.turn)
        return (NOBODY, NO_MOVE) if is_secret else self.last

    def redeal(self, player: int, dice: Bits) -> None:
        self.last, others = (
            self.last_seen_by(player),
            [s for s in range(self.players) if s != player],
        )
        offer = self.pending
        promised = offer.amount if self.phase is Phase.ANSWERING and player != self.turn else 0
        self.hands[self.turn][offer.what * (promised > 0)] -= promised
        goods = [_cards(self.hands[seat]) for seat in others]
        plans = [*(_cards(self.plans[seat]) for seat in others), _cards(self.deck)]
        reshuffle(goods, dice)
        reshuffle(plans, ~dice)
        for kind in range(5):
            self.deck[kind] = plans[-1].count(kind)
            for index, seat in enumerate(others):
                self.hands[seat][kind] = goods[index].count(kind)
                self.plans[seat][kind] = plans[index].count(kind)
        self.hands[self.turn][offer.what * (promised > 0)] += promised
        if player != self.turn:
            new = plans[others.index(self.turn)][: sum(self.new_plans)]
            for kind in range(5):
                self.new_plans[kind] = new.count(kind)

    def evaluate(self) -> tuple[float, ...]:
        """A rough chance of winning for each player."""
        odds = [math.exp(0.6 * self.worth(seat)) for seat in range(self.players)]
        total = sum(odds)
        return tuple(own / total for own in odds)

    def worth(self, seat: int) -> float:
        """In points."""
        income, plans = self.incomes[seat], self.plans[seat]
        return (
            self.points(seat)
            + 0.1 * (sum(income) - 0.5 * self.robbed(seat))
            + 0.15 * (5 - income.count(0))
            + 0.04 * self.best_site(seat)
            + 0.08 * min(sum(self.hands[seat]), SAFE_HAND)
            + 0.4 * (sum(plans) - plans[MONUMENT])
            + 0.35 * self.guards[seat]
            + 0.1 * self.road_lengths[seat]
            + 0.08 * self.road_counts[seat]
        )

    def robbed(self, seat: int) -> int:
        return ODDS[self.robber] * self.share_of(self.robber, seat)

    def best_site(self, seat: int) -> int:
        """The odds of the best corner where a player could build a village now."""
        has_village = self.villages[seat].bit_count() < MOST_VILLAGES
        sites = self.reached[seat] & ~self.crowded if has_village else Bits(0)
        return max((ODDS_AT[corner] for corner in sites.indices()), default=0)

    @property
    def standings(self) -> list[tuple[int, int, int, int, int, int]]:
        return [
            (
                self.points(seat),
                self.villages[seat].bit_count(),
                self.road_counts[seat],
                self.best_site(seat),
                self.robbed(seat),
                sum(self.hands[seat]),
            )
            for seat in range(self.players)
        ]

    @property
    def pending_offer(self) -> tuple[int, int]:
        is_open = self.phase is Phase.ANSWERING
        return (
            (self.pending.what + 5 * self.pending.amount, self.pending.other) if is_open else (0, 5)
        )

    def format_move(self, move: Move) -> str:
        act, what, other, amount = move
        if act in (Act.VILLAGE, Act.TOWN, Act.DICE):
            details = [str(what)]
        elif act is Act.ROAD:
            details = list(map(str, PATHS[what]))
        elif act in (Act.PLAY, Act.DRAW):
            details = [PLANS[what]]
        elif act in (Act.DISCARD, Act.TAKE, Act.STEAL):
            details = [GOODS[what]]
        elif act in (Act.SWAP, Act.OFFER):
            count = amount or self.prices[self.turn][what]
            details = [str(count), GOODS[what], "for", GOODS[other]]
        elif act is Act.ROB:
            details = [hex_name(what), *[self.player_names[other].lower()] * (other != NOBODY)]
        else:
            details = []
        return "-".join([act.name.lower(), *details])

    def display_move(self, move: Move) -> str:
        text = self.format_move(move)
        return text.replace("-", " ", 1 if move.act is Act.ROAD else -1)

    def format_view(self, player: int) -> str:
        rows = [f"The robber is on {hex_name(self.robber)}."]
        for seat in range(self.players):
            houses = {"villages": self.villages[seat], "towns": self.towns[seat]}
            roads = [f"{a}-{b}" for (a, b), owner in zip(PATHS, self.road_owners) if owner == seat]
            facts = [f"{name} {list(corners.indices())}" for name, corners in houses.items()]
            rows.append(f"{self.player_names[seat]}: {self.summary(seat, player)}")
            rows.append(f"  {', '.join(facts)}, roads {' '.join(roads) or 'none'}")
        rows.append(f"You hold {listed(self.hands[player], GOODS)}.")
        rows.append(f"Your plans: {listed(self.plans[player], PLANS)}.")
        return "\n".join([_diagram(), *rows])

    def summary(self, seat: int, viewer: int) -> str:
        points = self.points(seat) if seat in (viewer, self.winner) else self.open_points(seat)
        counts = f"{sum(self.hands[seat])} cards, {sum(self.plans[seat])} plans"
        race = f"{self.guards[seat]} guards, road of {self.road_lengths[seat]}"
        return f"{points} points, {counts}, {race}"

    def __str__(self) -> str:
        return self.format_view(self.turn)

    def format_ending(self) -> str:
        if self.winner == NOBODY:
            return f"After {self.most_turns} turns, the most points win."
        return f"{self.player_names[self.winner]} has {self.points(self.winner)} points."

    sketch_board = pictures.hook("island")


def hex_name(place: int) -> str:
    return "waste" if YIELDS[place] == WASTE else f"{GOODS[YIELDS[place]]}{NUMBERS[place]}"


def listed(counts: list[int], names: tuple[str, ...]) -> str:
    return ", ".join(f"{count} {name}" for count, name in zip(counts, names) if count) or "none"


def _diagram() -> str:
    """Each corner's number, and each hex's name."""
    labels = [*zip(CORNERS, map(str, range(len(CORNERS))))]
    labels += [(centre, hex_name(place)) for place, centre in enumerate(CENTRES)]
    lines = [[" "] * 56 for _ in range(17)]
    for (x, y), text in labels:
        left = round(5.8 * x) + 27 - len(text) // 2
        lines[round(2 * y) + 8][left : left + len(text)] = text
    ports = (f"{one}-{other} {(*GOODS, 'any')[good]}" for (one, other), good in PORTS)
    return "\n".join([*("".join(line).rstrip() for line in lines), f"Ports: {', '.join(ports)}"])


def _cards(counts: list[int]) -> list[int]:
    return [kind for kind, count in enumerate(counts) for _ in range(count)]
