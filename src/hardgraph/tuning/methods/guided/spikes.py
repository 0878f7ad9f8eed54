"""Rare long trials. A model of log costs hardly sees them, though they may make most of a mean."""

import numpy as np
from numpy.typing import NDArray

from hardgraph.tuning.methods.guided.evidence import Trials
from hardgraph.tuning.methods.guided.points import Floats

_DEVIATIONS = 4
_LEAST = np.log(3)
"""A spike lies that many deviations above its forecast, and at least this far."""
_NEAR_BEST = np.log(10)
"""Further from the best than this, a miss is more likely the model's."""
_SHARPNESSES = (0, 2, 6, 20)
_PRIOR_TRIALS = 2


class Spikes:
    """Their rate near a point is a weighted mean of the known rates, and their size is shared."""

    def __init__(self, trials: Trials, forecasts: Floats, distances: Floats) -> None:
        """From the known points' forecasts, as log costs, and the distances between them."""
        misses = trials.logs - forecasts[trials.owners]
        misses -= _medians(misses, trials.slots)
        apart = np.sort(abs(misses[misses != 0]))
        deviation = 1.5 * apart[len(apart) // 2] if len(apart) else 0
        counted = (forecasts < forecasts.min() + _NEAR_BEST)[trials.owners]
        spiked = counted & (misses > max(_DEVIATIONS * deviation, _LEAST))
        self._size = 0.0
        if not spiked.any():
            return
        sizes = misses.clip(max=10)
        if (whole := spiked & ~trials.capped).any():  # A cap hid how long the others would be.
            sizes = np.where(trials.capped, sizes.clip(sizes[whole].mean()), sizes)
        self._size = float(np.expm1(sizes[spiked]).mean())
        self._spiked = np.bincount(trials.owners, spiked)
        self._counted = np.bincount(trials.owners, counted)
        self._overall = self._spiked.sum() / self._counted.sum()
        scale = max(float(distances.mean()), 1e-12)
        choices = (sharpness / scale for sharpness in _SHARPNESSES)
        self._sharpness = max(choices, key=lambda one: self._fitness(np.exp(-one * distances)))

    def _rates(self, weights: Floats) -> Floats:
        spiked = weights @ self._spiked + _PRIOR_TRIALS * self._overall / 2
        return np.asarray(spiked / (weights @ self._counted + _PRIOR_TRIALS))

    def _fitness(self, weights: Floats) -> float:
        """The Poisson likelihood of each point's spikes, at the rate that the others give it."""
        np.fill_diagonal(weights, 0)
        rates = self._rates(weights)
        return float(self._spiked @ np.log(rates) - self._counted @ rates)

    def added(self, distances: Floats) -> Floats:
        """What they add to the log of the mean cost, at these distances from the known points."""
        if not self._size:
            return np.zeros(len(distances))
        return np.log1p(self._size * self._rates(np.exp(-self._sharpness * distances)))


def _medians(values: Floats, groups: NDArray[np.intp]) -> Floats:
    """For each value, the low median of its group."""
    counts = np.bincount(groups)
    middles = counts.cumsum() - counts + (counts - 1) // 2
    return np.asarray(values[np.lexsort((values, groups))[middles[groups]]])
