"""What the trials so far say of each configuration, once the instances' own hardness is taken out.

A trial's log cost is taken as its configuration's effect, plus its slot's, plus noise. So
configurations can be compared though no two have had the same slots.
"""

from collections.abc import Callable
from itertools import chain, islice
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from hardgraph.tuning.methods.guided.points import Floats
from hardgraph.tuning.run import Run

_NOISE_OVER_SLOTS = 0.05
"""The ratio of their variances, as assumed."""
_PAST_CAP = 1.5
"""A capped trial is taken to cost this many times its cap."""
_REACH = 3
"""Poor effects are squeezed on a scale of this many times the best one's lead over the median."""


class Trials(NamedTuple):
    logs: Floats
    owners: NDArray[np.intp]
    """Each one's configuration."""
    slots: NDArray[np.intp]
    capped: NDArray[np.bool_]


class Evidence(NamedTuple):
    effects: Floats
    """Of each configuration, scaled to a mean of 0 and a variance of 1."""
    errors: Floats
    """Their covariance, for noise of variance 1."""
    residuals: Floats
    """Of each trial."""
    freedom: int
    """The residuals' degrees of freedom."""
    unit: float = 1
    """An effect of 1, in log cost."""
    trials: Trials | None = None
    """Given if the cost is one that rare long trials raise."""


def inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix."""
    root, failed = lapack.dpotrf(matrix.T)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    factor, _ = lapack.dtrtri(root, overwrite_c=True)
    return np.asarray(factor @ factor.T)


def weigh(run: Run, numbers: list[int]) -> Evidence:
    """The evidence on these configurations, of which at least one has not crashed."""
    rows = [run.charges[one] for one in numbers]
    counts = np.fromiter(map(len, rows), np.intp)
    owners = np.repeat(np.arange(len(rows)), counts)
    slots = np.fromiter(chain.from_iterable(rows), np.intp)
    costs = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float64)
    capped = np.array([(one, slot) in run.capped for one in numbers for slot in run.charges[one]])
    costs[capped] *= _PAST_CAP
    crashed = np.isinf(costs)
    costs[crashed] = costs[~crashed].max()
    warp, unwarp = _scale(costs)
    values = warp(costs)
    centre = values.mean()
    effects, fitted, errors = _separate(values - centre, owners, slots)

    # Each effect is moved from the mean of the logs to the log of the cost that was asked for.
    summary = _medians if run.cost == "median" else _means
    effects += warp(summary(costs, counts)) - warp(summary(unwarp(fitted + centre), counts))
    effects[owners[crashed]] = effects.max()

    kept, residuals = _squeeze(effects), values - centre - fitted
    spread = max(float(kept.std()), float(residuals.std()) / 10, 1e-12)
    tailed = costs.min() > 0 and run.cost != "median"
    return Evidence(
        effects=(kept - kept.mean()) / spread,
        errors=errors,
        residuals=residuals / spread,
        freedom=max(len(costs) - len(rows) - int(np.count_nonzero(np.bincount(slots))) + 1, 0),
        unit=spread,
        trials=Trials(values, owners, slots, capped) if tailed else None,
    )


def _means(costs: Floats, counts: NDArray[np.intp]) -> Floats:
    """Of each configuration's stretch of the costs."""
    return np.asarray(np.add.reduceat(costs, counts.cumsum() - counts) / counts)


def _medians(costs: Floats, counts: NDArray[np.intp]) -> Floats:
    each = iter(costs.tolist())
    return np.array([median(islice(each, count)) for count in counts.tolist()])


def weigh_worst(worst: list[float]) -> Evidence:
    """The evidence of each configuration's worst trial alone."""
    costs, count = np.array(worst), len(worst)
    costs = costs.clip(max=costs[np.isfinite(costs)].max())
    kept = _squeeze(_scale(costs)[0](costs))
    effects = (kept - kept.mean()) / max(kept.std(), 1e-12)
    return Evidence(effects, np.eye(count), np.zeros(count), 0)


def _squeeze(effects: Floats) -> Floats:
    """How bad the bad ones are matters little, and must not drown the rest."""
    middle = np.sort(effects)[len(effects) // 2]
    if (reach := _REACH * (middle - effects.min())) <= 1e-9 * np.ptp(effects):
        return effects
    return np.asarray(
        effects.clip(max=middle) + reach * np.log1p((effects - middle).clip(0) / reach)
    )


def _separate(
    values: Floats, owners: NDArray[np.intp], slots: NDArray[np.intp]
) -> tuple[Floats, Floats, Floats]:
    """Least squares with random slot effects: effects, fitted values and the effects' errors."""
    met = np.zeros((owners[-1] + 1, slots.max() + 1))
    met[owners, slots] = 1
    sizes, totals = met.sum(axis=0) + _NOISE_OVER_SLOTS, np.bincount(slots, values)
    counts = np.bincount(owners)
    if len(sizes) < len(counts):  # Woodbury's identity leaves the smaller matrix to invert.
        shares = met / counts[:, None]
        errors = shares @ inverse(np.diag(sizes) - met.T @ shares) @ shares.T
        errors.flat[:: len(counts) + 1] += 1 / counts
    else:
        errors = inverse(np.diag(counts) - (met / sizes) @ met.T)
    effects = errors @ (np.bincount(owners, values) - met @ (totals / sizes))
    return effects, effects[owners] + ((totals - effects @ met) / sizes)[slots], errors


def _scale(costs: Floats) -> tuple[Callable[[Floats], Floats], Callable[[Floats], Floats]]:
    """A scale on which instances shift costs rather than stretch them, and its inverse."""
    if costs.min() < 0 < costs.max() or not costs.any():
        unit = abs(costs).max() or 1.0
        return (lambda cost: cost / unit), (lambda value: value * unit)
    sign, sizes = 1 if costs.max() > 0 else -1, abs(costs)
    floor = 0 if sizes.all() else sizes[sizes > 0].min()
    return (
        lambda cost: sign * np.log((sign * cost + floor).clip(1e-300)),
        lambda value: sign * (np.exp((sign * value).clip(max=680)) - floor),
    )
