"""What "hard" means, other than slow. Each objective wraps any target in a new one."""

from typing import Annotated, TypeAlias

from pydantic import Field

from hardgraph.objectives.answers import Ratio, WrongAnswer
from hardgraph.objectives.base import Resolve, or_name
from hardgraph.objectives.robust import Robust
from hardgraph.objectives.several import All, Versus

__all__ = ["All", "Objective", "Ratio", "Resolve", "Robust", "Versus", "WrongAnswer"]

_Options: TypeAlias = Annotated[
    Ratio | WrongAnswer | Versus | All | Robust, Field(discriminator="name")
]

Objective: TypeAlias = Annotated[_Options, or_name(_Options)]
"""An objective's options, or just its name."""
