"""Where learned weights go. A file is replaced only by weights that beat those in it."""

import os
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.evaluators.weights import Weights
from plywise.evaluators.weights_file import read_weights, write_weights
from plywise.learning.tuning.curve import CURVE_FILES
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output, write_atomically


class Destination:
    """The file that was asked for, examined before any long work is done."""

    def __init__(
        self, path: str, game: type[Game], force: bool, inputs: Sequence[str | None]
    ) -> None:
        self.path, self._game, self._force = Path(path), game, force
        self.old_weights: dict[str, Any] | None = None
        """The weights that must be beaten, if the file has some."""
        check_output(path, self._read_old_weights, force=force, inputs=inputs)
        for suffix, objection in CURVE_FILES.items():
            check_output(_curve_file(self.path, suffix), objection, force=force, inputs=inputs)

    def is_free(self, beaten: bool) -> bool:
        """Whether the file may be written. It is read again: it may have changed meanwhile."""
        if self._force or not os.path.exists(self.path) or not os.path.getsize(self.path):
            return True
        try:
            return beaten and read_weights(self.path, self._game) == self.old_weights
        except PlywiseError:
            return False

    def spare(self) -> Path:
        """A name beside the file, free for a curve too: `w.new.json`, then `w.new2.json`."""
        marks = (f".new{number if number > 1 else ''}" for number in count(1))
        paths = (self.path.with_stem(self.path.stem + mark) for mark in marks)
        return next(path for path in paths if not any(map(os.path.lexists, _files(path))))

    def save(
        self, path: Path, weights: Weights, about: Any, curves: Mapping[str, bytes]
    ) -> list[str]:
        """Write the weights and then, beside them, the curve in each format. Gives those files."""
        write_weights(path, self._game, weights, about)
        written = []
        for suffix, content in curves.items():
            file = _curve_file(path, suffix)
            try:
                check_output(file, CURVE_FILES[suffix], force=self._force)
                with write_atomically(file) as stream:
                    stream.buffer.write(content)
            except PlywiseError as error:
                raise PlywiseError(f"The weights are in {path}. {error}") from None
            written.append(str(file))
        return written

    def _read_old_weights(self, path: FilePath) -> None:
        """No objection to this game's weights, since a match will decide."""
        self.old_weights = read_weights(path, self._game)


def _curve_file(weights: Path, suffix: str) -> Path:
    return weights.with_name(f"{weights.stem}.curve{suffix}")


def _files(weights: Path) -> list[Path]:
    return [weights, *(_curve_file(weights, suffix) for suffix in CURVE_FILES)]
