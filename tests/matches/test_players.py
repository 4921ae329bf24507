import pytest

from plywise import PlywiseError, load
from plywise.evaluators.weights import flatten, unflatten
from plywise.evaluators.weights_file import write_weights
from plywise.matches.players import parse_player

Kalah = type(load("kalah"))


def options_of(text, **defaults):
    return parse_player(text).prepared(Kalah, defaults).options


def test_text_names_an_algorithm_and_its_options():
    player = parse_player(" PVS: depth=3, exact=True, nodes=1e4, name=new ")
    assert (player.name, str(player)) == ("pvs", "new")
    assert player.options == {"depth": 3, "exact": True, "nodes": 10_000}


def test_heuristics_books_and_lines_can_be_given_in_text():
    options = options_of("pvs:without=null-move+futility,book=my book.bin,lines=2,depth=1")
    assert options == {
        "without": "null-move+futility",
        "book": "my book.bin",
        "lines": 2,
        "depth": 1,
    }


def test_a_players_own_options_win_over_the_matchs():
    assert options_of("pvs:depth=2", depth=5, time=1) == {"depth": 2, "time": 1}
    assert options_of("pvs:clock=5+0.05") == {"clock": (5, 0.05)}
    assert options_of("pvs") == {"time": 0.1}
    assert options_of("random", depth=5) == {}


def test_a_weights_file_is_read_once_so_that_workers_need_no_copy(tmp_path):
    weights = unflatten(Kalah, range(len(flatten(Kalah))))
    write_weights(tmp_path / "my w.json", Kalah, weights)
    assert options_of(f"pvs:weights={tmp_path / 'my w.json'},depth=1")["weights"] == weights


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("alphabet", "Did you mean alphabeta"),
        ("", "There is no player"),
        ("stockfish", "An outside engine is uci:COMMAND"),
        ("pvs:3", "Expected name=value"),
        ("pvs:dept=3", "Did you mean depth"),
        ("pvs:depth=three", "depth must be a number"),
        ("pvs:depth=0", "Player pvs:depth=0: depth must be"),
        ("pvs:time=nan", "time must be"),
        ("pvs:exact=maybe", "true or false"),
        ("pvs:weights=absent.json", "absent.json"),
        ("pvs:evaluate=absent", "no method 'absent'"),
        ("pvs:without=luck", "luck"),
        ("pvs:ponder=true", "There is no option 'ponder'"),
        ("random:depth=1", "no options"),
    ],
)
def test_a_bad_player_is_refused(text, message):
    with pytest.raises(PlywiseError, match=message):
        options_of(text)
