import pytest

from plywise import Engine, load
from plywise.formats import game_lines, pdn, pgn
from plywise.games.registry import BUILT_INS
from tests.web.tabs import SECRET_WORD, SUBTRACTION, Tab


@pytest.fixture
def rules(tmp_path):
    path = tmp_path / "rules.py"
    path.write_text(SUBTRACTION)
    return path


@pytest.mark.parametrize("game", BUILT_INS)
def test_each_built_in_game_offers_moves_whose_spots_are_on_its_board(client, game):
    # The opening roll might give Black the first move.
    tab = Tab(client, game, position="13x15/13x15 white 31" if game == "backgammon" else "")
    for move in tab.view["moves"]:
        assert all(f'data-spot="{spot}"' in tab.view["board"] for spot in move["spots"])
    chosen = tab.view["moves"][0]
    tab.do("move", move=chosen["text"])
    assert (0, chosen["shown"]) in [(turn["player"], turn["shown"]) for turn in tab.view["log"]]
    assert tab.view["rules"] and not any("`" in text for text in tab.view["rules"])


def test_undo_goes_back_to_before_a_persons_move_and_its_dice(client_for):
    tab = Tab(client_for("pig:players=3"), "pig:players=3", people=[0, 1, 2])
    start = tab.view["position"]
    tab.play("roll")
    assert tab.log[0] == "roll" and tab.log[1] in "123456" and len(tab.view["players"]) == 3
    assert tab.do("undo")["position"] == start


def test_a_finished_game_says_who_won_and_takes_no_move(client):
    tab = Tab(client, "connect-four", position="121212")
    tab.play("1")
    assert tab.view["ending"] == "Game over: you win."
    assert tab.refusal("move", move="3") == "The game is over."


def test_a_person_cannot_move_for_the_engine_but_may_change_sides(client):
    tab = Tab(client, "tic-tac-toe", people=[1])
    assert tab.view["moves"] == [] and "not your turn" in tab.refusal("move", move="b2")
    tab.do("seat", people=[0])
    tab.play("b2")


def test_a_duplicated_tab_goes_its_own_way(client):
    first = Tab(client, "connect-four", people=[0, 1])
    first.play("4")
    second = Tab(client, "connect-four", resume=first.view["table"])
    second.play("5")
    first.play("3")
    assert (first.log, second.log) == (["4", "3"], ["4", "5"])


def test_the_terms_add_up_to_the_estimate(client):
    estimate = Tab(client, "connect-four", position="4453").view["estimate"]
    expected = Engine().estimate(load("connect-four", "4453"))
    assert sum(share for _, share in estimate["terms"]) == pytest.approx(expected)
    assert estimate["total"] == pytest.approx(expected) and expected != 0


def read_sgf(path):
    from plywise.formats.sgf import read_plain_games

    return read_plain_games(path, type(load("go")))


@pytest.mark.parametrize(
    ("game", "moves", "suffix", "read", "score"),
    [
        ("chess", "f2f3 e7e5 g2g4 d8h4", ".pgn", pgn.read_games, 0),
        ("checkers", "11-15 23-19", ".pdn", pdn.read_games, None),
        ("go", "E5 pass pass", ".sgf", read_sgf, 1),
        ("tic-tac-toe", "a1 b1 a2 b2 a3", ".txt", None, 1),
    ],
)
def test_a_saved_game_reads_back(client, tmp_path, game, moves, suffix, read, score):
    tab = Tab(client, game, people=[0, 1])
    tab.play(moves)
    saved = tab.do("save")
    path = tmp_path / saved["name"]
    path.write_text(saved["text"])
    [record] = read(path) if read else game_lines.read_move_lists(path, type(load(game)))
    assert (path.suffix, record.score) == (suffix, score)
    assert [ply.move for ply in record.moves] == moves.split()


def test_moves_from_a_loaded_position_are_not_saved_as_if_from_the_start(client):
    tab = Tab(client, "tic-tac-toe", position="x../.o./...")
    tab.play("c1")
    lines = tab.do("save")["text"].splitlines()
    assert lines[1:] == ["# position: x../.o./...", "# moves: c1"]


def test_an_edit_keeps_the_moves_that_are_still_legal(client_for, rules):
    tab = Tab(client_for(rules), "rules.py", people=[0, 1])
    tab.play("1 2 1")
    rules.write_text(SUBTRACTION.replace("MOST = 2", "MOST = 1"))
    assert "file has changed" in tab.refusal("move", move="1")
    assert tab.do("refresh")["reloaded"] and tab.log == ["1"] and tab.view["set_aside"] == 2
    rules.write_text(SUBTRACTION)
    assert tab.do("refresh")["set_aside"] == 0 and tab.log == ["1", "2", "1"]


def test_moves_that_an_edit_forbade_return_as_a_variation_if_play_went_on(client_for, rules):
    tab = Tab(client_for(rules), "rules.py", people=[0, 1])
    tab.play("1 2 1")
    rules.write_text(SUBTRACTION.replace("MOST = 2", "MOST = 1"))
    tab.do("refresh")
    tab.play("1")
    rules.write_text(SUBTRACTION)
    [variation] = tab.do("refresh")["variations"]
    assert tab.log == ["1", "1"] and [turn["shown"] for turn in variation["log"]] == ["2", "1"]


def test_a_reload_while_the_file_is_broken_keeps_the_game(client_for, rules):
    tab = Tab(client := client_for(rules), "rules.py", people=[0, 1])
    tab.play("2 1")
    rules.write_text(SUBTRACTION + "def broken(:")
    again = Tab(client, "rules.py", resume=tab.view["table"])
    assert again.log == ["2", "1"] and "SyntaxError" in again.view["file_error"]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("del Subtraction", "has no game"),
        ("Subtraction.moves = lambda self: 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_broken_edit_shows_its_error_and_loses_nothing(client_for, rules, edit, words):
    tab = Tab(client_for(rules), "rules.py", people=[0, 1])
    tab.play("2")
    rules.write_text(SUBTRACTION + edit)
    assert words in tab.refusal("refresh")
    rules.write_text(SUBTRACTION)
    assert tab.do("refresh")["position"] == "stones=5, player=1"


def test_a_hidden_card_is_in_no_answer(client_for, tmp_path, caplog):
    (tmp_path / "word.py").write_text(SECRET_WORD)
    client = client_for(tmp_path / "word.py")
    tab = Tab(client, "word.py")
    assert tab.log == [None] and tab.view["position"] is tab.view["estimate"] is None
    assert "once it is over" in tab.refusal("save")
    assert "not a legal move" in tab.refusal("move", move="peek")
    assert "terminal" in tab.refusal("move", move="trip") and "ValueError: w" in caplog.text
    for people in [], [0, 1]:
        assert "exactly one side" in tab.refusal("seat", people=people)
    tab.play("wait")
    assert "only on your turn" in tab.refusal("think", task="hint")
    assert "terminal" in tab.think("move")[-1]["error"]
    tab.do("undo")
    tab.play("end")
    assert tab.do("save")["text"].endswith("# moves: ? end\n") and not tab.view["can_undo"]
    tab.do("go", node=-1)
    assert tab.view["moves"] == [] and "No line" in tab.refusal("line", moves=["wait"])
    tab.do("start", game="word.py")
    tab.do("reopen", serial=tab.view["earlier"][0]["serial"])
    heard = tab.heard + Tab(client, "word.py", resume=tab.view["table"]).heard
    assert "walrus" not in heard and "wombat" not in heard


@pytest.mark.parametrize("position", ["", "Qs Kh"])
def test_a_folded_hand_stays_secret_and_a_showdown_is_shown(client, monkeypatch, position):
    def hand(moves):
        deals = iter([2, 5, 0][2 * bool(position) :])
        monkeypatch.setattr("plywise.web.table.random_move", lambda *_: next(deals))
        tab = Tab(client, "leduc-poker", position=position, people=[0])
        session = client.app.state.sessions.find(tab.view["table"])
        for move in moves.split():
            session.replace(session.table.played(move))
        tab.do("refresh")
        return tab, tab.do("save")["text"]

    for moves in "bet fold", "check bet fold", "check check bet fold":
        folded, _ = hand(moves)
        assert folded.view["ending"] and "Kh" not in folded.heard.replace(folded.view["table"], "")
    shown, saved = hand("check check check check")
    assert "[Kh]" in shown.view["board"]
    assert position or (shown.log[1] == "Kh" and "\nQs Kh check check Js check" in saved)


def test_poker_looks_the_same_whichever_card_the_engine_holds(client):
    def seen(deal):
        view = Tab(client, "leduc-poker", position=deal, people=[0]).view
        return view | {"table": "", "serial": ""}

    assert seen("Qs Kh check bet") == seen("Qs Jh check bet") != seen("Ks Jh check bet")


def test_changing_sides_with_hidden_cards_deals_again(client):
    tab = Tab(client, "kuhn-poker")
    tab.play("check")
    tab.do("seat", people=[1])
    assert len(tab.log) == 2 and tab.log[0] is None
