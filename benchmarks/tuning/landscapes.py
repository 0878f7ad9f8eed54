"""Made-up solvers of several characters, each drawn from a seed."""

import math
from random import Random
from statistics import fmean

from benchmarks.tuning.scenarios import Scenario
from hardgraph.tuning.declared import as_space


class Landscape(Scenario):
    """A loss that is about 0 at best, from which follows a time of about 1."""

    reals, categories, unused = 6, 2, 0
    noise, taste, ripple, pairs, tail = 0.2, 0.08, 0.0, 2, 0.0
    has_default = True
    cappable = True

    def __init__(self, seed: int = 1000) -> None:
        self._rng = rng = Random(f"{type(self).__name__} {seed}")
        self._seed = seed
        reals = [f"x{i}" for i in range(self.reals)]
        self._best = {name: rng.uniform(0.05, 0.95) for name in reals}
        self._shape = {name: (rng.lognormvariate(0.3, 0.8), rng.choice([1.2, 2])) for name in reals}
        self._tables = {f"c{i}": self._table(rng.randint(2, 6)) for i in range(self.categories)}
        forms = {name: {"range": (0.0, 1.0)} for name in reals}
        forms |= {name: {"choices": list(range(len(one)))} for name, one in self._tables.items()}
        self._pairs = [(*rng.sample(list(forms), 2), rng.random()) for _ in range(self.pairs)]
        for i in range(self.unused):
            forms[f"u{i}"] = {"range": (0.0, 1.0)} if i % 2 else {"choices": [0, 1, 2]}
        for form in forms.values() if self.has_default else ():
            form["default"] = 0.5 if "range" in form else 0
        self.space = as_space(forms)

    def _table(self, size: int) -> list[float]:
        weight = self._rng.lognormvariate(-1, 0.8)
        return self._rng.sample([0, *(weight * self._rng.random() for _ in range(size - 1))], size)

    def _loss(self, values, traits: Random) -> float:
        off = {name: table[values[name]] for name, table in self._tables.items()}
        loss = sum(off.values()) + self.taste * sum(
            Random(f"{traits.random()} {values[name]}").gauss(0, 0.5) for name in self._tables
        )
        for name, (weight, power) in self._shape.items():
            off[name] = values[name] - self._best[name]
            loss += weight * abs(off[name] + traits.gauss(0, self.taste)) ** power
            loss += self.ripple * (1 - math.cos(25 * off[name]))
        return loss + sum(4 * weight * (off[a] - off[b]) ** 2 for a, b, weight in self._pairs)

    def _risk(self, values) -> float:
        """The chance of a run that is 30 times as long. It rises towards the usual optimum."""
        return self.tail * max(0, 1 - 4 * abs(values["x0"] - self._best["x0"])) if self.tail else 0

    def solve(self, values, instance, seed, most):
        traits = Random(f"{self._seed} {instance}")
        luck = Random(f"{instance} {seed} {values}")
        time = math.exp(
            traits.gauss(0, 0.7) + self._loss(values, traits) + luck.gauss(0, self.noise)
        )
        return time * (30 if luck.random() < self._risk(values) else 1)

    def test(self, values):
        """Its expected cost on the held-out instances, without the noise."""
        unseen = range(self.training, self.training + self.held_out)
        losses = (self._loss(values, Random(f"{self._seed} {one}")) for one in unseen)
        return fmean(map(math.exp, losses)) * (1 + 29 * self._risk(values))


class Smooth(Landscape):
    """Six reals and two categories, with no default."""

    has_default = False


class Rugged(Landscape):
    """Five reals with many local optima, and two categories."""

    reals, ripple = 5, 0.12


class Categorical(Landscape):
    """Sixteen categories, six pairs of which interact."""

    reals, categories, pairs = 0, 16, 6


class Irrelevant(Landscape):
    """Five parameters that matter, among thirty."""

    reals, categories, unused = 3, 2, 25


class Noisy(Landscape):
    """Six parameters, and noise of a factor of two."""

    reals, noise = 4, 0.7


class HeavyTailed(Landscape):
    """Where runs are usually fastest, up to one in seven takes thirty times as long."""

    reals, tail = 4, 0.15


class Deterministic(Landscape):
    """Eight parameters, no noise, and ten training instances."""

    noise, training, deterministic = 0, 10, True


class Quality(Landscape):
    """A score of either sign, with much of its spread due to the instance."""

    cappable = has_default = False

    def solve(self, values, instance, seed, most):
        traits, luck = Random(f"{self._seed} {instance}"), Random(f"{instance} {seed} {values}")
        return traits.gauss(0, 20) + 10 * (self._loss(values, traits) + luck.gauss(0, self.noise))


LANDSCAPES = {
    "smooth": Smooth,
    "rugged": Rugged,
    "categorical": Categorical,
    "irrelevant": Irrelevant,
    "noisy": Noisy,
    "heavy-tailed": HeavyTailed,
    "deterministic": Deterministic,
    "quality": Quality,
}
