"""Without --force, no command replaces an input, a file that is not its own, or a better result."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from plywise import Engine, PlywiseError, explain, load
from plywise.cli.output import working

KUHN = "solve kuhn-poker --interpret"
MATCH = "random random --games 2 --max-plies 2 --workers 1 --interpret"
TUNE = "tune kalah --games 4 --depth 1 --validation 2 --workers 1 --interpret"
NOTES = "My notes.\n1. buy milk\n"


@pytest.fixture
def plywise(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("plywise.learning.tuning.find_spec", lambda name: None)  # Plots are slow.
    Path("one.txt").write_text("e4 e5 1-0\n")
    Path("two.txt").write_text("e4 e5 1-0\nd4 d5 0-1\n")
    return lambda command: run(*shlex.split(command))


def contents():
    return {path: path.read_bytes() for path in Path().glob("*.*")}


def assert_refused(plywise, command, cause):
    before, refused = contents(), plywise(command)
    assert refused.status == 2 and cause in refused.err and "--force" in refused.err
    assert contents() == before
    return refused


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("command", "file"),
    [
        (f"{KUHN} --nodes 2 --out s.json", "s.json"),
        ("book build chess one.txt --out b.book", "b.book"),
        ("book build chess one.txt --out b.bin", "b.bin"),
        *(
            (f"explain {subject} --out e.{suffix}", f"e.{suffix}")
            for subject in ("--tree [1,2]", "tic-tac-toe --depth 1 --algorithm minimax")
            for suffix in ("svg", "html", "dot", "json", "txt")
        ),
        (f"match kalah {MATCH} --record m.jsonl", "m.jsonl"),
        (f"match chess {MATCH} --pgn m.pgn", "m.pgn"),
        (f"match go:size=5 {MATCH} --sgf m.sgf", "m.sgf"),
        (TUNE, "weights.json"),
        (TUNE, "weights.curve.csv"),
        ("audit kalah --games 2 --depth 1 --interpret --plot p.svg", "p.svg"),
    ],
)
def test_a_foreign_file_needs_force_and_a_commands_own_does_not(plywise, command, file):
    Path(file).write_text(NOTES)
    assert not assert_refused(plywise, command, file).out
    assert plywise(f"{command} --force").status < 2
    assert b"My notes" not in Path(file).read_bytes()
    assert plywise(command).status < 2


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        (f"{KUHN} --nodes 40", f"{KUHN} --nodes 1", "from 40 iterations"),
        (f"{KUHN} --nodes 1", "solve leduc-poker", "for KuhnPoker"),
        (f"{KUHN} --nodes 1", TUNE, "plywise-weights"),
        (f"{KUHN} --nodes 1", "explain --tree [1,2]", "not a saved explanation"),
        ("book build chess two.txt", "book build chess one.txt", "2 games against 1"),
        ("book build chess two.txt", "book build chess two.txt --plies 1", "3 positions"),
        ("book build chess one.txt", "book build kalah one.txt", "book for Chess"),
        (TUNE, f"{TUNE} --weights ./out.json", "also an input"),
    ],
)
def test_another_or_a_better_result_is_kept(plywise, first, second, cause):
    assert plywise(f"{first} --out out.json").status == 0
    assert not assert_refused(plywise, f"{second} --out out.json", cause).out


@pytest.mark.parametrize("name", ["b.book", "b.bin"])
def test_a_book_may_grow_and_not_shrink(plywise, name):
    statuses = [
        plywise(f"book build chess {games}.txt --out {name}").status
        for games in ("one", "two", "one")
    ]
    assert statuses == [0, 0, 2]


def test_a_book_that_was_cut_short_may_be_built_again(plywise):
    plywise(command := "book build chess two.txt --out b.book")
    Path("b.book").write_bytes((whole := Path("b.book").read_bytes())[:-20])
    assert plywise(command).status == 0 and Path("b.book").read_bytes() == whole


def test_a_strategy_gives_way_only_to_one_that_is_as_good(plywise):
    plywise(f"{KUHN} --nodes 2 --out s.json")
    assert plywise(f"{KUHN} --nodes 40 --out s.json").status == 0
    engine, before = Engine(nodes=1, compiled=False), contents()
    engine.solve(load("kuhn-poker"))
    with pytest.raises(PlywiseError, match=r"better strategy.*force=True"):
        engine.save_strategy("s.json")
    assert contents() == before
    engine.save_strategy("s.json", force=True)
    assert json.loads(Path("s.json").read_text())["about"]["iterations"] == 1


def test_a_strategy_for_a_variant_or_a_base_class_is_kept(plywise):
    Path("mine.py").write_text(
        "from plywise.games.poker import KuhnPoker\nclass Mine(KuhnPoker):\n    stake = 1\n"
    )
    plywise(f"{KUHN} --nodes 1 --out base.json")
    assert_refused(plywise, "solve mine.py --out base.json", "for KuhnPoker")
    plywise("solve mine.py:stake=2 --interpret --nodes 1 --out mine.json")
    assert_refused(plywise, "solve mine.py --out mine.json", "for Mine:stake=2")


def test_a_strategy_that_was_typed_is_kept(plywise):
    typed = {"format": "plywise-strategy", "version": 1, "game": "KuhnPoker", "strategy": {}}
    Path("s.json").write_text(json.dumps(typed))
    assert_refused(plywise, f"{KUHN} --out s.json", "by hand")


def test_an_explanation_does_not_replace_its_tree(plywise):
    (tree := Path("tree.txt")).write_text("[1, 2]")
    assert_refused(plywise, "explain --file tree.txt --out a.svg --out tree.txt", "also an input")
    with pytest.raises(PlywiseError, match="force=True"):
        explain(tree).save(tree)


def test_spare_weights_take_no_name_whose_curve_is_taken(plywise):
    plywise(TUNE)
    Path("weights.new.curve.csv").write_text(NOTES)
    assert plywise(f"{TUNE} --json").objects[0]["out"] == "weights.new2.json"
    Path("weights.curve.png").write_text(NOTES)
    assert_refused(plywise, TUNE, "weights.curve.png")


def test_a_match_adds_nothing_to_its_openings(plywise):
    Path("o.pgn").write_text("e4 e5\n")
    assert_refused(plywise, f"match chess {MATCH} --openings o.pgn --pgn o.pgn", "also an input")


@pytest.mark.slow
def test_a_forced_match_begins_anew_but_only_once_it_has_a_game(plywise):
    plywise(f"match chess {MATCH} --record m.jsonl --pgn m.pgn")
    other = f"match chess {MATCH} --record m.jsonl --pgn m.pgn --seed 1"
    assert_refused(plywise, other, "another match")
    before = contents()
    assert plywise(f"{other} --force --sgf m.sgf").status == 2 and contents() == before
    assert plywise(f"{other} --force").status == 0
    assert Path("m.pgn").read_text().count("[Event") == 2
    assert plywise(f"{other} --json").objects[0]["resumed"] == 2


def test_a_path_is_not_markup(plywise, monkeypatch):
    Path("games[").mkdir()
    Path("games[/2024].txt").write_text("e4 e5 1-0\n")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert plywise("book build chess games[/2024].txt --out b.book").status == 0


def test_what_is_printed_under_a_spinner_is_not_markup(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with working("[red]:smile:"):
        print("[/2024]", end="", file=sys.stderr, flush=True)
    shown = capsys.readouterr().err
    assert "[red]:smile:" in shown and "[/2024]" in shown
