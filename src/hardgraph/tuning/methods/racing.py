"""A race: configurations meet instance after instance, and those shown to be worse drop out."""

from collections.abc import Collection, Sequence
from math import inf
from typing import Literal

import numpy as np
from pydantic import Field

from hardgraph.tuning.costs import room
from hardgraph.tuning.method import Method
from hardgraph.tuning.run import Ask, Run
from hardgraph.tuning.trial import Steps


class Racing(Method):
    """The options of a race, and the race itself."""

    first_test: int = Field(5, ge=2, le=1000)
    """How many instances come before the first test."""
    confidence: float = Field(0.95, ge=0.5, lt=1)
    """How sure a test must be to drop a configuration."""
    test: Literal["friedman", "t"] = "friedman"
    """Friedman's test with Conover's post-hoc test, or paired t-tests."""

    def race(
        self,
        run: Run,
        field: list[int],
        order: Sequence[int],
        budget: int,
        *,
        elites: Collection[int] = (),
        survivors: int = 1,
        capping: bool = False,
        patience: float = inf,
    ) -> Steps[tuple[list[int], int]]:
        """The survivors, best first, and how many slots of the order they have had.

        An elite stays until the race has covered all the slots that it had had before. After
        that, the race ends once `patience` tests in a row have dropped nothing.
        """
        end, done, calm = run.trials + budget, 0, 0
        places = {slot: place for place, slot in enumerate(order[: _most(run, elites) + 1], 1)}
        safe = {one: max(places.get(slot, 0) for slot in run.charges[one]) for one in elites}
        guarded = max(safe.values(), default=0)
        while field and done < len(order):
            # No test falls within a step, so its trials make one batch.
            step = self.first_test - done if done < self.first_test else 1 + done // 20
            slots = order[done : done + (1 if capping and done < self.first_test else step)]
            while slots and _unmade(run, field, slots) > end - run.trials and (done or slots[1:]):
                slots = slots[:-1]
            if not slots:
                break
            done += len(slots)
            before = len(field)
            if capping:
                field = yield from _within_caps(run, field, elites, order[:done], slots)
            else:
                yield from run.measure(Ask(one, slot) for slot in slots for one in field)
            # The order is by the cost that was asked for, which ranks alone may contradict.
            field = sorted(filter(run.alive, field), key=lambda n: run.summary(n, order[:done]))
            if field and done >= guarded:
                run.crown(field[0])
            if done >= self.first_test and len(field) > 1:
                worse = self._worse(run, field, order[:done])
                field = [one for one in field if one not in worse or safe.get(one, 0) > done]
                calm = calm + 1 if len(field) == before and done >= guarded else 0
            if done >= max(self.first_test, guarded) and len(field) <= survivors:
                break
            if calm >= patience:
                break
        if done < guarded:  # Too few slots to overturn the elites.
            field = [*filter(run.alive, elites), *(one for one in field if one not in elites)]
        return field, done

    def _worse(self, run: Run, field: list[int], slots: Sequence[int]) -> set[int]:
        """Those that are significantly worse than the first."""
        from hardgraph.tuning.statistics import worse_by_means, worse_by_ranks

        costs = np.array([run.row(one, slots) for one in field]).T
        costs = np.ldexp(costs, -np.frexp(abs(costs).max())[1])  # Squares must not overflow.
        if run.cost == "variance":
            costs = (costs - costs.mean(axis=0)) ** 2
        test = worse_by_ranks if self.test == "friedman" else worse_by_means
        return {field[place] for place in np.flatnonzero(test(costs, 0, 1 - self.confidence))}


def _most(run: Run, numbers: Collection[int]) -> int:
    return max((max(run.charges[one]) + 1 for one in numbers), default=0)


def _unmade(run: Run, field: list[int], slots: Sequence[int]) -> int:
    return sum(slot not in run.charges[one] for slot in slots for one in field)


def _within_caps(
    run: Run, field: list[int], elites: Collection[int], so_far: Sequence[int], slots: Sequence[int]
) -> Steps[list[int]]:
    """Measure the elites, then the rest only while they keep up. Gives those that do."""
    yield from run.measure(Ask(one, slot) for slot in slots for one in field if one in elites)
    pace = [run.summary(one, so_far) for one in field if one in elites and run.alive(one)]
    if not (pace and run.capping):
        yield from run.measure(Ask(one, slot) for slot in slots for one in field)
        return field
    bound = float(np.median(pace))
    others = [one for one in field if one not in elites and run.alive(one)]
    earlier = so_far[: -len(slots)]
    caps = {one: room(run.cost, bound, len(so_far), sum(run.row(one, earlier))) for one in others}
    # A little over the bound, so that a capped trial is sure to have lost.
    asks = [Ask(n, slot, caps[n] * 1.01 + 1e-9) for slot in slots for n in others if caps[n] >= 0]
    yield from run.measure(asks)
    return [
        one
        for one in field
        if one in elites or (caps.get(one, -1) >= 0 and run.summary(one, so_far) <= bound)
    ]
