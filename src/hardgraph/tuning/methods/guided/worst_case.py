"""The guided race for a worst case, which one instance decides.

Newcomers meet the instances that have been worst for others. The model learns their worst cost
there, which is a lower bound, and those with the lowest bounds go on to the other instances.
"""

from itertools import islice
from math import ceil, inf

from hardgraph.tuning.methods.guided.evidence import Evidence, weigh_worst
from hardgraph.tuning.methods.guided.rounds import Rounds
from hardgraph.tuning.run import Ask, Run

_MOST_CRITICAL = 5


class WorstCase(Rounds):
    _CHECKS_MODEL = False
    """A low bound is no sign that the model is wrong."""

    def __init__(self, run: Run, width: int | None, slack: float) -> None:
        super().__init__(run, width, slack)
        self._span = min(run.scenario.instances, max(run.left // 5, 1))
        """The slots over which the worst is taken: each instance once, if the budget allows."""
        self._critical = [0]

    @property
    def _depth(self) -> int:
        return len(self._critical)

    @property
    def _lanes(self) -> int:
        return 1

    @property
    def _width(self) -> int:
        return ceil(super()._width / 2)

    def _round(self) -> list[Ask]:
        run = self._run
        alive = sorted(filter(run.alive, self._field), key=run.summary)
        rows = [run.charges[one] for one in alive]
        most = max(map(len, rows))
        worst = (max(row, key=row.__getitem__) for row in rows if 2 * len(row) > most)
        self._critical = list(dict.fromkeys(worst))[:_MOST_CRITICAL]
        return super()._round()

    def _entry_slots(self) -> list[int]:
        return self._critical

    def _missing(self, number: int, count: int, skip: int = 0) -> list[int]:
        order = dict.fromkeys([*self._critical, *range(self._span)])
        missing = (slot for slot in order if self._run.needs(Ask(number, slot)))
        return list(islice(missing, max(count, 2 * len(self._run.charges[number]))))

    def _evidence(self, numbers: list[int]) -> Evidence:
        return weigh_worst([self._run.summary(one) for one in numbers])

    def _standing(self, surest: list[int], boldest: list[int]) -> tuple[int, list[int]]:
        run = self._run
        alive = sorted(filter(run.alive, surest), key=run.summary)
        exact = next((one for one in alive if not self._missing(one, 1)), None)
        hopeful = [
            one for one in alive if run.summary(one) < (run.summary(exact) if exact else inf)
        ]
        # Some are seen through to the end, since only then does any bound count.
        hopeful[:8] = sorted(hopeful[:8], key=lambda one: -len(run.charges[one]))
        if not exact:
            hopeful.insert(0, max(alive, key=lambda one: len(run.charges[one])))
        return exact or hopeful[0], list(dict.fromkeys(hopeful))
