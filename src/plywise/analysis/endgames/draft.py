"""A database while it is being built: a file beside its own, to which whole records are added."""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.runtime.endgames.file import (
    Record,
    Summary,
    check_rules,
    first_line,
    framed,
    read_header,
    sound_records,
)
from plywise.storage.text import FilePath
from plywise.storage.writing import check_output


class Draft:
    """It starts with all that the database, and an unfinished draft of it, already hold."""

    def __init__(self, out: FilePath, game: type[Game], force: bool) -> None:
        self.out, self._game = os.path.realpath(out), game
        self.path = f"{self.out}.part"
        self.records: dict[Any, Record] = {}
        """By slice, or by name if there is none."""
        for path in (out, self.path):
            check_output(path, self._objection, force=force)
        self._header, self._is_open = first_line(game), False
        self._sources: dict[Any, str] = {}
        for path in (self.path,) if force else (self.out, self.path):
            with suppress(OSError, PlywiseError), open(path, "rb") as file:
                check_rules(read_header(file, path), path, game)
                self._take_in(file, path)

    def summaries(self) -> list[Summary]:
        return [record.summary for record in self.records.values() if record.summary]

    def check_disk(self, needed: int) -> None:
        needed += sum(record.end - record.start for record in self.records.values())
        if needed > (free := shutil.disk_usage(self.folder).free):
            raise PlywiseError(
                f"Building needs about {needed / 2**20:,.0f} MB in {self.folder}, which has "
                f"{free / 2**20:,.0f} MB free. Choose another disk, or build smaller endings."
            )

    @property
    def folder(self) -> str:
        return os.path.dirname(self.out)

    def read(self, slices: Collection[Any]) -> bytearray:
        """Their records."""
        joined = bytearray()
        for slice in self.records.keys() & slices:
            with open(self._sources[slice], "rb") as file:
                file.seek(self.records[slice].start)
                joined += file.read(self.records[slice].end - self.records[slice].start)
        return joined

    def add(self, records: bytes) -> list[Summary]:
        if not self._is_open:
            self._open()
        with open(self.path, "a+b") as file:
            start = file.tell()
            file.write(records)
            file.flush()
            os.fsync(file.fileno())
            file.seek(start)
            return self._take_in(file, self.path)

    def finish(self) -> None:
        self.add(framed(None))
        with suppress(OSError):
            shutil.copymode(self.out, self.path)
        os.replace(self.path, self.out)

    def _open(self) -> None:
        """Cut off what a kill left half written, and bring over what the database holds."""
        self._is_open = True
        own = [
            record.end for key, record in self.records.items() if self._sources[key] == self.path
        ]
        with open(self.path, "ab") as file:
            file.truncate(max(own, default=0))
            file.write(b"" if own else self._header)
        for key in [key for key, source in self._sources.items() if source != self.path]:
            self.add(bytes(self.read([key])))

    def _take_in(self, file: Any, path: str) -> list[Summary]:
        found = []
        for record in sound_records(file):
            if summary := record.summary:
                key = summary.name if summary.slice is None else summary.slice
                self.records[key], self._sources[key] = record, path
                found.append(summary)
        return found

    def _objection(self, path: FilePath) -> None:
        with open(path, "rb") as file:
            check_rules(read_header(file, os.fspath(path)), os.fspath(path), self._game)
