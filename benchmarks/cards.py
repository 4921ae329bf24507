"""Games with hidden cards: Hearts, Liar's dice and Goofspiel from the sample games.

python benchmarks/cards.py speed hearts strategies goofspiel
"""

import argparse
import math
import random
import sys
import tempfile
import time
from pathlib import Path

from common import shared, timed

from plywise import CHANCE, Engine, load, match, reshuffle, solve

sys.path.insert(0, str(shared("full-games")))
import greedy
import hearts


class Hearts(hearts.Hearts):
    def redeal(self, player, dice):
        others = [seat for seat in range(4) if seat != player]
        leads = [self.history[ply - ply % 4][1].suit for ply in range(len(self.history))]
        voids = [(who, led) for (who, card), led in zip(self.history, leads) if card.suit != led]
        given = self.seats[player].passed if self.phase == "play" else []
        piles = [self.seats[seat].hand for seat in others]
        piles += [self.seats[seat].passed for seat in others if self.phase == "pass"]
        reshuffle(
            piles,
            dice,
            lambda pile, card: (
                (others[pile % 3], card.suit) not in voids
                and (card not in given or others[pile] == (player + 1) % 4)
            ),
            hearts.DECK.index,
        )
        for seat in (player + 1, player + 2) if self.phase == "play" else ():
            self.seats[seat % 4].passed.clear()


def random_move(state, dice):
    if state.player == CHANCE:
        return dice.choices(*zip(*state.chances()))[0]
    return dice.choice(list(state.moves()))


def speed(_):
    """Simulations in a second of processor time, at the second trick."""
    import pyspiel

    dice, ours, theirs = random.Random(1), Hearts(), pyspiel.load_game("hearts").new_initial_state()
    while len(ours.history) < 4:
        ours = ours.after(random_move(ours, dice))
    while len(theirs.history()) < 1 + 52 + 12 + 4:
        theirs.apply_action(dice.choice(theirs.legal_actions()))
    policy, evaluator = (
        pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        pyspiel.RandomRolloutEvaluator(1, 1),
    )
    bot = pyspiel.ISMCTSBot(1, evaluator, 2.0, 2000, -1, policy, False, True)
    engine, rates = Engine(nodes=20_000), []
    engine.prepare(ours)
    for count, search in (20_000, lambda: engine.search(ours)), (2000, lambda: bot.step(theirs)):
        began = time.process_time()
        search()
        rates.append(count / (time.process_time() - began))
    print(
        f"Hearts: {rates[0]:,.0f} against OpenSpiel's {rates[1]:,.0f}, {rates[0] / rates[1]:.1f}x"
    )


def against_greedy(options):
    """`greedy` reads only its own hand, so it is given the position."""
    start, dice = hearts.Hearts() if options.unchanged else Hearts(), random.Random(0)
    engine, leads = Engine(time=0.05), []
    for number in range(options.games):
        state, seat = start, number % 4
        while (points := state.outcome()) is None:
            player = engine if state.player == seat else greedy.hearts
            is_free = state.player != CHANCE and len(state.moves()) > 1
            state = state.after(player(state) if is_free else random_move(state, dice))
        leads.append((-points[seat], (points[seat] - sum(points)) / 3))
    ours, theirs = (sum(column) / len(leads) for column in zip(*leads))
    error = math.sqrt(sum((a - b - ours + theirs) ** 2 for a, b in leads)) / len(leads)
    print(
        f"Hearts: {ours:.2f} points against {theirs:.2f}; the gap's standard error is {error:.2f}"
    )


def odds_of(cup, bid):
    """That a bid holds, given one cup of two dice."""
    needed = bid.quantity - sum(die in (1, bid.face) for die in cup)
    hit = 1 / 6 if bid.face == 1 else 1 / 3
    return 1 if needed <= 0 else 1 - (1 - hit) ** 2 if needed == 1 else hit**2 * (needed == 2)


def likeliest_bid(seen, moves):
    cup, bids = seen
    worth = {m: 1 - odds_of(cup, bids[-1]) if m == "liar" else odds_of(cup, m) for m in moves}
    return min(moves, key=lambda move: (-worth[move], move != "liar", move))


def highest_safe_bid(seen, moves):
    safe = [move for move in moves if move != "liar" and odds_of(seen[0], move) > 0.5]
    return max(safe) if safe else likeliest_bid(seen, moves)


def calls_at_once(seen, moves):
    return "liar" if "liar" in moves else highest_safe_bid(seen, moves)


def matches_the_prize(seen, moves):
    return min(moves, key=lambda card: abs(card - seen[0]))


def one_above_the_prize(seen, moves):
    return min(moves, key=lambda card: (card - seen[0] - 1) % 5)


def strategies(options):
    rivals = {
        "liars_dice": (likeliest_bid, highest_safe_bid, calls_at_once),
        "goofspiel": (matches_the_prize, one_above_the_prize),
    }
    for name, simple in rivals.items():
        start, engine = load(shared(f"full-games/{name}.py")), Engine()
        found = engine.solve(start, time=options.time, threads=options.threads)
        bounds = f"{found.exploitability}, or at least {found.exploitability_lower_bound}"
        print(f"{name}: {found.nodes:,} iterations, exploitability {bounds}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            engine.save_strategy(file := Path(folder, "strategy"))
            for rival in "random", *simple:
                ours = Engine(strategy=file, nodes=300)
                result = match(start, ours, rival, games=options.games, workers=1)
                interval = f"{result.utility_low:+.3f} to {result.utility_high:+.3f}"
                print(
                    f"  against {result.opponent}: {result.utility:+.3f} ({interval})", flush=True
                )


def goofspiel(_):
    result, seconds = timed(solve, load("goofspiel:cards=8"))
    print(f"Eight cards: {result.nodes:,} positions in {seconds:.1f} s, proven: {result.proven}")


def main():
    parts = {
        "speed": speed,
        "hearts": against_greedy,
        "strategies": strategies,
        "goofspiel": goofspiel,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--time", type=float, default=60, help="for solve")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--unchanged", action="store_true", help="Hearts with no redeal")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
