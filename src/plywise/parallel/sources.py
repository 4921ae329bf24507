"""Which files a user's game is made of."""

import ast
import hashlib
import inspect
import sys
import sysconfig
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import plywise

_LIBRARIES = (Path(sysconfig.get_path("stdlib")).resolve(), Path(plywise.__file__).resolve().parent)
_DATA_SUFFIXES = (".json", ".txt", ".csv")


def users_file(module: str) -> Path | None:
    """A module's source, unless it has none, is the running script, or is an installed library."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if module == "__main__" or not file or not file.endswith(".py"):
        return None
    path = Path(file).resolve()
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return None if installed or any(map(path.is_relative_to, _LIBRARIES)) else path


def import_root(module: str, path: Path) -> Path:
    """The folder that the module's imports start from."""
    levels = module.count(".") + (path.name == "__init__.py")
    return path.parents[min(levels, len(path.parents) - 1)]


def files_behind(path: Path, root: Path) -> dict[Path, bytes]:
    """A source file, what it imports from under `root`, and the data files there that they name."""
    found: dict[Path, bytes] = {}
    waiting = [path]
    while waiting:
        file = waiting.pop()
        if file not in found:
            found[file] = file.read_bytes()
            if file.suffix == ".py":
                with suppress(SyntaxError, ValueError):
                    named = _files_named(ast.parse(found[file]), file.parent, root)
                    waiting += [other for other in named if _is_file_under(other, root)]
    return found


def code_digest(definitions: Iterable[type | object]) -> str:
    """Changes with the user's own code behind these classes or functions, but not with comments."""
    texts: list[str | bytes] = []
    for definition in definitions:
        module = getattr(definition, "__module__", "")
        with suppress(OSError, TypeError):  # There is no source.
            if path := users_file(module):
                files = files_behind(path, import_root(module, path))
                texts += [text for file, text in files.items() if file.suffix == ".py"]
            elif module == "__main__":
                texts += _own_sources(definition)
    digest = hashlib.sha256()
    for text in sorted(set(map(_without_layout, texts))):
        digest.update(text.encode())
    return digest.hexdigest()[:16]


def _own_sources(definition: object) -> list[str]:
    """Only its functions: the rest of a script says how long a match is, which may change."""
    members = vars(definition).values() if isinstance(definition, type) else [definition]
    return [textwrap.dedent(inspect.getsource(m)) for m in members if inspect.isfunction(m)]


def _without_layout(source: str | bytes) -> str:
    try:
        return ast.unparse(ast.parse(source))
    except (SyntaxError, ValueError):
        return repr(source)


def _files_named(tree: ast.AST, folder: Path, root: Path) -> Iterator[Path]:
    """Read from the source, because an import inside a method may not have run yet."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                for alias in names:
                    yield from _module_files(root, alias.name)
            case ast.ImportFrom(module, names, level) if level <= len(folder.parts):
                base = [folder, *folder.parents][level - 1] if level else root
                yield base / "__init__.py"
                for alias in names:
                    yield from _module_files(base, f"{module or ''}.{alias.name}")
            case ast.Call(ast.Attribute(attr="import_module"), [ast.Constant(str(name)), *_]):
                yield from _module_files(root, name)
            case ast.Constant(str(name)) if name.endswith(_DATA_SUFFIXES):
                yield folder / name


def _module_files(folder: Path, dotted: str) -> Iterator[Path]:
    for part in filter(None, dotted.split(".")):
        yield folder / f"{part}.py"
        folder /= part
        yield folder / "__init__.py"


def _is_file_under(path: Path, root: Path) -> bool:
    try:
        inside = path.is_relative_to(root) and ".." not in path.parts
        return inside and not path.is_relative_to(_LIBRARIES[1]) and path.is_file()
    except OSError:
        return False
