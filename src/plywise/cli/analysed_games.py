"""`plywise analyse` on a file of games."""

import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import typer

from plywise.cli import output
from plywise.core.drawing import player_name
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.notation import display_move, format_move, format_moves
from plywise.core.text import FilePath
from plywise.core.writing import write_atomically
from plywise.formats.detection import RecordFormat
from plywise.formats.portable_writing import RESULTS
from plywise.formats.records import BadGame, GameRecord, Remark
from plywise.formats.replay import start_of
from plywise.games.loading import load_rules
from plywise.lab.analysis.annotating import annotate
from plywise.lab.analysis.judging import MISTAKES, SCALES, Judgement, judge_game, mate_in
from plywise.search import Engine

_PLURALS = {"inaccuracy": "inaccuracies"}


def analyse_games(
    path: FilePath, form: RecordFormat, engine: Engine, out: Path | None, json: bool
) -> int:
    """Gives the exit status. Whatever is not annotated, even after Ctrl-C, is still written."""
    game = load_rules(form.game)
    games = faults = 0
    interrupted = False
    if not sys.stdout.isatty() and hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")  # It may be a file, which must lose no name.
    destination = write_atomically(out) if out else nullcontext(None if json else sys.stdout)
    with destination as file, output.json_output(json) as write:
        for entry in form.read_games(path):
            games += not isinstance(entry, Remark)
            problem = entry.problem if isinstance(entry, BadGame) else None
            if isinstance(entry, GameRecord) and not interrupted:
                problem = _refusal(path, entry, game)
                try:
                    if problem is None:
                        with output.working(f"Game {entry.number}"):
                            judgements = _annotate(entry, form.game, engine)
                        if json:
                            write(_game_fields(entry, judgements))
                        elif out:
                            typer.echo(_summary(entry, start_of(entry, game), judgements))
                except KeyboardInterrupt:
                    if out is None:
                        raise
                    interrupted = True
            if problem is not None:
                faults += 1
                output.complain(PlywiseError(problem))
            if file is not None:
                if isinstance(entry, GameRecord):
                    file.write(form.format_game(entry))
                else:
                    file.write(f"{entry.text}\n\n")
                file.flush()
        if not games:
            raise PlywiseError(f"{path} has no games.")
    return output.INTERRUPTED if interrupted else output.BAD_INPUT if faults else 0


def _annotate(record: Any, name: str, engine: Engine) -> list[Judgement]:
    if name == "go":
        from plywise.lab.analysis import go  # It needs the `go` extra.

        go.annotate(record, judgements := go.judge_game(record, engine))
    else:
        judgements = list(judge_game(record, load_rules(name), engine, SCALES[name]))
        annotate(record, judgements)
    return judgements


def _refusal(path: FilePath, record: GameRecord, game: type[Game]) -> str | None:
    """The rules may be stricter about a first position than its format is."""
    try:
        start_of(record, game)
    except RulesError:
        raise
    except PlywiseError as error:
        return f"{path}: game {record.number}: {error}"
    return None


def _game_fields(record: GameRecord, judgements: list[Judgement]) -> dict[str, Any]:
    return {
        "game": record.number,
        "tags": record.tags,
        "result": RESULTS[record.score],
        "moves": [_move_fields(judgement) for judgement in judgements],
    }


def _move_fields(judgement: Judgement) -> dict[str, Any]:
    state, played, best = judgement.state, judgement.played, judgement.best
    return {
        "move": format_move(state, judgement.move),
        "display": display_move(state, judgement.move),
        "player": state.player,
        "value": played.value,
        "proven": played.proven,
        "mate": mate_in(played),
        "best": output.move_text(state, best),
        "best_value": best.value,
        "best_mate": mate_in(best),
        "line": format_moves(state, best.line),
        "depth": played.depth,
        "loss": round(judgement.loss, 4),
        "mistake": judgement.mistake,
    }


def _summary(record: GameRecord, start: Game, judgements: list[Judgement]) -> str:
    lines = [f"Game {record.number}: {RESULTS[record.score]}"]
    for player in range(start.players):
        side = player_name(start, player)
        found = Counter(each.mistake for each in judgements if each.state.player == player)
        counts = (output.count(found[name], name, _PLURALS.get(name, "")) for name in MISTAKES)
        lines.append(f"  {side} ({record.tags.get(side, '?')}): {', '.join(counts)}")
    return "\n".join(lines)
