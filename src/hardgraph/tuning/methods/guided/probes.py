"""Checks on the model, which carries what it learns from poor configurations over to good ones.

A choice may be bad among the poor and the best there is among the good: a solver does well without
its cuts only once the rest is right. The model is then sure that it is bad, and never finds out.
So, where parameters interact, the best configuration is tried with each choice that no good one
has, and a configuration whose own trials contradict the model stays in the race.
"""

import numpy as np

from hardgraph.tuning.methods.guided.points import Floats, Points

_GOOD = 0.08
"""The share of the known configurations that count as good."""
_WAIT = 2
"""A choice is probed again once the trials have grown by this factor."""


class Probes:
    """A choice goes by its place among those of all the categories."""

    def __init__(self, points: Points) -> None:
        self._points = points
        self._last = np.zeros(len(points.choosers))
        """How many trials had been made when each choice was last probed."""

    def due(self, ranked: Floats, trials: int, rng: np.random.Generator) -> list[int]:
        """The choices to probe, longest waiting first, given the known points from the best on."""
        unheld = ~self._points.holds(ranked[: int(_GOOD * len(ranked)) + 1]).any(axis=0)
        active = ~np.isnan(ranked[0, self._points.choosers])
        due = np.flatnonzero(unheld & active & (_WAIT * self._last <= trials))
        return list(due[(self._last[due] + rng.random(len(due))).argsort()].tolist())

    def note(self, choices: list[int], trials: int) -> None:
        self._last[choices] = trials
