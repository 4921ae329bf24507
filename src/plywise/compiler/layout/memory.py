"""Memory that Python and compiled code both work on."""

from __future__ import annotations

import contextlib
import ctypes
import itertools
import mmap
import struct
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from plywise.core.bits import Bits
from plywise.core.values import duplicate

if TYPE_CHECKING:
    from plywise.compiler.layout.shapes import Shape

T = TypeVar("T")

FORMATS: dict[str, Any] = {
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "bits": "Q",
    "float32": "f",
    "float64": "d",
}
PLACE = struct.Struct("=Qq")
"""An address and a length, as compiled code has them. Every call passes them all."""

_HUGE_PAGE = 2 << 20
_staggers = itertools.count(0, 11 * 64)


class Block:
    """Zeroed bytes, aligned to a cache line, that cost nothing until they are touched."""

    def __init__(self, size: int, huge_pages: bool = False, *, over: Any = None) -> None:
        """`over` is a writable buffer to use as it is."""
        if over:
            self.address = ctypes.addressof(ctypes.c_char.from_buffer(over))
            self.bytes = memoryview(over)
            return
        huge_pages = huge_pages and hasattr(mmap, "MADV_HUGEPAGE")
        alignment = _HUGE_PAGE if huge_pages else 1
        # Blocks that all began a page would compete for one set of the processor's cache.
        stagger = 0 if huge_pages else next(_staggers) % mmap.PAGESIZE
        private: Any = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
        pages = mmap.mmap(-1, size + alignment + stagger, **private)
        if huge_pages:
            with contextlib.suppress(OSError):  # The kernel may have been built without them.
                pages.madvise(mmap.MADV_HUGEPAGE)
        start = ctypes.addressof(ctypes.c_char.from_buffer(pages))
        padding = -start % alignment + stagger
        self.address = start + padding
        self.bytes = memoryview(pages)[padding : padding + size]


class Array(Generic[T]):
    """A fixed number of numbers of one kind (a key of `FORMATS`), all zero at first.

    Storing a number that the kind cannot hold is an error. Threads may race on a `shared` array:
    each item is read and written whole, and never cached in a register.
    """

    def __init__(
        self, kind: str, length: int, *, shared: bool = False, huge_pages: bool = False
    ) -> None:
        self.kind = kind
        self.length = length
        self.shared = shared
        item_size = memoryview(bytes(8)).cast(FORMATS[kind]).itemsize
        self.block = Block(length * item_size, huge_pages)
        self.items: Any = self.block.bytes.cast(FORMATS[kind])
        self.form = FORMATS[kind], shared
        self.place = PLACE.pack(self.block.address, length)

    @classmethod
    def over(cls, buffer: Any, kind: str) -> Array[Any]:
        """The numbers in a writable buffer, such as a mapped file, without a copy."""
        array = cls(kind, 0)
        array.block = Block(0, over=buffer)
        array.items = array.block.bytes.cast(FORMATS[kind])
        array.length = len(array.items)
        array.place = PLACE.pack(array.block.address, array.length)
        return array

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> T:
        item = self.items[_forwards(index)]
        return Bits(item) if self.kind == "bits" else item  # type: ignore[return-value]

    def __setitem__(self, index: int, value: T) -> None:
        self.items[_forwards(index)] = value

    def prefetch(self, index: int) -> None:
        """Start fetching an item from memory. It does nothing in the interpreter."""

    def clear(self, count: int | None = None) -> None:
        """Set the first so many items to zero, or all."""
        ctypes.memset(self.block.address, 0, self.items[:count].nbytes)


class Slots(Generic[T]):
    """A fixed number of places for positions or moves: flat memory, or a list if `shape` is None.

    Storing copies the value. Code that runs both ways changes `slots[i]` in place, and must drop
    what it read from a slot before it stores there again. Python code that reads a flat slot gets
    a copy. A slot holds nothing meaningful until it has been stored to.
    """

    def __init__(self, shape: Shape | None, length: int) -> None:
        self.shape = shape
        self.length = length
        self.block = Block(length * shape.size if shape else 0)
        self.place = PLACE.pack(self.block.address, length)
        self._objects: dict[int, T] = {}

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> T:
        if self.shape is None:
            return self._objects[index]
        return self.shape.decode(self.block.bytes, self._offset(index))  # type: ignore[no-any-return]

    def __setitem__(self, index: int, value: T) -> None:
        offset = self._offset(index)
        if self.shape is None:
            self._objects[index] = duplicate(value)
        else:
            self.block.bytes[offset : offset + self.shape.size] = self.shape.encode(value)

    def _offset(self, index: int) -> int:
        if not 0 <= index < self.length:
            raise IndexError(f"slot {index} of {self.length}")
        return index * self.shape.size if self.shape else 0


def _forwards(index: int) -> int:
    if index < 0:
        raise IndexError("an Array takes no negative index")
    return index
