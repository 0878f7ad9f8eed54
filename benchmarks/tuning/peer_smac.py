"""SMAC3's facade for algorithm configuration, with its defaults."""

import json
import time
import warnings

from ConfigSpace import Categorical, ConfigurationSpace, Float, InCondition, Integer
from smac import AlgorithmConfigurationFacade, Scenario

warnings.simplefilter("ignore")
task = json.loads(input())
space = ConfigurationSpace(seed=task["seed"])
for one in task["parameters"]:
    name, default = one["name"], one["default"]
    if "choices" in one:
        ordered = one["kind"] == "ordinal"
        space.add(Categorical(name, one["choices"], default=default, ordered=ordered))
    else:
        kind, number = (Integer, int) if one["kind"] == "integer" else (Float, float)
        ends = number(one["low"]), number(one["high"])
        space.add(kind(name, ends, default=default, log=one["log"]))
    if "parent" in one:
        space.add(InCondition(space[name], space[one["parent"]], one["among"]))


def as_json(configuration):
    return json.dumps({name: str(value) for name, value in dict(configuration).items()})


def target(configuration, instance, seed=0):
    return float(input(f"trial {instance} {seed} {as_json(configuration)}\n"))


start = time.process_time()
instances = [str(one) for one in range(task["instances"])]
scenario = Scenario(
    space,
    deterministic=task["deterministic"],
    instances=instances,
    instance_features={one: [float(one)] for one in instances},  # As its examples do.
    n_trials=task["budget"],
    seed=task["seed"],
)
best = AlgorithmConfigurationFacade(scenario, target, logging_level=40, overwrite=True).optimize()
print("best", time.process_time() - start, as_json(best))
