"""Other tuners, each in a process of its own that asks for trials over its pipes.

A peer reads one line of JSON that sets the task. It writes `trial INSTANCE SEED VALUES` and reads
a cost, again and again, and ends with `best SECONDS VALUES`. A choice goes by its place.
"""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tuning.scenarios import Scenario
from hardgraph.tuning.conditions import parse
from hardgraph.tuning.space import Parameter, Space
from hardgraph.tuning.trial import Configuration

PEERS = ("irace", "optuna", "smac")
_HERE = Path(__file__).parent


def _described(space: Space, parameter: Parameter) -> dict:
    described = parameter.model_dump(include={"name", "kind", "low", "high", "log", "default"})
    if choices := parameter.choices:
        described["choices"] = [str(place) for place in range(len(choices))]
        if parameter.default is not None:
            described["default"] = str(choices.index(parameter.default))
    if parameter.condition:
        [name], holds = parameter.parents, parse(parameter.condition).holds
        values = enumerate(space.parameter(name).choices)
        described |= {"parent": name, "among": [str(i) for i, one in values if holds({name: one})]}
    return described


def _configuration(space: Space, text: str) -> Configuration:
    values = json.loads(text)
    return space.build(
        lambda one, _: (
            one.choices[int(values[one.name])] if one.choices else one.value(values[one.name])
        )
    )


def accepts(tuner: str, budget: int, scenario: Scenario) -> bool:
    """irace refuses fewer than 300 trials for 8 parameters or more, and 504 for 16 to 31."""
    size = len(scenario.space.parameters)
    return tuner != "irace" or size < 8 or budget >= (300 if size < 16 else 504)


def run_peer(
    peer: str, scenario: Scenario, budget: int, seed: int, python: str
) -> tuple[Configuration, float, float]:
    """Its winner, the CPU seconds of its own work once loaded, and the cost of its trials."""
    space, trials, spent = scenario.space, 0, 0.0
    task = {
        "parameters": [_described(space, one) for one in space.parameters],
        "instances": scenario.training,
        "deterministic": scenario.deterministic,
        "budget": budget,
        "seed": seed,
    }
    script = (
        ["Rscript", _HERE / "peer_irace.R"]
        if peer == "irace"
        else [python, _HERE / f"peer_{peer}.py"]
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(script, cwd=folder, env=environment, **pipes) as child,
    ):
        print(json.dumps(task), file=child.stdin, flush=True)
        for line in child.stdout:
            if line.startswith("trial "):
                _, instance, trial_seed, values = line.split(" ", 3)
                score = scenario.score(
                    _configuration(space, values), int(instance), int(trial_seed), None
                )
                trials, spent = trials + 1, spent + score.seconds
                print(score.cost, file=child.stdin, flush=True)
            elif line.startswith("best ") and trials <= budget:
                _, seconds, values = line.split(" ", 2)
                return _configuration(space, values), float(seconds), spent
    raise RuntimeError(f"{peer} gave no winner within its budget, after {trials} trials.")
