import subprocess
import sys

from tests.web.tabs import SECRET_WORD


def test_the_engine_punishes_a_blunder(run):
    done = run("play", "tic-tac-toe", "--moves", "a1 b2 a2 a3", "--depth", 4, typed="b3\n")
    assert "O plays c1" in done.out and "Game over: O wins." in done.out
    assert done.status == 0


def test_undo_takes_back_the_reply_too(run):
    typed = "undo\nb2\nu\nposition\nq\n"
    out = run("play", "tic-tac-toe", "--depth", 2, typed=typed).out
    assert "no move of yours" in out and "Took back b2 " in out
    assert "Position: .../.../..." in out


def test_a_hint_plays_nothing_and_a_mistake_costs_nothing(run):
    out = run("play", "tic-tac-toe", "--position", "xx./oo./...", typed="hint\nz9\nC3\n").out
    assert "Hint: c3" in out and "'z9' is not a legal move" in out
    assert "you win" in out


def test_the_engine_opens_for_a_second_player_and_the_end_of_input_keeps_the_moves(run):
    done = run("play", "tic-tac-toe", "--side", "o", "--depth", 1)
    assert "You are O." in done.out and "X plays" in done.out and "--moves " in done.out
    assert done.status == 0


def test_ctrl_c_leaves_quietly(run, monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    done = run("play", "tic-tac-toe", "--moves", "b2")
    assert (done.status, done.err) == (130, "")
    assert "--moves b2" in done.out


def test_the_engine_draws_with_itself(run):
    assert "a draw" in run("play", "tic-tac-toe", "--side", "none", "--depth", 9).out


def test_one_player_gets_a_score(run):
    assert "The score is 1." in run("play", "tic-tic-tic", typed="a1\nb2\nc3\n").out


def test_a_users_game_needs_no_notation(run, noisy_nim):
    out = run("play", noisy_nim, "--interpret", typed="moves\n(1, 1)\ngo\n").out
    assert "heaps: [1, 2]" in out and "0,1 1,1 1,2" in out
    assert "you win" in out


def test_chance_moves_by_itself(run, shared):
    race = shared / "user-games/three_player_race.py"
    out = run("play", race, "--side", "all", "--seed", 1, typed="1\n" * 15).out
    assert "Chance gives" in out and "scores: " in out


def test_a_person_at_poker_never_sees_the_other_card(run):
    typed = "position\nhint\nmoves\ncheck\nundo\nq\n"
    arguments = "--moves", "Qh Ks", "--algorithm", "ismcts", "--nodes", 20, "--interpret"
    done = run("play", "leduc-poker", *arguments, "--seed", 1, typed=typed)
    assert "Moves: Qh ?" in done.out and "Hint: " in done.out and "Took back check" in done.out
    assert "Ks" not in done.out + done.err and "estimate" not in done.out


def test_a_deal_is_shown_only_to_its_player_and_a_folded_hand_to_nobody(run):
    out = run("play", "kuhn-poker", "--side", "second", "--interpret", "--nodes", 9).out
    assert out.index("Chance deals unseen") < out.index("Chance gives")
    out = run("play", "kuhn-poker", "--side", "1", "--moves", "K J bet", typed="fold\n").out
    assert "Player 0 wins" in out and "[J]" in out and "K" not in out


def test_neither_a_refusal_nor_an_error_tells_a_secret(run, tmp_path):
    reason = """
    def parse_move(self, text):
        raise PlywiseError(f"Not while it is {self.word}.")
"""
    (tmp_path / "word.py").write_text(f"from plywise import PlywiseError{SECRET_WORD}{reason}")
    done = run("play", tmp_path / "word.py", "--interpret", typed="peek\ntrip\n")
    assert "Legal moves: end" in done.out and "--side none" in done.err and done.status
    assert "walrus" not in done.out + done.err and "wombat" not in done.out + done.err


def test_people_who_share_a_terminal_see_the_end_of_a_hand_in_turn(run, monkeypatch):
    monkeypatch.setattr("plywise.cli.play.Table._hand_over", lambda *_: print("<clear>"))
    out = run("play", "kuhn-poker", "--side", "all", "--moves", "K J", typed="bet\nfold\n").out
    assert not any("[K]" in screen and "[J]" in screen for screen in out.split("<clear>"))


def test_several_people_share_a_game_with_the_engine(run):
    arguments = "--side", "0, 2", "--depth", 3, "--interpret"
    out = run("play", "centipede:players=3,bonus=0", *arguments, typed="pass\ntake\n").out
    assert "Player 1 plays pass" in out and "scores: 2, 2, 2" in out


def test_the_engine_may_expect_mistakes_but_a_hint_does_not(run):
    arguments = "--position", "x../.o./..x", "--opponent", "random", "--safe", "--depth", 9
    out = run("play", "tic-tac-toe", *arguments, "--interpret", typed="hint\nb1\n").out
    assert "proven draw" in out and "X plays b3 (+0." in out


def test_a_script_of_moves_is_read_like_any_file():
    command = [sys.executable, "-m", "plywise", "play", "tic-tac-toe", "--side", "both"]
    script = "b2\r\n\r\n# déjà vu\r\na1\r\n".encode("utf-16")
    out = subprocess.run(command, input=script, capture_output=True, check=True).stdout.decode()
    assert "to move> a1" in out and "--moves 'b2 a1'" in out and "legal" not in out
