"""Where what was learned goes. A file is replaced only by something that beat what is in it."""

import csv
import io
import os
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

from plywise.core.errors import PlywiseError
from plywise.storage.text import FilePath
from plywise.storage.writing import Objection, check_output, write_atomically

Learned = TypeVar("Learned")


class Destination(Generic[Learned]):
    """The file that was asked for, examined before any long work is done."""

    def __init__(
        self,
        path: str,
        read: Callable[[FilePath], Learned],
        curve_files: Mapping[str, Objection],
        force: bool,
        inputs: Sequence[str | None] = (),
    ) -> None:
        """`curve_files` has, for each suffix, the objection to replacing a file that has it."""
        self.path, self._read, self._curve_files, self._force = Path(path), read, curve_files, force
        self.old: Learned | None = None
        """What must be beaten, if the file holds something."""
        check_output(path, self._read_old, force=force, inputs=inputs)
        for suffix, objection in curve_files.items():
            check_output(_curve_file(self.path, suffix), objection, force=force, inputs=inputs)

    def is_taken(self) -> bool:
        return os.path.exists(self.path) and os.path.getsize(self.path) > 0

    def is_free(self, beaten: bool) -> bool:
        """Whether the file may be written. It is read again: it may have changed meanwhile."""
        if self._force or not self.is_taken():
            return True
        try:
            return beaten and self._read(self.path) == self.old
        except PlywiseError:
            return False

    def spare(self) -> Path:
        """A name beside the file, free for a curve too: `w.new.json`, then `w.new2.json`."""
        marks = (f".new{number if number > 1 else ''}" for number in count(1))
        paths = (self.path.with_stem(self.path.stem + mark) for mark in marks)
        return next(path for path in paths if not any(map(os.path.lexists, self._files(path))))

    def save(
        self, path: Path, write: Callable[[Path], None], curves: Mapping[str, bytes]
    ) -> list[str]:
        """Write the file and then, beside it, the curve in each format. Gives those files."""
        write(path)
        written = []
        for suffix, content in curves.items():
            file = _curve_file(path, suffix)
            try:
                check_output(file, self._curve_files[suffix], force=self._force)
                with write_atomically(file) as stream:
                    stream.buffer.write(content)
            except PlywiseError as error:
                raise PlywiseError(f"{path} is saved, but not its curve. {error}") from None
            written.append(str(file))
        return written

    def _read_old(self, path: FilePath) -> None:
        """No objection to a file for this game, since a match will decide."""
        self.old = self._read(path)

    def _files(self, path: Path) -> list[Path]:
        return [path, *(_curve_file(path, suffix) for suffix in self._curve_files)]


def _curve_file(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.stem}.curve{suffix}")


def as_csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {name: f"{v:.6g}" if isinstance(v, float) else v for name, v in row.items()}
        )
    return text.getvalue().encode()
