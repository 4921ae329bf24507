"""Whether a new analysis may take the place of a file."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.formats.detection import RecordFormat
from plywise.formats.records import GameRecord
from plywise.storage.text import FilePath
from plywise.storage.writing import Objection

RemoveOurs = Callable[[Any], str | None]


def format_limits(limits: Mapping[str, float]) -> str:
    return ",".join(f"{name}={value:.15g}" for name, value in limits.items())


def unless_superseded(
    source: FilePath, form: RecordFormat, remove_ours: RemoveOurs, limits: Mapping[str, float]
) -> Objection:
    """Objects to all but an untouched analysis of `source`'s games, made with no more effort."""

    def own_texts(path: FilePath) -> Iterator[tuple[str, str | None]]:
        for entry in form.read_games(path):
            if isinstance(entry, GameRecord):
                earlier = remove_ours(entry)
                yield form.format_game(entry), earlier
            else:
                yield entry.text.strip(), None

    def objection(path: FilePath) -> str | None:
        try:
            texts = dict(own_texts(path))
        except PlywiseError:
            texts = {}
        if not any(texts.values()):
            return "is not an analysis that Plywise can make again"
        for earlier in set(filter(None, texts.values())):
            then = dict(re.findall(r"(\w+)=(\d+\.?\d*(?:e[-+]\d+)?)", earlier))
            if any(value < float(then.get(name, "inf")) for name, value in limits.items()):
                return f"holds an analysis with {earlier}, which may be better"
        for text, _ in own_texts(source):
            texts.pop(text, None)
        return f"has games or notes that {source} lacks" if texts else None

    return objection
