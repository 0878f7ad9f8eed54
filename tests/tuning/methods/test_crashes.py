from random import Random

import pytest

from hardgraph.tuning.crashes import covers
from hardgraph.tuning.trial import Score


def switches(default):
    return {name: {"choices": [0, 1, 2]} | default for name in "abcdefgh"}


def reward(values):
    return 20 - sum(values.values())


@pytest.mark.parametrize("default", [{}, {"default": 0}])
@pytest.mark.parametrize("seed", range(3))
def test_a_crash_is_reduced_to_its_cause_which_is_then_forbidden(tuner, method, default, seed):
    def solve(values, instance, seed):
        return None if values["b"] == values["g"] == 2 else reward(values)

    made = tuner(
        solve,
        switches(default),
        method=method,
        budget=400,
        seed=seed,
        starts=[dict.fromkeys("abcdefgh", 2)],
    )
    results = made.results()
    [crash] = results[-1].crashes
    assert (crash.forbidden, crash.detail) == ({"b": 2, "g": 2}, "boom")
    known = next(result.trials for result in results if result.crashes == (crash,))
    later = [*(trial.configuration for trial in made.trials[known:]), results[-1].best]
    assert not any(covers(crash.forbidden, values) for values in later)


def test_a_value_shared_with_the_default_is_part_of_the_cause(tuner):
    def solve(values, instance, seed):
        return None if (values["a"], values["c"]) == (0, 2) else reward(values)

    start = dict.fromkeys("abcdefgh", 0) | {"c": 2}
    tuned = tuner(solve, switches({"default": 0}), budget=300, starts=[start]).run()
    assert [crash.forbidden for crash in tuned.crashes] == [{"a": 0, "c": 2}]
    assert tuned.best["c"] == 2


def test_a_default_that_crashes(tuner, method):
    def solve(values, instance, seed):
        return None if values["d"] == 0 else reward(values)

    tuned = tuner(solve, switches({"default": 0}), method=method, budget=200).run()
    assert [crash.forbidden for crash in tuned.crashes] == [{"d": 0}]
    assert tuned.best["d"]


def test_a_number_is_forbidden_over_a_range(tuner, method):
    def solve(values, instance, seed):
        return None if values["x"] > 0.7 else 2 - values["x"]

    space = {"x": (0.0, 1.0), "y": (0.0, 1.0)}
    tuned = tuner(solve, space, method=method, budget=300, starts=[{"x": 0.9, "y": 0.5}]).run()
    low, high = next(crash.forbidden for crash in tuned.crashes if crash.forbidden)["x"]
    assert 0.7 < low <= 0.9 < high == 1
    assert 0.55 < tuned.best["x"] <= 0.7


def test_a_crash_that_does_not_repeat_forbids_nothing(tuner, method):
    calls = iter(range(1000))
    tuned = tuner(lambda *_: None if next(calls) == 9 else 1, method=method, budget=100).run()
    assert [crash.forbidden for crash in tuned.crashes] == [None]


@pytest.mark.parametrize("broken", range(3))
def test_an_instance_on_which_everything_crashes_is_set_aside(tuner, method, broken):
    def solve(values, instance, seed):
        return None if instance == broken else 1 + values["k"]

    tuned = tuner(solve, {"k": [3, 1, 0, 2]}, 3, method=method, budget=200).run()
    assert (tuned.best, tuned.cost, tuned.set_aside) == ({"k": 0}, 1, (broken,))
    assert not any(crash.forbidden for crash in tuned.crashes)


@pytest.mark.parametrize("failure", [None, float("nan")])
def test_a_solver_that_never_works_has_no_winner(tuner, method, failure):
    made = tuner(lambda *_: failure, method=method, budget=50)
    made._score = made._score if failure is None else lambda trial: Score(failure)
    tuned = made.run()
    assert tuned.finished
    assert tuned.best is None
    assert tuned.crash_count == tuned.trials


@pytest.mark.parametrize("seed", range(6))
def test_the_winner_never_crashed(tuner, method, seed):
    def solve(values, instance, seed):
        luck = Random(f"{seed} {values}")
        return None if luck.random() < 0.1 else luck.random() + 0.1

    made = tuner(
        solve, method=method, budget=150, seed=seed, runs=1 + seed % 2, deterministic=seed > 3
    )
    tuned = made.run()
    scores = zip(made.trials, made.scores, strict=True)
    assert tuned.trials <= 150
    assert tuned.best not in [
        trial.configuration
        for trial, score in scores
        if score.detail and trial.instance not in tuned.set_aside
    ]
