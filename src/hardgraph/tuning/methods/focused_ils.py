"""FocusedILS: ParamILS that gives good configurations more instances than poor ones."""

from typing import Literal

from pydantic import Field

from hardgraph.tuning.methods.local_search import ParamIls, Walk
from hardgraph.tuning.trial import Steps


class FocusedIls(ParamIls):
    """Local search in which a challenger must keep up on all the instances its opponent has had."""

    name: Literal["focused-ils"] = "focused-ils"
    most_trials: int = Field(2000, ge=1, le=100_000)
    """The most that one configuration gets."""

    def better(self, walk: Walk, challenger: int, holder: int) -> Steps[bool]:
        """Give trials to whichever has fewer, until one dominates the other."""
        most, counts = min(self.most_trials, walk.run.most_slots), walk.counts
        # Catching up earns no bonus, or each improvement would double what the next must prove.
        walk.bonus += 1 + (counts.get(challenger, 0) == counts.get(holder, 0))
        while True:
            fewer = min(counts.get(challenger, 0), counts.get(holder, 0))
            count = min(fewer + 1 + fewer // 20, most)
            order = yield from walk.compare(challenger, holder, count)
            if order <= 0 and counts[challenger] >= counts[holder]:
                return True
            if order > 0 and counts[holder] >= counts[challenger]:
                return False

    def reward(self, walk: Walk, winner: int) -> Steps[None]:
        count = min(walk.counts.get(winner, 0) + walk.bonus, self.most_trials, walk.run.most_slots)
        walk.bonus = 0
        if count:
            yield from walk.judge(winner, count)
