"""Taking a position, and the source of its rules, to another process or machine."""

import atexit
import importlib
import io
import linecache
import pickle
import shutil
import sys
import tempfile
import threading
import uuid
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import FunctionType
from typing import Any

from plywise.core.blame import describe_exception
from plywise.core.errors import PlywiseError
from plywise.core.game import Game
from plywise.core.simultaneous import unsequenced
from plywise.parallel.sources import files_behind, import_root, users_file
from plywise.reflection.reach import is_plain_data

_THIS_PROCESS = uuid.uuid4().hex
_SCRIPT = ("__main__", "__mp_main__")  # The second is its name in a child of `multiprocessing`.
_PLAIN = (bool, int, float, str, tuple, list, dict)


class Unshippable(PlywiseError):
    """The game, or a player, exists only in this process."""


@dataclass(frozen=True)
class Source:
    """One of the user's modules, with the files that it needs. Paths are from `root`."""

    module: str
    root: str
    path: str
    files: dict[str, bytes]


@dataclass(frozen=True)
class Parcel:
    identity: str
    sender: str
    sources: list[Source]
    constants: bytes
    """Plain values of the classes and modules, which the sender may have changed since import."""
    state: bytes


def pack(state: Game, also: object = None) -> Parcel:
    """`also` holds other objects whose classes and functions the receiver will need."""
    try:
        survey = _Survey()
        survey.dump((state, also))
        files = {module: path for module in survey.modules if (path := users_file(module))}
        classes = [
            base
            for base in type(unsequenced(state)).__mro__
            if issubclass(base, Game) and base is not Game and not vars(base).get("_variant_of")
        ]
        constants = [(module, _plain_values(sys.modules[module])) for module in files]
        return Parcel(
            identity=uuid.uuid4().hex,
            sender=_THIS_PROCESS,
            sources=[_source(module, path) for module, path in files.items()],
            constants=pickle.dumps(constants + [(base, _plain_values(base)) for base in classes]),
            state=pickle.dumps(state),
        )
    except Exception as error:
        raise Unshippable(
            f"{type(state).__name__} or a player cannot be sent to a worker: {error}\n"
            "Define it at the top level of a file of its own, and load or import that file."
        ) from error


class _Survey(pickle.Pickler):
    """Notes the modules that unpickling will look in."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.modules: dict[str, None] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            for part in reversed(getattr(value, "__mro__", [value])):
                if part.__module__ in _SCRIPT:
                    raise PlywiseError(f"{part.__name__} is defined in the script or notebook.")
                self.modules[part.__module__] = None
        return NotImplemented


def _source(module: str, path: Path) -> Source:
    root = import_root(module, path)
    files = files_behind(path, root)
    for folder in path.relative_to(root).parents[:-1]:
        if (package := root / folder / "__init__.py").is_file():
            files |= files_behind(package, root)
    texts = {file.relative_to(root).as_posix(): text for file, text in files.items()}
    return Source(module, str(root), path.relative_to(root).as_posix(), texts)


def _plain_values(owner: object) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(owner).items()
        if not name.startswith("__") and type(value) in _PLAIN and is_plain_data(value)
    }


class _Receiver:
    """Holds the last parcel. A cluster's worker outlives it, and may get an edited game next."""

    def __init__(self) -> None:
        self.importer: int | None = None
        """The thread that is running a parcel's modules."""
        self._lock = threading.Lock()
        self._opened: tuple[str, Game] | None = None
        self._modules: set[str] = set()
        self._folders: list[str] = []
        self._scratch: Path | None = None

    def unpack(self, parcel: Parcel) -> Game:
        """The parcel's position, with its rules loaded."""
        with self._lock:
            if self._opened is None or self._opened[0] != parcel.identity:
                self._opened, self.importer = None, threading.get_ident()
                try:
                    if parcel.sender != _THIS_PROCESS:
                        self._install(parcel.sources)
                        _restore(pickle.loads(parcel.constants))
                    self._opened = parcel.identity, pickle.loads(parcel.state)
                except (Exception, SystemExit) as error:
                    raise Unshippable(
                        f"A worker could not load the game: {describe_exception(error)}"
                    ) from error
                finally:
                    self.importer = None
            return self._opened[1]

    def _install(self, sources: list[Source]) -> None:
        self._uninstall()
        roots = {source.root for source in sources}
        moved = {source.root for source in sources if not _is_in_place(source)}
        folders = {root: self._new_folder() if root in moved else Path(root) for root in roots}
        for source in sources:
            for name, text in source.files.items():
                if name.endswith(".py"):
                    self._modules.add(_module_name(name))
                if source.root in moved:
                    (folders[source.root] / name).parent.mkdir(parents=True, exist_ok=True)
                    (folders[source.root] / name).write_bytes(text)
        self._modules |= {source.module for source in sources}
        self._folders = [str(folder) for folder in folders.values()]
        sys.path[:0] = self._folders
        importlib.invalidate_caches()
        linecache.clearcache()  # The compiler reads source through it.
        for source in sources:
            if source.module not in sys.modules:
                _run(source, folders[source.root])

    def _uninstall(self) -> None:
        for name in self._modules:
            sys.modules.pop(name, None)
        for folder in self._folders:
            sys.path.remove(folder)
        self._modules, self._folders = set(), []

    def _new_folder(self) -> Path:
        if self._scratch is None:
            self._scratch = Path(tempfile.mkdtemp(prefix="plywise-"))
            atexit.register(shutil.rmtree, self._scratch, ignore_errors=True)
        return Path(tempfile.mkdtemp(dir=self._scratch))


_receiver = _Receiver()
unpack = _receiver.unpack


def refuse_while_unpacking() -> None:
    """A module that opens a pool as it is imported would have its workers do so too, for ever."""
    if _receiver.importer == threading.get_ident():
        raise Unshippable(
            "Importing it starts a match. Put that under `if __name__ == '__main__'`."
        )


def _is_in_place(source: Source) -> bool:
    """Whether this machine has the same files. If so they are used, with any others beside them."""
    try:
        files = source.files.items()
        return all(Path(source.root, name).read_bytes() == text for name, text in files)
    except OSError:
        return False


def _module_name(file: str) -> str:
    return file.removesuffix(".py").replace("/", ".").removesuffix(".__init__")


def _run(source: Source, folder: Path) -> None:
    """Import a module under the sender's name for it, which pickled positions and moves use."""
    if source.module == _module_name(source.path) and "." in source.module:
        importlib.import_module(source.module)
        return
    spec = spec_from_file_location(source.module, folder / source.path)
    assert spec is not None
    module = sys.modules[source.module] = module_from_spec(spec)
    code = compile(source.files[source.path], folder / source.path, "exec", dont_inherit=True)
    exec(code, vars(module))


def _restore(constants: list[tuple[str | type, dict[str, Any]]]) -> None:
    for owner, values in constants:
        target = sys.modules[owner] if isinstance(owner, str) else owner
        for name, value in values.items():
            own = vars(target).get(name)
            if not is_plain_data(own) or repr(own) != repr(value):
                setattr(target, name, value)
