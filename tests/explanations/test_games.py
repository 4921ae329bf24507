import pytest

from plywise import CHANCE, Game, PlywiseError, RulesError, explain, load, search


class Gamble(Game):
    """A roll, and then player 0 keeps it or takes 2."""

    player: int = CHANCE
    roll: int = 0
    done: bool = False

    def chances(self):
        return [(9, 0), (1, 0.5), (4, 0.5)]

    def moves(self):
        return ["keep", "swap"]

    def play(self, move):
        self.done = self.player == 0
        self.roll = {"keep": self.roll, "swap": 2}.get(move, move)
        self.player = 0

    def outcome(self):
        return self.roll if self.done else None


class Broken(Gamble):
    def moves(self):
        return [1 // 0]


class Endless(Game):
    def moves(self):
        return [None]

    def play(self, move):
        self.player = 1 - self.player

    def outcome(self):
        return None


def test_tic_tac_toe_has_its_known_counts_though_the_picture_is_folded():
    found = explain(load("tic-tac-toe"), depth=9, boards=False)
    assert (found.value, found.nodes, len(found.leaves_read)) == (0, 18_297, 7_330)
    assert (found.counts.minimax, found.counts.minimax_leaves) == (549_946, 255_168)
    nodes = found.to_json()["nodes"]
    assert len(nodes) <= 2000 and len(nodes) + sum(node["folded"] for node in nodes) == 549_946
    assert sum(node["chosen"] for node in nodes) == 10


@pytest.mark.parametrize(
    ("game", "position", "depth", "algorithm"),
    [
        ("tic-tac-toe", "xo./.x./...", 4, "minimax"),
        ("tic-tac-toe", "xox/xo./x.o", 2, "alphabeta"),
        ("tic-tac-toe", "xo./.x./...", 2, "maxn"),
        ("connect-four", "44335", 3, "alphabeta"),
        ("kalah:pits=3,seeds=2", None, 5, "alphabeta"),
        ("pig:goal=10", None, 4, "expectimax"),
        ("pig:goal=10,players=3", None, 4, "maxn"),
        ("centipede", None, 30, "maxn"),
        ("2048", None, 2, "expectimax"),
    ],
)
def test_the_answer_is_that_of_search(game, position, depth, algorithm):
    state = load(game, position)
    found = explain(state, depth=depth, algorithm=algorithm)
    result = search(state, depth=depth, algorithm=algorithm, compiled=False)
    assert found.move == result.move and found.value == pytest.approx(result.value)
    assert found.values == pytest.approx(result.values)
    if algorithm in ("minimax", "alphabeta"):
        assert (found.nodes, found.line) == (result.nodes, result.line)
    assert state == load(game, position) and found.text(steps=True)


def test_a_game_may_start_with_a_roll():
    found = explain(Gamble())
    assert (found.algorithm, found.value, found.move) == ("expectimax", 3, None)
    assert found.leaves_read == [1, 2, 4, 2]
    labels = [node["label"] for node in found.to_json()["nodes"]]
    assert labels == ["", "1 (0.5)", "keep", "swap", "4 (0.5)", "keep", "swap"]


def test_a_win_is_not_shown_as_a_number_that_an_estimate_could_beat():
    found = explain(load("tic-tac-toe", "xx./oo./..."), depth=1, evaluate=lambda state: 35)
    assert (found.value, found.leaves_read) == (1, [1, 35, 35, 35, 35])
    assert found.to_json()["nodes"][0]["text"] == "win"


def test_the_usual_depth_is_the_end_of_a_small_game_or_else_a_page():
    assert explain(load("tic-tac-toe", "x../.o./..x")).depth == 6
    assert explain(load("connect-four")).depth == 3
    assert explain(Endless()).depth == 200


def test_a_huge_tree_is_refused_after_few_moves(monkeypatch):
    game, played = type(load("connect-four")), []
    play = game.play
    monkeypatch.setattr(game, "play", lambda state, move: (played.append(move), play(state, move)))
    with pytest.raises(PlywiseError, match="Use depth 5 or less"):
        explain(game(), depth=12)
    assert 0 < len(played) < 5000  # Counting up to the limit plays over 20,000.


def test_too_large_a_tree_is_refused_with_a_depth_that_fits_before_any_estimate():
    def never(state):
        raise AssertionError

    with pytest.raises(PlywiseError, match="Use depth 2 or less"):
        explain(load("mnk:m=8,n=8,k=5"), depth=10**9, evaluate=never)
    with pytest.raises(PlywiseError, match="Use depth 200 or less"):
        explain(Endless(), depth=201)


@pytest.mark.parametrize(
    ("state", "options", "message"),
    [
        (load("kuhn-poker"), {}, "hidden information"),
        (Gamble(), {"algorithm": "alphabeta"}, "has chance"),
        (Gamble(), {"first": "min"}, "for typed trees"),
        (Gamble(), {"time": 0}, "smaller depth"),
        (Gamble, {}, "not the class"),
    ],
)
def test_what_cannot_be_explained_is_refused(state, options, message):
    with pytest.raises(PlywiseError, match=message):
        explain(state, **options)


def test_a_fault_in_the_rules_is_reported_at_its_line():
    with pytest.raises(RulesError, match=r"test_games.py:\d+: ZeroDivisionError"):
        explain(Broken())
