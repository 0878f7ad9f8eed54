import networkx as nx
import numba
import numpy as np
import pytest

from hardgraph import Graph
from hardgraph.branching import light
from hardgraph.branching.families import Family
from hardgraph.mip.program import Program
from hardgraph.mip.settings import ScipSettings

scip = pytest.importorskip("pyscipopt")

from hardgraph.branching.light import scip as c  # noqa: E402
from hardgraph.branching.light.conflicts import conflicts  # noqa: E402
from hardgraph.branching.light.lookahead import everyone, refute, refute_taking, remainder  # noqa: E402
from hardgraph.branching.plugin import include  # noqa: E402


def at_branchings(program, look, nodes=1):
    """What `look(model)` gives at each of the first branchings."""
    model = ScipSettings(separating="off", heuristics="off", presolving="off").new_model()
    program.load(model)
    model.setParam("limits/nodes", nodes)
    seen = []
    plugin = include(
        model, lambda _: lambda: seen.append(look(model)) or scip.SCIP_RESULT.DIDNOTRUN
    )
    model.optimize()
    plugin.check()
    assert seen
    return seen


@pytest.mark.parametrize("problem", ["independent-set", "vertex-cover"])
def test_the_conflict_graph_is_the_input_graph(problem):
    graph = Graph.from_networkx(nx.gnp_random_graph(70, 0.15, seed=1))

    def edges(model):
        found = conflicts(c.address(model))
        names = {one.ptr(): int(one.name[3:]) for one in model.getVars(transformed=True)}
        vertex = np.array([names[pointer] for pointer in found.variables[found.variable]])
        return Graph(graph.n, vertex[Graph.from_rows(found.rows).pairs])

    assert at_branchings(Program.of_graph(graph, problem), edges)[0] == graph


def test_a_proof_is_found_exactly_when_no_set_gains_more():
    @numba.njit
    def proves(graph, v, need, steps):
        if v < 0:
            return refute(graph, everyone(graph), need, steps) >= 0
        return refute_taking(graph, everyone(graph), graph.place[v], need, steps) >= 0

    for seed in range(30):
        rng = np.random.default_rng(seed)
        n, size, p = (140, 128, 0.9) if seed < 2 else (rng.integers(25, 140), 25, seed / 40)
        graph = nx.gnp_random_graph(int(n), p, seed=seed)
        weight = np.sort(rng.integers(0, 2 + seed % 3 * 10, n))[::-1]
        free = rng.choice(n, size, replace=False).tolist()
        v = free[0] if seed % 2 else -1
        others = nx.complement(graph.subgraph(set(free) - ({v, *graph[v]} if v >= 0 else set())))
        nx.set_node_attributes(others, dict(enumerate(weight.tolist())), "weight")
        best = float(nx.max_weight_clique(others)[1] + (weight[v] if v >= 0 else 0))

        rows = Graph.from_networkx(graph).to_rows()
        bits = Graph(n + 1, [(n, u) for u in free]).to_rows()[n, : rows.shape[1]].copy()
        rest = remainder(rows, weight.astype(float), bits)
        assert proves(rest, v, best, 10**6)
        assert not proves(rest, v, best - 0.5, 10**6)
        assert not proves(rest, v, best, 0)


def test_the_compiled_rule_chooses_as_the_trained_network_would(untrained):
    torch = pytest.importorskip("torch")
    rule = untrained(lookahead=0)
    network = light.LEARNER.network((), "baseline")
    network.load_state_dict({name: torch.tensor(each) for name, each in rule.weights.items()})
    model = ScipSettings(separating="off", heuristics="off").new_model()
    Family("auction", 40).instance(1).load(model)
    model.setParam("limits/nodes", 30)
    shortfalls = []

    def start(_):
        observe, decide = light.LEARNER.observer(model), rule.prepare()(model)

        def both():
            candidates = model.getLPBranchCands()[0]
            logits = network([observe(candidates)]).tolist()
            result = decide()
            chosen = model.getChildren()[0].getParentBranchings()[0][0]
            place = [one.ptr() for one in candidates].index(chosen.ptr())
            shortfalls.append(max(logits) - logits[place])
            return result

        return both

    plugin = include(model, start)
    model.optimize()
    plugin.check()
    assert len(shortfalls) > 5
    assert max(shortfalls) < 1e-3


def test_features_do_not_depend_on_the_objectives_unit():
    def features(scale):
        rng = np.random.default_rng(0)
        gain = " + ".join(f"{scale * rng.uniform(1, 2)} x{v}" for v in range(20))
        rows = "\n".join(f"x{u} + x{v} <= 1" for u, v in nx.gnp_random_graph(20, 0.4, 1).edges)
        names = " ".join(f"x{v}" for v in range(20))
        text = f"Maximize\n{gain}\nSubject To\n{rows}\nBinary\n{names}\nEnd\n"

        def look(model):
            return light.LEARNER.observer(model)(model.getLPBranchCands()[0])["features"]

        return at_branchings(Program(name="scaled.lp", text=text), look)[0]

    assert features(1) == pytest.approx(features(1024), abs=1e-4)
    assert features(1).std(axis=0).max() > 0.5
