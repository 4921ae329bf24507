"""`plywise analyse` on a file of games."""

import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any

import typer

from plywise.analysis.mistakes import MISTAKES, SCALES, Judgement, judge_game, mate_in
from plywise.analysis.overwriting import format_limits, unless_superseded
from plywise.cli import output
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game
from plywise.core.playing import legal_moves
from plywise.core.result import Result
from plywise.engine.engine import Engine
from plywise.formats.detection import RecordFormat
from plywise.formats.portable_writing import RESULTS
from plywise.formats.records import BadGame, Entry, GameRecord, Remark
from plywise.formats.replay import set_up_position, start_of
from plywise.games.loading import load_rules
from plywise.notation.moves import display_move, format_move, format_moves
from plywise.pictures.terminal import player_name
from plywise.storage.text import FilePath, encoding_of
from plywise.storage.writing import check_output, is_among, write_atomically

_PLURALS = {"inaccuracy": "inaccuracies"}


class Analysis:
    """`limits` are those of the engine."""

    def __init__(
        self, path: FilePath, form: RecordFormat, engine: Engine, limits: Mapping[str, float]
    ) -> None:
        self._path, self._form, self._engine, self._limits = path, form, engine, limits
        self._is_go = form.game == "go"  # Its annotator needs the `go` extra.
        module = "go_annotation" if self._is_go else "annotation"
        self._annotator = import_module(f"plywise.analysis.{module}")

    def check_output(self, out: Path, force: bool, weights: FilePath | None) -> None:
        in_place = is_among(out, [self._path])
        objection = unless_superseded(
            self._path, self._form, self._annotator.remove_ours, self._limits
        )
        check_output(out, objection, force=force or in_place, inputs=[weights])

    def run(self, out: Path | None, json: bool) -> int:
        """Gives the exit status. Whatever is not annotated, even after Ctrl-C, is still written."""
        game = load_rules(self._form.game)
        games = faults = 0
        interrupted = False
        if not sys.stdout.isatty() and hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8")  # It may be a file, which must lose no name.
        encoding = self._encoding_to_keep(out)
        destination = write_atomically(out) if out else nullcontext(None if json else sys.stdout)
        with destination as file, output.json_output(json) as write:
            for entry in self._form.read_games(self._path):
                games += not isinstance(entry, Remark)
                problem = entry.problem if isinstance(entry, BadGame) else None
                if isinstance(entry, GameRecord) and not interrupted:
                    problem = _refusal(self._path, entry, game)
                    try:
                        if problem is None:
                            with output.working(f"Game {entry.number}"):
                                fields, summary = self._annotate(entry, game)
                            if json:
                                write(fields)
                            elif out:
                                typer.echo(summary)
                    except KeyboardInterrupt:
                        if out is None:
                            raise
                        interrupted = True
                if problem is not None:
                    faults += 1
                    output.complain(PlywiseError(problem))
                if file is not None:
                    if encoding is None:
                        file.write(self._text(entry))
                    else:
                        file.buffer.write(self._encoded(entry, encoding))
                    file.flush()
            if not games:
                raise PlywiseError(f"{self._path} has no games.")
        return output.INTERRUPTED if interrupted else output.BAD_INPUT if faults else 0

    def _annotate(self, record: GameRecord, game: type[Game]) -> tuple[dict[str, Any], str]:
        """Gives the game's JSON and its summary."""
        limits = format_limits(self._limits)
        state = None if record.moves else set_up_position(record, game)
        if state is not None and legal_moves(state):
            self._engine.clear()
            best = self._engine.search(state)
            self._annotator.annotate_problem(record, state, best, limits)
            advice = f"play {display_move(state, best.move)}: {output.verdict(state, best)}"
            fields = _game_fields(record, []) | _best_fields(state, best)
            return fields, f"Game {record.number}: {advice}"
        if self._is_go:
            judgements = self._annotator.judge_game(record, self._engine)
        else:
            judgements = list(judge_game(record, game, self._engine, SCALES[self._form.game]))
        self._annotator.annotate(record, judgements, limits)
        summary = _summary(record, start_of(record, game), judgements)
        return _game_fields(record, judgements), summary

    def _encoding_to_keep(self, out: Path | None) -> str | None:
        """An old encoding may be misjudged. Written back in it, each letter is still as it was."""
        if out is None or not is_among(out, [self._path]):
            return None
        encoding = encoding_of(self._path)
        return None if encoding.lower().startswith("utf") else encoding

    def _text(self, entry: Entry) -> str:
        if isinstance(entry, GameRecord):
            return self._form.format_game(entry)
        return f"{entry.text}\n\n"

    def _encoded(self, entry: Entry, encoding: str) -> bytes:
        text = self._text(entry)
        if isinstance(entry, GameRecord) and hasattr(entry, "declaration"):
            text = text.replace("CA[UTF-8]", entry.declaration, 1)
        return text.encode(encoding)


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
    state, played = judgement.state, judgement.played
    return {
        "move": format_move(state, judgement.move),
        "display": display_move(state, judgement.move),
        "player": state.player,
        "value": played.value,
        "proven": played.proven,
        "mate": mate_in(played),
        **_best_fields(state, judgement.best),
        "depth": played.depth,
        "loss": round(judgement.loss, 4),
        "mistake": judgement.mistake,
    }


def _best_fields(state: Game, best: Result) -> dict[str, Any]:
    return {
        "best": output.move_text(state, best),
        "best_value": best.value,
        "best_mate": mate_in(best),
        "line": format_moves(state, best.line),
    }


def _summary(record: GameRecord, start: Game, judgements: list[Judgement]) -> str:
    lines = [f"Game {record.number}: {RESULTS[record.score]}"]
    for player in range(start.players):
        side = player_name(start, player)
        found = Counter(each.mistake for each in judgements if each.state.player == player)
        counts = (output.count(found[name], name, _PLURALS.get(name, "")) for name in MISTAKES)
        lines.append(f"  {side} ({record.tags.get(side, '?')}): {', '.join(counts)}")
    return "\n".join(lines)
