"""The contract between the tuner and whatever chooses its trials."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING

from hardgraph.model import Model
from hardgraph.tuning.trial import Steps

if TYPE_CHECKING:
    from hardgraph.tuning.run import Run


class Method(Model):
    """A way of tuning. Its fields, beside `name`, are its options."""

    name: str

    @abstractmethod
    def tune(self, run: Run) -> Steps[None]:
        """Measure configurations and crown the best, until done or until the run raises `Spent`.

        All that it does follows from the run's scores and random numbers, never from time or cores.
        """
