import math
from random import Random

import numpy as np
import pytest
from scipy import stats

from hardgraph.tuning.declared import as_space
from hardgraph.tuning.methods.guided import rounds
from hardgraph.tuning.methods.guided.evidence import Evidence
from hardgraph.tuning.methods.guided.points import Points
from hardgraph.tuning.methods.guided.surrogate import Surrogate

SPACE = as_space(
    {
        "x": (0.0, 1.0),
        "k": (1, 6),
        "mode": ["a", "b", "c"],
        "size": {"range": (1.0, 100.0), "log": True, "when": "mode == 'b' | k > 4"},
    }
)


def test_settled_points_are_those_of_their_configurations():
    points, raw = Points(SPACE), np.random.default_rng(0).random((50, 4))
    built = [points.of(points.configuration(one)) for one in raw]
    np.testing.assert_allclose(points.settled(raw), built, atol=1e-6)


def test_the_gradient_is_that_of_the_likelihood():
    rng, points = np.random.default_rng(0), Points(SPACE)
    evidence = Evidence(rng.normal(size=12), np.eye(12), rng.normal(size=24), 9)
    model = Surrogate(points, points.settled(rng.random((12, 4))), evidence, [])
    weights, gradient = model.weights, model.gradient()

    def likelihood(weights):
        model._fit(weights)
        normal = stats.multivariate_normal(cov=model._prior + model.noise * evidence.errors)
        repeats = (evidence.residuals**2).sum() / model.noise + evidence.freedom * weights[-1]
        return normal.logpdf(evidence.effects) - repeats / 2

    slopes = [(likelihood(weights + h) - likelihood(weights - h)) / 2e-4 for h in 1e-4 * np.eye(8)]
    np.testing.assert_allclose(gradient, slopes, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_rare_long_trials_count_in_full(tuner, seed):
    def solve(values, instance, seed):
        luck = Random(f"{seed} {values}")
        risky = 200 if luck.random() < 0.1 else 1
        return (risky if values["risky"] else 3) * math.exp(values["x"] + luck.gauss(0, 0.1))

    tuned = tuner(solve, {"risky": bool, "x": (0.0, 1.0)}, budget=300, seed=seed).run()
    assert not tuned.best["risky"]


def test_a_worst_case_is_taken_over_every_instance(tuner):
    def solve(values, instance, seed):
        return 1 + (100 * (1 - values["x"]) if instance == 7 else 5 * values["x"])

    options = {"cost": "max", "deterministic": True, "budget": 500}
    tuned = tuner(solve, {"x": (0.0, 1.0), "y": (0.0, 1.0)}, 30, **options).run()
    assert tuned.best_trials == 30
    assert tuned.cost < 6.1


def test_resuming_fits_no_model_again(tuner, monkeypatch):
    results = tuner(budget=100).results()
    monkeypatch.setattr(rounds, "Surrogate", None)
    assert tuner(budget=100).run(results[-1].model_copy(update={"finished": False})) == results[-1]


def test_batches_keep_cores_busy(tuner):
    made = tuner(budget=300)
    made.run()
    assert len(made.widths) < 25
