"""Find the graphs that make your algorithm slow or wrong."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hardgraph.app.client import Client
    from hardgraph.branching.rule import Rule
    from hardgraph.errors import HardgraphError
    from hardgraph.external.command import Command
    from hardgraph.external.function import Function
    from hardgraph.formats import read
    from hardgraph.graph import Graph
    from hardgraph.target import Measurement
    from hardgraph.tasks.draw import draw
    from hardgraph.tasks.explain import explain
    from hardgraph.tasks.features import features
    from hardgraph.tasks.functions import evaluate, search
    from hardgraph.tasks.growth import growth
    from hardgraph.tasks.harden_inputs import harden
    from hardgraph.tasks.learn import learn
    from hardgraph.tasks.sample import sample
    from hardgraph.tasks.shrink import shrink
    from hardgraph.tasks.tune_inputs import tune
    from hardgraph.tuning.declared import as_space
    from hardgraph.tuning.parameter_files import read_space
    from hardgraph.tuning.runners.irace import TargetRunner

# Public names load at first use, so that `import hardgraph` costs nothing.
_HOMES = {
    "Client": "app.client",
    "Command": "external.command",
    "Function": "external.function",
    "Graph": "graph",
    "HardgraphError": "errors",
    "Measurement": "target",
    "Rule": "branching.rule",
    "as_space": "tuning.declared",
    "read_space": "tuning.parameter_files",
    "draw": "tasks.draw",
    "explain": "tasks.explain",
    "features": "tasks.features",
    "evaluate": "tasks.functions",
    "search": "tasks.functions",
    "read": "formats",
    "growth": "tasks.growth",
    "harden": "tasks.harden_inputs",
    "learn": "tasks.learn",
    "sample": "tasks.sample",
    "shrink": "tasks.shrink",
    "tune": "tasks.tune_inputs",
    "TargetRunner": "tuning.runners.irace",
}

__all__ = [
    "Client",
    "Command",
    "Function",
    "Graph",
    "HardgraphError",
    "Measurement",
    "Rule",
    "TargetRunner",
    "as_space",
    "draw",
    "evaluate",
    "explain",
    "features",
    "growth",
    "harden",
    "learn",
    "read",
    "read_space",
    "sample",
    "search",
    "shrink",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hardgraph' has no attribute {name!r}")
    return getattr(import_module(f"hardgraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
