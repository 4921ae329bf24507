import pytest

import plywise
from plywise import Bits


@pytest.mark.parametrize("counts", [(2, 1), (0, 3), (1, 1, 2), (6,), (4, 2)])
def test_placements_are_numbered_one_to_one_and_alike_on_bitboards(counts):
    pieces, cells = "abc"[: len(counts)], [0, 3, 4, 9, 40, 63]
    mask, boards = Bits(sum(1 << cell for cell in cells)), set()
    for index in range(plywise.placements(6, counts)):
        board = plywise.placement(index, 6, counts, pieces, ".")
        assert tuple(map(board.count, pieces)) == counts
        assert plywise.placement_index(board, pieces) == index
        kinds = [Bits(sum(1 << c for c, held in zip(cells, board) if held == p)) for p in pieces]
        assert plywise.bitboards(index, mask, counts) == kinds
        assert plywise.bitboards_index(mask, kinds) == index
        boards.add(tuple(board))
    assert len(boards) == plywise.placements(6, counts)


@pytest.mark.parametrize(
    ("pits", "seeds", "ways"), [(1, 5, 1), (4, 0, 1), (4, 5, 56), (20, 2, 210)]
)
def test_distributions_are_numbered_one_to_one(pits, seeds, ways):
    assert plywise.distributions(pits, seeds) == ways
    for index in range(ways):
        shares = plywise.distribution(index, pits, seeds)
        assert sum(shares) == seeds and min(shares) >= 0
        assert plywise.distribution_index(shares) == index


def test_the_numbers_never_change_and_hold_on_large_boards():
    assert plywise.placement_index(".b.a.a", "ab") == 13 + 15 * 1
    assert plywise.distribution_index([1, 0, 2]) == 1 + 1
    last = plywise.placements(361, (2, 1)) - 1
    assert last + 1 == 361 * 360 // 2 * 359
    assert plywise.placement(last, 361, (2, 1), "ab", ".")[-4:] == [*".baa"]
