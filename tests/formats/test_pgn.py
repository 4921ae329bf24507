import io
import tracemalloc

import chess.pgn
import pytest

from plywise import PlywiseError
from plywise.formats import pgn, portable_tokens
from plywise.formats.records import BadGame, GameRecord, Ply, Remark

TAGS = '[Event "Café"]\n[White "A"]\n[Black "B"]\n[Result "1-0"]\n'
MOVES = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O Nf6 1-0"
CLEAN = f"{TAGS}\n{MOVES}\n"
UCI = ["e2e4", "e7e5", "g1f3", "b8c6", "f1c4", "f8c5", "e1g1", "g8f6"]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "games.pgn"
        path.write_bytes(text.encode(encoding))
        return list(pgn.read_games(path))

    return read


def line_of(record):
    return [ply.move for ply in record.moves]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_gives_the_same_games(read, encoding, end):
    games = read((CLEAN * 2).replace("\n", end), encoding)
    assert [(game.tags["Event"], line_of(game), game.score) for game in games] == [
        ("Café", UCI, 1)
    ] * 2


@pytest.mark.parametrize(
    "text",
    [
        f"{TAGS}\n\n\n{MOVES}",
        TAGS + MOVES,
        TAGS.replace("\n", "\n\n") + MOVES,
        TAGS.replace("\n", " ") + MOVES,
        "\ufeff" + CLEAN + "\x1a",
        CLEAN.replace("Nc6 ", "Nc6\n\n"),
        CLEAN.replace("e5", "e5 { [%clk\n\n0:03:00] }"),
        CLEAN.replace("e5", 'e5 {as in\n[Event "Other"]\n}'),
        CLEAN.replace("e5", "e5 ; the usual { reply\n"),
        CLEAN.replace("O-O", "0-0"),
        CLEAN.replace("O-O", "o\u2013o").replace(" 1-0", " 1 - 0"),
        CLEAN.replace(". ", "."),
        CLEAN.replace(". ", " "),
        CLEAN.replace("e5", "1... e5").replace("Nc6", "2. ... Nc6"),
        CLEAN.replace("Nf3", "nf3!?").replace("e4", "E4").replace("Bc4", "♗c4 +="),
        CLEAN.replace("Nf3", "Ng1-f3,"),
        CLEAN.replace("Nf3", "Nf3N").replace("e5", "e5=").replace("O-O", "O-O+/-"),
        CLEAN.replace("Bc4", "Bc4\u00b1").replace("Nc6", "Nc6-+"),
        CLEAN.replace("[Result", "[result"),
        TAGS + " ".join(UCI),
        MOVES,
    ],
)
def test_games_as_people_write_them_keep_all_their_moves(read, text):
    assert [(line_of(game), game.score) for game in read(f"{text}\n\n{text}")] == [(UCI, 1)] * 2


@pytest.mark.parametrize("written", ['The "Immortal" [x] Game', 'The \\"Immortal\\" [x] Game'])
def test_quotes_inside_a_tag_are_kept(read, written):
    (game,) = read(CLEAN.replace("Café", written))
    assert (game.tags["Event"], line_of(game)) == ('The "Immortal" [x] Game', UCI)
    assert read(pgn.format_game(game))[0].tags["Event"] == game.tags["Event"]


def test_a_game_without_moves_does_not_take_those_of_the_next(read):
    assert [line_of(game) for game in read(f"{TAGS}\n{CLEAN}")] == [[], UCI]


def test_text_between_games_is_a_remark(read):
    entries = read(f"Round 1 (May)\n\n{CLEAN}\n; by A. N. Other\n{CLEAN}")
    assert entries[::2] == [Remark("Round 1 (May)"), Remark("; by A. N. Other")]
    assert [game.number for game in entries[1::2]] == [1, 2]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (CLEAN.replace("Nc6", "Nc5"), "move 2... Nc5: It is illegal in "),
        (CLEAN.replace("Nf3", "Sf3"), "move 2. Sf3: It is not a move"),
        (CLEAN.replace("Nf3", "Nf9"), "move 2. Nf9: It is not a move"),
        (f"{TAGS}1. e4 f5 2. Qh5+ -- *", "move 2... --: A null move cannot answer"),
        (CLEAN.replace("Nf3", "Nf3 (2. Ke3)"), "move 2. Ke3 in a variation: It is illegal"),
        (f"{TAGS}1. Nf3 e5 2. d3 e4 3. Nd2 *", "move 3. Nd2: It is ambiguous"),
        (f"{TAGS}1. Nf3 e5 2. b3 Bb4 3. a3 Bc3 4. a4 a6 5. Bxc3 *", "move 5. Bxc3: It is illegal"),
        (f'{TAGS}[Variant "Atomic"]\n{MOVES}', "Variant is 'Atomic'"),
        (f'{TAGS}[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"]\n*', "impossible"),
        (f'{TAGS}[FEN "k7/8/8/8/8/8/8/R6K w - - 0 1"]\n*', "impossible: opposite check"),
        (f'{TAGS}[FEN "8/8 w"]\n*', "FEN cannot be read"),
        (CLEAN.replace("e5", "e5 {oops"), "never closed"),
        (CLEAN.replace("e5", "e5 (1... c5"), "never closed"),
        (CLEAN.replace("e5", "e5)"), "closes no variation"),
        (f'{TAGS}[Site Riga]\n[Round "1"]\n{MOVES}', "A tag is written"),
        (f"{TAGS}1. e4 {'(1. e4 ' * 101}{')' * 101} *", "nested more than 100"),
    ],
)
def test_a_bad_game_is_named_and_kept_and_the_rest_are_read(read, bad, message):
    first, second, third = read(f"{CLEAN}\n{bad}\n\n{CLEAN.replace('e5', 'e5 {fine}')}")
    assert isinstance(second, BadGame)
    assert "games.pgn:8: game 2 (A - B): " in second.problem
    assert message in second.problem
    assert second.text == bad.strip()
    assert (line_of(first), line_of(third), third.number) == (UCI, UCI, 3)


def test_annotations_survive_writing(read):
    text = (
        f"{TAGS}\n{{Intro}} 1. e4! {{one}} {{two\nlines}} ({{Or}} 1. d4 $14 d5 (1... -- 2. c4)) "
        "1... e5 ; a } brace\n 1-0 {resigns}"
    )
    (game,) = read(text)
    deeper = [Ply("0000"), Ply("c2c4")]
    variation = [Ply("d2d4", nags=[14], preface=["Or"]), Ply("d7d5", variations=[deeper])]
    assert game.comments == ["Intro"]
    assert game.moves == [
        Ply("e2e4", ["one", "two\nlines"], [1], [variation]),
        Ply("e7e5", ["a } brace", "resigns"]),
    ]
    (again,) = read(pgn.format_game(game))
    assert (again.comments, again.moves) == (game.comments, game.moves)


def test_python_chess_reads_what_is_written():
    fen = "4k3/8/8/8/8/8/p7/4K2R b K - 0 30"
    record = GameRecord({"White": 'A "B"'}, fen, [Ply("a2a1q", ["good"]), Ply("e1e2")], 0.5)
    text = pgn.format_game(record)
    assert text.endswith("\n\n30... a1=Q+ {good} 31. Ke2 1/2-1/2\n\n")
    game = chess.pgn.read_game(io.StringIO(text))
    assert (game.errors, game.headers["FEN"], game.headers["Result"]) == ([], fen, "1/2-1/2")
    assert [move.uci() for move in game.mainline_moves()] == ["a2a1q", "e1e2"]


def test_a_game_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(portable_tokens, "LONGEST_GAME", 1000)
    with pytest.raises(PlywiseError, match=r"games\.pgn:1: This game has more than 1,000"):
        read(TAGS + "1. e4 " * 1000)


def test_memory_does_not_grow_with_the_file(tmp_path):
    def peak(games):
        (tmp_path / "many.pgn").write_text(f"{TAGS}\n1. e4 {{{'long ' * 400}}} *\n\n" * games)
        tracemalloc.start()
        try:
            assert sum(1 for _ in pgn.read_games(tmp_path / "many.pgn")) == games
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(500) < 2 * peak(50)


@pytest.mark.parametrize(
    ("name", "games"),
    [
        ("chessbase-empty-line", 1),
        ("uci-moves", 1),
        ("utf8-bom", 2),
        ("kasparov-deep-blue-1997", 6),
        ("dortmund-latin1", 15),
        ("Tal", 15),
    ],
)
def test_published_games_read_as_python_chess_reads_them(shared, read, name, games):
    path = shared / "data" / "chess" / f"{name}.pgn"
    records = [record for record, _ in zip(pgn.read_games(path), range(games))]
    assert len(records) == games
    with open(path, encoding="latin-1" if "latin1" in name else "utf-8") as file:
        for record in records:
            ours = chess.pgn.read_game(io.StringIO(pgn.format_game(record)))
            assert str(ours).split() == str(chess.pgn.read_game(file)).split()


@pytest.mark.parametrize("end", ["Nf6*", "Nf6!*", "Nf61-0", "Nf6+0-1", "Ng8-f61/2-1/2"])
def test_a_result_may_cling_to_the_last_move(read, end):
    assert [line_of(game) for game in read(CLEAN.replace("Nf6 1-0", end) * 2)] == [UCI] * 2
