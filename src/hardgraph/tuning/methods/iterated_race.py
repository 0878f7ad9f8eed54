"""Iterated F-Race (Birattari, Yuan, Balaprakash and Stützle, 2010), in its elitist form."""

from dataclasses import dataclass
from math import log2
from statistics import NormalDist
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from hardgraph.tuning.methods.racing import Racing
from hardgraph.tuning.run import Run
from hardgraph.tuning.space import Parameter
from hardgraph.tuning.trial import Configuration, Steps, Value

_MOST_CANDIDATES = 1024
_TWINS = 1e-4
"""Numbers that differ by less than this share of their range count as the same."""
_DRAWS = 20
_PATIENCE = 2
"""Tests in a row that drop nothing, after which a race ends."""


class IteratedRace(Racing):
    """Race after race, each of the last one's elites and of new configurations drawn near them."""

    name: Literal["iterated-race"] = "iterated-race"
    elites: int | None = Field(None, ge=1, le=100)
    """How many go on to the next race. By default, 2 + log2 of the number of parameters."""
    soft_restart: bool = True
    """Widen the search round an elite once its offspring are twins."""
    capping: bool | None = None
    """Stop trials that fall behind the elites. By default, if the budget is in seconds."""

    def tune(self, run: Run) -> Steps[None]:
        planned = int(2 + log2(_size(run)))
        keep = self.elites or planned
        capping = bool(run.time_budget) if self.capping is None else self.capping
        elites: list[int] = []
        spreads: dict[int, _Spread] = {}
        seen = iteration = 0
        while run.left:
            iteration += 1
            before, planned = run.trials, max(planned, iteration)
            budget = run.left // (planned - iteration + 1)
            each = min(max(self.first_test + min(5, iteration), seen + 1), run.most_slots)
            count = min((budget + len(elites) * seen) // each, _MOST_CANDIDATES) - len(elites)
            if elites and count < 1 and iteration < planned:
                continue
            if elites:
                breeder = _Breeder(run, elites, spreads, max(count, 1), (iteration - 1) / planned)
                new = breeder.offspring(count, self.soft_restart)
            else:
                new = run.starts()
                new += run.sample(max(count, min(keep + 1, run.left // 2), 2) - len(new))
            if len(elites + new) < 2 and iteration > 1:
                return
            # One new slot comes first, so that the elites cannot live on old luck.
            unseen = range(seen, min(seen + budget + 1, run.most_slots))
            order = [*unseen[:1], *run.rng.permutation(seen).tolist(), *unseen[1:]]
            field, done = yield from self.race(
                run,
                elites + new,
                order,
                budget,
                elites=elites,
                survivors=keep if new else 1,
                capping=capping and bool(elites),
                patience=_PATIENCE,
            )
            elites, seen = field[:keep], max(seen, max(order[:done], default=-1) + 1)
            if run.trials == before and iteration == planned:
                return


def _size(run: Run) -> int:
    """How many parameters there are to tune."""
    return max(sum(not one.fixed for one in run.space.parameters), 1)


@dataclass(frozen=True)
class _Spread:
    """How far from a configuration its offspring fall."""

    deviation: float
    """As a share of each number's range."""
    chances: dict[str, NDArray[np.float64]]
    """Of each category's choices. A missing one is uniform."""


class _Breeder:
    """The drawing of one race's new configurations."""

    def __init__(
        self, run: Run, elites: list[int], spreads: dict[int, _Spread], count: int, progress: float
    ) -> None:
        self._run, self._elites, self._spreads = run, elites, spreads
        self._size = _size(run)
        self._narrowing = (1 / count) ** (1 / self._size)
        for elite in elites:
            spread = spreads.get(elite, _Spread(0.5, {}))
            chances = spread.chances | {
                one.name: self._favour(one, spread, run.scenario.configurations[elite], progress)
                for one in run.space.parameters
                if one.kind in ("categorical", "boolean")
                and one.name in run.scenario.configurations[elite]
            }
            spreads[elite] = _Spread(spread.deviation * self._narrowing, chances)

    def _favour(
        self, parameter: Parameter, spread: _Spread, elite: Configuration, progress: float
    ) -> NDArray[np.float64]:
        choices = self._run.space.grid(parameter)
        uniform = np.full(len(choices), 1 / len(choices))
        chances = spread.chances.get(parameter.name, uniform) * (1 - progress)
        chances[choices.index(elite[parameter.name])] += progress
        chances = np.minimum(chances, 0.2 ** (1 / self._size))
        return np.asarray(chances / chances.sum())

    def offspring(self, count: int, soft_restart: bool) -> list[int]:
        run, weights = self._run, np.arange(len(self._elites), 0, -1)
        parents = run.rng.choice(self._elites, max(count, 0), p=weights / weights.sum()).tolist()
        drawn = [self._draw(parent) for parent in parents]
        if soft_restart and (stale := self._with_twins(parents, drawn)):
            for parent in stale:
                self._widen(parent)
            drawn = [self._draw(parent) for parent in parents]
        numbers = []
        for parent, configuration in zip(parents, drawn, strict=True):
            number = run.fresh(configuration)
            for _ in range(_DRAWS):
                number = number or run.fresh(self._draw(parent))
            if number:
                self._spreads[number] = self._spreads[parent]
                numbers.append(number)
        return numbers + run.sample(count - len(numbers))

    def _draw(self, parent: int) -> Configuration:
        run, spread = self._run, self._spreads[parent]
        values = run.scenario.configurations[parent]

        def choose(parameter: Parameter, _: Configuration) -> Value:
            chance = run.rng.random()
            if parameter.name not in values:
                return parameter.from_unit(chance)
            if (chances := spread.chances.get(parameter.name)) is not None:
                place = min(int(chances.cumsum().searchsorted(chance)), len(chances) - 1)
                return run.space.grid(parameter)[place]
            centre = min(max(parameter.to_unit(values[parameter.name]), 0), 1)
            normal = NormalDist(centre, max(spread.deviation, 1e-9))
            low, high = normal.cdf(0), normal.cdf(1)
            unit = normal.inv_cdf(min(max(low + chance * (high - low), 1e-12), 1 - 1e-12))
            return parameter.from_unit(min(max(unit, 0), 1))

        return run.space.build(choose)

    def _with_twins(self, parents: list[int], drawn: list[Configuration]) -> set[int]:
        """The elites that have offspring too like another configuration to tell apart."""
        known, parameters = self._run.scenario.configurations, self._run.space.parameters
        units = np.array(
            [
                [one.to_unit(values[one.name]) if one.name in values else -1 for one in parameters]
                for values in (*drawn, *(known[elite] for elite in self._elites))
            ]
        )
        return {
            parent
            for parent, unit in zip(parents, units, strict=False)
            if (abs(units - unit) <= _TWINS).all(axis=1).sum() > 1
        }

    def _widen(self, elite: int) -> None:
        spread = self._spreads[elite]
        raised = {name: 0.9 * one + 0.1 * one.max() for name, one in spread.chances.items()}
        deviation = min(spread.deviation / self._narrowing**2, 0.5 * self._narrowing)
        chances = {name: one / one.sum() for name, one in raised.items()}
        self._spreads[elite] = _Spread(deviation, chances)
