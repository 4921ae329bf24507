from plywise import Game
from plywise.compiler import Slots, compile_methods, digest, shape_of


class Long(Game):
    cells: list[int] = [0] * 4100


class Copier:
    def __init__(self, shape):
        self.slots = Slots(shape, 2)

    def copy_and_name(self):
        self.slots[1] = self.slots[0]
        return digest(self.slots[1])


def test_a_large_position_is_copied_whole_and_named_by_every_cell():
    copier = Copier(shape_of([Long()], roomy=True))
    program, names = compile_methods(copier, "copy_and_name"), set()
    places = [*range(0, 4100, 16), *range(4090, 4100), 1983, 1985]
    for place in set(places):
        state = Long()
        state.cells[place] = 1
        copier.slots[0] = state
        names.add(program.call(copier, "copy_and_name"))
        assert copier.slots[1] == state
    assert len(names) == len(set(places))
