"""F-Race (Birattari, Stützle, Paquete and Varrentrapp, 2002)."""

from typing import Literal

from pydantic import Field

from hardgraph.tuning.methods.racing import Racing
from hardgraph.tuning.run import Run
from hardgraph.tuning.trial import Steps


class FRace(Racing):
    """One race of configurations drawn at random, or of all that a small space has."""

    name: Literal["f-race"] = "f-race"
    candidates: int | None = Field(None, ge=1, le=100_000)
    """How many configurations enter. By default, their first instances take half the budget."""

    def tune(self, run: Run) -> Steps[None]:
        each = min(2 * self.first_test, run.most_slots)
        count = self.candidates or max(run.left // each, 2)
        field, fruitless = run.starts(), 0
        # The more a small space has given, the longer its last few take to come up.
        while len(field) < count and fruitless <= len(field) // 3:
            field += (new := run.sample(count - len(field)))
            fruitless = 0 if new else fruitless + 1
        yield from self.race(run, field, range(run.most_slots), run.budget)
