"""How compiling, and running compiled code, can fail, and where in the source."""

import ast
import linecache
import os
import sys
import types
from typing import Any, NamedTuple


class Location(NamedTuple):
    """A stretch of one line of source. Columns count bytes of UTF-8, as `ast` does."""

    file: str
    line: int
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        return f"{os.path.basename(self.file)}:{self.line}"

    def excerpt(self) -> str:
        """The line with carets under the stretch, indented; empty if there is no source."""
        text = linecache.getline(self.file, self.line).rstrip()
        if not text:
            return ""
        encoded = text.encode()
        start = len(encoded[: self.start].decode(errors="ignore"))
        end = len(encoded[: self.end].decode(errors="ignore")) if self.end else len(text)
        indent = len(text) - len(text.lstrip())
        start = max(start, indent)
        return f"    {text[indent:]}\n    {' ' * (start - indent)}{'^' * max(1, end - start)}"


def declaration(kind: type, name: str) -> Location | None:
    """Where a class annotates an attribute. Its methods show the file, even in a notebook."""
    for base in kind.__mro__:
        codes = [m.__code__ for m in vars(base).values() if isinstance(m, types.FunctionType)]
        module_file = getattr(sys.modules.get(base.__module__), "__file__", "")
        file = codes[0].co_filename if codes else module_file or ""
        try:
            tree = ast.parse("".join(linecache.getlines(file)))
        except (SyntaxError, ValueError):
            continue
        for node in ast.walk(tree):
            if not isinstance(node, ast.ClassDef) or node.name != base.__name__:
                continue
            if codes and not node.lineno <= codes[0].co_firstlineno <= (node.end_lineno or 0):
                continue
            for line in node.body:
                if isinstance(line, ast.AnnAssign) and ast.unparse(line.target) == name:
                    end = line.annotation.end_col_offset or 0
                    return Location(file, line.lineno, line.col_offset, end)
    return None


class NotCompilable(Exception):
    """Code or data outside the subset. `reason` is a clause: "str() cannot be compiled"."""

    def __init__(self, reason: str, location: Location | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.location = location
        self.others: list[NotCompilable] = []
        """The other lines that would have to change."""

    def __str__(self) -> str:
        return f"{self.location}: {self.reason}" if self.location else self.reason


class Fault(Exception):
    """A guard stopped compiled code where Python would have raised, or might have differed.

    `subject` is the object that the innermost `boundary` was working on, if there was one.
    `endless` says that a loop ran too long, so that the interpreter would probably hang there.
    """

    def __init__(
        self, reason: str, location: Location, subject: Any = None, endless: bool = False
    ) -> None:
        super().__init__(f"{location}: {reason}")
        self.reason = reason
        self.location = location
        self.subject = subject
        self.endless = endless


def with_article(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"
