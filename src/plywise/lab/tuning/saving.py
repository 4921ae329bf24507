"""Where learned weights go. A file gives way only to weights that have beaten its own."""

import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.weights import Weights
from plywise.core.weights_file import read_weights, write_weights
from plywise.core.writing import write_atomically


class Destination:
    """The file that was asked for, examined before any long work is done."""

    def __init__(self, path: str, game: type[Game], force: bool) -> None:
        self.path, self._game, self._force = Path(path), game, force
        folder = self.path.parent
        if os.path.isdir(self.path):
            raise PlywiseError(f"{self.path} is a folder. Name a file, such as weights.json.")
        if not os.path.isdir(folder):
            raise PlywiseError(f"Cannot write {path}: there is no folder {folder}.")
        if not os.access(folder, os.W_OK):
            raise PlywiseError(f"Cannot write {path}: the folder {folder} is read-only.")
        try:
            self.holder = None if force else self._read()
            """The weights that must be beaten, if the file has some."""
        except PlywiseError as error:
            raise PlywiseError(
                f"{error}\nNew weights cannot be tested against that file. "
                "Give another --out, or --force to replace it."
            ) from None

    def is_free(self, beaten: bool) -> bool:
        """Whether the file may be written. It is read again: it may have changed meanwhile."""
        if self._force or not os.path.exists(self.path):
            return True
        try:
            return beaten and self._read() == self.holder
        except PlywiseError:
            return False

    def spare(self) -> Path:
        """A name beside the file that nothing has yet: `w.new.json`, then `w.new2.json`."""
        marks = (f".new{number if number > 1 else ''}" for number in count(1))
        paths = (self.path.with_stem(self.path.stem + mark) for mark in marks)
        return next(path for path in paths if not os.path.lexists(path))

    def save(
        self, path: Path, weights: Weights, about: Any, curves: Mapping[str, bytes]
    ) -> list[str]:
        """Write the weights and then, beside them, the curve in each format. Gives those files."""
        write_weights(path, self._game, weights, about)
        written = []
        for suffix, content in curves.items():
            file = path.with_name(f"{path.stem}.curve{suffix}")
            try:
                with write_atomically(file) as stream:
                    stream.buffer.write(content)
            except PlywiseError as error:
                raise PlywiseError(f"The weights are in {path}. {error}") from None
            written.append(str(file))
        return written

    def _read(self) -> dict[str, Any] | None:
        return read_weights(self.path, self._game) if os.path.exists(self.path) else None
