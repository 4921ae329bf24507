import io
import re

import chess.pgn
import pytest

from plywise.cli import analyse_games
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
    judge = analyse_games.judge_game

    def interrupted(record, *rest):
        if record.number == 2:
            raise KeyboardInterrupt
        return judge(record, *rest)

    monkeypatch.setattr(analyse_games, "judge_game", interrupted)
    assert analyse(SCHOLAR * 3, "--out", tmp_path / "in.pgn").status == 130
    written = (tmp_path / "in.pgn").read_text()
    assert (written.count("Qxf7#"), written.count("{[%plywise")) == (3, 1)


@pytest.mark.slow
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


@pytest.mark.parametrize(
    ("name", "encoding"), [("Šťastný Źrebiec", "cp1250"), ("Иванов", "cp1251"), ("表", "cp932")]
)
def test_a_file_in_an_old_encoding_stays_in_it(run, tmp_path, name, encoding):
    (path := tmp_path / "g.pgn").write_bytes(SCHOLAR.replace("mine", name).encode(encoding))
    assert run("analyse", path, "--depth", 1, "--out", path).status == 0
    assert re.search(f"{name}.*plywise", path.read_text(encoding), re.DOTALL)


def test_what_the_format_has_no_place_for_is_still_kept(analyse):
    tags = '[Annotator "Ann"]\n[Annotator "Bob"]\n[Result "1-0 (forfeit)"]\n'
    written = analyse(f'{tags}1 e4 1985 1... e5 1-0\n[Result "1-0"]\n1. e4 0-1', depth=1).out
    assert all(part in written for part in (*tags.splitlines(), "{1985}", "{0-1}"))
    assert "{*}" in analyse("1. 11-15* 22-18 *", name="in.pdn", depth=1).out


@pytest.mark.parametrize("change", ["longer", "shorter", "promoted"])
def test_a_best_line_whose_moves_were_changed_is_kept(analyse, change):
    game = chess.pgn.read_game(io.StringIO(analyse(SCHOLAR).out))
    fork = list(game.mainline())[4]
    end = fork.variations[1].end()
    if change == "longer":
        end.add_variation(next(iter(end.board().legal_moves)))
    elif change == "shorter":
        end.parent.variations.clear()
    else:
        fork.variations.reverse()
    theirs = fork.variations[1].end().board().move_stack
    again = chess.pgn.read_game(io.StringIO(analyse(str(game)).out))
    assert list(again.mainline())[4].variations[1].end().board().move_stack == theirs


def test_a_line_with_no_checksum_is_the_users(analyse):
    edited = SCHOLAR.replace("Nf6", "Nf6 (3... Nh6 {[%plywise best]} 4. d3 d6 5. Bxh6)")
    assert "Bxh6" in analyse(edited).out


@pytest.mark.parametrize("null", ["--", "Z0", "0000"])
def test_a_null_move_is_passed_over(analyse, null):
    text = f"1. e4 e5 2. Nf3 Nc6 3. Bb5 {null} 4. Bxc6 *"
    (game,) = analyse(text, "--json", depth=1).objects
    assert [move["player"] for move in game["moves"]] == [0, 1, 0, 1, 0, 0]
    assert "-- 4. Bxc6 " in " ".join(analyse(text, depth=1).out.split())


@pytest.mark.parametrize(
    ("name", "text", "best"),
    [
        ("in.pdn", '[FEN "B:W18,27:B14,K1"]\n*', "14x32"),
        ("in.pgn", '[FEN "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"]\n*', "a1a8"),
    ],
)
def test_a_position_without_moves_gets_its_best_move(analyse, name, text, best):
    assert analyse(text, "--json", name=name).objects[0]["best"] == best
    once = analyse(text, name=name).out
    assert "Best move: " in once and analyse(once, name=name).out == once


def test_only_a_lesser_analysis_of_the_same_games_is_replaced(analyse, tmp_path):
    out = tmp_path / "out.pgn"
    for depth in 1, 2, 2:
        assert analyse(SCHOLAR, "--out", out, depth=depth).status == 0
    ours = out.read_text()
    for before, text, depth, cause in [
        (ours, SCHOLAR, 1, "depth=2, which may be better"),
        (ours, "1. d4 *", 2, "games or notes"),
        (ours.replace("mine", "mine, and more"), SCHOLAR, 2, "games or notes"),
        (SCHOLAR, SCHOLAR, 2, "is not an analysis"),
        ("\0", SCHOLAR, 2, "is not an analysis"),
    ]:
        out.write_text(before)
        refused = analyse(text, "--out", out, depth=depth)
        assert (refused.status, refused.out, out.read_text()) == (2, "", before)
        assert cause in " ".join(refused.err.split())
    assert analyse(SCHOLAR, "--out", out, "--force", depth=2).status == 0
    assert out.read_text() == ours
