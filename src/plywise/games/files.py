"""Running a user's file of rules and finding the game in it."""

import hashlib
import importlib
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from plywise.core.blame import describe_exception
from plywise.core.errors import PlywiseError, RulesError
from plywise.core.game import Game

LARGEST_SOURCE = 32_000_000  # bytes

# For each file that has run: its module, and a hash of it, its helpers and its data.
_loaded: dict[Path, tuple[ModuleType, dict[Path, bytes]]] = {}
# The modules that were imported from beside a game's file, with a hash of each one's text.
_helpers: dict[str, tuple[Path, bytes]] = {}
_helpers_data: dict[Path, bytes] = {}
# For each file that is running now, the files that it has opened.
_reads: list[set[str]] = []


def game_in_file(file: str, name: str | None = None) -> type[Game]:
    """The `Game` class called `name` in a file, or else the one that no other there extends."""
    module = _module_for(file)
    games = {
        label: value
        for label, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Game) and value is not Game
    }
    if name in games:
        return games[name]
    own = {label: game for label, game in games.items() if game.__module__ == module.__name__}
    offered = own or games
    if not offered:
        raise PlywiseError(f"{file} has no game in it: no class there derives from plywise.Game.")
    if name:
        raise PlywiseError(f"{file} has no game called {name}. It has: {', '.join(offered)}.")
    candidates = {label: game for label, game in offered.items() if _is_whole(game)} or offered
    bases = {base for game in candidates.values() for base in _ancestors(game)}
    candidates = {label: game for label, game in candidates.items() if game not in bases}
    if len(set(candidates.values())) > 1:
        raise PlywiseError(
            f"{file} has several games: {', '.join(candidates)}. "
            f"Name one, as in {file}::{next(reversed(candidates))}."
        )
    return next(iter(candidates.values()))


def function_in_file(file: str, name: str) -> Callable[..., Any]:
    if not callable(function := getattr(_module_for(file), name, None)):
        raise PlywiseError(f"{file} has no function called {name}.")
    return function  # type: ignore[no-any-return]


def _ancestors(game: type[Game]) -> tuple[type, ...]:
    """The classes that a game extends. A variant does not replace the game that it varies."""
    return () if vars(game).get("_variant_of") else game.__mro__[1:]


def _is_whole(game: type[Game]) -> bool:
    rules = ("play", "outcome") if hasattr(game, "moves_of") else ("moves", "play", "outcome")
    written = all(getattr(game, rule) is not getattr(Game, rule) for rule in rules)
    return written and not getattr(game, "__abstractmethods__", None)


def _module_for(file: str) -> ModuleType:
    """Run a file, unless it and all that it read are as they were when it last ran."""
    path, source = _source_of(file)
    if path in _loaded:
        module, hashes = _loaded[path]
        if all(_is_unchanged(*entry) for entry in hashes.items()):
            return module

    # The name depends on the path alone, so any process that loads the file can unpickle positions.
    stem = re.sub(r"\W", "_", path.stem)
    name = f"plywise_game_{stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    loader = _FreshLoader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    try:
        with _importing_from(path.parent), _noting_reads() as data:
            loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        _loaded.pop(path, None)
        raise RulesError(describe_exception(error)) from error
    _helpers_data.update(data if _helpers else {})
    _loaded[path] = module, data | _helpers_data | {path: _hash(source)} | dict(_helpers.values())
    return module


def _source_of(file: str) -> tuple[Path, bytes]:
    """Python decodes a source file itself, by rules that are stricter than those for our data."""
    try:
        path = Path(os.path.expanduser(file)).resolve()
        with path.open("rb") as stream:
            source = stream.read(LARGEST_SOURCE + 1)
    except (OSError, ValueError) as error:
        raise PlywiseError(f"Cannot read {file}: {getattr(error, 'strerror', error)}.") from None
    if len(source) > LARGEST_SOURCE:
        raise PlywiseError(f"{file} has over {LARGEST_SOURCE:,} bytes, which is the limit.")
    try:
        if "\0" not in decode_source(source):
            return path, source
    except (SyntaxError, UnicodeError):
        pass
    raise PlywiseError(f"{file} is not in an encoding that Python runs. Save it as UTF-8.")


def _hash(contents: bytes) -> bytes:
    return hashlib.sha256(contents).digest()


def _hash_of_file(path: Path) -> bytes:
    return _hash(path.read_bytes()) if path.is_file() else b""


def _is_unchanged(path: Path, hashed: bytes) -> bool:
    return _hash_of_file(path) == hashed


@contextmanager
def _noting_reads() -> Iterator[dict[Path, bytes]]:
    """Gives, once the block ends, a hash of each data file that it opened or looked for."""
    _listen_for_reads()
    data: dict[Path, bytes] = {}
    _reads.append(opened := set[str]())
    try:
        yield data
    finally:
        _reads.pop()
    installed = sys.prefix, sys.base_prefix
    for name in opened:
        if not name.startswith(installed) and not name.endswith((".py", ".pyc")):
            with suppress(OSError):
                data[Path(name)] = _hash_of_file(Path(name))


@cache
def _listen_for_reads() -> None:
    def listen(event: str, details: tuple[Any, ...]) -> None:
        if _reads and event == "open":
            file, _, flags = details
            if not isinstance(file, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                _reads[-1].add(os.path.abspath(os.fsdecode(file)))

    sys.addaudithook(listen)  # It cannot be removed, so there is only ever one.


class _FreshLoader(SourceFileLoader):
    """Ignores .pyc files, which miss an edit made within a second that keeps a file's size."""

    def get_code(self, fullname: str) -> CodeType:
        linecache.cache.pop(self.path, None)
        return self.source_to_code(self.get_data(self.path), self.path)


class _HelperLoader(_FreshLoader):
    def get_code(self, fullname: str) -> CodeType:
        _helpers[fullname] = Path(self.path), _hash(self.get_data(self.path))
        return super().get_code(fullname)


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a game import the files beside it, as a script can."""
    # Helpers are dropped together, since one may hold values that it took from another.
    is_theirs = all(folder in path.parents for path, _ in _helpers.values())
    files = [*_helpers.values(), *_helpers_data.items()]
    if not is_theirs or not all(_is_unchanged(*file) for file in files):
        for name in _helpers:
            sys.modules.pop(name, None)
        _helpers.clear()
        _helpers_data.clear()
    importlib.invalidate_caches()
    entry = str(folder)
    sys.path_importer_cache[entry] = FileFinder(entry, (_HelperLoader, [".py"]))
    sys.path.insert(0, entry)
    try:
        yield
    finally:
        sys.path.remove(entry)
        sys.path_importer_cache.pop(entry, None)
        # It stays last on the path, where it hides nothing, for imports made inside methods.
        if entry not in sys.path:
            sys.path.append(entry)
