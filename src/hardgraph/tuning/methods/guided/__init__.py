"""The guided race's options. Its work needs SciPy, and so is loaded at first use."""

from typing import Literal

from pydantic import Field

from hardgraph.tuning.method import Method
from hardgraph.tuning.methods.iterated_race import IteratedRace
from hardgraph.tuning.run import Run
from hardgraph.tuning.trial import Steps


class GuidedRace(Method):
    """A race in which a model of all scores so far says who enters and who stays."""

    name: Literal["guided-race"] = "guided-race"
    width: int | None = Field(None, ge=2, le=256)
    """How many configurations race at a time. By default, from 4 to 16, by the budget."""
    slack: float | None = Field(None, ge=1)
    """A newcomer is capped at this many times the leaders' cost: 3 with a time budget, else 30."""

    def tune(self, run: Run) -> Steps[None]:
        from hardgraph.tuning.methods.guided.rounds import Rounds
        from hardgraph.tuning.methods.guided.worst_case import WorstCase

        if run.cost == "variance":  # The model learns from single trials, which have none.
            return IteratedRace().tune(run)
        kind = WorstCase if run.cost == "max" else Rounds
        return kind(run, self.width, self.slack or (3 if run.time_budget else 30)).race()
