import random
import subprocess
import sys
import threading
from collections import OrderedDict, defaultdict, deque
from types import SimpleNamespace

import numpy as np

from plywise.adapters.objects import copied, name_of


class Tagged(defaultdict):
    def __init__(self, tag):
        self.tag = tag


class Slotted:
    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value


def closure(value):
    return lambda: value


def distinct_values():
    return [
        *(-1, -2, 1, 1.0, True, "1", b"1", None, [], (), {}, set(), [[]], [[], []], [1], (1,)),
        *([[1], [2]], [[1, 2]], {1: 2}, {2: 1}, {1: [2]}, {1}, deque([1]), bytearray(b"1")),
        *(OrderedDict(a=1, b=2), OrderedDict(b=2, a=1), Tagged("x"), Tagged("o")),
        *(np.zeros((2, 3)), np.zeros((3, 2)), np.zeros((2, 3), int), np.int64(1)),
        *(np.array([[1], None], object), np.array([[2], None], object)),
        *(Slotted(1), Slotted(2), SimpleNamespace(a=1), SimpleNamespace(b=1)),
        *(closure(1), closure(2), random.Random(1), random.Random(2), range(2), range(3)),
    ]


def test_values_that_differ_have_different_names_and_their_copies_the_same():
    names = [name_of(value) for value in distinct_values()]
    assert len(set(names)) == len(names)
    assert [name_of(copied(value, {})) for value in distinct_values()] == names


def test_a_dicts_order_matters_and_a_sets_does_not():
    assert name_of({1: "X", 2: "O"}) != name_of({2: "O", 1: "X"})
    assert name_of({1: ["X"], 2: ["O"]}) != name_of({2: ["O"], 1: ["X"]})
    assert name_of({0, 8, 16}) == name_of({16, 8, 0})


def test_it_matters_which_of_two_equal_objects_is_shared():
    for make in list, dict, set, SimpleNamespace, lambda: np.zeros(2):
        first, second = make(), make()
        assert len({name_of([first, second, third]) for third in (first, second, make())}) == 3


def test_a_copy_keeps_aliases_and_cycles_and_shares_only_what_cannot_be_copied():
    row = [0]
    original = SimpleNamespace(rows=[row, row], lock=threading.Lock())
    original.owner = original
    twin = copied(original, {})
    assert twin.rows[0] is twin.rows[1] is not row
    assert twin.owner is twin is not original and twin.lock is original.lock
    assert name_of(twin) == name_of(original)


def test_no_library_is_imported_to_recognise_a_subject():
    code = "import plywise, sys; plywise.explain([[1, 2], [3]]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "plywise.adapters" in loaded and not {"chess", "easyAI", "pyspiel"} & set(loaded)
