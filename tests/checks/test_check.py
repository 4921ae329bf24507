import itertools
import random

import pytest

from plywise import CHANCE, Game, PlywiseError, check, load
from plywise.checks import lockstep
from plywise.games.registry import BUILT_INS
from plywise.notation.move_lists import play_moves
from plywise.system import patience

TALLY = []


class Race(Game):
    """Sound rules, which each test below breaks in one way. The first to 9 wins."""

    steps: list[int] = [0, 0]

    def moves(self):
        return [1, 2, 3]

    def play(self, move):
        self.steps[self.player] += move
        self.player = 1 - self.player

    def outcome(self):
        if max(self.steps) >= 9:
            return 1 if self.steps[0] >= 9 else -1

    def evaluate(self):
        return self.steps[0] - self.steps[1]


class Pile(Game):
    stones: int = 20

    def moves(self):
        return range(1, min(self.stones, 2) + 1)

    def play(self, move):
        self.stones -= move
        self.player = 1 - self.player

    def outcome(self):
        return None if self.stones else 2 * self.player - 1


def changed(base=Race, **members):
    return type("Changed", (base,), members)


def also(extra):
    """A `play` that does something more."""

    def play(self, move):
        Race.play(self, move)
        return extra(self)

    return play


def findings(game, **options):
    report = check(game, **{"games": 60, "compiled": False} | options)
    return [(finding.severity, finding.kind) for finding in report.findings], str(report)


def dice(*chances):
    return changed(player=CHANCE, chances=lambda self: chances)


ERRORS = {
    "class list": (
        changed(log=[], play=also(lambda self: self.log.append(1))),
        "stray-state",
        "`log`",
    ),
    "class counter": (
        changed(turn=0, play=also(lambda self: setattr(self, "turn", self.turn + 1))),
        "stray-state",
        "`turn`",
    ),
    "list made in __init__": (
        changed(
            __init__=lambda self: setattr(self, "log", []),
            play=also(lambda self: self.log.append(1)),
        ),
        "stray-state",
        "`log`",
    ),
    "no moves": (
        changed(moves=lambda self: [] if self.steps[1] > 3 else [1, 2]),
        "no-moves",
        "Position: Changed(steps=",
    ),
    "moves forgets to return": (changed(moves=lambda self: None), "moves", "gave None"),
    "moves without end": (changed(moves=lambda self: itertools.count()), "moves", "more than"),
    "duplicate": (changed(moves=lambda self: [1, 2, 1]), "duplicate-move", "1 twice"),
    "shuffled": (changed(moves=lambda self: random.sample([1, 2, 3], 3)), "unstable", "moves()"),
    "random play": (
        changed(play=also(lambda self: self.steps.append(random.random()))),
        "unstable",
        "CHANCE",
    ),
    "impure": (changed(evaluate=lambda self: self.steps.append(0) or 0), "impure", "`steps`"),
    "play returns": (changed(play=also(Game.copy)), "play", "returned a new position"),
    "players 1 and 2": (
        changed(play=also(lambda self: setattr(self, "player", 2))),
        "player",
        "0 to 1",
    ),
    "players 1 and -1": (changed(player=-1), "player", "no chances()"),
    "False for going on": (changed(outcome=lambda self: False), "outcome", "Give None"),
    "text outcome": (changed(outcome=lambda self: "X"), "outcome", "finite number"),
    "short tuple": (changed(players=3, evaluate=lambda self: (0, 0)), "evaluate", "3 players"),
    "scalar for three": (changed(players=3), "evaluate", "3 players"),
    "NaN": (changed(evaluate=lambda self: float("nan")), "evaluate", "nan"),
    "endless": (changed(outcome=lambda self: None), "endless", "No game ended"),
    "recursion": (changed(moves=lambda self: self.moves()), "exception", "RecursionError"),
    "odds too small": (dice((1, 0.5), (2, 0.4)), "chances", "add up to 1"),
    "odds negative": (dice((1, 1.5), (2, -0.5)), "chances", "negative"),
    "odds missing": (dice(1, 2), "chances", "pair"),
    "one text for two moves": (changed(format_move=lambda self, move: "go"), "notation", "both"),
    "move read wrongly": (
        changed(format_move=lambda self, move: str(move + 1), parse_move=lambda self, t: int(t)),
        "notation",
        "reads as 2",
    ),
    "position loses the turn": (
        changed(
            format_position=lambda self: " ".join(map(str, self.steps)),
            parse_position=classmethod(lambda cls, text: cls([*map(int, text.split())])),
        ),
        "notation",
        "parse_position() reads as",
    ),
    "utility out of range": (changed(utility_range=(0, 1)), "hint", "utility_range"),
    "priority missing": (changed(move_priority=lambda self, move: None), "hint", "move_priority"),
    "illegal proof move": (changed(proof_moves=lambda self: [4]), "hint", "some of [1, 2, 3]"),
    "best move skipped": (changed(proof_moves=lambda self: [1]), "hint", "the best moves are"),
    "bounds too tight": (changed(value_bounds=lambda self: (0, 1)), "hint", "the value is -1"),
    "win too soon": (changed(plies_to_win=lambda self, who: (0, 1)), "hint", "plies_to_win"),
    "key too coarse": (changed(table_key=lambda self: sum(self.steps)), "hint", "table_key"),
    "drawing fails": (changed(__str__=lambda self: self.board), "exception", "AttributeError"),
}


@pytest.mark.sampled
@pytest.mark.parametrize(("game", "kind", "words"), ERRORS.values(), ids=ERRORS)
def test_a_breach_of_the_contract_is_an_error(game, kind, words):
    found, text = findings(game, games=None)
    assert found[0] == ("error", kind)
    assert words in text


def good_for_mover(self):
    return 1 if self.stones % 3 else -1


WARNINGS = {
    "mover's side": (
        changed(evaluate=lambda self: self.steps[self.player] - self.steps[1 - self.player]),
        "estimate-side",
    ),
    "mover's side in Nim": (changed(Pile, evaluate=good_for_mover), "estimate-side"),
    "player 1's side": (changed(evaluate=lambda self: -Race.evaluate(self)), "estimate-side"),
    "player never set": (
        changed(play=also(lambda self: setattr(self, "player", 0))),
        "player-never-set",
    ),
    "over at once": (changed(outcome=lambda self: 0), "over"),
    "circles": (
        changed(play=lambda self, move: setattr(self, "player", 1 - self.player)),
        "endless",
    ),
}


@pytest.mark.parametrize(("game", "kind"), WARNINGS.values(), ids=WARNINGS)
def test_a_likely_mistake_is_a_warning(game, kind):
    assert findings(game, games=None)[0] == [("warning", kind)]


SOUND = {
    "race": Race,
    "Nim, where the sign must follow the player": changed(
        Pile, evaluate=lambda self: good_for_mover(self) * (1 - 2 * self.player)
    ),
    "a bonus for the turn": changed(
        evaluate=lambda self: Race.evaluate(self) + 1 - 2 * self.player
    ),
    "true hints": changed(
        proof_moves=lambda self: [3],
        table_key=lambda self: 2 * (20 * self.steps[0] + self.steps[1]) + self.player,
        plies_to_win=lambda self, who: (1, 6),
    ),
    "a parser only for other spellings": changed(
        format_move=lambda self, move: "+" * move, parse_move=lambda self, text: int(text)
    ),
    "stuck": changed(moves=lambda self: [1] * (self.steps[1] < 3), stuck=lambda self: 0),
    "a counter": changed(play=lambda self, move: TALLY.append(Race.play(self, move))),
}


@pytest.mark.parametrize("game", SOUND.values(), ids=SOUND)
def test_sound_rules_raise_no_alarm(game):
    found, text = findings(game)
    assert found == []
    assert "No mistakes found" in text


LONG_GAMES = ("chess", "checkers", "go", "backgammon", "2048", "island-traders")


@pytest.mark.sampled
@pytest.mark.parametrize("name", BUILT_INS)
def test_the_built_in_games_pass_and_compile(name):
    rules = BUILT_INS[name].rules()
    game = rules.variant(most_turns=12) if name == "island-traders" else name
    report = check(game, games=1 if name in LONG_GAMES else 5)
    assert (report.findings, report.compiled) == ([], True)


@pytest.mark.slow
def test_the_sample_games_raise_no_alarm(shared):
    alarms = {path.name: findings(path, games=25)[0] for path in shared.glob("user-games/*.py")}
    assert len(alarms) >= 7
    assert not any(alarms.values()), alarms


def test_a_failure_comes_with_its_line_and_moves_that_replay_it():
    class Slippery(Race):
        def play(self, move):
            super().play(move)
            assert self.steps != [5, 4]

    [error] = check(Slippery, compiled=False).errors
    assert "assert self.steps != [5, 4]" in error.message
    assert check(Slippery, compiled=False).errors == [error]
    assert play_moves(Race(), error.moves).steps == [5, 4]
    assert check(Slippery, games=1, seed=1, moves=error.moves).errors == [error]


def test_a_forgotten_player_is_named_beside_the_error_that_it_causes():
    game = changed(
        play=also(lambda self: setattr(self, "player", 0)),
        moves=lambda self: [1] * (self.steps[0] < 4),
    )
    assert findings(game)[0] == [("error", "no-moves"), ("warning", "player-never-set")]


def test_checking_leaves_a_faulty_class_as_it_was():
    game = ERRORS["class list"][0]
    assert not check(game).ok
    assert game.log == []


def test_a_hook_that_never_returns_is_stopped_at_its_line(monkeypatch):
    class Spinning(Race):
        def outcome(self):
            while True:
                self.player += 0

    monkeypatch.setattr(patience, "PATIENCE", 0.1)
    assert "endless loop" in findings(Spinning)[1]


def test_a_game_that_cannot_compile_is_told_where_and_why():
    class Wordy(Race):
        def evaluate(self):
            return len(repr(vars(self))) * 0

    report = check(Wordy, games=2)
    assert (report.ok, report.compiled) == (True, False)
    assert "test_check.py:" in str(report) and "vars(self)" in str(report)


def test_compiled_code_that_differs_is_an_error(monkeypatch):
    ask = lockstep.CompiledRules.ask
    monkeypatch.setattr(
        lockstep.CompiledRules, "ask", lambda *call: 99 if call[1] == "evaluate" else ask(*call)
    )
    [error] = check(load("tic-tac-toe"), games=1).errors
    assert (error.kind, error.moves) == ("compiled-differs", "")


def test_a_senseless_number_of_games_is_refused():
    with pytest.raises(PlywiseError, match="at least 1"):
        check(Race, games=0)
