"""Kernel ridge regression on labels of 1 and 0, with a Gaussian kernel.

Far from every example its score falls to 0, so what is unlike them all is none of them. But another
person's action is somewhat far from all too. So the score is divided by the cube root of a row's
familiarity: the score that it would have if every label were 1. A square root would let in
behaviours that were never marked.
"""

import numpy as np

_RIDGE, _LEAST_FAMILIAR = 0.1, 0.05
_SHORTEST, _USUAL, _LONGEST = 0.2, 1.0, 2.0  # The kernel's length, in the rows' own unit.


class KernelRidge:
    """The kernel's length is the usual distance from an example to its nearest counter-example."""

    def __init__(self, rows: np.ndarray, labels: np.ndarray) -> None:
        self._rows, self._targets = rows, np.column_stack([labels, np.ones(len(rows))])
        squares = self._squared_distances(rows)
        gaps = squares[labels][:, ~labels]
        length = np.sqrt(np.median(gaps.min(1))) if gaps.size else _USUAL
        self._falloff = -0.5 / np.clip(length, _SHORTEST, _LONGEST) ** 2
        self._inverse = np.linalg.inv(np.exp(self._falloff * squares) + _RIDGE * np.eye(len(rows)))
        self._weights = self._inverse @ self._targets

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """NaN for a row that has any."""
        return _score(np.exp(self._falloff * self._squared_distances(rows)) @ self._weights)

    def held_out(self, folds: np.ndarray) -> np.ndarray:
        """Each example's score without those of its fold, in closed form."""
        fitted = self._targets.copy()
        for fold in (folds == number for number in np.unique(folds)):
            fitted[fold] -= np.linalg.solve(self._inverse[fold][:, fold], self._weights[fold])
        return _score(fitted)

    def _squared_distances(self, rows: np.ndarray) -> np.ndarray:
        sums = np.square(rows).sum(1)[:, None] + np.square(self._rows).sum(1)
        return np.maximum(sums - 2 * rows @ self._rows.T, 0)


def _score(fitted: np.ndarray) -> np.ndarray:
    return fitted[:, 0] / np.cbrt(fitted[:, 1].clip(_LEAST_FAMILIAR))
