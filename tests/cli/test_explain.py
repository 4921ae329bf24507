import pytest

BOOK = "[[3,12,8],[2,4,6],[14,5,2]]"


def test_a_tree_gives_one_json_object(run):
    [found] = run("explain", "--tree", BOOK, "--json").objects
    assert (found["value"], found["move"]) == (3, 0)
    assert found["leaves_read"] == [3, 12, 8, 2, 14, 5, 2]


def test_a_games_move_is_text_and_its_prints_keep_out_of_the_json(run, noisy_nim):
    [found] = run("explain", noisy_nim, "--json").objects
    assert (found["value"], found["move"]) == (1, "1,1")


def test_a_tree_is_read_from_a_file_and_saved_in_several_forms(run, tmp_path):
    (file := tmp_path / "tree.txt").write_text(BOOK, "utf-16")
    outs = tmp_path / "a.svg", tmp_path / "a.dot"
    done = run("explain", "--file", file, "--first", "min", "--out", outs[0], "--out", outs[1])
    assert "The value is 6 for MAX. MIN chooses C." in done.out
    assert all(out.stat().st_size for out in outs)


def test_ascii_output_is_ascii(run):
    done = run("explain", "--tree", "[chance[1, 2], [3, 4]]", "--steps", "--ascii")
    assert done.out.isascii() and "0.5 x 1 + 0.5 x 2 = 1.5" in done.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "Give one of"),
        (("pig", "--tree", BOOK), "Give one of"),
        ((BOOK,), "Put --tree before it"),
        (("--tree", "[1, x]"), "column 5"),
        (("--tree", ""), "no tree"),
        (("--tree", BOOK, "--moves", "1"), "for a GAME"),
        (("--tree", BOOK, "--out", "tree.png"), "End its name"),
        (("--file", "no-such-tree.txt"), "Cannot read"),
        (("kuhn-poker",), "hidden information"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(run, arguments, message):
    done = run("explain", *arguments)
    assert (done.status, done.out) == (2, "") and message in done.err
