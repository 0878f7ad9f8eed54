import io
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor

import hardgraph
from hardgraph import Graph
from hardgraph.errors import InputError
from hardgraph.pictures.canvas import ACCENT, Dots, Lines
from hardgraph.pictures.chart import Series, chart
from hardgraph.pictures.drawing import drawing, svg

LOLLIPOP = Graph.from_networkx(nx.lollipop_graph(4, 46))


def shapes(canvas, kind):
    return [shape for shape in canvas.shapes if isinstance(shape, kind)]


def places(graph):
    return shapes(drawing(graph), Dots)[0].centres


@pytest.mark.parametrize("seed", range(24))
def test_every_vertex_is_inside_and_clear_of_the_others(seed):
    n = [0, 1, 2, 5, 12, 50][seed % 6]
    graph = Graph.from_networkx(nx.gnp_random_graph(n, [0, 0.06, 0.4, 0.95][seed // 6], seed))
    canvas = drawing(graph)
    centres, _, radius = shapes(canvas, Dots)[0]
    assert len(centres) == n
    assert ((centres.real > 0) & (centres.real < canvas.width)).all()
    assert ((centres.imag > 0) & (centres.imag < canvas.height)).all()
    assert (np.abs(centres[:, None] - centres)[np.triu_indices(n, 1)] > 2 * radius).all()
    ElementTree.fromstring(canvas.svg())


def test_a_path_looks_like_a_path():
    path = places(LOLLIPOP)[4:]
    steps = np.diff(path)
    assert np.abs(steps).max() < 1.2 * np.abs(steps).min()
    assert np.abs(np.angle(steps[1:] / steps[:-1])).max() < 0.3


def test_components_lie_apart():
    centres = places(Graph.from_networkx(nx.disjoint_union_all([nx.cycle_graph(8)] * 5)))
    rings = centres.reshape(5, 8)
    middles, radius = rings.mean(axis=1), np.abs(rings[0] - rings[0].mean()).max()
    assert np.abs(middles[:, None] - middles)[np.triu_indices(5, 1)].min() > 2 * radius


def test_a_dense_graph_shows_its_complement_and_says_so():
    canvas = drawing(Graph.from_networkx(nx.turan_graph(30, 10)))
    assert sum(len(lines.starts) for lines in shapes(canvas, Lines)) == 30
    assert "Complement shown" in canvas.svg()
    assert "Complement" not in svg(LOLLIPOP)


def test_the_edge_that_carries_most_is_red_in_both_formats():
    carried = {(20, 21): 1e9, (30, 31): 10, (40, 41): 0.5}
    red = next(one for one in shapes(drawing(LOLLIPOP, carried), Lines) if one.colour == ACCENT)
    assert [*red.starts, *red.ends] == list(places(LOLLIPOP)[20:22])
    middle = red.starts[0] + red.ends[0]  # A PNG is twice the size.
    image = Image.open(io.BytesIO(drawing(LOLLIPOP, carried).png()))
    assert image.getpixel((int(middle.real), int(middle.imag))) == ImageColor.getrgb(ACCENT)


def test_threads_draw_the_same():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(svg, [LOLLIPOP] * 8)) == {LOLLIPOP._repr_svg_()}


def test_large_graphs_are_bounded():
    text = svg(Graph.from_networkx(nx.gnp_random_graph(300, 0.4, 1)))
    assert "5,000 of" in text
    assert len(text) < 200_000
    assert Graph(5000)._repr_svg_() is None
    with pytest.raises(InputError, match="2,048"):
        svg(Graph(5000))


def test_text_stays_text():
    root = ElementTree.fromstring(drawing(LOLLIPOP, caption='<script>"&\x1b\ud800').svg())
    assert root[-1].text == r'<script>"&\x1b\ud800'


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.integers(), min_size=1))
def test_any_hardness_is_charted_within_the_picture(values):
    canvas = chart([Series("a", list(enumerate(values)), ACCENT)], "n", "calls")
    heights = shapes(canvas, Dots)[0].centres.imag
    assert ((heights >= 0) & (heights <= canvas.height)).all()


def test_draw_writes_by_the_suffix(tmp_path):
    picture = hardgraph.draw(LOLLIPOP, tmp_path / "a.svg", target="clique/fmc")
    assert (tmp_path / "a.svg").read_text() == picture._repr_svg_()
    assert "divides hardness by" in picture.svg()
    hardgraph.draw(nx.petersen_graph(), tmp_path / "a.PNG")
    assert Image.open(tmp_path / "a.PNG").format == "PNG"
    with pytest.raises(InputError, match=r"\.svg or \.png"):
        hardgraph.draw(LOLLIPOP, tmp_path / "a.pdf")
