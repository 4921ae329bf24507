import pytest

from plywise import CHANCE, Bits, PlywiseError, load
from plywise.core.playing import legal_moves
from plywise.games.poker import RAISE
from plywise.notation.positions import format_position
from plywise.pictures.secrecy import display_move_for
from plywise.pictures.terminal import draw_for


@pytest.mark.parametrize(("name", "information_sets"), [("kuhn", 12), ("leduc", 936)])
def test_the_whole_tree_is_open_spiels(name, information_sets):
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
    pending = [(load(f"{name}-poker"), pyspiel.load_game(f"{name}_poker").new_initial_state())]
    pairs = set()
    for ours, theirs in pending:
        if theirs.is_terminal():
            assert [ours.outcome(), -ours.outcome()] == theirs.returns()
            continue
        assert (ours.outcome(), ours.player) == (None, theirs.current_player())
        if ours.player == CHANCE:
            assert ours.chances() == theirs.chance_outcomes()
        else:
            view = repr((ours.player, ours.observe(ours.player)))
            pairs.add((view, theirs.information_state_string()))
        if name == "leduc":
            assert legal_moves(ours) == theirs.legal_actions()
        for move, action in zip(legal_moves(ours), theirs.legal_actions(), strict=True):
            pending.append((ours.after(move), theirs.child(action)))
    assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())) == information_sets


@pytest.mark.parametrize(
    ("text", "chips"),
    [
        ("Js Kh bet raise call Jh bet raise call", 13),
        ("Js Kh check check Qs check check", -1),
        ("Js Jh bet call Qs bet call", 0),
        ("Js Kh bet raise fold", -3),
        ("Js Kh bet call", None),
        ("start", None),
    ],
)
def test_hands_pay_chips_and_read_back(text, chips):
    state = load("leduc-poker", text)
    assert (state.outcome(), format_position(state)) == (chips, text)


def test_other_spellings_are_read():
    assert load("kuhn-poker", "q k p b b") == load("kuhn-poker", "Q K check bet call")
    assert load("kuhn-poker", "Q K b pass") == load("kuhn-poker", "Q K bet fold")


@pytest.mark.parametrize("text", ["Q Q", "Q K fold", "Q K bet raise", "Q K bet check", "A"])
def test_impossible_positions_are_refused(text):
    with pytest.raises(PlywiseError, match="not a position of KuhnPoker"):
        load("kuhn-poker", text)


def test_a_player_sees_the_other_card_only_at_a_showdown():
    for line, shown in ("bet", False), ("bet fold", False), ("bet call", True):
        picture = draw_for(load("kuhn-poker", f"Q K {line}"), 0)
        assert ("[Q]" in picture, "[K]" in picture) == (True, shown)


def test_deals_are_private_and_bets_are_public():
    start, dealt = load("leduc-poker"), load("leduc-poker", "Js Kh")
    assert [display_move_for(start, 0, viewer) for viewer in (0, 1)] == ["Js", None]
    assert display_move_for(dealt, RAISE, 1) == "bet"
    assert display_move_for(load("leduc-poker", "Js Kh bet call"), 2, 1) == "Qs"


def test_a_redeal_gives_each_unseen_card():
    state, cards = load("leduc-poker", "Js Kh bet call Qs"), set()
    for dice in range(8):
        state.redeal(0, Bits(dice))
        cards.add(state.cards[1])
    assert cards == {1, 3, 4, 5}
