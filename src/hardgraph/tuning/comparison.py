"""The winner against the default, on instances that tuning never saw."""

from collections.abc import Sequence
from itertools import product
from math import inf, sqrt
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from hardgraph.model import Model
from hardgraph.pictures.numbers import counted, in_full, roughly
from hardgraph.tuning.costs import Cost, summarise

FEWEST = 5
"""With fewer instances, even winning on all of them happens by chance too often."""

_RESAMPLES = 2000
_LEVEL = 0.04
"""The chance, for sides that are alike, at which one counts as ahead. Five wins have 1/32."""

Verdict: TypeAlias = Literal[
    "better", "better if right", "disputed", "worse", "no gain", "too few instances"
]
Charges: TypeAlias = Sequence[Sequence[float]]
"""By instance and then seed. A failure is infinite."""


class Estimate(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None
    """The ends of a 95% confidence interval, given enough instances."""


class Side(Model):
    """How one configuration did on the test instances."""

    cost: float | None
    """On those where neither side failed."""
    costs: tuple[float | None, ...]
    """The mean on each instance; None where it failed."""
    cut_off: int = 0
    """On how many it reached the cutoff, so that its cost is a lower bound."""

    @property
    def failures(self) -> int:
        return self.costs.count(None)


class Comparison(Model):
    winner: Side
    default: Side | None = None
    verdict: Verdict | None = None
    """On the winner. Failures come first, and then cost. None if there is no default."""
    saving: Estimate | None = None
    """The default's cost less the winner's."""
    factor: Estimate | None = None
    """The default's cost over the winner's, if both are positive."""

    def given(self, *, disputed: bool, unconfirmed: bool) -> Self:
        """With what is known of the winner's answers, which can only take from a gain."""
        if self.verdict != "better" or not (disputed or unconfirmed):
            return self
        return self.model_copy(update={"verdict": "disputed" if disputed else "better if right"})

    def sentences(self, cost: str, failure: str) -> list[str]:
        """The verdict and its grounds, given words for the cost and for a failure."""
        winner, default = self.winner, self.default
        unseen = counted(len(winner.costs), "unseen instance")
        said = [_VERDICTS[self.verdict]] if self.verdict else []
        if winner.cost is not None:
            against = ""
            if default and default.cost is not None:
                against = f", against the default's {cost_text(default.cost)}"
            said.append(f"On {unseen}, the winner's {cost} is {cost_text(winner.cost)}{against}.")
        if estimate := self.factor or self.saving:
            value, low, high = estimate
            lead = f"That is a factor of {roughly(value)}"
            if not self.factor:
                lead = f"That is a saving of {roughly(value)}"
            if low is not None and high is not None:
                lead += f" (95% confidence interval: {roughly(low)} to {roughly(high)})"
            said.append(f"{lead}.")
        if winner.failures or (default and default.failures):
            other = f", and the default on {default.failures:,}" if default else ""
            said.append(
                f"The winner {failure} on {winner.failures:,} of {unseen}{other}. "
                "Costs leave those out."
            )
        if winner.cut_off or (default and default.cut_off):
            other = f", and the default on {default.cut_off:,}" if default else ""
            said.append(
                f"The winner reached the cutoff on {winner.cut_off:,} of {unseen}{other}. "
                "Their true costs there are unknown."
            )
        return said


def cost_text(cost: float) -> str:
    """A mean of large counts reads best as a count."""
    return in_full(round(cost) if 1e4 <= abs(cost) < 1e16 else cost)


_VERDICTS = {
    "better": "The winner is better than the default.",
    "better if right": "The winner is better than the default, if its answers are right.",
    "disputed": "No gain is shown: the winner does better, but its answers are in doubt.",
    "worse": "The winner is worse than the default. Keep the default.",
    "no gain": "There is no gain: the winner is not measurably better than the default.",
    "too few instances": f"No gain is shown: that takes at least {FEWEST} test instances.",
}


def compare(cost: Cost, winner: Charges, default: Charges | None, seed: int) -> Comparison:
    """The interval comes from resampling instances, each with both sides' costs.

    >>> compare("mean", [[1], [2], [3], [2], [1]], [[2], [4], [6], [4], [2]], seed=1).factor
    Estimate(value=2.0, low=2.0, high=2.0)
    """
    both = np.array([winner] if default is None else [winner, default], np.float64)
    sound = both[:, np.isfinite(both).all(axis=(0, 2))]
    ours, *theirs = (
        Side(
            cost=summarise(cost, kept.ravel().tolist()) if kept.size else None,
            costs=[one if one < inf else None for one in charges.mean(axis=1).tolist()],
        )
        for charges, kept in zip(both, sound, strict=True)
    )
    if not theirs:
        return Comparison(winner=ours)
    saving = factor = None
    if ours.cost is not None and theirs[0].cost is not None:
        saving, factor = _estimates(cost, sound, ours.cost, theirs[0].cost, seed)
    verdict: Verdict = "no gain"
    if ours.failures > theirs[0].failures:
        verdict = "worse"
    elif _fails_less(ours, theirs[0]):
        verdict = "better"
    elif saving and saving.low is not None and saving.high is not None:
        verdict = "better" if saving.low > 0 else "worse" if saving.high < 0 else "no gain"
    elif saving and saving.value > 0:
        verdict = "too few instances"
    return Comparison(winner=ours, default=theirs[0], verdict=verdict, saving=saving, factor=factor)


def _fails_less(winner: Side, default: Side) -> bool:
    """A sign test, since a solver that fails at random fails less on one side as a rule."""
    from scipy.special import bdtr

    pairs = zip(winner.costs, default.costs, strict=True)
    lost = [ours is None for ours, theirs in pairs if (ours is None) != (theirs is None)]
    return bool(lost and bdtr(sum(lost), len(lost), 0.5) < _LEVEL)


def _by_chance(cost: Cost, charges: np.ndarray, rng: np.random.Generator) -> bool:
    """Whether swapping the sides on random instances often puts the first as far ahead."""
    count = charges.shape[1]
    exact = 2**count <= _RESAMPLES
    swaps = product((0, 1), repeat=count) if exact else rng.integers(2, size=(_RESAMPLES, count))

    def leads(swap: Any) -> list[float]:
        sides = np.where(np.array(swap)[:, None], charges[::-1], charges)
        ours, theirs = sides.reshape(2, -1).tolist()
        # The mean sees a steady gain to which a median or a maximum is blind.
        return [summarise(one, theirs) - summarise(one, ours) for one in {cost, "mean"}]

    matched = np.array([*map(leads, swaps)]) >= leads([0] * count)
    return bool(matched.mean(axis=0).min() >= _LEVEL)


def _studentised(savings: np.ndarray, rng: np.random.Generator) -> list[float]:
    """The bootstrap-t interval of a mean. Unlike percentiles, it reaches out along a long tail."""
    drawn = rng.choice(savings, (_RESAMPLES, len(savings)))
    spreads = drawn.std(axis=1)
    if not (varied := spreads > 1e-9 * abs(savings).max()).any():
        return [float(savings.mean())]
    errors = (drawn.mean(axis=1) - savings.mean())[varied] / spreads[varied]
    return list(map(float, savings.mean() - savings.std() * np.quantile(errors, [0.975, 0.025])))


def _estimates(
    cost: Cost, charges: np.ndarray, winner: float, default: float, seed: int
) -> tuple[Estimate, Estimate | None]:
    from scipy.special import ndtr, stdtrit

    count = charges.shape[1]
    saving = Estimate(default - winner)
    factor = Estimate(default / winner) if min(winner, default) > 0 else None
    if count < FEWEST:
        return saving, factor
    rng = np.random.default_rng(seed)
    drawn = (charges[:, rng.integers(count, size=count)] for _ in range(_RESAMPLES))
    ours, theirs = np.array(
        [[summarise(cost, side.ravel().tolist()) for side in one] for one in drawn]
    ).T
    # Plain percentiles are too close together for few instances. This widens them as t does z.
    tail = ndtr(sqrt(count / (count - 1)) * stdtrit(count - 1, 0.025))
    low, high = np.quantile(theirs - ours, [tail, 1 - tail]).tolist()
    if cost in ("mean", "par10"):
        ends = _studentised((charges[1] - charges[0]).mean(axis=1), rng)
        low, high = min(low, *ends), max(high, *ends)
    # Resampling is too sure of a median, a maximum or a long tail. An exact test holds it back.
    unsure = (low > 0 and _by_chance(cost, charges, rng)) or (
        high < 0 and _by_chance(cost, charges[::-1], rng)
    )
    saving = Estimate(saving.value, *((min(low, 0), max(high, 0)) if unsure else (low, high)))
    if factor is None or min(ours.min(), theirs.min()) <= 0:
        return saving, None
    low, high = np.quantile(theirs / ours, [tail, 1 - tail]).tolist()
    return saving, Estimate(factor.value, *((min(low, 1), max(high, 1)) if unsure else (low, high)))
