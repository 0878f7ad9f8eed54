"""A Gaussian process that forecasts a configuration's effect from its point.

The effect is a sum of one curve for each parameter, plus a smooth function of them all (with a
rational quadratic kernel), plus a little of its own. Each parameter's relevance is learnt, and
scales both.

The level of all effects is uncertain and of no interest, so deviations are those of differences.
"""

import numpy as np

from hardgraph.tuning.methods.guided.evidence import Evidence, inverse
from hardgraph.tuning.methods.guided.points import Floats, Points
from hardgraph.tuning.methods.guided.spikes import Spikes

_DOUBT = 1.5
"""The deviation of each weight's log before any trial."""
_FALL = 0.6
"""How fast the smooth function's correlation falls with squared distance."""
_INTERACTING = 1.6
"""The ratio of the smooth function's variance to the curves' above which parameters interact."""
_RARE = 40
"""The trials after which a configuration's own spikes say as much as its neighbours'."""
_STRIDE = 0.8
"""The most that one step changes a weight's log."""


def _first_weights(size: int) -> Floats:
    """The logs of each relevance, then of the variances of curves, smooth, own part and noise."""
    return np.array([0.5 - np.log(size)] * size + [-0.5, 0.5, -4, -2.5])


class Surrogate:
    def __init__(
        self, points: Points, known: Floats, evidence: Evidence, last: list[list[float]]
    ) -> None:
        """Fit to the known points' evidence, going on from the last model's `fit`, if any."""
        self._points, self._features, self._evidence = points, points.features(known), evidence
        self._first = first = _first_weights(points.size)
        weights, step = np.array(last) if last else (first, np.full(len(first), _STRIDE))
        self._fit(weights)
        for _ in range(0 if last else 3):
            step = self._step(step)
            self._fit((self.weights + step).clip(-12, 5))
        # A step is taken for the next model, which saves fitting this one twice.
        step = self._step(step)
        weights = (self.weights + step).clip(-12, 5)
        self.fit: list[list[float]] = np.array([weights, step]).round(2).tolist()
        self._usual = self._prior @ self._pulls
        self._spikes = evidence.trials and Spikes(
            evidence.trials,
            evidence.unit * (self._usual - self._own * self._pulls),
            1 - self._likeness,
        )
        self._anchor = int(self._usual.argmin())
        self._at_anchor = self._prior[self._anchor].copy()
        self._at_anchor[self._anchor] -= self._own

    def _fit(self, weights: Floats) -> None:
        self.weights, self.relevance = weights, np.exp(weights[:-4])
        self._curved, self._smooth, self._own, self.noise = np.exp(weights[-4:]).tolist()
        self._scales = np.sqrt(self.relevance)[self._points.owners]
        self._known = self._lifted(self._features)
        self._basis = self._facing(self._known)
        self._prior, self._likeness = self._kernels(self._known, self._basis)
        self._prior.flat[:: len(self._prior) + 1] += self._own
        self._precision = inverse(self._prior + self.noise * self._evidence.errors)
        self._pulls = self._precision @ self._evidence.effects

    def _lifted(self, features: Floats) -> Floats:
        """Scaled, and followed by the coordinates' squared length and a 1."""
        lifted = np.ones((len(features), len(self._scales) + 2))
        plain = np.multiply(features, self._scales, out=lifted[:, :-2])[:, : self._points.plain]
        lifted[:, -2] = np.einsum("ij,ij->i", plain, plain)
        return lifted

    def _facing(self, lifted: Floats) -> Floats:
        """Two matrices, so that each kernel is one product with other lifted features.

        The first gives the curves' covariance plus 1, and the second 1 + squared distance, scaled.
        """
        rows, plain = lifted.T, self._points.plain
        curves, gaps = both = np.zeros((2, *rows.shape))
        curves[:-2], curves[-1] = self._curved * rows[:-2], 1
        gaps[:plain], gaps[-2], gaps[-1] = -2 * _FALL * rows[:plain], _FALL, 1 + _FALL * rows[-2]
        return both

    def _kernels(self, lifted: Floats, facing: Floats) -> tuple[Floats, Floats]:
        """The covariances, and the smooth function's correlations."""
        covariance, likeness = lifted @ facing
        np.reciprocal(likeness, out=likeness)
        covariance += self._smooth * likeness
        return covariance, likeness

    def gradient(self) -> Floats:
        """Of the log of the evidence's likelihood, in the weights."""
        evidence, known = self._evidence, self._known[:, :-2]
        plain = known[:, : self._points.plain]
        excess = self._pulls[:, None] * self._pulls - self._precision
        alike = excess * self._likeness
        drawn = alike * self._likeness
        curves = self._curved * np.einsum("ij,ij->j", known, excess @ known)
        spread = np.einsum("ij,ij->j", plain, drawn @ plain) - drawn.sum(axis=0) @ (plain * plain)
        repeats = evidence.residuals @ evidence.residuals / self.noise - evidence.freedom
        variances = [
            curves.sum(),
            self._smooth * alike.sum(),
            self._own * excess.trace(),
            self.noise * np.vdot(excess, evidence.errors) + repeats,
        ]
        curves[: len(spread)] += 2 * _FALL * self._smooth * spread
        return np.asarray(np.concatenate([np.bincount(self._points.owners, curves), variances]) / 2)

    def _step(self, last: Floats) -> Floats:
        """Uphill, by less than the last step if that went too far."""
        gradient = self.gradient() - (self.weights - self._first) / _DOUBT**2
        stride = np.where(gradient * last < 0, abs(last) / 2, 1.5 * abs(last)) + 0.15
        return np.asarray(stride.clip(max=_STRIDE) * gradient / np.sqrt(gradient**2 + 0.5))

    def _tails(self, likeness: Floats) -> Floats | float:
        """What spikes add to the effects of points that are this like the known ones."""
        return self._spikes.added(1 - likeness) / self._evidence.unit if self._spikes else 0

    def of_known(self) -> tuple[Floats, Floats]:
        """The known points' means, and the deviations of their differences from the best few."""
        trials = self._evidence.trials
        # A configuration's effect takes in its own spikes, as its trials grow in number.
        trust = _RARE / (_RARE + np.bincount(trials.owners)) if trials else 0
        means = self._usual + self._tails(self._likeness) * trust
        top = means.argsort(kind="stable")[:5]
        shared = self._prior[top].mean(axis=0)
        variance = self._prior.diagonal() - 2 * shared + shared[top].mean()
        return means, self._deviation(variance, self._prior - shared)

    def dissenters(self, means: Floats) -> list[int]:
        """Up to two known points that clearly beat these means, and so may well be the best."""
        errors = np.sqrt(self.noise * self._evidence.errors.diagonal())
        gains = self._usual - self._evidence.effects  # Having had no spike yet is no gain.
        surprise = np.where(means - gains < means.min() + errors, gains / errors, 0)
        return [place for place in (-surprise).argsort(kind="stable")[:2] if surprise[place] > 1]

    def forecast(self, points: Floats) -> tuple[Floats, Floats]:
        """New points' means, and the deviations of their differences from the best known one."""
        new = self._lifted(self._points.features(points))
        cross, likeness = self._kernels(new, self._basis)
        variance = self._curved * np.einsum("ij,ij->i", new[:, :-2], new[:, :-2])
        variance += self._smooth + 1 + self._at_anchor[self._anchor] - 2 * cross[:, self._anchor]
        means = cross @ self._pulls + self._tails(likeness)
        return means, self._deviation(variance, cross - self._at_anchor)

    def _deviation(self, variance: Floats, cross: Floats) -> Floats:
        explained = np.einsum("ij,ij->i", cross @ self._precision, cross)
        return np.asarray(np.sqrt(abs(variance - explained)))

    def covariance(self, points: Floats) -> Floats:
        """Of new points' differences from the best known one."""
        new = self._lifted(self._points.features(points))
        cross, among = self._kernels(new, self._basis)[0], self._kernels(new, self._facing(new))[0]
        shared = cross[:, self._anchor] - self._at_anchor[self._anchor] / 2
        cross -= self._at_anchor
        return np.asarray(among - shared - shared[:, None] - cross @ self._precision @ cross.T)

    @property
    def interacting(self) -> bool:
        """Whether the smooth function clearly outweighs the parameters' separate curves."""
        return bool(self._smooth > _INTERACTING * self._curved)

    @property
    def redundancy(self) -> Floats:
        """Near 1 for a known point whose trials tell nothing that the others' do not."""
        return np.asarray(
            self.noise * np.einsum("ij,ij->i", self._precision, self._evidence.errors)
        )
