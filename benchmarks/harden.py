"""What `hardgraph harden` does to the worst case, and what it costs on ordinary graphs.

The audit is one more search of the solver that was kept, with another seed and no starting graphs.
The factor is that of the worse of the two, so a worst case that the loop missed counts against it.
"""

import argparse
from typing import Any

import hardgraph
from benchmarks.common import FIRST_SEED, figure, print_header, print_row

COLOURING = "3-coloring/configurable"
CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "colouring": (COLOURING, {"n": 50}),
    "no-peeling": (COLOURING, {"n": 50, "parameters": {"peeling": "off"}}),
    "scip": ("independent-set/scip", {"n": 36, "rounds": 2, "budget": 150, "trials": 300}),
}


def row(case: str, seed: int) -> list[object]:
    target, settings = CASES[case]
    result = hardgraph.harden(target, seed=seed, **settings)
    first, kept, n = result.rounds[0], result.rounds[result.best_round], settings["n"]
    audit = hardgraph.search(result.hardened, n, budget=result.request["budget"], seed=seed).best
    costs = first.worst, kept.worst, audit, first.ordinary, kept.ordinary
    before, after, audited, *ordinary = ("≥ " * (not c.exact) + figure(c.hardness) for c in costs)
    factor = first.worst.hardness / max(kept.worst.hardness, audit.hardness)
    by_round = (one for one in result.rounds[1:] if one.same_as is None)
    return [
        f"{case}, n={n}",
        seed,
        before,
        ", ".join(figure(one.worst.hardness) for one in by_round),
        after,
        audited,
        f"{figure(factor)}x" if result.best_round else "no gain",
        " → ".join(ordinary),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=FIRST_SEED, help="the first seed")
    parser.add_argument("--seeds", type=int, default=3, help="how many for each case")
    parser.add_argument("--case", choices=CASES, action="append", help="by default, all")
    options = parser.parse_args()
    print("Colouring is in recursive calls, and SCIP in CPU seconds.\n")
    worst = "Worst case, first", "Each hardened solver", "Kept", "Audit", "Factor"
    print_header("Case", "Seed", *worst, "Ordinary mean")
    for case in options.case or CASES:
        for seed in range(options.seed, options.seed + options.seeds):
            print_row(row(case, seed))


if __name__ == "__main__":
    main()
