import pytest

from plywise.protocols.uci.positions import Positions


@pytest.mark.parametrize(
    ("placement", "sent", "kept"),
    [
        ("4k3/pppp4/8/8/8/8/PPPP4/R3K3", "KQkq -", "Q -"),
        ("r3k2r/8/8/8/8/8/8/R3K2R", "HAha -", "KQkq -"),
        ("r3k2r/8/8/8/8/8/8/R3K2R", "Ah e6", "Qk -"),
        ("4k3/8/8/8/4P3/8/8/4K3", "- e3", "- -"),
    ],
)
def test_rights_that_the_board_rules_out_are_dropped(placement, sent, kept):
    state = Positions().reach(f"{placement} w {sent} 0 1", [])
    assert state.format_position() == f"{placement} w {kept} 0 1"
