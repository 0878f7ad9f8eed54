"""Optuna's TPE with its Wilcoxon pruner, as its manual advises for a mean over instances."""

import json
import random
import time
import warnings
from statistics import fmean

import optuna
import scipy.stats  # noqa: F401  The pruner loads it, which is not to be timed.

INSTANCES = 10
"""With all the training instances, a budget of hundreds would try a handful of configurations."""

warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)
task = json.loads(input())
rng, left = random.Random(task["seed"]), task["budget"]
seeds = {one: rng.randrange(2**31) for one in rng.sample(range(task["instances"]), INSTANCES)}
complete = []


def suggest(trial):
    values = {}
    for one in task["parameters"]:
        name, ends = one["name"], (one["low"], one["high"])
        if "parent" in one and values.get(one["parent"]) not in one["among"]:
            continue
        if "choices" in one:
            values[name] = trial.suggest_categorical(name, one["choices"])
        elif one["kind"] == "integer":
            values[name] = trial.suggest_int(name, *map(int, ends), log=one["log"])
        else:
            values[name] = trial.suggest_float(name, *ends, log=one["log"])
    return values


def objective(trial):
    global left
    values, costs = suggest(trial), []
    for instance in rng.sample(list(seeds), len(seeds)):
        costs.append(float(input(f"trial {instance} {seeds[instance]} {json.dumps(values)}\n")))
        trial.report(costs[-1], instance)
        if not (left := left - 1):
            study.stop()
        if not left or trial.should_prune():
            break
    if len(costs) == len(seeds):
        complete.append((fmean(costs), trial.number, values))
    return fmean(costs)


start = time.process_time()
study = optuna.create_study(
    sampler=optuna.samplers.TPESampler(seed=task["seed"]),
    pruner=optuna.pruners.WilcoxonPruner(p_threshold=0.1),
)
study.enqueue_trial(
    {p["name"]: p["default"] for p in task["parameters"] if p["default"] is not None}
)
study.optimize(objective)
# Its own best trial may be one that was pruned after a few easy instances.
print("best", time.process_time() - start, json.dumps(min(complete)[2]))
