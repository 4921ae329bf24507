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
