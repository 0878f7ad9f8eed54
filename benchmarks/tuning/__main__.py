"""The tuning methods beside irace, SMAC3 and Optuna, on instances that none of them saw.

    python -m benchmarks.tuning --peers PYTHON --results FILE

PYTHON is an interpreter that has `smac` and `optuna`. irace needs Debian's `r-cran-irace` and
`r-cran-jsonlite`. Finished rows are kept in FILE, so a second call goes on from there.
The peers run without capping, which under a budget in trials would only save them time.
"""

import argparse
import json
import os
import time
from itertools import zip_longest
from pathlib import Path
from statistics import fmean, median

from scipy import stats

from benchmarks.common import FIRST_SEED, figure, print_header, print_row
from benchmarks.tuning.landscapes import LANDSCAPES
from benchmarks.tuning.peers import PEERS, accepts, run_peer
from benchmarks.tuning.scenarios import MAIN, Scenario
from hardgraph.tuning.methods import DEFAULT, METHODS
from hardgraph.tuning.settings import TuneSettings
from hardgraph.tuning.trial import Configuration
from hardgraph.tuning.tuner import tuning

SCENARIOS = MAIN | LANDSCAPES


def run_ours(
    method: object, scenario: Scenario, budget: int, seed: int
) -> tuple[Configuration, float, float]:
    """The winner, the CPU seconds of the tuner's own work, and the cost of its trials."""
    solving = 0.0

    def runner(trials):
        nonlocal solving
        for place, trial in enumerate(trials):
            start = time.process_time()
            score = scenario.score(trial.configuration, trial.instance, trial.seed, trial.cap)
            solving += time.process_time() - start
            yield place, score

    settings = TuneSettings(method=method, budget=budget, cutoff=scenario.cutoff, seed=seed)
    traits = {"cappable": scenario.cappable, "deterministic": scenario.deterministic}
    start = time.process_time()
    *_, tuned = tuning(settings, scenario.space, scenario.training, runner, **traits)
    return tuned.best, time.process_time() - start - solving, tuned.seconds


def measure(name: str, tuner: str, budget: int, seed: int, python: str) -> dict:
    scenario = SCENARIOS[name]()
    if tuner == "untuned":
        best, own, spent = scenario.space.default, 0, 0
    elif tuner in PEERS:
        best, own, spent = run_peer(tuner, scenario, budget, seed, python)
    else:
        best, own, spent = run_ours(tuner, scenario, budget, seed)
    return {"cost": scenario.test(best), "own": own, "spent": spent, "best": best}


def print_scenario(name: str, rows: dict[tuple[str, int], list[dict]]) -> None:
    print(f"\n{name}: {SCENARIOS[name].__doc__}\n")
    costs = {entry: [row["cost"] for row in each] for entry, each in rows.items()}
    peer = min(
        (one for one in rows if one[0] in PEERS), key=lambda one: fmean(costs[one]), default=None
    )
    print_header(
        "Tuner", "Trials", "Seeds", "Held-out cost, mean", "Median",
        "Over the best peer's (95%)", "Own CPU ms", "Cost of its trials",
    )  # fmt: skip
    for entry, each in rows.items():
        ratio = ""
        if peer and entry != peer and min(len(each), len(rows[peer])) > 1:
            ratio = _ratio(costs[entry], costs[peer])
        own, spent = (fmean(row[field] for row in each) for field in ("own", "spent"))
        middle = map(figure, (fmean(costs[entry]), median(costs[entry])))
        print_row([*entry, len(each), *middle, ratio, figure(1000 * own), figure(spent)])


def _ratio(ours: list[float], theirs: list[float]) -> str:
    """The ratio of the means, with a bootstrap interval over the seeds."""

    def ratio(a, b, axis=-1):
        return a.mean(axis) / b.mean(axis)

    low, high = stats.bootstrap(
        (ours, theirs), ratio, method="percentile", rng=0
    ).confidence_interval
    return f"{fmean(ours) / fmean(theirs):.2f} ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--budget", type=int, default=300)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--scenarios", nargs="+", choices=SCENARIOS, default=list(MAIN))
    parser.add_argument("--tuners", nargs="+", default=["untuned", *METHODS, *PEERS])
    parser.add_argument("--peers", default="python3", metavar="PYTHON")
    parser.add_argument("--results", type=Path, default=Path(os.devnull), metavar="FILE")
    parser.add_argument("--report", action="store_true", help="only show what has been measured")
    options = parser.parse_args()

    entries = [(tuner, 0 if tuner == "untuned" else options.budget) for tuner in options.tuners]
    if DEFAULT.name in options.tuners:
        entries.insert(options.tuners.index(DEFAULT.name), (DEFAULT.name, options.budget // 2))
    for method in set(options.tuners) & set(METHODS):
        run_ours(method, SCENARIOS["synthetic"](), 100, 0)  # Load its libraries, as peers have.
    options.results.open("a").close()
    lines = map(json.loads, options.results.read_text().splitlines())
    known = {tuple(row["key"]): row for row in lines}
    for name in options.scenarios:
        scenario, rows = SCENARIOS[name](), {entry: [] for entry in entries}
        for seed in range(FIRST_SEED, FIRST_SEED + options.seeds):
            for entry in entries:
                key = name, *entry, seed
                if key not in known and not options.report and accepts(*entry, scenario):
                    known[key] = {"key": key, **measure(*key, options.peers)}
                    with options.results.open("a") as results:
                        print(json.dumps(known[key]), file=results)
                if key in known:
                    rows[entry].append(known[key])
        # Times from different hours do not compare, so all winners are timed again, in turn.
        for turn in zip_longest(*rows.values()) if scenario.timed else ():
            for row in filter(None, turn):
                row["cost"] = scenario.test(row["best"])
        print_scenario(name, {entry: each for entry, each in rows.items() if each})


if __name__ == "__main__":
    main()
