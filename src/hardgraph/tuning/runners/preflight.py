"""Telling a solver that is broken from one that crashes only on some configurations."""

import random
from collections.abc import Iterator, Sequence
from time import monotonic

from hardgraph.errors import TargetError
from hardgraph.pictures.numbers import counted
from hardgraph.target import Outcome
from hardgraph.tuning.trial import Runner, Score, Trial

_ENOUGH = 32
"""Configurations that all crash. If one in five works, this misjudges once in a thousand times."""
_FEW, _PATIENCE = 8, 15
"""So many are enough once they have taken so many seconds."""


class Preflight:
    """A runner that gives up if the first configurations all crash. It adds no trials."""

    def __init__(self, runner: Runner, name: str, proven: bool) -> None:
        self._runner, self._name, self._proven = runner, name, proven
        self._crashed: dict[int, str] = {}
        self._start = monotonic()

    def __call__(self, trials: Sequence[Trial]) -> Iterator[tuple[int, Score] | None]:
        return self._runner(trials) if self._proven else self._watched(trials)

    def _watched(self, trials: Sequence[Trial]) -> Iterator[tuple[int, Score] | None]:
        # The first few are drawn, so as not to be all of one configuration, or on one instance.
        first = random.Random(0).sample(range(len(trials)), min(len(trials), 2 * _ENOUGH))
        order = list(dict.fromkeys([*first, *range(len(trials))]))
        for ended in self._runner([trials[place] for place in order]):
            if ended is not None:
                ended = order[ended[0]], ended[1]
                self._note(trials[ended[0]], ended[1])
            yield ended

    def _note(self, trial: Trial, score: Score) -> None:
        self._proven |= score.outcome != Outcome.CRASHED
        if not self._proven:
            self._crashed.setdefault(trial.number, score.detail)
            slow = monotonic() - self._start > _PATIENCE
            if len(self._crashed) >= (_FEW if slow else _ENOUGH):
                raise broken(self._name, len(self._crashed), self._crashed[min(self._crashed)])


def broken(name: str, configurations: int, detail: str) -> TargetError:
    tried = counted(configurations, "configuration")
    return TargetError(f"{name} failed with every configuration ({tried} tried).\n{detail}")
