"""The rounds of a guided race: the leaders meet new instances, and newcomers the last ones."""

from functools import partial
from itertools import chain, islice, zip_longest
from math import ceil, inf
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from hardgraph.tuning.methods.guided.evidence import Evidence, weigh
from hardgraph.tuning.methods.guided.points import Floats, Points
from hardgraph.tuning.methods.guided.probes import Probes
from hardgraph.tuning.methods.guided.proposals import propose
from hardgraph.tuning.methods.guided.surrogate import Surrogate
from hardgraph.tuning.run import Ask, Run
from hardgraph.tuning.trial import Configuration, Steps

_MEMORY = 120
"""The most configurations that the model holds, which bounds the work of a round."""
_OPENING, _CLOSING = 0.12, 0.15
"""The budget's shares for configurations drawn blindly, and for the finalists alone."""
_LEADERS = 0.25
"""Their share of a round."""
_LANES = 3
"""A round is spread over this many slots at least, lest the model learn one instance's taste."""
_FINALISTS = 6
_DARING = 4.0, 2.0
"""How many deviations of doubt count in a newcomer's favour, at the start and at the end."""

_THREADS = ThreadpoolController()


class Plan(NamedTuple):
    """What the model makes of the scores so far. The journal keeps it."""

    best: int
    leaders: list[int]
    newcomers: list[Configuration]
    probed: list[int]
    forgotten: list[int]
    fit: list[list[float]]


class Rounds:
    _CHECKS_MODEL = True

    def __init__(self, run: Run, width: int | None, slack: float) -> None:
        self._run, self._given_width, self._slack = run, width, slack
        self._points = Points(run.space)
        self._probes = Probes(self._points)
        self._field: dict[int, list[float]] = {}
        """The point of each configuration that the model holds."""
        self._fit: list[list[float]] = []
        self._finalists: list[int] = []
        self._front = 0
        """How many slots have been reached, counting again those that come round again."""

    @property
    def _depth(self) -> int:
        """How many trials each gets in a round. It grows, as the differences left get finer."""
        run = self._run
        return min(max(round(float((run.trials / 90) ** 0.65)), 1), run.most_slots)

    @property
    def _lanes(self) -> int:
        """Into how many groups a round is split, each with its own slots."""
        return max(min(_LANES, self._width // 4) // self._depth, 1)

    @property
    def _width(self) -> int:
        run = self._run
        width = self._given_width or int(min(max(1.1 * (run.trials + run.left) ** 0.5, 4), 16))
        return min(width, ceil(run.left / self._depth))

    @property
    def _closing(self) -> float:
        """How far the final has got: below 0 before it, and 1 at its end."""
        return 1 - (1 - self._run.share_done) / _CLOSING

    def race(self) -> Steps[None]:
        run = self._run
        yield from self._open()
        while True:
            self._field = {one: point for one, point in self._field.items() if run.charges[one]}
            asks = self._round() if any(map(run.alive, self._field)) else []
            if not (asks := asks or self._entries(run.sample(self._width))):
                return
            yield from run.measure(asks[: max(run.left, 1)])

    def _open(self) -> Steps[None]:
        """Try the starts, some configurations near them, and more at random."""
        run, points = self._run, self._points
        self._front, new = self._lanes, run.starts()
        # The first one ties the lanes together, and its costs set the others' caps.
        yield from run.measure(Ask(one, slot) for one in new[:1] for slot in self._entry_slots())
        self._entries(new)
        for start in new[:1]:
            run.crown(start)
        count = max(int(_OPENING * run.left), min(self._width, run.left // 2))
        count = min(count, _MEMORY // 2)
        if new:
            parents = [points.of(run.scenario.configurations[one]) for one in new]
            chosen = np.resize(parents, (count // 3, points.size))
            near = points.near(chosen, run.rng, np.ones(points.size))
            new += filter(None, (run.fresh(points.configuration(one)) for one in near))
        new += run.sample(count - len(new))
        # Where seconds are what counts, small batches let the caps fall soon.
        done = 0
        while done < len(new):
            done = 2 * done + 2 if run.capping and run.time_budget else len(new)
            yield from run.measure(self._entries(new[:done]))

    def _round(self) -> list[Ask]:
        run, depth = self._run, self._depth
        choose = partial(self._plan, np.random.default_rng(run.rng.integers(2**63)))
        plan = Plan(*run.scenario.recorder.decide(choose))
        self._fit = plan.fit
        self._probes.note(plan.probed, run.trials)
        self._finalists = plan.leaders if self._closing >= 0 and not plan.newcomers else []
        for number in plan.forgotten:
            del self._field[number]
        run.crown(plan.best)
        entries = self._entries(list(filter(None, map(run.fresh, plan.newcomers))))
        each = max((self._width * depth - len(entries)) // max(len(plan.leaders), 1), depth)
        lanes = self._lanes if entries else 1
        missing = [
            [Ask(one, slot) for slot in self._missing(one, each, place % lanes * each)]
            for place, one in enumerate(plan.leaders)
        ]
        self._front += each * min(lanes, len(plan.leaders) or 1)
        # Slot by slot, so that the end of the budget treats the leaders alike.
        return [*filter(None, chain.from_iterable(zip_longest(*missing))), *entries]

    def _entries(self, numbers: list[int]) -> list[Ask]:
        """The first trials of newcomers, on slots that others have had, which gives them caps."""
        run, slots = self._run, self._entry_slots()
        rows, caps = [run.charges[one] for one in self._field], {}
        for slot in slots:
            lowest = sorted(row[slot] for row in rows if slot in row)[:3]
            caps[slot] = self._slack * median(lowest or [inf]) or inf
        for number in numbers:
            self._field[number] = self._points.of(run.scenario.configurations[number])
        lanes = self._lanes
        return [
            Ask(one, slot, caps[slot]) for one in numbers for slot in slots[one % lanes :: lanes]
        ]

    def _entry_slots(self) -> list[int]:
        last = range(max(self._front - self._depth * self._lanes, 0), self._front)
        return [slot % self._run.most_slots for slot in last]

    def _missing(self, number: int, count: int, skip: int = 0) -> list[int]:
        """The next slots for a leader, from `skip` past the front."""
        run, start = self._run, (self._front + skip) % self._run.most_slots
        order = chain(range(start, run.most_slots), range(start))
        return list(islice((slot for slot in order if run.needs(Ask(number, slot))), count))

    def _evidence(self, numbers: list[int]) -> Evidence:
        return weigh(self._run, numbers)

    def _plan(self, rng: np.random.Generator) -> list[Any]:
        numbers, width = list(self._field), self._width
        known = np.array(list(self._field.values()))
        # Threads slow such small matrices down, and their number would change the rounding.
        with _THREADS.limit(limits=1, user_api="blas"):
            model = Surrogate(self._points, known, self._evidence(numbers), self._fit)
            mean, deviation = model.of_known()
            best, hopeful = self._standing(
                [numbers[place] for place in (mean + deviation / 2).argsort(kind="stable")],
                [numbers[place] for place in (mean - deviation).argsort(kind="stable")],
            )
            newcomers: list[Configuration] = []
            probes: dict[int, Configuration] = {}
            if self._closing >= 0 and hopeful:
                leaders = hopeful[: max(round(_FINALISTS * (1 - self._closing)), 2)]
            else:
                leaders = hopeful[: max(round(_LEADERS * width), 1)]
                ranked = known[mean.argsort(kind="stable")]
                if self._CHECKS_MODEL and model.interacting:
                    more = (numbers[place] for place in model.dissenters(mean))
                    leaders += [one for one in more if one in hopeful and one not in leaders]
                    probes = self._probe(ranked, min(width // 4, width - len(leaders)), rng)
                first = list(probes.values())
                newcomers = self._fill(leaders, first, set(hopeful), model, ranked[:6], rng)
        kept = {best, *leaders, *hopeful[:_FINALISTS]}
        order = (numbers[place] for place in (-model.redundancy).argsort(kind="stable"))
        spare = max(len(numbers) + len(newcomers) - _MEMORY, 0)
        forgotten = list(islice((one for one in order if one not in kept), spare))
        return [best, leaders, newcomers, list(probes), forgotten, model.fit]

    def _probe(
        self, ranked: Floats, count: int, rng: np.random.Generator
    ) -> dict[int, Configuration]:
        """The best configuration with other choices, by the choice."""
        run, points = self._run, self._points
        probes = (
            (choice, points.configuration(points.choosing(ranked[0], choice, rng)))
            for choice in self._probes.due(ranked, run.trials, rng)
        )
        return dict(islice((one for one in probes if run.is_new(one[1])), max(count, 0)))

    def _standing(self, surest: list[int], boldest: list[int]) -> tuple[int, list[int]]:
        """The best configuration, and those that more trials could tell about, likeliest first."""
        run = self._run
        alive = list(filter(run.alive, surest))
        whole = [one for one in alive if len(run.charges[one]) == run.most_slots]
        whole = [one for one in whole if not self._missing(one, 1)]
        # With all its trials made, a configuration's cost is known, and overrules the model.
        exact = min(whole, key=run.summary, default=None)
        unsure = set(alive).difference(whole)
        if finalists := unsure.intersection(self._finalists):
            unsure = finalists
        best = next(one for one in alive if one in unsure or one in whole)
        if exact and (best in whole or (self._closing > 0 and best not in finalists)):
            best = exact
        return best, [one for one in dict.fromkeys([best, *boldest]) if one in unsure]

    def _fill(
        self,
        leaders: list[int],
        probes: list[Configuration],
        hopeful: set[int],
        model: Surrogate,
        parents: Floats,
        rng: np.random.Generator,
    ) -> list[Configuration]:
        """The probes, and more newcomers. A proposal that has raced before joins the leaders."""
        run, width = self._run, self._width
        daring = float(np.interp(run.share_done, (0, 1), _DARING))
        newcomers = {run.space.key(one): one for one in probes}
        for point in propose(model, self._points, parents, daring, rng) if run.left else ():
            if len(leaders) + len(newcomers) >= width:
                break
            configuration = self._points.configuration(point)
            key = run.space.key(configuration)
            if run.is_new(configuration):
                newcomers[key] = configuration
            elif (number := run.scenario.numbers.get(key, 0)) in hopeful and number not in leaders:
                leaders.append(number)
        return list(newcomers.values())
