"""Finding the parameters with which a solver does best, and testing them against its default."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, inf
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np

from hardgraph.errors import InputError
from hardgraph.external.base import External
from hardgraph.external.command import Command
from hardgraph.external.function import Function
from hardgraph.graph import Graph
from hardgraph.mip.program import Program
from hardgraph.searching.report import PULSE
from hardgraph.solvers.catalogue import TARGETS
from hardgraph.solvers.scip import Scip
from hardgraph.target import Stop, Target
from hardgraph.tasks.request import Catalogue
from hardgraph.tasks.study import Study
from hardgraph.tasks.tune_request import TuneRequest, TuneResult, Underway
from hardgraph.tuning.comparison import Comparison, compare
from hardgraph.tuning.costs import charge
from hardgraph.tuning.declared import space_of
from hardgraph.tuning.runners.graphs import CommandOnGraphs, FunctionOnGraphs, OnGraphs
from hardgraph.tuning.runners.irace import RunnerSubject, TargetRunner
from hardgraph.tuning.runners.plain import CostFunction, FunctionSubject
from hardgraph.tuning.runners.preflight import Preflight, broken
from hardgraph.tuning.runners.scip import NO_SOLUTION, ScipOnPrograms, ScipSubject
from hardgraph.tuning.runners.subject import SECONDS, Subject
from hardgraph.tuning.space import Space
from hardgraph.tuning.trial import Configuration, Runner, Score, Trial
from hardgraph.tuning.tuner import Tuned, tuning

__all__ = ["Instances", "Tune", "TuneRequest", "TuneResult"]

_SUBJECTS: dict[type[Target], type[Subject[Any]]] = {
    TargetRunner: RunnerSubject,
    CostFunction: FunctionSubject,
    Command: CommandOnGraphs,
    Function: FunctionOnGraphs,
}
_TEST_TRIALS = 30
"""Where seeds matter, test instances are repeated until each side has about this many trials."""
_TUNING_SHARE = 0.95


class Instances(NamedTuple):
    """Graphs, programs, a runner's words, or any objects for a function."""

    train: Sequence[Any]
    test: Sequence[Any] = ()


@dataclass(frozen=True)
class Tune(Study[TuneRequest, TuneResult]):
    local: Instances | None = None
    """Instances given beside the request, which only Python and the command line can do."""
    width: int | None = None
    """The most trials at once."""

    @classmethod
    def of(
        cls,
        request: TuneRequest,
        catalogue: Catalogue = TARGETS,
        target: Target | None = None,
        local: Instances | None = None,
        width: int | None = None,
    ) -> Self:
        study = cls(*request.settle(catalogue, target), local, width)
        study.check()
        return study

    @cached_property
    def space(self) -> Space:
        """With the parameters that the target was given held fixed."""
        target = self.target
        if not (self.request.space or hasattr(target, "tunable")):
            names = ", ".join(name for name, one in TARGETS.items() if hasattr(one, "tunable"))
            raise InputError(
                f"{target.about.name} has no parameters to tune. These have: {names}, mip/scip."
            )
        space = self.request.space or space_of(target)
        held = self._own_values(target.model_fields_set)
        if isinstance(target, Function):
            held = target.arguments
        space = space.fixing({p.name: held[p.name] for p in space.parameters if p.name in held})
        if all(parameter.fixed for parameter in space.parameters):
            raise InputError("Every parameter is held fixed, so there is nothing to tune.")
        return space

    def _own_values(self, names: Any) -> dict[str, Any]:
        if isinstance(self.target, External | TargetRunner | CostFunction):
            return {}
        return {name: getattr(self.target, name) for name in names}

    @cached_property
    def default(self) -> Configuration | None:
        """The space's, filled in from a built-in target's fields or a function's signature."""
        known = self._own_values(type(self.target).model_fields)
        if isinstance(self.target, Function) and callable(self.target.function):
            arguments = inspect.signature(self.target.function).parameters.values()
            known = {one.name: one.default for one in arguments if one.default is not one.empty}
        missing = (one.name for one in self.space.parameters if one.default is None)
        try:
            return self.space.complete({name: known[name] for name in missing if name in known})
        except InputError:
            return None

    @cached_property
    def _given(self) -> Instances:
        request, on_programs = self.request, isinstance(self.target, ScipOnPrograms)
        graphs = request.graphs, request.test_graphs
        programs = request.programs, request.test_programs
        if any(graphs if on_programs else programs):
            raise InputError("The problem mip takes programs, and the others take graphs.")
        if self.local or on_programs:
            return self.local or Instances(*programs)
        return Instances(*([Graph.from_graph6(text) for text in some] for some in graphs))

    @cached_property
    def _split(self) -> tuple[list[int], list[int]]:
        """The places of the training and test instances. No instance is among both."""
        train, test = self._given
        if not train:
            raise InputError("Tuning needs instances. Give some to train on.")
        places = range(len(train) + len(test))
        keys = [_identity(one) for one in (*train, *test)]
        if test:
            unseen = set(keys[len(train) :])
        elif self.default is None:
            unseen = set()
        else:
            distinct = list(dict.fromkeys(keys))
            count = min(int(len(distinct) * self.request.test_share), len(distinct) - 1)
            drawn = np.random.default_rng(self.request.seed).permutation(len(distinct))[:count]
            unseen = {distinct[place] for place in drawn}
        if not (seen := [place for place in places if keys[place] not in unseen]):
            raise InputError("Every training instance is a test instance too. Keep the sets apart.")
        if list(map(id, train)) == [id(None)] and not test and self.default is not None:
            return seen, [0] * _TEST_TRIALS  # With no instances, fresh seeds are what is unseen.
        return seen, list({keys[i]: i for i in places if keys[i] in unseen}.values())

    @cached_property
    def _subject(self) -> Subject[Any]:
        request, target = self.request, self.target
        instances = [*self._given.train, *self._given.test]
        if request.quality and not (isinstance(target, Scip | ScipOnPrograms) and request.cutoff):
            raise InputError("quality: this takes SCIP, and a cutoff in seconds.")
        if isinstance(target, Scip | ScipOnPrograms):
            return ScipSubject(target, self.space, instances, request.cutoff, request.quality)
        kind = OnGraphs if getattr(target, "persistent", False) else _SUBJECTS.get(type(target))
        return (kind or OnGraphs)(target, self.space, instances, request.cutoff)

    @property
    def _deterministic(self) -> bool:
        said = self.request.deterministic
        return self._subject.deterministic if said is None else said

    @property
    def timed(self) -> bool:
        """Whether the cutoff is in seconds."""
        return self.request.quality or self._subject.unit == SECONDS

    @property
    def cutoff(self) -> float | None:
        """The request's, or else the solver's usual one."""
        return self._subject.cutoff

    @cached_property
    def _starts(self) -> list[Configuration]:
        starts = [self.space.complete(one) for one in self.request.starts]
        return starts if self.default is None else [self.default, *starts]

    @property
    def digest(self) -> str:
        """Tells apart sets of files or programs that were given beside the request."""
        named = [[*map(_identity, some)] for some in self.local or ()]
        return hashlib.sha256(ascii(named).encode()).hexdigest()

    def check(self) -> None:
        _ = self._split, self._starts
        self._subject.check()

    def steps(self, stop: Stop, saved: TuneResult | None = None) -> Iterator[TuneResult]:
        (train, test), subject = self._split, self._subject
        result = saved or TuneResult(
            **self.heading | {"unit": subject.unit},
            default=self.default,
            training_instances=len(train),
            test_instances=len(test),
            underway=Underway(),
        )
        result = result.model_copy(update={"stop_reason": None} if result.underway else {})
        result._origin = self.target, self.space
        yield result
        if not result.underway:
            return
        began = perf_counter() - result.seconds
        with subject.running(stop, self.width or getattr(self.target, "parallel", None)) as runner:
            for changes in self._work(runner, result.underway):
                changes["seconds"] = perf_counter() - began
                yield (result := result.model_copy(update=changes))
        if result.underway:
            yield result.model_copy(update={"stop_reason": "cancelled"})

    def _work(self, runner: Runner, underway: Underway) -> Iterator[dict[str, Any]]:
        """The changes to the result, until it is finished or the runner stops."""
        (train, test), subject, tuned = self._split, self._subject, underway.tuned
        name = self.target.about.name

        def on_training(trials: Sequence[Trial]) -> Iterator[tuple[int, Score] | None]:
            return runner([trial._replace(instance=train[trial.instance]) for trial in trials])

        for tuned in tuning(
            self.request.model_copy(update={"cutoff": subject.ceiling}),
            self.space,
            len(train),
            Preflight(on_training, name, underway.tuned.trials > underway.tuned.crash_count),
            cappable=subject.cappable,
            deterministic=self._deterministic,
            starts=self._starts,
            saved=underway.tuned,
        ):
            yield self._showing(tuned) | {"underway": underway.model_copy(update={"tuned": tuned})}
        if not tuned.finished:
            return
        if tuned.best is None and tuned.crashes:
            raise broken(name, tuned.configurations, tuned.crashes[0].detail)
        if tuned.best is None:
            raise InputError("time_budget: it ended before any trial did. Give more time.")
        comparison = None
        if test and not (comparison := (yield from self._test(runner, tuned, underway))):
            return
        yield {"comparison": comparison, "underway": None, "share_done": 1.0} | {
            "stop_reason": "finished"
        }

    def _showing(self, tuned: Tuned) -> dict[str, Any]:
        train, switches = self._split[0], None
        if tuned.best is not None and isinstance(self.target, Command | TargetRunner):
            switches = tuple(self.space.switches(tuned.best))
        return {
            "best": tuned.best,
            "switches": switches,
            "training_cost": tuned.cost,
            "evaluations": tuned.trials,
            "configurations": tuned.configurations,
            "solver_seconds": tuned.seconds,
            "share_done": _TUNING_SHARE * tuned.share_done,
            "trajectory": tuned.trajectory,
            "crash_count": tuned.crash_count,
            "crashes": tuple(
                one.model_copy(update={"instance": train[one.instance]}) for one in tuned.crashes
            ),
            "set_aside": tuple(train[place] for place in tuned.set_aside),
        }

    def _test(
        self, runner: Runner, tuned: Tuned, underway: Underway
    ) -> Generator[dict[str, Any], None, Comparison | None]:
        """Run both sides in turn, with the same seeds. None if the runner stops first."""
        request, test = self.request, self._split[1]
        assert tuned.best is not None
        sides = [tuned.best] if self.default in (None, tuned.best) else [tuned.best, self.default]
        repeats = 1 if self._deterministic else min(ceil(_TEST_TRIALS / len(test)), 3)
        seeds = np.random.default_rng([request.seed, 2**40]).integers(
            1, 2**31, (len(test), repeats)
        )
        trials = [
            Trial(side or {}, number, instance, seed)
            for instance, some in zip(test, seeds.tolist(), strict=True)
            for seed in some
            for number, side in enumerate(sides, 2 * request.most_trials + 1)
        ]
        done = {place: Score(cost, outcome) for place, cost, outcome in underway.tested}
        missing = [place for place in range(len(trials)) if place not in done]

        def progress() -> dict[str, Any]:
            tested = tuple((place, *score[:2]) for place, score in done.items())
            share = _TUNING_SHARE + (1 - _TUNING_SHARE) * len(done) / len(trials)
            return {"underway": Underway(tuned=tuned, tested=tested), "share_done": share}

        due = 0.0
        for ended in runner([trials[place] for place in missing]):
            if ended is not None:
                done[missing[ended[0]]] = ended[1]
            if perf_counter() > due:
                yield progress()
                due = perf_counter() + PULSE
        if len(done) < len(trials):
            yield progress()
            return None
        charges = np.array([charge(request.cost, done[place]) for place in range(len(trials))])
        if request.quality:
            charges[charges >= NO_SOLUTION] = inf
        ours, *theirs = np.moveaxis(charges.reshape(len(test), repeats, -1), 2, 0).tolist()
        default = None if self.default is None else (theirs or [ours])[0]
        return compare(request.cost, ours, default, request.seed)


def _identity(instance: Any) -> Any:
    """Equal for two copies of one instance, as far as that can be told."""
    if isinstance(instance, Program):
        return instance.text or instance.graph6
    try:
        hash(instance)
    except TypeError:
        return "object", id(instance)
    return instance
