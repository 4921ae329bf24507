import pytest
from sgfmill import sgf

# Whoever plays E5 wins the race between two large chains. Black plays elsewhere.
BLUNDER = """(;SZ[9]KM[0.5]PB[Ann]PW[Bo]RE[W+R]AB[aa:ad][da:di][ea:ed]AW[fa:fi][ef:ei]
AB[ga:gi][ia:ib][id][if][ih]AW[ca:ci][af][ah]
(;B[ha]C[Hm \\] no]TR[aa];W[ee])(;B[hb]C[Theirs]))"""


def test_mistakes_are_written_into_the_tree_and_replaced_by_a_second_run(run, tmp_path):
    path = tmp_path / "game.sgf"
    path.write_text(BLUNDER)
    outputs = []
    for _ in range(2):
        done = run("analyse", path, "--depth", 5, "--out", path)
        assert done.status == 0 and "Black (Ann): 1 blunder" in done.out
        outputs.append(path.read_text())
    played, theirs, best = sgf.Sgf_game.from_string(outputs[0]).get_root()
    assert played.get("C").startswith("Hm ] no\n\nPlywise: Black ")
    assert "Blunder: E5" in played.get("C") and played.get("BM") == 2
    assert played.get("TR") == {(8, 0)} and theirs.get("C") == "Theirs"
    assert best.get_move() == ("b", (4, 4))
    assert outputs[0] == outputs[1]


def test_each_game_gets_a_line_and_a_bad_one_a_message(run, tmp_path):
    path = tmp_path / "games.sgf"
    path.write_text("(;SZ[9];B[aa];W[aa])\n(;SZ[9]KM[7];B[ee];B[cc];W[];B[])")
    done = run("analyse", path, "--depth", 1, "--json")
    assert done.status == 2 and "game 1: move 2, W[aa]" in " ".join(done.err.split())
    [game] = done.objects
    played = [(move["player"], move["move"]) for move in game["moves"]]
    assert (game["game"], played) == (2, [(0, "E5"), (0, "C7"), (1, "pass"), (0, "pass")])
    assert game["moves"][-1]["value"] == 1


def test_a_book_is_built_from_games_of_any_komi(run, tmp_path):
    path, book = tmp_path / "games.sgf", tmp_path / "go.book"
    path.write_text("(;SZ[9]KM[6]PB[A]PW[B]RE[B+2];B[ee];W[cc])(;SZ[9]RE[W+R];B[ee];W[gg])")
    assert run("book", "build", "go", path, "--out", book).status == 0
    [move] = run("book", "show", "go", book, "--json").objects[0]["moves"]
    assert (move["move"], move["wins"], move["losses"]) == ("E5", 1, 1)
    assert move["examples"][0]["players"] == ["A", "B"]


def test_moves_and_words_added_to_ours_are_kept(run, tmp_path):
    (path := tmp_path / "game.sgf").write_text(BLUNDER)
    run("analyse", path, "--depth", 5, "--out", path)
    tree = sgf.Sgf_game.from_string(path.read_text())
    played, _, end = tree.get_root()
    played.set("C", played.get("C") + " I agree.")
    while len(end):
        end = end[0]
    end.new_child().set_raw("B", b"tt")
    path.write_bytes(tree.serialise())
    run("analyse", path, "--depth", 1, "--out", path)
    assert "I agree." in path.read_text() and "B[tt]" in path.read_text()


@pytest.mark.parametrize("declaration", ["", "CA[Shift_JIS]"])
def test_a_file_in_an_old_encoding_keeps_its_letters_and_moves(run, tmp_path, declaration):
    text = f"(;{declaration}SZ[9]PB[田中]EV[発表];B[ee]C[可能];W[cc];B[gg];W[cg])"
    (path := tmp_path / "game.sgf").write_bytes(text.encode("cp932"))
    for _ in range(2):
        [game] = run("analyse", path, "--nodes", 20, "--out", path, "--json").objects
        assert (len(game["moves"]), game["tags"]["Black"]) == (4, "田中")
    written = path.read_text("cp932")
    assert "C[可能" in written and declaration in written and "UTF-8" not in written


def test_a_problem_gets_its_best_move_and_a_longer_analysis_stays(run, tmp_path):
    path, out = tmp_path / "problem.sgf", tmp_path / "out.sgf"
    path.write_text(BLUNDER.partition("\n(;B")[0] + ")")
    for depth, status in (4, 0), (5, 0), (1, 2):
        assert run("analyse", path, "--depth", depth, "--out", out).status == status
    assert "Best move: E5." in out.read_text()
