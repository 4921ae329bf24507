"""Coordinates in which a large fit takes few steps.

Features that go together, such as a piece's value and its table of squares, make the loss a long
narrow valley. Its shape can be seen from a sample of the positions, for the cost of a few steps.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular

from plywise.learning.tuning.links import Vector

_MOST_COLUMNS = 1200
_SAMPLED_ROWS, _ROWS_A_BLOCK = 24_000, 4_000
_RARE = 8  # sightings in the sample; with so few, a column's likeness to others may be luck


class Preconditioner:
    """Straightens the valley among the commonest columns, and leaves the others as they are."""

    def __init__(self, columns: NDArray[np.intp], curvature: Vector) -> None:
        self._columns, self._root = columns, cholesky(curvature)

    @classmethod
    def of(
        cls, features: Any, scale: Vector, seen: Vector, slopes: Vector, penalty: Vector
    ) -> Self:
        """Where a step of 1 adds `scale` times a feature to the signal.

        `slopes` are the link's at each position, and `penalty` is the curvature that ridge adds.
        """
        columns = np.argsort(-seen, kind="stable")[:_MOST_COLUMNS]
        stride = 1 + features.shape[0] // _SAMPLED_ROWS
        rows = np.arange(0, features.shape[0], stride)
        curvature = np.zeros((len(columns), len(columns)))
        for first in range(0, len(rows), _ROWS_A_BLOCK):
            part = rows[first : first + _ROWS_A_BLOCK]
            block = features[part][:, columns].toarray() * scale[columns]
            block *= np.sqrt(stride * slopes[part])[:, np.newaxis]
            curvature += block.T @ block
        doubt = np.exp(-seen[columns] / (stride * _RARE)) if stride > 1 else 0
        return cls(columns, curvature + np.diag(penalty[columns] + doubt))

    def steps(self, whitened: Vector) -> Vector:
        return self._solve(whitened, "N")

    def slope(self, by_steps: Vector) -> Vector:
        return self._solve(by_steps, "T")

    def _solve(self, vector: Vector, form: str) -> Vector:
        solved = vector.copy()
        part = vector[self._columns]
        solved[self._columns] = solve_triangular(self._root, part, trans=form, check_finite=False)
        return solved
