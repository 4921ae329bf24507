"""LLVM assembly to object code for this processor, and object code into this process."""

from __future__ import annotations

import ctypes
import functools
import math
import re
import sys
from collections.abc import Callable
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from plywise.compiler import abi
from plywise.compiler.dump import dump

Entry = Callable[[int, Any], int]

_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p)
_HOST_SYMBOL = re.compile(abi.HOST_PREFIX.encode() + rb"(\w+)_(\d)")


@functools.cache
def _host() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system.
        features = ""
    return llvm.get_host_cpu_name(), features


def identity() -> str:
    """All that object code depends on besides its source."""
    return " ".join([llvmlite.__version__, llvm.get_process_triple(), *_host()])


def _target() -> Any:
    cpu, features = _host()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu=cpu, features=features, opt=2, jit=True)


def assemble(assembly: str, name: str, target: Any = None) -> bytes:
    """Optimise a module and generate its object code, by default for this processor."""
    dump(f"{name}.ll", lambda: assembly)
    target = target or _target()
    context = llvm.create_context()
    module = llvm.parse_assembly(assembly, context)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = False
    builder = llvm.create_pass_builder(target, options)
    builder.getModulePassManager().run(module, builder)
    dump(f"{name}.optimised.ll", lambda: str(module))
    dump(f"{name}.s", lambda: target.emit_assembly(module.clone()))
    code = bytes(target.emit_object(module))
    module.close()
    return code


class Library:
    """Loaded object code. Its functions are valid for as long as this object lives."""

    def __init__(self, code: bytes) -> None:
        _bind_c_functions()
        for name, arity in set(_HOST_SYMBOL.findall(code)):
            _provide(name.decode(), int(arity))
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def function(self, name: str) -> Entry:
        """An exported function. Calling it releases the GIL."""
        return _ENTRY(self._engine.get_function_address(name))


@functools.cache
def _bind_c_functions() -> None:
    """Windows has two C libraries, whose last digits differ, and LLVM may find the older first."""
    if sys.platform == "win32":
        library = ctypes.CDLL("ucrtbase")
        for name in abi.C_FUNCTIONS:
            llvm.add_symbol(name, ctypes.cast(library[name], ctypes.c_void_p).value)


@functools.cache
def _provide(name: str, arity: int) -> object:
    """Let compiled code call one of Python's own float functions. An error comes back as NaN."""
    home = sys.modules["numpy"] if name.startswith("numpy_") else math
    function = getattr(home, name.removeprefix("numpy_"), None) or (
        lambda number, digits: round(number, int(digits))
    )

    def call(*arguments: float) -> float:
        try:
            return float(function(*arguments))
        except (ArithmeticError, ValueError):
            return math.nan

    callback = ctypes.CFUNCTYPE(*[ctypes.c_double] * (arity + 1))(call)
    address = ctypes.cast(callback, ctypes.c_void_p).value
    llvm.add_symbol(f"{abi.HOST_PREFIX}{name}_{arity}", address)
    return callback
