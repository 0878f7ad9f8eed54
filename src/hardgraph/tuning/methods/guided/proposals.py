"""The choice of the configurations that are most worth a trial, by a model's forecasts."""

from collections.abc import Iterator

import numpy as np

from hardgraph.tuning.methods.guided.points import Floats, Points
from hardgraph.tuning.methods.guided.surrogate import Surrogate

_BROOD = 100
_GENERATIONS = 2
_SHORTLIST = 40


def propose(
    model: Surrogate, points: Points, parents: Floats, daring: float, rng: np.random.Generator
) -> Iterator[Floats]:
    """Points in the order of their hope: the forecast, less `daring` times its deviation.

    Each is chosen as if those before it had been tried, so the first few make a varied batch.
    """
    pool, means, hopes = np.empty((0, points.size)), np.empty(0), np.empty(0)
    # Many parameters need a longer climb.
    for generation in range(_GENERATIONS + (points.size > 15)):
        chosen = parents[rng.integers(len(parents), size=_BROOD)]
        brood = points.near(chosen, rng, np.sqrt(model.relevance))
        if not generation:
            brood[: _BROOD // 4] = rng.random((_BROOD // 4, points.size))
        brood = points.settled(brood)
        mean, deviation = model.forecast(brood)
        pool, means = np.concatenate([pool, brood]), np.concatenate([means, mean])
        hopes = np.concatenate([hopes, mean - daring * deviation])
        order = np.unique(hopes.round(9), return_index=True)[1][:_SHORTLIST]
        parents = pool[order[:12]]
    pool, means = pool[order], means[order]
    covariance = model.covariance(pool)
    for _ in pool:
        place = (means - daring * np.sqrt(abs(covariance.diagonal()))).argmin()
        yield pool[place]
        means[place], column = np.inf, covariance[place]
        covariance -= column[:, None] * (column / (abs(column[place]) + model.noise))
