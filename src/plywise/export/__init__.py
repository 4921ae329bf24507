"""A game's rules and engine as WebAssembly, for browsers and Node."""

import gzip
import json
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from plywise.algorithms.job import Job
from plywise.compiler import NotCompilable, abi, shape_of
from plywise.compiler.bundle import Bundle, compiles
from plywise.core.errors import PlywiseError
from plywise.core.game import CHANCE, Game
from plywise.core.playing import legal_moves
from plywise.core.simultaneous import Sequenced, sequenced, unsequenced
from plywise.engine.engine import Engine
from plywise.engine.execution import prepare_search
from plywise.engine.options import Options
from plywise.export.casting import Casting, Role, role_for
from plywise.export.desk import Referee
from plywise.export.presentation import presentation_of
from plywise.export.schema import schema_of, typescript_of
from plywise.runtime.faults import InterpreterWarning
from plywise.runtime.profile import cancels
from plywise.runtime.runner import check_position
from plywise.runtime.setup import Setup
from plywise.runtime.survey import Survey, survey
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output, unless_marked, write_atomically

STATIC = Path(__file__).with_name("static")

_REQUESTS: dict[str, dict[str, Any]] = {
    "time": {"time": 0.05},
    "depth": {"depth": 1},
    "nodes": {"nodes": 1000},
    "level": {"level": 5},
}
_PAGE = ("index.html", "page.js", "worker.js", "package.json")
_MARKS = {".wasm": rb"entry\.0\.list_moves", ".data": rb"\A\x1f\x8b"}
_HOSTED = ["hypot_2", "cbrt_1", "exp2_1", "atanh_1", "round_2"]
_HOSTED += [f"numpy_{name}_1" for name in abi.NUMPY_FUNCTIONS]
_PROVIDED = {abi.NOW, *abi.C_FUNCTIONS, *(abi.HOST_PREFIX + name for name in _HOSTED)}
_MOST_BYTES = 2 << 30
_REHEARSED = 8  # positions
_MOVES_SURVEYED = 50_000


def export_engine(
    state: Game, out: FilePath, *, force: bool = False, **options: Any
) -> dict[str, int]:
    """Write the engine into a folder. Gives each file that was written, and its size.

    A page that is already there may have been edited, so only `force` replaces it.
    """
    check_position(state)
    folder = Path(out)
    if folder.exists() and not folder.is_dir():
        raise PlywiseError(f"{os.fspath(out)} is a file. Name a folder for the engine.")
    for name in ("engine.js", "engine.d.ts", "layout.js", "engine.wasm", "engine.data"):
        if folder.exists():
            mark = _MARKS.get(Path(name).suffix, rb"Written by `plywise export`")
            check_output(folder / name, unless_marked(mark, "an exported engine's"), force=force)
    with _insisting_on_compiling(type(state)):
        files = _engine_files(sequenced(state), options)
    files |= {
        name: (STATIC / name).read_bytes()
        for name in _PAGE
        if force or not (folder / name).exists()
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PlywiseError(f"Cannot make {os.fspath(out)}: {error.strerror}.") from None
    for name, content in files.items():
        with write_atomically(folder / name) as file:
            file.buffer.write(content)
    return {name: len(content) for name, content in files.items()}


@contextmanager
def _insisting_on_compiling(game: type[Game]) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", InterpreterWarning)
            yield
    except (InterpreterWarning, NotCompilable) as refusal:
        cause = re.sub(r", so \w+ runs in the interpreter \(much slower\)", "", str(refusal))
        raise PlywiseError(f"{game.__name__} must compile to be exported.\n{cause}") from None


def _engine_files(start: Game, options: dict[str, Any]) -> dict[str, bytes]:
    jobs = dict(_jobs(start, options))
    setup = jobs["time"].runner.setup
    layouts = setup.profile.layouts_for(start)
    assert layouts is not None
    setup = Setup(setup.profile, setup.evaluator, position_shape=layouts[0], move_shape=layouts[1])
    casting = Casting(setup, jobs["time"].options.memory)
    roles = {request: role_for(job) for request, job in jobs.items()}
    misjudges = "level" in roles and roles["level"].stages == ("misjudging",)
    if misjudges:
        roles["level"] = roles["level"]._replace(stages=("pvs",))
    players: dict[Role, Any] = {}
    for request, role in roles.items():
        if role not in players:
            is_level = misjudges and role == roles["level"]
            players[role] = casting.player(jobs[request], role.stages, is_level)

    referee, extras = _referee(setup, casting)
    owners = [(referee, ["list_moves", "play", *extras])]
    bundle = Bundle([*owners, *((player, ["search"]) for player in players.values())], "export")
    for name in sorted(bundle.imports - _PROVIDED):
        function = name.removeprefix(abi.HOST_PREFIX).rpartition("_")[0]
        raise NotCompilable(f"JavaScript has no {function}(), which the game uses.")
    if bundle.size > _MOST_BYTES:
        raise PlywiseError(f"The engine would need {bundle.size >> 20:,} MB. Give less --memory.")

    desk, rules = casting.desk, referee.rules
    desk.positions[0] = start
    blocks = {**vars(desk), "moves": rules.moves, "odds": rules.odds, **vars(referee)}
    schemas = {
        "position": schema_of(layouts[0]),
        "move": schema_of(layouts[1]),
        "view": schema_of(referee.views.shape) if "observe" in extras else None,  # type: ignore[arg-type]
    }
    reasons = list(dict.fromkeys(f"{place}: {reason}" for reason, place in bundle.guards))
    numbers = {reason: number for number, reason in enumerate(reasons)}
    manifest = {
        **presentation_of(start, has_notation="format_move" in extras),
        "isSequenced": isinstance(start, Sequenced),
        "schemas": schemas,
        "start": list(layouts[0].encode(start)),
        "extras": extras,
        "requests": {request: 1 + list(players).index(role) for request, role in roles.items()},
        "algorithms": [None, *(role.stages[-1] for role in players)],
        "addresses": {
            n: bundle.address_of(b.block) for n, b in blocks.items() if hasattr(b, "block")
        },
        "reasons": reasons,
        "guards": [numbers[f"{place}: {reason}"] for reason, place in bundle.guards],
        "owners": bundle.owners,
        "memory": {
            "size": bundle.size,
            "stack": bundle.stack_top,
            "context": bundle.context,
            "arena": bundle.arena,
        },
        "contents": [(address, len(content)) for address, content in bundle.contents],
    }
    text = json.dumps(manifest, separators=(",", ":")).replace("Infinity", "1e999").encode()
    data = b"".join([text, b"\n", *(content for _, content in bundle.contents)])
    return {
        "engine.js": (STATIC / "engine.js").read_bytes(),
        "engine.d.ts": _types(schemas, isinstance(start, Sequenced)).encode(),
        "layout.js": (STATIC / "layout.js").read_bytes(),
        "engine.wasm": bundle.module,
        "engine.data": gzip.compress(data, compresslevel=6, mtime=0),
    }


def _jobs(start: Game, options: dict[str, Any]) -> Iterator[tuple[str, Job]]:
    """A prepared job for each kind of request.

    Compiled code cannot widen its layouts once it is exported, so it first plays a little here.
    """
    if not legal_moves(start):
        raise PlywiseError("The game is already over at its start.")
    found = survey(start, games=8, plies=2000, most_moves=_MOVES_SURVEYED)
    choices = [state for state in found.positions if state.player != CHANCE and legal_moves(state)]
    Options.of(options)
    for request, limits in _REQUESTS.items():
        try:
            engine = Engine(**options, **limits)
        except PlywiseError:
            continue  # Not every algorithm has levels.
        for state in choices[:: len(choices) // _REHEARSED + 1] if request == "time" else ():
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "ismcts found no play")
                engine.search(state)
        job = engine._run(partial(_prepared, found), start, engine._options, engine._options.limits)
        if not job.runner.compiled:
            raise NotCompilable("`plywise check` shows the lines that do not.")
        yield request, job


def _prepared(found: Survey, job: Job) -> Job:
    """An engine here learns as it plays that utilities do not cancel. An exported one cannot."""
    job.runner.is_general_sum |= job.state.players == 2 and not all(map(cancels, found.utilities))
    prepare_search(job)
    return job


def _referee(setup: Setup, casting: Casting) -> tuple[Referee, list[str]]:
    """With those of its optional entries that this game has, and that compile."""
    positions = [
        unsequenced(state)
        for state in survey(
            sequenced(setup.profile.start or setup.profile.sample_positions()[0]),
            games=20,
            plies=2000,
        ).positions
    ]
    game, view_shape = type(positions[0]), None
    if hasattr(game, "observe"):
        with suppress(NotCompilable):
            views = [state.observe(seat) for state in positions for seat in range(game.players)]
            view_shape = shape_of(views, roomy=True, maker=game)
    referee = Referee(setup, casting.desk, view_shape)
    offered = {
        "complete": hasattr(setup.game, "__post_init__"),
        "observe": view_shape is not None,
        "format_move": hasattr(game, "format_move"),
        "diagram": game.__str__ is not object.__str__ and not hasattr(game, "observe"),
    }
    return referee, [name for name, has in offered.items() if has and compiles(referee, name)]


def _types(schemas: dict[str, Any], is_sequenced: bool) -> str:
    position = schemas["position"]
    if is_sequenced:
        position = position["parts"][position["names"].index("position")]
    types = {
        "State": typescript_of(position),
        "Move": typescript_of(schemas["move"], is_move=True),
        "View": typescript_of(schemas["view"]) if schemas["view"] else "never",
    }
    own = "".join(f"export type {name} = {text};\n" for name, text in types.items())
    return (STATIC / "engine.d.ts").read_text("utf-8") + "\n" + own
