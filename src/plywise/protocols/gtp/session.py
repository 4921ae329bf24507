"""One conversation with a client: each request gets one reply, in order."""

import inspect
import sys
import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any

from plywise.core.errors import PlywiseError
from plywise.protocols.gtp.syntax import Failure, Request
from plywise.protocols.streams import Writer, one_line, read_lines
from plywise.runtime.control import Control

if TYPE_CHECKING:
    from plywise.protocols.gtp.analysis import Live
    from plywise.protocols.gtp.commands import Commands

# Methods of `_Session`, and then of `Commands`.
_ADMINISTRATIVE = ("protocol_version", "name", "version", "known_command", "list_commands", "quit")
_OF_THE_GAME = (
    *("boardsize", "clear_board", "komi", "loadsgf", "showboard", "kgs-rules"),
    *("fixed_handicap", "place_free_handicap", "set_free_handicap"),
    *("play", "undo", "genmove", "reg_genmove", "kgs-genmove_cleanup"),
    *("lz-analyze", "lz-genmove_analyze"),
    *("time_settings", "kgs-time_settings", "time_left", "final_score", "final_status_list"),
)


def serve(source: IO[bytes], sink: IO[bytes], *, resign: bool = True, **options: Any) -> None:
    """Play Go over GTP until `quit` or the end of input. The options are an `Engine`'s."""
    session = _Session(options, resign, Writer(sink))
    for line in read_lines(source, ends=rb"\n"):
        session.end_analysis()  # Any line does that, even an empty one.
        if request := Request.parse(line):
            session.answer(request)
        if session.is_over:
            break
    session.end_analysis()


class _Session:
    def __init__(self, options: Mapping[str, Any], resign: bool, writer: Writer) -> None:
        self._options, self._resign, self._writer = options, resign, writer
        self._analysis: tuple[threading.Thread, Control] | None = None
        self.is_over = False

    def answer(self, request: Request) -> None:
        try:
            command = self._command(request.name)
            reply = command(*_fitted(request.arguments, command)) or ""
        except Exception as error:  # No line may end the engine.
            is_ours = isinstance(error, Failure | PlywiseError)
            reason = one_line(error if is_ours else repr(error))
            return self._writer.send(*request.reply(reason, succeeded=False))
        if isinstance(reply, str):
            return self._writer.send(*request.reply(reply))
        self._writer.send(request.reply("")[0])
        control = Control()
        thread = threading.Thread(target=self._relay, args=(reply, control), daemon=True)
        self._analysis = thread, control
        thread.start()

    def end_analysis(self) -> None:
        if self._analysis is not None:
            (thread, control), self._analysis = self._analysis, None
            control.stop.send()
            thread.join()
            self._writer.send("")

    def _relay(self, lines: "Live", control: Control) -> None:
        try:
            for line in lines(control):
                self._writer.send(line)
        except PlywiseError as error:
            print(error, file=sys.stderr)  # The reply has begun as a success.

    def protocol_version(self) -> str:
        return "2"

    def name(self) -> str:
        return "Plywise"

    def version(self) -> str:
        from importlib.metadata import version

        return version("plywise")

    def known_command(self, name: str) -> str:
        return "true" if name.lower() in _ADMINISTRATIVE + _OF_THE_GAME else "false"

    def list_commands(self) -> str:
        return "\n".join(_ADMINISTRATIVE + _OF_THE_GAME)

    def quit(self) -> None:
        self.is_over = True

    def _command(self, name: str) -> Callable[..., "str | Live | None"]:
        if name not in _ADMINISTRATIVE + _OF_THE_GAME:
            raise Failure("unknown command")
        owner = self if name in _ADMINISTRATIVE else self._commands
        command: Callable[..., str | Live | None] = getattr(owner, name.replace("-", "_"))
        return command

    @cached_property
    def _commands(self) -> "Commands":
        from plywise.protocols.gtp.commands import Commands  # With it come Go and the compiler.

        return Commands(self._options, self._resign)


def _fitted(arguments: list[str], command: Callable[..., object]) -> list[str]:
    """The arguments that a command takes. Any more are ignored, as other engines do."""
    parameters = inspect.signature(command).parameters.values()
    needed = sum(parameter.kind is not parameter.VAR_POSITIONAL for parameter in parameters)
    if len(arguments) < needed:
        raise Failure("syntax error")
    return arguments if needed < len(parameters) else arguments[:needed]
