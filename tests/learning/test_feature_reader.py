import math

import pytest

from plywise import Game, RulesError
from plywise.learning.feature_reader import FeatureReader
from plywise.runtime.faults import InterpreterWarning


class Tally(Game):
    weights = {"total": 0, "seen": [0] * 4, "turn": 0}

    total: int = 0

    def moves(self):
        return [1, 2] if self.total >= 0 else [2**40]

    def play(self, move):
        self.total += move
        self.player = 1 - self.player

    def outcome(self):
        return 1 if self.total == 10 else None

    def must_respond(self):
        return self.total == 7

    def features(self):
        yield math.nan if self.total == 500 else self.total
        yield [(1, 0.5), (2, 1), (1, 0.25), (2, -1), (4 if self.total == 600 else 3, 0)]
        yield self.player


@pytest.fixture(params=[True, False], ids=["compiled", "interpreted"])
def reader(request):
    reader = FeatureReader(Tally, compiled=request.param)
    reader.read(Tally())
    assert reader.compiled == request.param
    return reader


def amounts(row):
    return dict(zip(row.indices, row.amounts, strict=True))


def test_a_row_adds_up_repeats_and_leaves_out_zeros(reader):
    assert amounts(reader.read(Tally(), [1, 2, 2])) == {0: 5, 2: 0.75, 5: 1}
    assert amounts(reader.read(Tally())) == {2: 0.75}


def test_positions_that_are_never_estimated_have_no_row(reader):
    assert reader.read(Tally(total=5), [2]) is None
    assert reader.read(Tally(total=8), [2]) is None


@pytest.mark.parametrize(("total", "message"), [(499, "NaN for 'total'"), (599, "index 4")])
def test_a_bad_feature_is_named(reader, total, message):
    with pytest.raises(RulesError, match=message):
        reader.read(Tally(total=total), [1])


def test_room_is_made_for_a_move_unlike_any_before():
    class Leaping(Tally):
        pass

    reader = FeatureReader(Leaping)
    reader.read(Leaping())
    assert amounts(reader.read(Leaping(total=-1), [2**40]))[0] == 2**40 - 1
    assert reader.compiled


def test_features_that_do_not_compile_are_read_in_the_interpreter():
    class Wordy(Tally):
        def features(self):
            return len(repr(self.total)), [], 0

    with pytest.warns(InterpreterWarning):
        assert amounts(FeatureReader(Wordy).read(Wordy(total=99), [1])) == {0: 3}
