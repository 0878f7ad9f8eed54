"""A plot of hardness, on a log scale wherever that helps."""

import re
from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Literal, NamedTuple

import numpy as np

from hardgraph.pictures.canvas import Canvas, Dots, Lines, Points, Words
from hardgraph.pictures.numbers import roughly

_WIDTH, _HEIGHT = 720, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 696, 52, 294
_GRID = "#8b949e55"
_TICKS = 6
_HUGE = 1e300


class Series(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]
    colour: str
    style: Literal["line", "dots", "both"] = "both"


class _Axis:
    def __init__(self, values: list[float], start: float, end: float, logged: bool) -> None:
        low, high = min(values), max(values)
        self.logged = logged and low > 0 and high >= 30 * low
        low, high = self._scaled(low), self._scaled(high)
        span = max(high - low, abs(high) * 1e-2)
        span = span if span > 1 / _HUGE else 1
        power = 10.0 ** floor(log10(span / _TICKS))
        step = next(k * power for k in (1, 2, 5, 10) if k * power * _TICKS >= span)
        step = ceil(span / _TICKS) if self.logged else step
        if all(isinstance(value, int) for value in values):
            step = max(step, 1)
        first = floor(low / step)
        self._marks = [k * step for k in range(first, max(ceil(high / step), first + 1) + 1)]
        self._start, self._end = start, end

    def place(self, value: float) -> float:
        return self._place(self._scaled(value))

    def ticks(self) -> list[tuple[float, str]]:
        def label(mark: float) -> str:
            if self.logged:
                return roughly(10.0**mark) if abs(mark) < 6 else f"1e{mark}"
            return re.sub(r"e\+?(-?)0?", r"e\1", f"{mark:,.6g}")  # 1.5e6, as `roughly` writes it.

        return [(self._place(mark), label(mark)) for mark in self._marks]

    def _scaled(self, value: float) -> float:
        return log10(value) if self.logged else float(min(max(value, -_HUGE), _HUGE))

    def _place(self, scaled: float) -> float:
        share = (scaled - self._marks[0]) / (self._marks[-1] - self._marks[0])
        return self._start + share * (self._end - self._start)


def chart(series: Sequence[Series], across: str, unit: str, log_across: bool = False) -> Canvas:
    """There must be a point to plot."""
    series = [one for one in series if one.points]
    xs = _Axis([x for one in series for x, _ in one.points], _LEFT, _RIGHT, log_across)
    ys = _Axis([y for one in series for _, y in one.points], _BOTTOM, _TOP, True)
    canvas = Canvas(_WIDTH, _HEIGHT, f"A chart of {unit} against {across}.")
    add = canvas.shapes.append
    for y, label in ys.ticks():
        add(Lines(_at(_LEFT, y), _at(_RIGHT, y), _GRID, 1))
        add(Words(complex(_LEFT - 8, y), label, anchor="end"))
    for x, label in xs.ticks():
        add(Words(complex(x, _BOTTOM + 14), label, anchor="middle"))
    add(Words(complex((_LEFT + _RIGHT) / 2, _BOTTOM + 34), across, anchor="middle"))
    add(Words(complex(_LEFT, _TOP - 16), unit + ", log scale" * ys.logged))
    left = float(_LEFT)
    for one in series:
        places = np.array([complex(xs.place(x), ys.place(y)) for x, y in one.points])
        if one.style != "dots":
            add(Lines(places[:-1], places[1:], one.colour, 2))
            add(Lines(_at(left, 12), _at(left + 18, 12), one.colour, 2))
        if one.style != "line":
            add(Dots(np.append(places, _at(left + 9, 12)), one.colour, 4))
        add(Words(complex(left + 25, 12), one.name))
        left += 48 + 6.4 * len(one.name)
    return canvas


def _at(x: float, y: float) -> Points:
    return np.array([complex(x, y)])
