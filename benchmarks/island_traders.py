"""Island Traders: the speed of random games, and the learned player against hand-written ones.

python benchmarks/island_traders.py speed       needs `pip install catanatron`
python benchmarks/island_traders.py strength
"""

import argparse
import time

from plywise import Engine, load, match
from plywise.games.island import island
from plywise.games.island.rules import GUARD, PLAN_COST, ROAD_COST, TOWN_COST, VILLAGE_COST, Act


def sensible(view, moves):
    """Builds the best that it can, and trades only towards its next building."""
    me, hand = view.seat, view.hand
    houses = [villages | towns for villages, towns in zip(view.villages, view.towns)]
    taken = [corner for own in houses for corner in own.indices()]
    free = {c for c in range(54) if not any(island.CROWDED_BY[t] >> c & 1 for t in taken)}
    reached = {c for ends, by in zip(island.PATHS, view.road_owners) if by == me for c in ends}
    goods = {island.YIELDS[h] for c in houses[me].indices() for h in island.HEXES_AT[c]}
    villages, towns = view.villages[me].bit_count(), view.towns[me].bit_count()

    def site(corner):
        new = {island.YIELDS[place] for place in island.HEXES_AT[corner]} - goods - {island.WASTE}
        return island.ODDS_AT[corner] + len(new) + 0.5 * (island.PORT_AT[corner] >= 0)

    def prospect(corner, steps=2):
        further = [prospect(c, steps - 1) / 2 for _, c in island.WAYS_FROM[corner] if steps]
        return max([site(corner) * (corner in free), *further])

    def lack(cost, cards=hand):
        return sum(max(due - held, 0) for due, held in zip(cost, cards))

    has_site = villages < 5 and bool(reached & free)
    aims = [TOWN_COST] * (villages > 0 and towns < 4)
    aims += [VILLAGE_COST if has_site else ROAD_COST] * (villages < 5)
    aim = min(aims or [PLAN_COST], key=lambda cost: lack(cost) + (cost is ROAD_COST))

    def gain(given, count, got, received=1):
        cards = list(hand)
        cards[given] -= count
        cards[got] += received
        return lack(aim) - lack(aim, cards)

    def harm(place, seat):
        corners = island.CORNERS_OF_HEX[place]
        size = (houses[seat] & corners).bit_count() + (view.towns[seat] & corners).bit_count()
        points = houses[seat].bit_count() + view.towns[seat].bit_count()
        return island.ODDS[place] * size * (-20 if seat == me else points)

    def worth(move):
        match move.act:
            case Act.TOWN | Act.VILLAGE:
                return 100 + site(move.what)
            case Act.ROAD:
                ahead = max(prospect(c) * (c not in reached) for c in island.PATHS[move.what])
                is_wanted = (not has_site and villages < 5) or sum(hand) > 7
                return 20 + ahead if is_wanted else ahead / 100 - 1
            case Act.BUY:
                spent = [held - due for held, due in zip(hand, PLAN_COST)]
                return 10 if lack(aim, spent) == lack(aim) or lack(aim) > 1 else -1
            case Act.PLAY:
                return 60 if view.turn[2] or (move.what == GUARD and harm(view.robber, me)) else -1
            case Act.OFFER:
                return 16 - move.amount if gain(move.what, move.amount, move.other) > 0 else -1
            case Act.SWAP:
                return 12 if gain(move.what, 3, move.other) > 0 else -1
            case Act.ACCEPT:
                offer, rival = view.pending, view.turn[0]
                is_close = houses[rival].bit_count() + view.towns[rival].bit_count() >= 7
                return gain(offer.other, 1, offer.what, offer.amount) - 0.5 - is_close
            case Act.ROB:
                return sum(harm(move.what, s) for s in range(len(houses))) + 9 * (move.other >= 0)
            case Act.DISCARD:
                return hand[move.what] - aim[move.what]
            case Act.TAKE:
                return aim[move.what] - hand[move.what] - view.bank[move.what] / 10
        return 0

    return max(moves, key=worth)


def speed(_):
    """Each simulation with no tree to speak of is one random game."""
    from catanatron import Color, Game, RandomPlayer

    began = time.process_time()
    for seed in range(40):
        Game([RandomPlayer(colour) for colour in Color], seed=seed).play()
    theirs = 40 / (time.process_time() - began)
    engine = Engine(algorithm="ismcts", evaluate="none", playout=2000, nodes=4000)
    engine.prepare(start := load("island-traders"))
    began = time.process_time()
    ours = engine.search(start).nodes / (time.process_time() - began)
    print(f"{ours:,.0f} games a second against catanatron's {theirs:.1f}: {ours / theirs:.0f}x")


def strength(options):
    game = f"island-traders:players={options.players}"
    result = match(game, options.player, sensible, games=options.games, workers=options.workers)
    interval = f"{result.utility_low:.1%} to {result.utility_high:.1%}"
    print(f"{options.player} won {result.utility:.1%} of {result.played} games ({interval})")


def main():
    parts = {"speed": speed, "strength": strength}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--player", default="auto:time=0.02")
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
