"""Some objects and their methods, as a WebAssembly module and the memory that it starts with."""

from collections.abc import Sequence

from plywise.compiler import abi
from plywise.compiler.backend import wasm
from plywise.compiler.errors import NotCompilable
from plywise.compiler.frontend.translation import translate
from plywise.compiler.layout.image import Image
from plywise.compiler.layout.memory import Block
from plywise.compiler.program import ARENA_BYTES, part_of

_STACK_BYTES = 1 << 20
_LINE = 64
_PIECE = 1 << 16
_ZEROS = bytes(_PIECE)

Owners = Sequence[tuple[object, Sequence[str]]]


def compiles(owner: object, name: str) -> bool:
    try:
        translate([part_of(owner, [name])])
    except Exception:  # As for native code, a fault of the compiler's is only a refusal.
        return False
    return True


class Bundle:
    """An entry is exported as `entry.NUMBER.NAME`, and is called as `abi` says.

    Memory holds the constants, a stack, the context, its arena, and then the objects.
    """

    def __init__(self, owners: Owners, name: str) -> None:
        """Raises `NotCompilable`."""
        parts = [part_of(owner, names) for owner, names in owners]
        try:
            entries, self.guards = translate(parts)
            self.module, constants, self.imports = wasm.assemble(entries, name)
        except NotCompilable:
            raise
        except Exception as error:
            raise NotCompilable(f"the compiler failed with {error!r:.200}") from error
        self.contents = constants
        """What is not zero, by its address."""
        self.size = max((address + len(content) for address, content in constants), default=1)
        self._addresses: dict[int, int] = {}
        self.stack_top = self._allot(_STACK_BYTES) + _STACK_BYTES
        self.context = self._allot(8 * abi.CONTEXT_WORDS)
        self.arena = self._allot(ARENA_BYTES), self.size
        self.owners = [
            self._place(Image(shape).pack_elsewhere(owner, self.address_of))
            for (owner, _), (shape, _) in zip(owners, parts)
        ]

    def address_of(self, block: Block) -> int:
        if block.address not in self._addresses:
            self._addresses[block.address] = self._place(block.bytes)
        return self._addresses[block.address]

    def _place(self, content: bytes | memoryview) -> int:
        address = self._allot(len(content))
        for start in range(0, len(content), _PIECE):
            if (piece := bytes(content[start : start + _PIECE])) != _ZEROS[: len(piece)]:
                self.contents.append((address + start, piece.rstrip(b"\0")))
        return address

    def _allot(self, size: int) -> int:
        address = self.size + -self.size % _LINE
        self.size = address + size
        return address
