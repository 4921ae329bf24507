"""Telling users what went wrong in their rules, at their line."""

import inspect
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from plywise.compiler import Fault, Location, NotCompilable
from plywise.compiler.directives import BOUNDARIES
from plywise.core.blame import users_frame, whereabouts
from plywise.core.contract import Breach, NotZeroSum
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.foreign import Wrapper
from plywise.core.game import Game
from plywise.evaluators.linear import Linear
from plywise.evaluators.weights import feature_pairs

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


class InterpreterWarning(UserWarning):
    """A game cannot be compiled, so its searches are much slower."""


def why_interpreted(game: str, cause: NotCompilable | Fault) -> str:
    lines = [f"{cause}, so {game} runs in the interpreter (much slower)."]
    for each in cause, *getattr(cause, "others", ()):
        lines += [] if each is cause else [f"{each}."]
        lines += [each.location.excerpt()] if each.location else []
    return "\n".join(filter(None, lines))


def warn_interpreted(game: type[Game], cause: NotCompilable | Fault) -> None:
    lines, location = [why_interpreted(game.__name__, cause)], cause.location
    module = sys.modules.get(game.__module__)
    file = (getattr(module, "__file__", None) or "") if module else (location or [""])[0]
    if not file.endswith(".py") or os.path.basename(file) == "__main__.py":  # The prompt's own
        lines.append(
            f"Save {game.__name__} in a file, and run `plywise check` on that for details."
        )
    elif not file.startswith(os.path.join(_PACKAGE, "")):
        lines.append(f"Run `plywise check {os.path.basename(file)}` for details.")
    warn_caller("\n".join(filter(None, lines)), InterpreterWarning)


def warn_caller(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's own line."""
    callers = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))
    level = next((n for n, name in enumerate(callers, 1) if not name.startswith(_PACKAGE)), 1)
    warnings.warn(message, category, stacklevel=level)


@contextmanager
def reported(evaluate: Callable[[Any], Any] | None) -> Iterator[None]:
    """Turn an exception under a call into a game into a `RulesError` with the user's line."""
    try:
        yield
    except Exception as error:
        if report := _rules_error(error, evaluate):
            raise report from error
        raise


def _rules_error(error: Exception, evaluate: Callable[[Any], Any] | None) -> RulesError | None:
    frames = list(traceback.walk_tb(error.__traceback__))
    call = next((frame for frame, _ in frames if frame.f_code in BOUNDARIES), None)
    if call is None or type(error) in (PlywiseError, NotZeroSum):
        return None
    arguments = [call.f_locals.get(name) for name in inspect.getargs(call.f_code).args]
    state = next((argument for argument in arguments if isinstance(argument, Game)), None)
    if state is None:
        return None
    if isinstance(state, Wrapper) and isinstance(error, RulesError):
        return None  # Its adapter has told it in the library's own terms.
    if any(frame.f_code is Linear._sum.__code__ for frame, _ in frames) and (
        problem := _misshapen_features(state)
    ):
        location = _returning_line(type(state).features, state)
    elif isinstance(error, Breach):
        hook = getattr(type(state), error.hook, None)
        if error.hook == "evaluate" and evaluate:
            hook = evaluate
        problem, location = f"{error}.", _returning_line(hook, state)
    else:
        problem, location = f"{type(error).__name__}: {error}", _raising_line(error)
    played = arguments[-1:] if call.f_code.co_name == "advance" else []
    return report(problem, location, state, *played)


def endless_error(location: Location | None, state: Game | None) -> RulesError:
    return report("this loop does not seem to end.", location, state)


def unending_game_error(state: Game, plies: int) -> RulesError:
    problem = (
        f"{type(state).__name__} is still going after {plies:,} plies. "
        "Make outcome() end every game, or give the search a limit."
    )
    return report(problem, _returning_line(type(state).outcome, state), state)


def _misshapen_features(state: Game) -> str | None:
    """What is wrong with the answer of `features`, if it gives one."""
    try:
        for player in range(state.players):
            feature_pairs(state.copy(), player)
    except RulesError as error:
        return None if error.__cause__ else str(error)
    return None


def report(problem: str, location: Location | None, state: Game | None, *played: Any) -> RulesError:
    lines = [f"{location}: {problem}", location.excerpt()] if location else [problem]
    return RulesError("\n".join(filter(None, lines)) + whereabouts(state, *played))


def _raising_line(error: Exception) -> Location | None:
    frames = traceback.walk_tb(error.__traceback__)
    entered = max(n for n, (frame, _) in enumerate(frames) if frame.f_code in BOUNDARIES)
    return users_line(traceback.extract_tb(error.__traceback__)[entered:])


def users_line(frames: Iterable[traceback.FrameSummary]) -> Location | None:
    frame = users_frame(frames)
    if frame is None:
        return None
    end = frame.end_colno if frame.end_lineno == frame.lineno else 0
    return Location(frame.filename, frame.lineno or 0, frame.colno or 0, end or 0)


def _returning_line(hook: Any, state: Game) -> Location | None:
    """The line at which a hook returns for a position, or else the hook's first line."""
    code = getattr(hook, "__code__", None)
    if code is None:
        return None
    line = code.co_firstlineno

    def watch(frame: FrameType, event: str, _: object) -> None:
        nonlocal line
        if event == "return" and frame.f_code is code:
            line = frame.f_lineno

    if code.co_argcount == 1:
        twin, profiler = state.copy(), sys.getprofile()
        sys.setprofile(watch)
        try:
            hook(twin)
        except Exception:
            line = code.co_firstlineno
        finally:
            sys.setprofile(profiler)
    return Location(code.co_filename, line)
