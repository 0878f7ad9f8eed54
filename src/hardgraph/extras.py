"""Optional packages, which are imported at first use and checked for at submission."""

from importlib.util import find_spec
from shlex import quote
from typing import Literal

from hardgraph.errors import MissingError

Extra = Literal["learn", "postgres", "sat", "scip"]

MODULES: dict[Extra, str] = {
    "learn": "torch",
    "postgres": "psycopg",
    "sat": "pysat",
    "scip": "pyscipopt",
}
REQUIREMENTS: dict[Extra, str] = {
    "learn": "torch",
    "postgres": "psycopg[binary]",
    "sat": "python-sat",
    "scip": "pyscipopt>=6",
}
"""As pyproject.toml gives them."""


def require(extra: Extra, user: str) -> None:
    """Say how to install an extra that `user` needs, without paying for its import."""
    if find_spec(MODULES[extra]) is None:
        # Naming the package works however hardgraph came: from a clone, a wheel or a git URL.
        command = f"pip install {quote(REQUIREMENTS[extra])}"
        raise MissingError(f"{user} needs the extra hardgraph[{extra}]. Run: {command}")
