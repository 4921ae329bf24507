"""The games that a server offers. A request can only pick one of them, by its name."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from plywise.core.blame import running_rules
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.engine.options import Options
from plywise.evaluators.network.file import check_fits
from plywise.evaluators.weights_file import read_weights
from plywise.games.loading import load, load_rules
from plywise.games.registry import BUILT_INS
from plywise.notation.positions import parse_position
from plywise.web.bounds import Refusal

LONGEST_POSITION = 20_000

_FILE = re.compile(r"(.+?\.py)(:.*)?", re.I | re.S)
_TITLES = {"mnk": "m,n,k", "connect-four": "Connect Four"}
_TITLES |= {"limit-holdem": "Limit hold'em", "island-traders": "Island Traders"}
_loading = threading.Lock()  # Running a file changes sys.path and sys.modules.


class Entry(NamedTuple):
    spec: str
    title: str
    summary: str
    is_file: bool


class Catalogue:
    """The games that were named at the start, and then the built-in ones."""

    def __init__(
        self,
        specs: Sequence[str] = (),
        weights: str | None = None,
        network: str | None = None,
        endgames: str | None = None,
    ) -> None:
        """`weights`, `network` and `endgames` are files for the first game."""
        self.entries: dict[str, Entry] = {}
        for spec in dict.fromkeys(spec.strip() for spec in specs):
            self._add(spec)
        self.first = next(iter(self.entries), "connect-four")
        self._estimate: dict[str, Any] = {}
        files = {"weights": weights, "network": network, "endgames": endgames}
        options = Options.of(files)
        for kind in sorted(options.given):
            if not specs:
                verb = "is" if kind == "network" else "are"
                raise PlywiseError(
                    f"Name the game that the {kind} {verb} for: serve GAME --{kind} FILE."
                )
            rules, file = self.rules(self.first), Path(files[kind] or "")
            if kind == "network":
                check_fits(options.network, rules)
            elif kind == "endgames":
                options.endgames.check_fits(rules)
            is_small = kind == "weights"
            self._estimate[kind] = read_weights(file, rules) if is_small else str(file.resolve())
            entry = self.entries[self.first]
            summary = f"{entry.summary} ({kind} from {file.name})".strip()
            self.entries[self.first] = entry._replace(summary=summary)
        for name in BUILT_INS:
            self.entries.setdefault(name, _built_in(name))

    def rules(self, name: str) -> type[Game]:
        """A game's class. After its file has been edited, this is a new one."""
        if name not in self.entries:
            raise Refusal(
                f"This server has no game called {name[:80]!r}. "
                "To play a file, or a game with options, name it after `plywise serve`.",
                404,
            )
        entry = self.entries[name]
        if not entry.is_file:
            return load_rules(entry.spec)
        with _loading:
            return load_rules(entry.spec)

    def offer_go(self, size: int) -> str:
        """The name of Go on the board of a file that was opened."""
        name = "go" if size == getattr(self.rules("go"), "size") else f"go:size={size}"  # noqa: B009
        self.entries.setdefault(name, _built_in(name))
        return name

    def estimate(self, name: str) -> dict[str, Any]:
        """An engine's options, as JSON, for the files that a game is to be searched with."""
        return self._estimate if name == self.first else {}

    def position(self, name: str, text: str | None = None) -> Game:
        """A game's start, or the position that some text describes."""
        rules = self.rules(name)
        if not (text and text.strip()):
            with running_rules():
                return rules()
        if len(text) > LONGEST_POSITION:
            raise PlywiseError(f"A position may have at most {LONGEST_POSITION:,} characters.")
        return parse_position(rules, text)

    def _add(self, spec: str) -> None:
        state = load(spec)
        if found := _FILE.fullmatch(spec):
            name = title = Path(found[1]).name + (found[2] or "")
            summary = (type(state).__doc__ or "").strip().partition("\n")[0]
            while name in self.entries:  # Files in two folders may have one name.
                name, title = f"{name}+", spec
            self.entries[name] = Entry(spec, title, summary, is_file=True)
        else:
            self.entries[spec] = _built_in(spec)


def _built_in(spec: str) -> Entry:
    name, _, options = spec.partition(":")
    title = _TITLES.get(name) or name.replace("-poker", " poker").capitalize()
    summary = BUILT_INS[name].summary if name in BUILT_INS else ""
    return Entry(spec, f"{title} ({options})" if options else title, summary, is_file=False)
