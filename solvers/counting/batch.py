"""The evaluator of every counted solver: one compiled call measures a whole batch.

A solver is a module with a compiled `solve(state)`. It calls `step` for each recursive call, and
leaves its answer in the state. If hardness is not the calls, it has its own `hardness` too.
"""

import mmap
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, cast

import numpy as np
from numba import njit, types

from hardgraph.bitset import widen
from hardgraph.compiler import inlined, kernel
from hardgraph.graph import Rows, words
from hardgraph.solvers.counting import steps
from hardgraph.solvers.counting.state import SCRATCH, State, StateType, advance, layout
from hardgraph.solvers.counting.steps import STRIDE, calls, must_stop, pass_on_exception
from hardgraph.solvers.counting.table import TABLE_BYTES, forget
from hardgraph.target import Caps, Measurement, Measurements, Outcome, Stop


class Result(NamedTuple):
    """What a solver left in its state."""

    outcome: Outcome
    cost: int
    hardness: float
    calls: int
    best: int
    chosen: int
    marked: int


RESULT = 4
"""How many sets hold the fields of a `Result` from `calls` on."""


@inlined
def _begin(state: State, index: int) -> None:
    state.rows = advance(state.graphs, index * state.n)
    state.best = state.steps = 0
    state.chosen = state.marked = state.skipped = state.nobody
    state.limit = min(state.caps[index], state.max_steps)
    state.checkpoint = min(state.limit, STRIDE)
    forget(state)


@inlined
def _record(state: State, index: int, finished: bool) -> None:
    cap = state.caps[index]
    if finished and state.steps <= cap:
        state.outcome[index], state.cost[index] = Outcome.FINISHED.value, state.steps
    elif state.max_steps <= cap:
        state.outcome[index], state.cost[index] = Outcome.LIMIT.value, state.steps
    else:
        state.outcome[index], state.cost[index] = Outcome.ABANDONED.value, max(cap + 1, 0)
    result = advance(state.results, index * RESULT)
    result[0], result[1] = calls(state), widen(state.nobody, state.best)
    result[2], result[3] = state.chosen, state.marked


@njit  # type: ignore[untyped-decorator]
def _finishes(solver: Any, state: State) -> bool:
    """Apart from the batch's loop, where Numba on Python 3.13 would catch only the first Halt."""
    try:
        solver.solve(state)
    except Exception:  # Numba cannot name Halt here, and solvers raise nothing else.
        return False
    return True


@cache
def _kernel(solver: str) -> Any:
    # Numba caches a closure over a module, but never one over a compiled function.
    module = import_module(solver)
    judge = module if hasattr(module, "hardness") else steps

    def measure(state: State, size: int) -> int:
        """Measure the first `size` graphs, and say how many were done before a stop."""
        state.stopped = 0
        unwatched = 0
        for index in range(size):
            _begin(state, index)
            finished = _finishes(module, state)
            state.hardness[index] = judge.hardness(state, finished)
            unwatched += state.steps + state.n
            if unwatched > STRIDE and not state.stopped:
                unwatched = 0
                must_stop(state)
            if state.stopped:
                pass_on_exception(state.stopped)
                return index
            _record(state, index, finished)
        return size

    measure.__module__ = solver  # Files the kernel under a hash of the solver's sources.
    return kernel(measure)


@cache
def _compiled(solver: str, width: int) -> Callable[[int, int], int]:
    """The machine code itself, since Numba's dispatch on types would cost more than a graph."""
    entry = _kernel(solver).compile((StateType(width), types.int64))
    return cast(Callable[[int, int], int], entry)


class BatchEvaluator:
    """Owns the memory that the state points to."""

    def __init__(
        self,
        solver: str,
        n: int,
        stop: Stop,
        explain: Callable[[Result], Measurement],
        **settings: int,
    ) -> None:
        self._n, self._stop, self._explain = n, stop, explain
        self._words = 1 << (words(n) - 1).bit_length()
        self._measure = _compiled(solver, 64 * self._words)
        self._state = np.zeros((), layout(64 * self._words))
        self._address = self._state.ctypes.data
        everyone = np.frombuffer((2**n - 1).to_bytes(8 * self._words, "little"), np.uint64)
        # The system zeroes each page when it is first touched, so the unused ones are free.
        sets = TABLE_BYTES + 8 * SCRATCH * self._words
        self._memory = np.frombuffer(mmap.mmap(-1, sets + 8 * SCRATCH, mmap.MAP_PRIVATE), np.uint8)
        table = self._memory.ctypes.data
        places = {"table": table, "sets": table + TABLE_BYTES, "numbers": table + sets}
        for name, value in dict(settings, n=n, everyone=everyone, stop=id(stop), **places).items():
            self._state[name] = value
        self._reserve(1)

    def __call__(self, graphs: Rows, caps: Caps) -> Measurements:
        done = 0
        if not self._stop():
            size = len(graphs)
            own_graphs, own_caps, _, _, _ = self._views.get(size) or self._view(size)
            own_graphs[...] = graphs
            own_caps[...] = caps
            done = self._measure(self._address, size)
        _, _, hardness, cost, outcome = self._views.get(done) or self._view(done)
        return Measurements(hardness, cost, outcome, self._whole)

    def _reserve(self, size: int) -> None:
        self._views: dict[int, tuple[Any, ...]] = {}
        self._arrays: dict[str, Any] = {
            "graphs": np.zeros((size, self._n, self._words), np.uint64),
            "caps": np.zeros(size, np.int64),
            "hardness": np.zeros(size, np.float64),
            "cost": np.zeros(size, np.int64),
            "outcome": np.zeros(size, np.int8),
            "results": np.zeros((size, RESULT, self._words), np.uint64),
        }
        for name, array in self._arrays.items():
            self._state[name] = array.ctypes.data

    def _view(self, size: int) -> tuple[Any, ...]:
        """The arrays cut to a batch's size, which is kept since slicing costs more than a graph."""
        if size > len(self._arrays["caps"]):
            self._reserve(size)
        graphs, *others, _ = (array[:size] for array in self._arrays.values())
        self._views[size] = (graphs[:, :, : words(self._n)], *others)
        return self._views[size]

    def _whole(self, index: int) -> Measurement:
        _, _, hardness, cost, outcome, results = (array[index] for array in self._arrays.values())
        exact = (int.from_bytes(part, "little") for part in results)
        return self._explain(Result(Outcome(outcome), int(cost), float(hardness), *exact))
