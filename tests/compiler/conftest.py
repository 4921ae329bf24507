import pytest

from plywise.compiler.backend import llvm_text
from plywise.compiler.ir.verifier import Malformed, verify


@pytest.fixture(autouse=True)
def _verify_all_that_is_compiled(monkeypatch):
    emit = llvm_text.emit

    def verify_and_emit(entries):
        try:
            verify(entries)
        except Malformed as fault:
            pytest.fail(str(fault))  # An ordinary exception would pass for a refusal to compile.
        return emit(entries)

    monkeypatch.setattr(llvm_text, "emit", verify_and_emit)
