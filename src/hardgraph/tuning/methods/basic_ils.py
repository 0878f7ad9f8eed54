"""BasicILS: ParamILS on a fixed number of instances."""

from typing import Literal

from pydantic import Field

from hardgraph.tuning.methods.local_search import ParamIls, Walk
from hardgraph.tuning.trial import Steps


class BasicIls(ParamIls):
    """Local search that compares configurations on the same few instances."""

    name: Literal["basic-ils"] = "basic-ils"
    trials: int | None = Field(None, ge=1, le=100_000)
    """How many each configuration gets. By default, a fiftieth of the budget, from 2 to 100."""

    def better(self, walk: Walk, challenger: int, holder: int) -> Steps[bool]:
        count = min(self.trials or min(max(walk.budget // 50, 2), 100), walk.run.most_slots)
        return (yield from walk.compare(challenger, holder, count)) <= 0
