import pytest

GAMES = """[White "Ann"]\n[Black "Bob"]\n[Event "Open"]\n[Date "1972.07.11"]\n1. e4 e5 2. Nf3 1-0
[White "Cy"]\n1. Nf3 e5 2. e4 Nc6 0-1
[White "Di"]\n1. e4 e4 1-0
"""


@pytest.fixture
def games(tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES)
    return tmp_path / "games.pgn"


def test_a_book_is_built_from_the_good_games_and_shown(run, games, tmp_path):
    built = run("book", "build", "chess", games, "--out", tmp_path / "b", "--json")
    assert (built.status, built.objects) == (
        2,
        [{"games": 2, "positions": 6, "moves": 7, "faults": 1}],
    )
    assert "game 3 (Di): move 1... e4" in built.err
    (found,) = run(
        "book", "show", "chess", tmp_path / "b", "--moves", "e4 e5 Nf3", "--json"
    ).objects
    assert [(move["move"], move["games"], move["score"]) for move in found["moves"]] == [
        ("b8c6", 1, 1)
    ]
    shown = run("book", "show", "chess", tmp_path / "b").out
    assert "e4   Ann - Bob, Open 1972, 1-0" in shown
    assert "no move here" in run("book", "show", "chess", tmp_path / "b", "--moves", "a3").out


def test_a_users_game_gets_a_book(run, noisy_nim, tmp_path):
    (tmp_path / "games.txt").write_text("1,1 0,1 1,1\n(1, 2) (0, 1)\n")
    assert (
        run("book", "build", noisy_nim, tmp_path / "games.txt", "--out", tmp_path / "b").status == 0
    )
    (found,) = run("book", "show", noisy_nim, tmp_path / "b", "--json").objects
    assert {move["move"]: move["score"] for move in found["moves"]} == {"1,1": 1, "1,2": 0}


def test_no_empty_book_is_written(run, games, tmp_path):
    empty = run("book", "build", "chess", games, "--out", tmp_path / "b", "--min-games", 9)
    assert empty.status == 2 and not (tmp_path / "b").exists()


@pytest.mark.parametrize("name", ["b.book", "b.bin"])
def test_the_engine_plays_from_a_book(run, tmp_path, name):
    (tmp_path / "games.txt").write_text("a3 h6 1/2-1/2\n")
    run("book", "build", "chess", tmp_path / "games.txt", "--out", tmp_path / name)
    (result,) = run("best", "chess", "--book", tmp_path / name, "--json").objects
    assert (result["move"], result["algorithm"]) == ("a2a3", "book")
    assert "h6" in run("play", "chess", "--book", tmp_path / name, typed="a3\nquit\n").out
