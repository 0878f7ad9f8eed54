"""Finding the parameters with which a solver does best, and testing them against its default."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from time import perf_counter
from typing import Any, Self

from hardgraph.errors import InputError
from hardgraph.graph import Graph
from hardgraph.solvers.catalogue import TARGETS
from hardgraph.target import Stop, Target
from hardgraph.tasks.request import Catalogue
from hardgraph.tasks.study import Study
from hardgraph.tasks.tune_request import TuneRequest, TuneResult, Underway
from hardgraph.tuning.declared import space_of
from hardgraph.tuning.holdout import TRIALS, Holdout
from hardgraph.tuning.runners.catalogue import subject_for
from hardgraph.tuning.runners.preflight import Preflight, broken
from hardgraph.tuning.runners.scip import ScipOnPrograms
from hardgraph.tuning.runners.subject import SECONDS, Subject
from hardgraph.tuning.space import Space
from hardgraph.tuning.split import Instances, Split, split
from hardgraph.tuning.trial import Configuration, Runner, Score, Trial
from hardgraph.tuning.tuner import Tuned, tuning

__all__ = ["Tune", "TuneRequest", "TuneResult"]

_TUNING_SHARE = 0.95
_FINISHED: dict[str, Any] = {"underway": None, "share_done": 1.0, "stop_reason": "finished"}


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

    @property
    def space(self) -> Space:
        """With the parameters that the target was given held fixed."""
        return self._subject.space

    @property
    def default(self) -> Configuration | None:
        return self._subject.default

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
    def _split(self) -> Split:
        train, test = self._given
        share = 0 if self.default is None else self.request.test_share
        if len(train) == 1 and train[0] is None and not test and self.default is not None:
            return Split([0], [0] * TRIALS)  # With no instances, fresh seeds are what is unseen.
        return split(self._given, self._subject.identity, share, self.request.seed)

    @cached_property
    def _subject(self) -> Subject[Any]:
        request, target = self.request, self.target
        if not (request.space or hasattr(target, "tunable")):
            names = ", ".join(name for name, one in TARGETS.items() if hasattr(one, "tunable"))
            raise InputError(
                f"{target.about.name} has no parameters to tune. These have: {names}, mip/scip."
            )
        kind, instances = subject_for(target, request.quality), [*chain(*self._given)]
        return kind(target, request.space or space_of(target), instances, request.cutoff)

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
        named = [[*map(self._subject.identity, some)] for some in self.local or ()]
        return hashlib.sha256(ascii(named).encode()).hexdigest()

    def check(self) -> None:
        if all(parameter.fixed for parameter in self.space.parameters):
            raise InputError("Every parameter is held fixed, so there is nothing to tune.")
        _ = self._split, self._starts
        self._subject.check()

    def steps(self, stop: Stop, saved: TuneResult | None = None) -> Iterator[TuneResult]:
        (train, test), subject = self._split, self._subject
        result = saved or TuneResult(
            **self.heading | {"unit": subject.unit},
            default=self.default,
            cutoff=subject.ceiling,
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
        train, subject, tuned = self._split.train, self._subject, underway.tuned
        name, proven = self.target.about.name, tuned.trials > tuned.crash_count

        def on_training(trials: Sequence[Trial]) -> Iterator[tuple[int, Score] | None]:
            return runner([trial._replace(instance=train[trial.instance]) for trial in trials])

        for tuned in tuning(
            self.request.model_copy(update={"cutoff": subject.ceiling}),
            self.space,
            len(train),
            Preflight(on_training, name, self.space, len(train), proven),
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
        if self._split.test:
            yield from self._test(runner, tuned, underway)
        else:
            yield _FINISHED

    def _showing(self, tuned: Tuned) -> dict[str, Any]:
        train, switches = self._split.train, None
        if tuned.best is not None and self._subject.takes_switches:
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

    def _test(self, runner: Runner, tuned: Tuned, underway: Underway) -> Iterator[dict[str, Any]]:
        assert tuned.best is not None
        holdout = Holdout(
            self.request,
            self._subject,
            self._split.test,
            tuned.best,
            deterministic=self._deterministic,
            saved=underway.tested,
        )
        for _ in holdout.steps(runner):
            share = _TUNING_SHARE + (1 - _TUNING_SHARE) * holdout.share_done
            yield {"underway": Underway(tuned=tuned, tested=holdout.tested), "share_done": share}
        if holdout.share_done == 1:
            yield _FINISHED | {"comparison": holdout.comparison()}
