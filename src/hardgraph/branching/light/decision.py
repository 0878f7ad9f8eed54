"""One branching decision, from SCIP's candidates to its new children, in one compiled call."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pyscipopt import SCIP_RESULT

from hardgraph.branching.light import FEATURES, WIDTH, scip
from hardgraph.branching.light.conflicts import Conflicts, conflicts, taken_at_one
from hardgraph.branching.light.features import describe
from hardgraph.branching.light.lookahead import DEPTH, Stack, needed_gain, refute
from hardgraph.branching.light.node import Vertices, has, mark_free, toggle, unchanged
from hardgraph.branching.rule import Decide, Start, Weights
from hardgraph.compiler import helper, kernel
from hardgraph.errors import TargetError
from hardgraph.graph import Rows
from hardgraph.rows import count_bits

Layers: TypeAlias = NDArray[np.float32]
"""A row for each input of a hidden layer and one for its bias, and last the output's weights."""

_BRANCHED, _CUTOFF, _REDUCED = SCIP_RESULT.BRANCHED, SCIP_RESULT.CUTOFF, SCIP_RESULT.REDUCEDDOM
_PASSED = SCIP_RESULT.DIDNOTRUN
_OUTDATED, _FAILED = -1, -2


def by_weights(weights: Weights, lookahead: int) -> Start:
    """Branch on the candidate that the perceptron scores highest."""
    hidden = [(weights[f"layers.{i}.weight"].T, weights[f"layers.{i}.bias"]) for i in (0, 1)]
    layers = np.vstack([*hidden[0], *hidden[1], weights["layers.2.weight"]])
    return _starter(np.ascontiguousarray(layers), lookahead)


def by_degree(lookahead: int) -> Start:
    """Branch on the candidate with the most free neighbours in the conflict graph."""
    return _starter(np.empty((0, WIDTH), np.float32), lookahead)


def _starter(layers: Layers, lookahead: int) -> Start:
    def start(model: Any) -> Decide:
        address = scip.address(model)
        graph = conflicts(address)

        def decide() -> int:
            nonlocal graph
            # Numba takes arrays several times faster than it takes a tuple of them.
            while (result := _decide(address, *graph, layers, lookahead)) == _OUTDATED:
                graph = conflicts(address)
            if result == _FAILED:
                raise TargetError("SCIP refused the branching rule's decision.")
            return result

        return decide

    # Load the kernels now, before any fork or timing.
    _decide(0, *conflicts(0), layers, lookahead)
    return start


@kernel
def _decide(
    model: int,
    variables: NDArray[np.intp],
    vertex: NDArray[np.int64],
    variable: NDArray[np.int64],
    weight: NDArray[np.float64],
    rows: Rows,
    layers: Layers,
    lookahead: int,
) -> int:
    if not model or not unchanged(model, variables):
        return _OUTDATED
    graph = Conflicts(variables, vertex, variable, weight, rows)
    candidates = _candidates(model)
    if not len(candidates):
        return int(_PASSED)
    free = np.zeros(rows.shape[1], np.uint64)
    mark_free(variables, variable, free)
    if len(layers):
        scores = perceptron(describe(model, graph, free, candidates), layers)
    else:
        scores = _degrees(graph, free, candidates)
    need = needed_gain(model, graph, free) if lookahead and len(weight) else -1.0
    if need >= 0:
        sets = np.empty((2, DEPTH, len(free)), np.uint64)
        stack = Stack(sets[0], sets[1], np.empty(DEPTH), np.empty_like(free))
        result = _reduce(model, graph, free, candidates, scores, need, lookahead, stack)
        if result:
            return result
    done = scip.branch(model, candidates[scores.argmax()], 0, 0, 0) == scip.OKAY
    return _BRANCHED if done else _FAILED


@kernel
def _candidates(model: int) -> NDArray[np.intp]:
    """The fractional variables, of the highest branching priority if the user has set any."""
    array, count = np.zeros(1, np.intp), np.zeros(1, np.int32)
    scip.candidates(model, array.ctypes.data, 0, 0, 0, count.ctypes.data, 0)
    candidates = np.empty(count[0], np.intp)
    for i in range(len(candidates)):
        candidates[i] = scip.pointer_at(array[0], i)
    return candidates


@kernel
def perceptron(features: NDArray[np.float32], layers: Layers) -> NDArray[np.float32]:
    """Each candidate's logit, less the last bias, which is the same for all."""
    scores = np.empty(len(features), np.float32)
    first, second = np.empty(WIDTH, np.float32), np.empty(WIDTH, np.float32)
    for i in range(len(features)):
        _layer(features[i], FEATURES, layers, 0, first)
        _layer(first, WIDTH, layers, FEATURES + 1, second)
        score = np.float32(0)
        for k in range(WIDTH):
            score += second[k] * layers[FEATURES + WIDTH + 2, k]
        scores[i] = score
    return scores


@helper
def _layer(
    inputs: NDArray[np.float32], count: int, layers: Layers, top: int, out: NDArray[np.float32]
) -> None:
    for k in range(WIDTH):
        out[k] = layers[top + count, k]
    for f in range(count):
        value = inputs[f]
        for k in range(WIDTH):
            out[k] += value * layers[top + f, k]
    for k in range(WIDTH):
        out[k] = max(out[k], np.float32(0))


@kernel
def _degrees(graph: Conflicts, free: Vertices, candidates: NDArray[np.intp]) -> NDArray[np.float32]:
    degrees = np.zeros(len(candidates), np.float32)
    for i, candidate in enumerate(candidates):
        v = graph.vertex[scip.index(candidate)]
        if v >= 0:
            for w in range(len(free)):
                degrees[i] += count_bits(graph.rows[v, w] & free[w])
    return degrees


@helper
def _reduce(
    model: int,
    graph: Conflicts,
    free: Vertices,
    candidates: NDArray[np.intp],
    scores: NDArray[np.float32],
    need: float,
    steps: int,
    stack: Stack,
) -> int:
    """Rule out taking the candidates, best first, for as long as proofs are found.

    Returns what to tell SCIP, or 0 if the best one stands, and `scores` is as it was.
    """
    result = 0
    for _ in range(len(candidates)):
        best = 0
        for i in range(len(scores)):
            if scores[i] > scores[best]:
                best = i
        candidate = candidates[best]
        v = graph.vertex[scip.index(candidate)]
        steps = refute(graph, free, v, need, steps, stack) if v >= 0 and has(free, v) else -1
        if steps < 0:
            return result
        if taken_at_one(candidate):
            code = scip.set_upper(model, candidate, 0.0)
        else:
            code = scip.set_lower(model, candidate, 1.0)
        if code != scip.OKAY:
            return _FAILED
        toggle(free, v)
        scores[best], result = -np.inf, _REDUCED
    return _CUTOFF if refute(graph, free, -1, need, steps, stack) >= 0 else result
