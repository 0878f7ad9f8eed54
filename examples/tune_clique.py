"""Find the graphs that make a clique solver slow, and then the settings that fix it."""

import hardgraph


def largest_clique(graph, order="given", pivot=False, bound=False):
    best = []

    def extend(clique, candidates):
        nonlocal best
        best = max(best, clique, key=len)
        skipped = graph[candidates[0]] if pivot and candidates else ()
        for v in [v for v in candidates if v not in skipped]:
            if bound and len(clique) + len(candidates) <= len(best):
                return
            candidates = [u for u in candidates if u != v]
            extend([*clique, v], [u for u in candidates if u in graph[v]])

    sign = {"given": 0, "sparse first": 1, "dense first": -1}[order]
    extend([], sorted(graph, key=lambda v: sign * graph.degree[v]))
    return best


# Since it names its problem, a setting that gave a wrong answer would be ruled out.
solver = hardgraph.Function(largest_clique, problem="clique", measure="steps")
hard = hardgraph.search(solver, n=9, budget=200, keep=16, seed=1)

space = {"order": ["given", "sparse first", "dense first"], "pivot": bool, "bound": bool}
result = hardgraph.tune(solver, hard, space=space, budget=100, seed=1)
print(result.best, *result.summary, sep="\n")

# Only a fresh search says what the tuned solver's worst case is.
again = hardgraph.search(result.tuned, n=9, budget=200, seed=2)
print(f"Hardest found: {hard.best.hardness:,} steps before, and {again.best.hardness:,} after.")
