"""The published rules of racing and of ParamILS."""

import pytest

from hardgraph.tuning.declared import as_space


@pytest.mark.parametrize("seed", range(5))
def test_f_race_enters_all_of_a_small_space(tuner, seed):
    space = {"a": list(range(10)), "b": list(range(10))}
    made = tuner(lambda values, *_: sum(values.values()), space, 1, method="f-race", seed=seed)
    assert made.run().configurations == 100


def test_iterated_racing_plans_by_the_parameters_that_are_free(tuner):
    space = as_space(dict.fromkeys("abcdefghijklmnop", (0.0, 1.0)))
    space = space.fixing(dict.fromkeys("efghijklmnop", 0.5))
    made = tuner(lambda values, *_: values["a"], space, method="iterated-race", budget=300)
    made.run()
    assert made.widths[0] == 12 * 5  # irace 3.5 starts so, with four parameters and this budget.


def test_the_first_race_too_ends_after_two_tests_that_drop_nothing(tuner):
    def solve(values, instance, seed):
        return 1 if values["x"] < 0.1 else 1 + values["x"]

    method = {"name": "iterated-race", "elites": 1}
    made = tuner(solve, {"x": (0.0, 1.0)}, method=method, budget=1000)
    made.run()
    entered = made.widths[0] // 5
    tied = sum(trial.configuration["x"] < 0.1 for trial in made.trials[:entered])
    assert made.widths[1:3] == [tied, tied]
    assert made.widths[3] > entered  # The next race's start.


def test_focused_ils_earns_a_bonus_trial_for_each_comparison(tuner):
    space = {f"c{place}": {"choices": [0, 1], "default": 1} for place in range(10)}
    method = {"name": "focused-ils", "random_starts": 0}
    made = tuner(lambda values, *_: 1 + sum(values.values()), space, method=method, budget=300)
    assert made.run().cost == 1  # Ten improvements, for which doubling would need over 1,000.


@pytest.mark.parametrize("name", ["basic-ils", "focused-ils"])
def test_a_parameter_that_wakes_up_has_its_default(tuner, name):
    space = {
        "on": {"choices": bool, "default": False},
        "size": {"range": (1, 1000), "default": 37, "when": "on"},
    }
    for seed in range(3):
        method = {"name": name, "random_starts": 0}
        made = tuner(lambda *_: 1, space, method=method, budget=30, seed=seed)
        made.run()
        assert next(one for one in made.trials if one.number == 2).configuration["size"] == 37
