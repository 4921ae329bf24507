"""Compiling an object's methods, and calling the result."""

from __future__ import annotations

import gc
import json
import struct
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from plywise.compiler import abi, cache
from plywise.compiler.dump import dump
from plywise.compiler.errors import Fault, Location, NotCompilable
from plywise.compiler.fingerprint import fingerprint
from plywise.compiler.layout.image import Image
from plywise.compiler.layout.inference import owner_shape
from plywise.compiler.layout.memory import Block, Slots
from plywise.compiler.layout.shapes import (
    NUMBERS,
    ArrayShape,
    NumberShape,
    RecordShape,
    Shape,
    SlotsShape,
)
from plywise.compiler.progress import announced

ARENA_BYTES = 32 << 20
"""Room for the lists that one call through a boundary makes."""

_IMAGE = 8 * abi.CONTEXT_WORDS
_MAX_LOADED = 64
_loaded: dict[str, Any] = {}
_lock = threading.Lock()


Methods = dict[str, list[NumberShape]]
"""The parameters of each."""


def compile_methods(owner: object, *names: str) -> Program:
    """Compile methods of an object, or find them in the cache. Raises `NotCompilable`.

    The object's attributes are numbers, `Array`s, `Slots` and objects of the same sort, none
    reachable twice. Any other attribute, and one annotated `Final`, is a compile-time constant.
    The methods' parameters are annotated int, float, bool or Bits, and they return None, a number
    or a flat tuple of those.
    """
    return compile_together([(owner, names)])[0]


def compile_together(
    owners: Sequence[tuple[object, Sequence[str]]], if_set_order: str | None = None
) -> list[Program]:
    """Several objects' methods, which then share what they call.

    Each one's method `if_set_order` is compiled too, if the order of a set may show.
    """
    from plywise.compiler.backend import native

    parts = [part_of(owner, filter(None, (*names, if_set_order))) for owner, names in owners]
    functions = [{name: getattr(shape.kind, name) for name in methods} for shape, methods in parts]
    holders = [kind for shape, _ in parts for kind in _holders(shape)]
    key = fingerprint(native.identity(), parts, functions, made_in_python=holders)
    with _lock:  # LLVM is not safe to share between threads.
        if key not in _loaded:
            if (artifact := cache.load(key)) is None:
                with announced():
                    artifact = _build(parts, if_set_order, f"{parts[0][0].kind.__name__}-{key[:8]}")
                cache.save(key, artifact)
            if len(_loaded) >= _MAX_LOADED:
                del _loaded[next(iter(_loaded))]
            listed, _, code = artifact.partition(b"\n")
            guards = [(reason, Location(*place)) for reason, place in json.loads(listed)]
            _loaded[key] = native.Library(code), guards
        return [Program(key, number, *part, *_loaded[key]) for number, part in enumerate(parts)]


def part_of(owner: object, names: Iterable[str]) -> tuple[RecordShape, Methods]:
    shape = owner_shape(owner)
    if not isinstance(shape, RecordShape):
        shape = RecordShape(type(owner), (), ())
    return shape, {name: _parameters(getattr(type(owner), name)) for name in names}


def _holders(shape: Shape) -> Iterator[type]:
    """The classes in an owner that hold an `Array` or `Slots`, which compiled code cannot make."""
    if isinstance(shape, RecordShape):
        inner = [kind for field in shape.fields for kind in _holders(field)]
        if inner or any(isinstance(field, ArrayShape | SlotsShape) for field in shape.fields):
            yield from (shape.kind, *inner)


def _build(parts: list[tuple[RecordShape, Methods]], if_set_order: str | None, name: str) -> bytes:
    """A line of JSON with each guard's reason and place, numbered from 1, and then object code."""
    # Imported only now, since a warm start needs none of them.
    from plywise.compiler.backend import native
    from plywise.compiler.backend.llvm_text import emit
    from plywise.compiler.frontend.translation import translate
    from plywise.compiler.ir.printer import show

    collecting = gc.isenabled()
    gc.disable()  # Collecting while the front end builds its graphs costs a tenth of the time.
    try:
        entries, guards = translate(parts, if_set_order)
        dump(f"{name}.ir", lambda: show(entries, guards))
        return json.dumps(guards).encode() + b"\n" + native.assemble(emit(entries), name)
    except NotCompilable:
        raise
    except Exception as error:  # A fault of the compiler's should cost speed and nothing else.
        raise NotCompilable(f"the compiler failed with {error!r:.200}") from error
    finally:
        if collecting:
            gc.enable()


def _parameters(method: Any) -> list[NumberShape]:
    by_name = {kind.__name__: shape for kind, shape in NUMBERS.items()}
    names = method.__code__.co_varnames[1 : method.__code__.co_argcount]
    annotations = [method.__annotations__[name] for name in names]
    return [by_name[getattr(annotation, "__name__", annotation)] for annotation in annotations]


class Program:
    """Compiled methods. They run on any object laid out like the one they were compiled for."""

    def __init__(
        self,
        key: str,
        number: int,
        shape: RecordShape,
        parameters: Methods,
        library: Any,
        guards: Any,
    ) -> None:
        self.key = key
        self._image = Image(shape)
        self._library = library
        self._guards = guards
        self.set_loops = [place for reason, place in guards if reason == abi.SET_ORDER]
        """Where the order of a set may show. It may not be Python's."""
        self._methods = {
            name: (library.function(f"entry.{number}.{name}"), _word_layout(shapes))
            for name, shapes in parameters.items()
        }

    def call(self, owner: object, name: str, *arguments: float) -> Any:
        """Run a method without the GIL, or raise `Fault`.

        The owner's numbers are copied in before and out after, so other threads see only its
        `Array`s and `Slots` change meanwhile.
        """
        entry, layout = self._methods[name]
        before = self._image.pack(owner)
        try:
            context = _idle_contexts.pop()
        except IndexError:
            context = _Context()
        try:
            image = context.reset(before)
            layout.pack_into(context.memory.bytes, 8 * abi.EXCHANGE, *arguments)
            status = entry(context.memory.address, context.memory.address + _IMAGE)
            if (after := bytes(image)) != before:
                self._image.copy_back(owner, before, after)
            if status:
                reason, location = self._guards[status - 1]
                subject = context.subject(self._image.slots(owner))
                raise Fault(reason, location, subject, endless=reason == abi.ENDLESS)
            return context.result()
        finally:
            _idle_contexts.append(context)


class _Context:
    """One running call's words, as `abi` lays them out, then its owner, then its arena."""

    def __init__(self) -> None:
        self.memory = Block(ARENA_BYTES)
        self.words = self.memory.bytes.cast("q")

    def reset(self, owner: bytes) -> memoryview:
        """Get ready for a call. Returns the owner's place, which no other thread is near."""
        image = self.memory.bytes[_IMAGE : _IMAGE + len(owner)]
        image[:] = owner
        self.words[abi.ARENA_TOP] = self.memory.address + _IMAGE + len(owner)
        self.words[abi.ARENA_END] = self.memory.address + ARENA_BYTES
        self.words[abi.CALL_DEPTH] = self.words[abi.SUBJECT] = self.words[abi.SNAPSHOT] = 0
        return image

    def subject(self, candidates: Iterator[Slots[Any]]) -> Any:
        """The position that a fault belongs to, as it was before the rules changed it."""
        for slots in candidates:
            offset = self.words[abi.SUBJECT] - slots.block.address
            if slots.shape and 0 <= offset < len(slots.block.bytes):
                if snapshot := self.words[abi.SNAPSHOT]:
                    return slots.shape.decode(self.memory.bytes, snapshot - self.memory.address)
                return slots.shape.decode(slots.block.bytes, offset)
        return None

    def result(self) -> Any:
        count = self.words[abi.RESULT_COUNT]
        return self._item(0) if count == abi.NOT_A_TUPLE else tuple(map(self._item, range(count)))

    def _item(self, index: int) -> Any:
        word = abi.EXCHANGE + 2 * index
        shape = NUMBERS.get(abi.KINDS[self.words[word]])
        return shape and shape.decode(self.memory.bytes, 8 * (word + 1))


_idle_contexts: list[_Context] = []


def _word_layout(shapes: list[NumberShape]) -> struct.Struct:
    return struct.Struct("=" + "".join(f"{shape.code}{8 - shape.size}x" for shape in shapes))
