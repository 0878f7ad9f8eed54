"""Configurations as rows of numbers from 0 to 1, and the features by which a model knows them."""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hardgraph.tuning.space import Parameter, Space
from hardgraph.tuning.trial import Configuration

Floats: TypeAlias = NDArray[np.float64]

_MOST_COLUMNS = 32
"""For one category. Further choices share them."""
_BINS = 16
"""A number that a condition reads is known to it only this finely."""
_MOST_PATTERNS = 10_000
_CHANGES = 5
"""The most parameters that a move changes on average, beside the one that it must."""


class Points:
    """A point has a unit value for each parameter, or NaN where that is inactive."""

    def __init__(self, space: Space) -> None:
        self._space, parameters = space, space.parameters
        self.size = len(parameters)
        self._places = {one.name: place for place, one in enumerate(parameters)}
        self._levels = np.array([_levels(one) for one in parameters])
        unordered = np.array([one.kind in ("categorical", "boolean") for one in parameters])
        self._coarse = unordered | ((self._levels > 0) & (self._levels < 5))

        widths = np.where(unordered, np.minimum(self._levels, _MOST_COLUMNS), 1)
        self._columns = np.repeat(np.arange(self.size), widths)
        self._choices = np.concatenate([np.arange(width) for width in widths])
        self._chosen = unordered[self._columns]
        self.plain = len(self._columns)
        """How many features are coordinates. The rest are a square and a cube of each number."""
        self.owners = np.concatenate([self._columns, *[np.flatnonzero(~unordered)] * 2])
        """The parameter of each feature."""

        self._parents = sorted({self._places[name] for one in parameters for name in one.parents})
        self._bins = np.where(self._levels, self._levels, _BINS)[self._parents]
        self._active = lru_cache(_MOST_PATTERNS)(self._activity)

    def of(self, configuration: Configuration) -> list[float]:
        return [
            one.to_unit(configuration[one.name]) if one.name in configuration else np.nan
            for one in self._space.parameters
        ]

    def configuration(self, point: Floats) -> Configuration:
        units = np.where(np.isnan(point), 0.5, point).round(6).tolist()
        return self._space.build(lambda one, _: one.from_unit(units[self._places[one.name]]))

    def settled(self, points: Floats) -> Floats:
        """Raw points as `of` would give their configurations, or nearly, without making those."""
        levels = np.maximum(self._levels, 1)
        points = np.where(self._levels, (np.floor(points * levels) + 0.5) / levels, points)
        if not self._parents:
            return points
        rows: dict[tuple[int, ...], int] = {}
        patterns = map(tuple, (points[:, self._parents] * self._bins).astype(np.intp).tolist())
        places = [rows.setdefault(pattern, len(rows)) for pattern in patterns]
        return np.where(np.array([self._active(one) for one in rows])[places], points, np.nan)

    def _activity(self, pattern: tuple[int, ...]) -> list[bool]:
        """Which parameters are active when those that conditions read lie in these bins."""
        point = np.full(self.size, 0.5)
        point[self._parents] = (np.array(pattern) + 0.5) / self._bins
        active = self.configuration(point)
        return [name in active for name in self._places]

    def features(self, points: Floats) -> Floats:
        """A column for each choice and each number, then the numbers' bends."""
        units = points[:, self._columns]
        inactive = np.isnan(units)
        units[inactive] = 0.5
        choices = (units * self._levels[self._columns]).astype(np.intp) % _MOST_COLUMNS
        plain = np.where(
            self._chosen, 0.7 * ((choices == self._choices) & ~inactive), 2 * units - 1
        )
        x = plain[:, ~self._chosen]
        return np.hstack([plain, 2 * (x * x - 1 / 3), x * (x * x - 0.6)])  # Legendre's, scaled.

    def near(self, parents: Floats, rng: np.random.Generator, weights: Floats) -> Floats:
        """A raw point near each of these. A parameter with more weight changes more often."""
        count = len(parents)
        fresh, chance = rng.random((2, count, self.size))
        changed = chance < weights * (_CHANGES * rng.random((count, 1)) / weights.sum())
        changed[np.arange(count), rng.integers(self.size, size=count)] = True
        steps = rng.standard_normal((count, self.size)) * 0.4 * rng.random((count, 1)) ** 1.5
        moved = np.where(self._coarse, fresh, parents + steps)
        return np.where(np.isnan(parents), fresh, np.where(changed, moved, parents)).clip(
            0, 1 - 1e-15
        )


def _levels(parameter: Parameter) -> int:
    """How many evenly spread values it has, or 0 if they are too many to matter."""
    if parameter.choices:
        return len(parameter.choices)
    count = int(parameter.high - parameter.low) + 1
    return count if parameter.kind == "integer" and not parameter.log and count <= _BINS else 0
