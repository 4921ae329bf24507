import io

import chess.pgn
import pytest

from plywise.cli import analysed_games
from plywise.formats import pdn

SCHOLAR = """[Event "Lesson"]
[Own "kept"]
[Result "1-0"]

{Start} 1. e4 $1 {[%clk 0:05:00] mine} (1. d4 d5) e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""
BAD = '[Event  "Bad"]\n\n1. e4   e4 {odd  spacing} *'
MATE_IN_2 = "2r3k1/5ppp/8/8/8/8/3R4/3R2K1 w - -"


@pytest.fixture
def analyse(run, tmp_path):
    def analyse(text, *options, name="in.pgn", depth=3):
        (tmp_path / name).write_text(text)
        return run("analyse", tmp_path / name, "--depth", depth, *options)

    return analyse


def test_each_move_gets_a_value_and_a_blunder_its_better_line(analyse):
    (game,) = analyse(SCHOLAR, "--json").objects
    moves = game["moves"]
    assert " ".join(move["move"] for move in moves) == "e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7"
    assert (moves[5]["mistake"], moves[5]["mate"], moves[5]["value"]) == ("blunder", -1, -1)
    assert moves[5]["line"][0] == moves[5]["best"] != "g8f6"
    assert (moves[6]["mistake"], moves[6]["mate"], moves[6]["loss"]) == (None, 1, 0)


def test_the_annotated_game_keeps_all_that_it_had(analyse):
    game = chess.pgn.read_game(io.StringIO(analyse(SCHOLAR).out))
    first, *_, blunder, _ = game.mainline()
    assert (game.errors, game.headers["Own"]) == ([], "kept")
    assert (first.nags, first.clock(), game.variations[1].san()) == ({1}, 300, "d4")
    assert "{ Start }" in str(game)
    assert "mine" in str(game)
    assert (blunder.nags, len(blunder.parent.variations)) == ({4}, 2)
    assert blunder.eval().white() == chess.engine.Mate(1)


def test_a_second_run_replaces_the_first(analyse):
    once = analyse(SCHOLAR).out
    assert analyse(once).out == once
    assert analyse(analyse(SCHOLAR, depth=1).out).out == once
    resaved = str(chess.pgn.read_game(io.StringIO(once)))
    assert analyse(resaved).out.count("[%eval") == once.count("[%eval")


def test_a_best_line_that_someone_wrote_in_is_kept(analyse):
    edited = analyse(SCHOLAR).out.replace("[%plywise best]", "[%plywise best] I saw this")
    assert "{I saw this}" in analyse(edited).out


def test_a_lost_pawn_matters_only_while_the_game_is_open(analyse):
    level, rout = "4k3/8/2p5/8/8/8/1P1N4/4K1n1", "4k3/8/2p5/8/8/8/1P1N4/QQQ1K1n1"
    games = "".join(f'[FEN "{fen} w - - 0 1"]\n1. Nf3 *\n' for fen in (level, rout))
    open_game, won_game = (game["moves"][0] for game in analyse(games, "--json").objects)
    assert (open_game["mistake"], won_game["mistake"]) == ("blunder", None)


def test_a_bad_game_is_passed_on_and_the_rest_are_annotated(analyse, tmp_path):
    result = analyse(f"A title\n\n{BAD}\n\n{SCHOLAR}", "--out", tmp_path / "out.pgn")
    assert result.status == 2
    assert "in.pgn:3: game 1: move 1... e4" in result.err
    assert "Game 2: 1-0" in result.out
    written = (tmp_path / "out.pgn").read_text()
    assert written.startswith(f"A title\n\n{BAD}\n\n")
    assert "Blunder." in written


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 " * 2 + "f3 e5 g4 Qh4#"),
        ("k7/8/1K6/8/8/8/8/6R1 w - - 99 90", "Rh1 Kb8 Rh8#"),
    ],
)
def test_play_past_a_draw_that_was_not_claimed_is_analysed(analyse, fen, moves):
    (game,) = analyse(f'[FEN "{fen}"]\n{moves} *', "--json").objects
    assert (len(game["moves"]), game["moves"][-1]["mate"]) == (len(moves.split()), 1)


def test_play_with_bare_kings_is_level(analyse):
    (game,) = analyse('[FEN "k7/8/8/8/8/8/8/K7 w - - 0 1"]\n1. Ka2 Ka7 *', "--json").objects
    assert [(move["value"], move["mistake"]) for move in game["moves"]] == [(0, None)] * 2


def test_ctrl_c_still_writes_every_game(analyse, tmp_path, monkeypatch):
    judge = analysed_games.judge_game

    def interrupted(record, *rest):
        if record.number == 2:
            raise KeyboardInterrupt
        return judge(record, *rest)

    monkeypatch.setattr(analysed_games, "judge_game", interrupted)
    assert analyse(SCHOLAR * 3, "--out", tmp_path / "in.pgn").status == 130
    written = (tmp_path / "in.pgn").read_text()
    assert (written.count("Qxf7#"), written.count("{[%plywise")) == (3, 1)


def test_checkers_is_annotated_as_pdn(analyse, tmp_path):
    text = '[FEN "B:W22:B14"]\n1. 14-18 {oops} 22x15 0-1\n'
    assert analyse(text, "--out", tmp_path / "out.pdn", name="in.pdn").status == 0
    (game,) = pdn.read_games(tmp_path / "out.pdn")
    assert (game.moves[0].comments[0], game.score) == ("oops", 0)
    assert "[%eval #-1]" in game.moves[0].comments[1]


def test_a_suite_is_scored(analyse):
    suite = (
        '6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#; id "back rank";\n'
        "6k1/5ppp/8/8/8/8/8/R5K1 w - - am Ra8;\n"
        f"{MATE_IN_2} bm #2;\nk7/8/1K6/8/8/8/8/7R b - - bm #-1;\n{MATE_IN_2}\n"
    )
    result = analyse(suite, "--json", name="s.epd", depth=6)
    assert [line["solved"] for line in result.objects] == [True, False, True, True, None]
    shown = analyse(suite, name="s.epd", depth=6)
    assert shown.out.startswith("back rank    solved Ra8#")
    assert (shown.status, "Solved 3 of 4." in shown.out) == (0, True)


def test_a_slower_mate_than_the_known_one_is_counted_apart(analyse):
    result = analyse(f"{MATE_IN_2} dm 1;", name="s.epd", depth=6)
    assert "Solved 0 of 1. It found 1 slower mate besides." in result.out


def test_a_mate_that_the_suite_rules_out_is_flagged(analyse):
    result = analyse(f"{MATE_IN_2} dm 3;\n{MATE_IN_2} bm #-2;", "--json", name="s.epd", depth=6)
    flags = [line["false_mate"] for line in result.objects]
    assert (result.status, flags) == (1, ["quicker than the known one", "for the wrong side"])


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("", "a.pgn", "has no games"),
        ("Dear Sir", "a.pdn", "has no games"),
        ("# none", "a.epd", "has no positions"),
        ("8/8/8/8/8/8/8/8 w - -", "a.epd", "a.epd:1: The FEN"),
        ("Dear Sir", "a.txt", "does not look like PGN"),
    ],
)
def test_a_file_with_nothing_to_analyse_is_bad_input(analyse, text, name, message):
    result = analyse(text, "--json", name=name)
    assert (result.status, result.out, message in result.err) == (2, "", True)
