"""Proving without an LP that a child holds no better solution, so that it need not be made.

A solution takes at most one vertex of each clique of the conflict graph. So a cover by cliques
bounds its gain, and a short search on such covers bounds it more tightly.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from hardgraph.bitset import WORD, primitive
from hardgraph.branching.light import scip
from hardgraph.branching.light.conflicts import Conflicts
from hardgraph.branching.light.node import Vertices, has, toggle
from hardgraph.compiler import helper, inlined
from hardgraph.graph import Rows
from hardgraph.rows import lowest_bit

DEPTH = 32

_ROUNDING = 1e-9


class Stack(NamedTuple):
    """The search's memory, with a row for each depth."""

    free: Rows
    untried: Rows
    """The vertices that the cover left over. A set that gains enough must take one of them."""
    need: NDArray[np.float64]
    clique: Vertices


@helper
def needed_gain(model: int, graph: Conflicts, free: Vertices) -> float:
    """What the free vertices must gain to beat the best solution, if all else goes its best."""
    if not scip.allows_bounding(model) or scip.is_exact(model):
        return -1.0
    total = size = 0.0
    for j in range(len(graph.variables)):
        variable, v = graph.variables[j], graph.vertex[j]
        cost = scip.objective(variable)
        best = cost * (scip.lower(variable) if cost > 0 else scip.upper(variable))
        forgone = graph.weight[v] if v >= 0 and has(free, v) else 0.0
        total, size = total + best + forgone, size + abs(best) + forgone
    return float(total - scip.cutoff_bound(model) - _ROUNDING * size)


@helper
def refute(graph: Conflicts, free: Vertices, v: int, need: float, steps: int, stack: Stack) -> int:
    """Try to prove that no free vertices gain more than `need`: with v taken, unless it is -1.

    Returns the steps left over, or a negative number if there is no proof.
    """
    rows, weight, words = graph.rows, graph.weight, len(free)
    sets, untried, needs, clique = stack
    for w in range(words):
        sets[0, w] = free[w] & ~rows[v, w] if v >= 0 else free[w]
    if v >= 0:
        toggle(sets[0], v)
    needs[0], depth = need - weight[v] if v >= 0 else need, 0
    while needs[depth] >= 0 and depth + 1 < DEPTH:
        for w in range(words):
            untried[depth, w] = sets[depth, w]
        steps -= words * (1 + _cover(rows, weight, untried[depth], needs[depth], clique))
        if steps < 0:
            break
        u = _last(untried[depth])
        while u < 0:
            if not depth:
                return steps
            depth -= 1
            u = _last(untried[depth])
        toggle(untried[depth], u)
        toggle(sets[depth], u)
        for w in range(words):
            sets[depth + 1, w] = sets[depth, w] & ~rows[u, w]
        needs[depth + 1] = needs[depth] - weight[u]
        depth += 1
    return -1


@inlined
def _cover(
    rows: Rows, weight: NDArray[np.float64], left: Vertices, room: float, clique: Vertices
) -> int:
    """Remove cliques from `left` while their heaviest members fit the room. Count what went."""
    removed, words = 0, len(left)
    for first in range(words):
        while left[first]:
            # A clique's first vertex is its heaviest, since the vertices are in that order.
            room -= weight[64 * first + lowest_bit(left[first])]
            if room < 0:
                return removed
            for w in range(first, words):
                clique[w] = left[w]
            for w in range(first, words):
                word, members = clique[w], np.uint64(0)
                while word:
                    v = 64 * w + lowest_bit(word)
                    members |= word & -word
                    word &= rows[v, w]
                    for later in range(w + 1, words):
                        clique[later] &= rows[v, later]
                    removed += 1
                left[w] ^= members
    return removed


@primitive
def _highest_bit(word: Any) -> Any:
    def emit(builder: Any, word: Any) -> Any:
        return builder.sub(WORD(63), builder.ctlz(word, cgutils.false_bit))

    return types.int64(types.uint64), emit


@inlined
def _last(vertices: Vertices) -> int:
    for w in range(len(vertices) - 1, -1, -1):
        if vertices[w]:
            return 64 * w + int(_highest_bit(vertices[w]))
    return -1
