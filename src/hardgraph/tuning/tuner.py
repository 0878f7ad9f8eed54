"""The one loop that gives a method's trials to a runner, for every method and interface."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from math import inf
from time import monotonic

from hardgraph.errors import InputError
from hardgraph.model import Model
from hardgraph.target import Outcome
from hardgraph.tuning.crashes import Crash
from hardgraph.tuning.journal import Journal, Recorder
from hardgraph.tuning.run import Ask, Run, Spent
from hardgraph.tuning.scenario import Scenario
from hardgraph.tuning.settings import TuneSettings
from hardgraph.tuning.space import Space
from hardgraph.tuning.trial import Configuration, Runner, Score, Steps, Trial

_FINAL_SHARE = 0.15
"""Of the budget, what is kept for comparing the winners of several runs."""
_PAUSE = 0.2
"""The seconds between reports."""
_MOST_STEPS = 200


class Improvement(Model):
    """A configuration taking the lead."""

    trials: int
    seconds: float
    cost: float
    """On the instances that it had had by then, so a later one may be higher."""
    configuration: Configuration


class Tuned(Model):
    """What a tuning has found so far."""

    best: Configuration | None = None
    """None until a configuration has got through a trial, and if all have crashed."""
    cost: float | None = None
    """Its cost in its training trials."""
    best_trials: int = 0
    """How many those are."""
    trajectory: tuple[Improvement, ...] = ()
    trials: int = 0
    seconds: float = 0
    """The solver's, in all."""
    configurations: int = 0
    """How many have been tried."""
    share_done: float = 0
    crash_count: int = 0
    crashes: tuple[Crash, ...] = ()
    """Each crash that led to a forbidden combination, and the first few others."""
    set_aside: tuple[int, ...] = ()
    """Instances that were left out, because every configuration tried on them crashed."""
    finished: bool = False
    journal: Journal = Journal()


def tuning(
    settings: TuneSettings,
    space: Space,
    instances: int,
    runner: Runner,
    *,
    cappable: bool,
    deterministic: bool,
    starts: Sequence[Configuration] = (),
    saved: Tuned | None = None,
) -> Iterator[Tuned]:
    """The result so far: at once, then several times a second, and last when the work ends.

    Given any result that it yielded as `saved`, it goes on to the same end. If the runner stops
    early, so does this, and the last result is not `finished`.

    `cappable` says that costs grow while a trial runs, as time does, and that the cutoff is in
    their unit. `deterministic` says that seeds change nothing, so no instance is tried twice.
    """
    if instances < 1:
        raise InputError("Tuning needs at least one instance.")
    yield (latest := saved or Tuned())
    if latest.finished:
        return
    recorder = Recorder(latest.journal)
    cutoff = settings.cutoff if cappable else None
    scenario = Scenario(space, instances, settings.cost, cutoff, cappable, deterministic, recorder)
    first = [one for one in (space.default, *starts) if one is not None and space.allows(one)]
    scenario.starts = list(dict.fromkeys(map(scenario.enter, first)))
    yield from _Tuning(settings, scenario, latest).reports(runner)


class _Tuning:
    def __init__(self, settings: TuneSettings, scenario: Scenario, saved: Tuned) -> None:
        self._settings, self._scenario, self._latest = settings, scenario, saved
        count, budget, seconds = settings.runs, settings.most_trials, settings.time_budget
        kept = _FINAL_SHARE if count > 1 else 0
        final = min(
            int(kept * budget), count * scenario.instances if scenario.deterministic else inf
        )
        shared = max(budget - int(final), count)
        seconds = seconds and seconds * (1 - kept) / count
        self._runs = [
            Run(scenario, (settings.seed, place), (shared + place) // count, seconds)
            for place in range(count)
        ]
        self._leader = self._runs[0]
        self._trajectory: list[Improvement] = []
        self._trials, self._seconds, self._crash_count = 0, 0.0, 0
        self._tried: set[int] = set()
        self._due = monotonic() + _PAUSE

    def reports(self, runner: Runner) -> Iterator[Tuned]:
        work = self._work()
        batch = _advance(work, None)
        while batch:
            if (scores := (yield from self._score(batch, runner))) is None:
                yield self._report()
                return
            batch = _advance(work, scores)
            self._note_leader()
        yield self._report().model_copy(update={"finished": True, "share_done": 1})

    def _score(
        self, batch: list[Trial], runner: Runner
    ) -> Generator[Tuned, None, list[Score] | None]:
        """Recall or make a batch's scores, reporting meanwhile. None if the runner stops first."""
        recorder = self._scenario.recorder
        scores = recorder.begin([trial.number + trial.instance + trial.seed for trial in batch])
        missing = [place for place, score in enumerate(scores) if score is None]
        for trial, score in zip(batch, scores, strict=True):
            if score is not None:
                self._count(trial, score)
        for ended in runner([batch[place] for place in missing]) if missing else [None]:
            if ended is not None:
                place = missing[ended[0]]
                scores[place] = score = recorder.write(place, ended[1])
                self._count(batch[place], score)
            # A report takes time in proportion to the trials, so these add up to no more.
            if monotonic() > self._due or self._trials > 1.2 * self._latest.trials:
                yield self._report()
        made = [score for score in scores if score is not None]
        return made if len(made) == len(batch) else None

    def _count(self, trial: Trial, score: Score) -> None:
        self._trials += 1
        self._seconds += score.seconds
        self._crash_count += score.outcome == Outcome.CRASHED
        self._tried.add(trial.number)

    def _work(self) -> Steps[None]:
        yield from _together([self._tune(run) for run in self._runs])
        if len(self._runs) > 1:
            self._note_leader()
            yield from self._final()

    def _tune(self, run: Run) -> Steps[None]:
        with suppress(Spent):
            if run.time_budget:  # Methods plan in trials, so they need the length of one.
                first = run.starts() or [run.scenario.enter(run.space.sample(run.rng))]
                yield from run.measure([Ask(first[0], 0)])
            yield from self._settings.method.tune(run)

    def _final(self) -> Steps[None]:
        """Compare the runs' winners on the same instances, as their own costs cannot be."""
        settings, runs = self._settings, self._runs
        winners = list(dict.fromkeys(filter(None, (run.best for run in runs))))
        budget = settings.most_trials - self._trials
        if len(winners) < 2 or budget < len(winners):
            return
        seconds = settings.time_budget and settings.time_budget - sum(run.seconds for run in runs)
        if seconds is not None and seconds <= 0:
            return
        final = Run(self._scenario, (settings.seed, len(runs)), budget, seconds)
        aside = set().union(*(run.set_aside for run in runs))
        final.set_aside = aside if len(aside) < self._scenario.instances else set()
        runs.append(final)
        slots = range(0)
        with suppress(Spent):
            # Seconds are known as trials only once some have been made.
            while more := min(final.left // len(winners), final.most_slots - len(slots)):
                slots = range(len(slots) + (min(more, len(slots) + 1) if seconds else more))
                yield from final.measure(Ask(one, slot) for slot in slots for one in winners)
        if winners := list(filter(final.alive, winners)):
            common = [slot for slot in slots if all(slot in final.charges[n] for n in winners)]
            if common:
                final.crown(min(winners, key=lambda one: final.summary(one, common)))

    def _note_leader(self) -> None:
        runs = self._runs[: self._settings.runs]
        if len(self._runs) > len(runs) and self._runs[-1].crowned:
            self._leader = self._runs[-1]
        elif len(runs) > 1:
            self._leader = min(runs, key=lambda run: run.summary(run.best or 0))
        if not (self._leader.crowned and (best := self._leader.best)):
            return
        steps, configuration = self._trajectory, self._scenario.configurations[best]
        if not (steps and steps[-1].configuration == configuration) and (
            (cost := self._leader.summary(best)) < inf
        ):
            if len(steps) == _MOST_STEPS:
                del steps[1::2]
            seconds = sum(run.seconds for run in self._runs)
            steps.append(
                Improvement(
                    trials=self._trials, seconds=seconds, cost=cost, configuration=configuration
                )
            )

    def _report(self) -> Tuned:
        self._due = monotonic() + _PAUSE
        if self._trials < self._latest.trials:  # It is still replaying.
            return self._latest
        settings, scenario, leader = self._settings, self._scenario, self._leader
        cost = leader.summary(best := leader.best or 0)
        shares = (
            self._trials / settings.most_trials,
            self._seconds / (settings.time_budget or inf),
        )
        self._latest = Tuned.model_construct(
            best=scenario.configurations.get(best),
            cost=cost if cost < inf else None,
            best_trials=len(leader.charges.get(best, ())),
            trajectory=tuple(self._trajectory),
            trials=self._trials,
            seconds=round(self._seconds, 6),
            configurations=len(self._tried),
            share_done=round(min(1, max(shares)), 6),
            crash_count=self._crash_count,
            crashes=tuple(scenario.crashes),
            set_aside=tuple(sorted(set().union(*(run.set_aside for run in self._runs)))),
            journal=scenario.recorder.journal,
        )
        return self._latest


def _advance(work: Steps[None], scores: list[Score] | None) -> list[Trial]:
    """The next batch, which is empty once the work has ended."""
    try:
        return next(work) if scores is None else work.send(scores)
    except StopIteration:
        return []


def _together(works: list[Steps[None]]) -> Steps[None]:
    """Several works in step, their batches joined so that more cores are busy."""
    batches = [_advance(work, None) for work in works]
    while any(batches):
        scores = iter((yield [trial for batch in batches for trial in batch]))
        batches = [
            batch and _advance(work, [next(scores) for _ in batch])
            for work, batch in zip(works, batches, strict=True)
        ]
