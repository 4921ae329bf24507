"""The options that a client may set."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from plywise.core.errors import PlywiseError
from plywise.protocols.uci.commands import parse_number

_EMPTY = "<empty>"


@dataclass(frozen=True)
class Settings:
    hash: int = 128
    threads: int = 1
    multipv: int = 1
    ponder: bool = False
    """Only tells a GUI that it may send `go ponder`."""
    move_overhead: int = 30
    evaluation: str = "positional"
    level: int = 0
    ownbook: bool = False
    bookfile: str = ""
    syzygypath: str = ""
    uci_showwdl: bool = False
    uci_chess960: bool = False

    def with_option(self, option: "Option", text: str) -> Self:
        return replace(self, **{option.attribute: option.parse(text)})


class Option(NamedTuple):
    name: str
    type: str
    span: tuple[int, int] = (0, 0)
    choices: tuple[str, ...] = ()

    @property
    def attribute(self) -> str:
        return self.name.lower().replace(" ", "_")

    def declaration(self) -> str:
        words = [f"option name {self.name} type {self.type}"]
        if self.type != "button":
            words.append(f"default {str(getattr(Settings, self.attribute)).lower() or _EMPTY}")
        if self.type == "spin":
            words.append("min {} max {}".format(*self.span))
        return " ".join(words + [f"var {choice}" for choice in self.choices])

    def parse(self, text: str) -> Any:
        if self.type == "string":
            return "" if text == _EMPTY else text
        if self.type == "spin":
            (least, most), number = self.span, parse_number(text)
            if number is not None and least <= number <= most:
                return int(number)
            raise PlywiseError(f"{self.name} must be from {least} to {most}, not {text!r}.")
        choices = self.choices or ("true", "false")
        if text.lower() not in choices:
            raise PlywiseError(f"{self.name} must be {' or '.join(choices)}, not {text!r}.")
        return text.lower() if self.choices else text.lower() == "true"


CLEAR_HASH = Option("Clear Hash", "button")
OPTIONS = (
    Option("Hash", "spin", (1, 1 << 18)),
    CLEAR_HASH,
    Option("Threads", "spin", (1, 256)),
    Option("MultiPV", "spin", (1, 256)),
    Option("Ponder", "check"),
    Option("Move Overhead", "spin", (0, 10_000)),
    Option("Evaluation", "combo", choices=("positional", "material")),
    Option("Level", "spin", (0, 10)),
    Option("OwnBook", "check"),
    Option("BookFile", "string"),
    Option("SyzygyPath", "string"),
    Option("UCI_ShowWDL", "check"),
    Option("UCI_Chess960", "check"),
)


def find_option(name: str) -> Option:
    for option in OPTIONS:
        if option.name.lower() == name.lower():
            return option
    raise PlywiseError(f"There is no option {name!r}.")
