"""What a decision reads of SCIP's current node."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hardgraph.branching.light import scip
from hardgraph.compiler import helper
from hardgraph.rows import ONE

Vertices: TypeAlias = NDArray[np.uint64]
"""A set of vertices, as one of the graph's rows is."""


@helper
def has(vertices: Vertices, v: int) -> bool:
    return bool(vertices[v >> 6] >> np.uint64(v & 63) & ONE)


@helper
def toggle(vertices: Vertices, v: int) -> None:
    vertices[v >> 6] ^= ONE << np.uint64(v & 63)


@helper
def unchanged(model: int, variables: NDArray[np.intp]) -> bool:
    """Whether these are still SCIP's variables. Pricers and some constraints add more."""
    if scip.variable_count(model) != len(variables):
        return False
    now = scip.variables(model)
    for j in range(len(variables)):  # noqa: SIM110
        if scip.pointer_at(now, j) != variables[j]:
            return False
    return True


@helper
def mark_free(variables: NDArray[np.intp], variable: NDArray[np.int64], free: Vertices) -> None:
    """Put into an empty set the vertices that are not fixed at this node."""
    for v in range(len(variable)):
        if scip.upper(variables[variable[v]]) - scip.lower(variables[variable[v]]) > 0.5:
            toggle(free, v)
