"""A Gaussian process that forecasts a configuration's effect from its point.

The effect is a sum of one curve for each parameter, plus a smooth function of them all (Matérn
5/2), plus a little of its own. Each parameter's relevance is learnt, and scales both.

The level of all effects is uncertain and of no interest, so deviations are those of differences.
"""

import numpy as np

from hardgraph.tuning.methods.guided.evidence import Evidence, inverse
from hardgraph.tuning.methods.guided.points import Floats, Points
from hardgraph.tuning.methods.guided.spikes import Spikes

_DOUBT = 1.5
"""The deviation of each weight's log before any trial."""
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
        first = _first_weights(points.size)
        weights, step = np.array(last) if last else (first, np.full(len(first), _STRIDE))
        self._fit(weights)
        for _ in range(1 if last else 3):
            step = self._step(step)
            self._fit((self.weights + step).clip(-12, 5))
        self.fit: list[list[float]] = np.round([self.weights, step], 2).tolist()
        self._usual = self._prior @ self._pulls
        self._spikes = evidence.trials and Spikes(
            evidence.trials,
            evidence.unit * (self._usual - self._own * self._pulls),
            1 - self._matern,
        )
        self._anchor = int(self._usual.argmin())
        self._at_anchor = self._prior[self._anchor].copy()
        self._at_anchor[self._anchor] -= self._own

    def _fit(self, weights: Floats) -> None:
        self.weights, self.relevance = weights, np.exp(weights[:-4])
        self._curved, self._smooth, self._own, self.noise = np.exp(weights[-4:]).tolist()
        self._scales = np.sqrt(self.relevance)[self._points.owners]
        self._known = self._features * self._scales
        self._curves, self._matern, self._slope = self._kernels(self._known, self._known)
        self._prior = self._covariance(self._curves, self._matern)
        self._prior.flat[:: len(self._prior) + 1] += self._own
        self._precision = inverse(self._prior + self.noise * self._evidence.errors)
        self._pulls = self._precision @ self._evidence.effects

    def _kernels(self, these: Floats, those: Floats) -> tuple[Floats, Floats, Floats]:
        """The curves' kernel, Matérn's, and the latter's slope in squared distance over -5/6."""
        plain = self._points.plain
        bends = these[:, plain:] @ those[:, plain:].T
        these, those = these[:, :plain], those[:, :plain]
        products = these @ those.T
        squares = 5 * (these**2).sum(axis=1)[:, None] + 5 * (those**2).sum(axis=1) - 10 * products
        distances = np.sqrt(abs(squares))
        fall = np.exp(-distances)
        slope = (1 + distances) * fall
        return products + bends, slope + squares * fall / 3, slope

    def _covariance(self, curves: Floats, matern: Floats) -> Floats:
        return np.asarray(self._curved * curves + self._smooth * matern + 1)

    def gradient(self) -> Floats:
        """Of the log of the evidence's likelihood, in the weights."""
        evidence, known, plain = self._evidence, self._known, self._known[:, : self._points.plain]
        excess = (np.outer(self._pulls, self._pulls) - self._precision) / 2
        drawn = excess * self._slope * (5 / 3 * self._smooth)
        each = self._curved * (known * (excess @ known)).sum(axis=0)
        each[: plain.shape[1]] += (plain * (drawn @ plain)).sum(axis=0) - drawn.sum(
            axis=1
        ) @ plain**2
        repeats = (evidence.residuals @ evidence.residuals / self.noise - evidence.freedom) / 2
        variances = [
            self._curved * np.vdot(excess, self._curves),
            self._smooth * np.vdot(excess, self._matern),
            self._own * excess.trace(),
            self.noise * np.vdot(excess, evidence.errors) + repeats,
        ]
        return np.concatenate([np.bincount(self._points.owners, each), variances])

    def _step(self, last: Floats) -> Floats:
        """Uphill, by less than the last step if that went too far."""
        gradient = self.gradient() - (self.weights - _first_weights(self._points.size)) / _DOUBT**2
        stride = np.where(gradient * last < 0, abs(last) / 2, 1.5 * abs(last)) + 0.15
        return np.asarray(stride.clip(max=_STRIDE) * gradient / np.sqrt(gradient**2 + 0.5))

    def _tails(self, matern: Floats) -> Floats | float:
        """What spikes add to the effects of points that are this like the known ones."""
        return self._spikes.added(1 - matern) / self._evidence.unit if self._spikes else 0

    def of_known(self) -> tuple[Floats, Floats]:
        """The known points' means, and the deviations of their differences from the best few."""
        trials = self._evidence.trials
        # A configuration's effect takes in its own spikes, as its trials grow in number.
        trust = _RARE / (_RARE + np.bincount(trials.owners)) if trials else 0
        means = self._usual + self._tails(self._matern) * trust
        top = means.argsort(kind="stable")[:5]
        shared = self._prior[top].mean(axis=0)
        variance = self._prior.diagonal() - 2 * shared + shared[top].mean()
        return means, self._deviation(variance, self._prior - shared)

    def forecast(self, points: Floats) -> tuple[Floats, Floats]:
        """New points' means, and the deviations of their differences from the best known one."""
        new = self._points.features(points) * self._scales
        curves, matern, _ = self._kernels(new, self._known)
        cross = self._covariance(curves, matern)
        variance = self._curved * (new**2).sum(axis=1) + self._smooth + 1
        variance += self._at_anchor[self._anchor] - 2 * cross[:, self._anchor]
        return cross @ self._pulls + self._tails(matern), self._deviation(
            variance, cross - self._at_anchor
        )

    def _deviation(self, variance: Floats, cross: Floats) -> Floats:
        return np.asarray(np.sqrt(abs(variance - ((cross @ self._precision) * cross).sum(axis=1))))

    def covariance(self, points: Floats) -> Floats:
        """Of new points' differences from the best known one."""
        new = self._points.features(points) * self._scales
        cross = self._covariance(*self._kernels(new, self._known)[:2])
        shared = cross[:, self._anchor]
        among = (
            self._covariance(*self._kernels(new, new)[:2])
            + self._at_anchor[self._anchor]
            - shared
            - shared[:, None]
        )
        cross = cross - self._at_anchor
        return np.asarray(among - cross @ self._precision @ cross.T)

    @property
    def redundancy(self) -> Floats:
        """Near 1 for a known point whose trials tell nothing that the others' do not."""
        return np.asarray(self.noise * (self._precision * self._evidence.errors).sum(axis=1))
