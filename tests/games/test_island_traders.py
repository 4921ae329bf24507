import random
from collections import Counter
from itertools import pairwise

import pytest

from plywise import CHANCE, Bits, load, search
from plywise.core.playing import after, branches
from plywise.core.values import freeze
from plywise.games.island import island
from plywise.games.island.game import hex_name
from plywise.games.island.rules import NOBODY, SUPPLY, Act, Move, Phase
from plywise.pictures.secrecy import display_move_for


def random_game(players, seed):
    dice, state = random.Random(seed), load(f"island-traders:players={players}")
    while state.outcome() is None:
        move = dice.choices(*branches(state))[0]
        yield state, move
        state = after(state, move)
    yield state, None


@pytest.fixture(scope="module", params=[3, 4])
def game(request):
    return list(random_game(request.param, 1))


def test_the_island():
    assert (len(island.CORNERS), len(island.PATHS), len(set(map(hex_name, range(19))))) == (
        54,
        72,
        19,
    )
    assert sum(port >= 0 for port in island.PORT_AT) == 18
    assert max(sum(island.ODDS[h] == 5 for h in hexes) for hexes in island.HEXES_AT) == 1


def test_goods_and_pieces_are_conserved(game):
    revealed = 0
    for state, move in game:
        assert [sum(column) for column in zip(state.bank, *state.hands)] == [SUPPLY] * 5
        assert (
            min(min(cards) for cards in (state.bank, state.deck, *state.hands, *state.plans)) >= 0
        )
        assert sum(state.deck) + sum(map(sum, state.plans)) + revealed == 25
        revealed += move is not None and move.act is Act.PLAY
    houses = [c for own in (*state.villages, *state.towns) for c in own.indices()]
    assert not any(set(ends) <= set(houses) for ends in island.PATHS)
    assert state.road_counts == [state.road_owners.count(seat) for seat in range(state.players)]
    assert state.points(state.winner) >= 10 and sum(state.outcome()) == 1
    assert {move.act for _, move in game[:-1]} == set(Act)


def test_a_village_cuts_a_road_and_takes_its_award():
    state, ring = load("island-traders"), island.RINGS[9]
    state.phase, state.has_rolled = Phase.BUILDING, True
    for ends in pairwise(ring):
        state.build_road(island.PATHS.index(tuple(sorted(ends))))
    assert (state.road_lengths[0], state.longest_road) == (5, 0)
    state.turn = 1
    state.build_house(Move(Act.VILLAGE, ring[2]))
    assert (state.road_lengths[0], state.longest_road) == (3, NOBODY)


def test_a_redeal_keeps_the_view_and_owes_nothing_to_the_truth(game):
    def redealt(state, dice):
        (twin := state.copy()).redeal(state.player, Bits(dice))
        return twin

    for state, _ in game[:-1:9]:
        if state.player != CHANCE:
            other = redealt(state, 1)
            assert freeze(other.observe(state.player)) == freeze(state.observe(state.player))
            assert redealt(other, 2) == redealt(state, 2)


def test_only_thefts_and_new_plans_are_secret(game):
    told = Counter()
    for state, move in game[:-1:3]:
        viewer = (state.turn + 1) % state.players
        is_secret = move.act is Act.DRAW or (
            move.act is Act.STEAL and viewer != state.pending.other
        )
        if move.act not in (
            Act.VILLAGE,
            Act.ROAD,
            Act.ROB,
        ):  # These are slow, for their many choices.
            assert (display_move_for(state, move, viewer) is None) == is_secret
            told[is_secret] += 1
    assert told[True] and told[False]


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_it_compiles_and_has_a_network():
    assert load("island-traders").network_file.stat().st_size < 2_000_000
    result = search(load("island-traders"), time=0.05)
    assert (result.algorithm, result.compiled) == ("ismcts", True)
