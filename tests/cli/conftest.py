import pytest

SOLVERS = r"""
import sys

def size(graph, scale=1):
    return scale * graph.number_of_edges()

def top_degree(graph):
    return max(degree for _, degree in graph.degree)

def huge(graph):
    return 10**40 + graph.number_of_edges()

def fragile(graph):
    if graph.number_of_edges() % 3 == 0:
        raise ValueError("[bold]broken[/red] \x1b]0;title\x07")
    return graph.number_of_edges()
"""


@pytest.fixture
def run(run, tmp_path):
    """The folder holds solvers.py and two graph files."""
    (tmp_path / "solvers.py").write_text(SOLVERS)
    (tmp_path / "petersen.g6").write_text("IheA@GUAo\n")
    (tmp_path / "two.g6").write_text("C~\nDQc\n")
    return run
