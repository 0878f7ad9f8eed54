"""Telling wrong answers from right ones, so that a solver cannot get faster by being wrong."""

from collections.abc import Callable
from functools import cache

from hardgraph.graph import Graph
from hardgraph.solvers import problems
from hardgraph.solvers.comparing import Sense
from hardgraph.target import Answer

_TOLERANCE = 1e-4
"""Relative. Two right runs of a MIP solver may differ by about this much."""


class Referee:
    """Holds answers against the reference solver's, or else against the best one so far."""

    def __init__(self, problem: str, graph: Callable[[int], Graph | None]) -> None:
        known = problems.PROBLEMS.get(problem)
        self._sense: Sense = known.sense if known else "minimise"
        self._best: dict[int, Answer] = {}
        self._answered: set[int] = set()

        @cache
        def truth(instance: int) -> Answer | None:
            solved = None if (one := graph(instance)) is None else problems.solve(problem, one)
            return None if solved is None else solved.answer

        self._truth = truth

    def fault(self, instance: int, answer: Answer | None, *, optimal: bool) -> str | None:
        """Unless it claims to be `optimal`, an answer is wrong only if it is impossible."""
        if answer is None:
            return "it gave none, though other trials did." if self._owed(instance) else None
        self._answered.add(instance)
        truth = self._truth(instance)
        if self._sense == "decide":
            wrong = truth is not None and answer != truth
        elif truth is None:
            truth = self._best.setdefault(instance, answer)
            if self._excess(answer, truth) < 0:
                self._best[instance] = answer
            wrong = optimal and self._excess(answer, truth) > 0
        else:
            wrong = (excess := self._excess(answer, truth)) < 0 or (optimal and excess > 0)
        return f"it gave {answer}, where another solver gave {truth}." if wrong else None

    def _owed(self, instance: int) -> bool:
        """A solver need not print answers at all, and may say no in words that cannot be read."""
        if not self._answered or instance in self._answered:
            return instance in self._answered
        return self._sense != "decide" or bool(self._truth(instance))

    def _excess(self, answer: Answer, truth: Answer) -> float:
        if abs(answer - truth) <= _TOLERANCE * max(1, abs(truth)):
            return 0
        return answer - truth if self._sense == "minimise" else truth - answer
