"""Exported engines, in Node and in browsers."""

import functools
import http.server
import json
import random
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from plywise import Engine, PlywiseError, load
from plywise.core.playing import after, legal_moves, utilities_of
from plywise.export import export_engine
from plywise.export.schema import json_of
from tests.browsers import running_firefox

ROOT = Path(__file__).parents[2]

LADDER = """
from plywise import Game

class Ladder(Game):
    rungs: list[int] = [1, 2, 3]
    height: int = 0

    def moves(self):
        return [1, 2]

    def play(self, move):
        self.height += self.rungs[self.height % 3 + self.height // 90] * move
        self.player = 1 - self.player

    def outcome(self):
        return 0 if 10 <= self.height < 90 else None
"""


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    @functools.cache
    def folder_of(game):
        folder = tmp_path_factory.mktemp("engine")
        export_engine(load(ROOT / game if game.endswith(".py") else game), folder)
        return folder

    return folder_of


def in_node(folder, body):
    """What some JavaScript returns, given `game`."""
    if not (node := shutil.which("node")):
        pytest.skip("Node is not installed (on Debian: apt-get install nodejs)")
    script = f"""
        import {{ load }} from "./engine.js";
        const game = await load();
        const refusal = async (action) => {{
            try {{ await action(); }} catch (error) {{ return error.message; }}
        }};
        console.log(JSON.stringify(await (async () => {{ {body} }})()));"""
    command = [node, "--input-type=module", "-e", script]
    return json.loads(
        subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    )


@pytest.fixture
def hosted(exported):
    files = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=exported("examples/nim.py")
    )
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.sampled
@pytest.mark.parametrize("game", ["examples/nim.py", "pig", "kuhn-poker"])
def test_the_rules_agree_with_python_and_the_engine_plays_a_whole_game(exported, game):
    state = load(ROOT / game if game.endswith(".py") else game)
    dice, line, offered = random.Random(1), [], []
    while moves := legal_moves(state):
        offered.append(list(map(json_of, moves)))
        line.append(json_of(move := dice.choice(moves)))
        state = after(state, move)
    body = f"""
        let state = game.start();
        const offered = {json.dumps(line)}.map((move) => {{
            const moves = game.moves(state);
            state = game.after(state, move);
            return moves;
        }});
        const outcome = game.outcome(state);
        for (state = game.start(); game.outcome(state) === null; ) {{
            state = game.after(state, (await game.search(state, {{ time: 0.002 }})).move);
        }}
        return [offered, outcome];"""
    assert in_node(exported(game), body) == [offered, utilities_of(state)[0]]


def test_a_fixed_depth_gives_the_native_move_and_node_count(exported):
    body = """
        const state = game.start({ heaps: [5, 4, 3] });
        const { move, nodes, value } = await game.search(state, { depth: 7 });
        return [move, nodes, value, game.after(state, move).heaps];"""
    native = Engine(depth=7).search(state := load(ROOT / "examples/nim.py", "heaps=[5, 4, 3]"))
    expected = [list(native.move), native.nodes, native.value, state.after(native.move).heaps]
    assert in_node(exported("examples/nim.py"), body) == expected


def test_a_hidden_card_changes_no_move(exported):
    body = """
        const facing = (card) => game.after(game.after(game.start(), 1), card);
        const moves = async (card) => Promise.all([...Array(20).keys()].map(async (seed) => {
            const state = game.after(game.after(facing(card), 1), 2);
            return (await game.search(state, { time: 0.001, seed })).move;
        }));
        return [await moves(0), await moves(2)];"""
    against_jack, against_king = in_node(exported("kuhn-poker"), body)
    assert against_jack == against_king and set(against_jack) == {0, 1}


def test_bad_input_is_an_error_that_names_it(exported):
    body = """return [
        await refusal(() => game.after(game.start(), [0, 9])),
        await refusal(() => game.start({ heaps: [1, "two", 3] })),
        await refusal(() => game.search(game.start(), { level: 11 })),
    ];"""
    move, field, option = in_node(exported("examples/nim.py"), body)
    assert "[0,9] is not a legal move" in move and "heaps[1]" in field and "1 to 10" in option


@pytest.mark.slow
def test_a_tripped_guard_names_the_rules_line_and_the_engine_goes_on(tmp_path):
    (tmp_path / "ladder.py").write_text(LADDER)
    export_engine(load(tmp_path / "ladder.py"), tmp_path)
    body = """
        const error = await refusal(() => game.search(game.start({ height: 92 }), { depth: 2 }));
        return [error, (await game.search(game.start(), { depth: 2 })).move];"""
    error, move = in_node(tmp_path, body)
    assert "ladder.py:12" in error and str(tmp_path) not in error and move in (1, 2)


@pytest.mark.slow
def test_utilities_that_turn_out_not_to_cancel_are_searched_as_such(tmp_path):
    rules = LADDER.replace("0 if 10 <= self.height < 90", "(1, self.height) if self.height > 300")
    (tmp_path / "ladder.py").write_text(rules.replace(" + self.height // 90", ""))
    export_engine(load(tmp_path / "ladder.py"), tmp_path)
    body = "return (await game.search(game.start({ height: 299 }), { depth: 2 })).values;"
    assert in_node(tmp_path, body) == [1, 302]


def test_a_game_that_does_not_compile_is_refused_with_its_line(tmp_path):
    (tmp_path / "ladder.py").write_text(LADDER.replace("[1, 2]\n", 'eval("[1, 2]")\n'))
    with pytest.raises(PlywiseError, match=r"(?s)must compile.*ladder\.py:9"):
        export_engine(load(tmp_path / "ladder.py"), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_an_edited_page_and_a_strangers_file_are_left_alone(tmp_path):
    state = load(ROOT / "examples/nim.py")
    (tmp_path / "page.js").write_text("mine")
    export_engine(state, tmp_path)
    assert (tmp_path / "page.js").read_text() == "mine"
    assert re.search(r"State = \{.*heaps", (tmp_path / "engine.d.ts").read_text())
    (tmp_path / "engine.js").write_text("mine")
    with pytest.raises(PlywiseError, match="--force"):
        export_engine(state, tmp_path)


@pytest.mark.slow
def test_the_page_plays_from_static_hosting(page, hosted):
    page.goto(hosted)
    while (status := page.locator("#status:text-matches('^You')").inner_text()) == "Your move":
        page.locator("#moves button").first.click()
    assert status == "You lose"


@pytest.mark.slow
def test_the_page_plays_in_firefox(hosted, tmp_path):
    with running_firefox(tmp_path) as firefox:
        firefox.visit(hosted)
        firefox.drag("#moves button")
        firefox.until("#log", "0,1 0,1")
