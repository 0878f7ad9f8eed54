"""The store as workers see it: runs that are claimed, kept, saved and handed back."""

import json
import socket
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

import sqlalchemy as sql

from hardgraph.searching.report import Improvement, Progress
from hardgraph.workers.database import Database
from hardgraph.workers.ending import ENDED, RELEASED, halt, lock, settle
from hardgraph.workers.schema import jobs, requests, runs, saves, workers

_HEAD_START_SECONDS = 0.3
"""A run that has waited less than this is left to the idle workers, and interrupts no busy one."""


class Saved(NamedTuple):
    """All that a run needs to go on. Only the job's kind can read it."""

    report: str
    state: bytes


class Snapshot(NamedTuple):
    progress: Progress
    history: tuple[Improvement, ...]
    saved: Saved
    keep: bool = False
    """Whether the run should keep its worker for now, even if others wait."""


@dataclass(frozen=True)
class Lease:
    """The right to work on one run, for as long as the run's epoch is this one."""

    job_id: str
    position: int
    epoch: int
    kind: str
    request: dict[str, Any]
    saved: Saved | None
    deaths: int
    """How many workers were lost since the run was last saved."""
    death: str | None

    @property
    def held(self) -> sql.ColumnElement[bool]:
        same_run = (runs.c.job_id == self.job_id) & (runs.c.position == self.position)
        return same_run & (runs.c.epoch == self.epoch)


class Standing(Enum):
    HELD = auto()
    HALTED = auto()
    """The job is ending: save what was found, and stop."""
    GONE = auto()
    """The run is no longer this worker's, and nothing more can be written."""


class Backlog(NamedTuple):
    runs: int
    longest_wait: float


class WorkerRecord(NamedTuple):
    name: str
    host: str
    warming: bool


class Leases:
    def __init__(self, database: Database, seconds: float) -> None:
        self._database, self._now = database, database.now
        self._expiry = database.now + seconds
        self._waiting = runs.c.due <= database.now
        self._next = sql.select(runs).where(self._waiting).order_by(runs.c.due).limit(1)

    def claim(self, worker: str) -> Lease | None:
        """Take the run that has waited longest."""
        with self._database.read() as connection:  # Idle workers should not take write locks.
            if not connection.execute(self._next).first():
                return None
        with self._database.write() as connection:
            run = connection.execute(self._next.with_for_update(skip_locked=True)).first()
            if run is None:
                return None
            connection.execute(
                runs.update()
                .where(runs.c.job_id == run.job_id, runs.c.position == run.position)
                .values(worker=worker, due=self._expiry, epoch=run.epoch + 1, death=None)
                .values(attempts=run.attempts + 1, saved=sql.func.coalesce(runs.c.saved, self._now))
            )
            # Waiting for the job's lock while holding the run's could deadlock. Whoever has it
            # is starting the job too, or ending it.
            queued = sql.select(jobs.c.id).where(jobs.c.id == run.job_id, jobs.c.state == "queued")
            connection.execute(
                jobs.update()
                .where(jobs.c.id.in_(queued.with_for_update(skip_locked=True).correlate(None)))
                .values(state="running", revision=jobs.c.revision + 1)
                .values(started=sql.func.coalesce(jobs.c.started, self._now))
            )
            its_save = (saves.c.job_id == jobs.c.id) & (saves.c.position == run.position)
            kind, request, report, state = connection.execute(
                sql.select(jobs.c.kind, requests.c.request, saves.c.report, saves.c.state)
                .select_from(jobs.join(requests).outerjoin(saves, its_save))
                .where(jobs.c.id == run.job_id)
            ).one()
        saved = None if report is None else Saved(report, state)
        place = run.job_id, run.position, run.epoch + 1
        return Lease(*place, kind, json.loads(request), saved, run.attempts, run.death)

    def standing(self, lease: Lease) -> Standing:
        query = sql.select(jobs.c.ending).select_from(runs.join(jobs)).where(lease.held)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return Standing.GONE if row is None else Standing.HALTED if row.ending else Standing.HELD

    def save(self, lease: Lease, snapshot: Snapshot, *, leaving: bool = False) -> bool:
        """Commit a slice, all of it or none. True if the worker should go on with this run."""
        progress, now = snapshot.progress, self._now
        waited = sql.select(runs.c.due).where(runs.c.due <= now - _HEAD_START_SECONDS).limit(1)
        last = sql.select(runs.c.progress, runs.c.rate, now - runs.c.saved).where(lease.held)
        ending = sql.select(jobs.c.ending).where(jobs.c.id == lease.job_id)
        with self._database.write() as connection:
            if not lock(connection, lease.job_id):
                return False
            if not (before := connection.execute(last.with_for_update()).first()):
                return False
            changes: dict[str, Any] = {
                "progress": progress.model_dump_json(),
                "history": json.dumps(snapshot.history),
                "rate": _rate(progress, *before),
                "saved": now,
                "attempts": 0,
                "due": self._expiry,
            }
            if progress.stop_reason:
                changes |= ENDED
            elif leaving or (not snapshot.keep and connection.execute(waited).first()):
                changes |= {**RELEASED, "due": now}
            connection.execute(runs.update().where(lease.held).values(changes))
            run = {"job_id": lease.job_id, "position": lease.position}
            connection.execute(self._database.upsert(saves, **run, **snapshot.saved._asdict()))
            # In a job that is ending, a run that was just handed back must not wait for a turn.
            if progress.decisive or connection.scalar(ending):
                halt(connection, now, lease.job_id, "done")
            elif progress.stop_reason:
                settle(connection, now, lease.job_id)
        return "epoch" not in changes

    def fail(self, lease: Lease, error: str) -> None:
        """End the whole job. What its runs have saved is kept."""
        with self._database.write() as connection:
            held = sql.select(runs.c.epoch).where(lease.held).with_for_update()
            if lock(connection, lease.job_id) and connection.execute(held).first():
                unending = jobs.update().where(jobs.c.id == lease.job_id, jobs.c.ending.is_(None))
                connection.execute(unending.values(error=error))
                halt(connection, self._now, lease.job_id, "failed", force=True)

    def renew(self, worker: str, lease: Lease | None, *, warming: bool) -> None:
        """Note that a worker is alive, and extend its lease."""
        alive = {"host": socket.gethostname(), "warming": warming, "expires": self._expiry}
        with self._database.write() as connection:
            if lease:
                connection.execute(runs.update().where(lease.held).values(due=self._expiry))
            connection.execute(self._database.upsert(workers, name=worker, **alive))

    def retire(self, worker: str, death: str | None = None) -> None:
        """Hand back the run of a worker that has exited. A `death` counts against the run."""
        forgiven = sql.case((runs.c.attempts > 0, runs.c.attempts - 1), else_=0)
        blame = {"death": death} if death else {"attempts": forgiven}
        with self._database.write() as connection:
            its = runs.update().where(runs.c.due > 0, runs.c.worker == worker)
            connection.execute(its.values({**RELEASED, "due": self._now, **blame}))
            gone = (workers.c.name == worker) | (workers.c.expires < self._now - 3600)
            connection.execute(workers.delete().where(gone))

    def backlog(self) -> Backlog:
        query = sql.select(sql.func.count(), self._now - sql.func.min(runs.c.due))
        with self._database.read() as connection:
            count, wait = connection.execute(query.where(self._waiting)).one()
        return Backlog(count, wait or 0)

    def busy_here(self) -> int:
        """How many of this machine's workers hold a run."""
        held = runs.join(workers, runs.c.worker == workers.c.name)
        here = runs.c.due > self._now, workers.c.host == socket.gethostname()
        query = sql.select(sql.func.count()).select_from(held).where(*here)
        with self._database.read() as connection:
            return connection.execute(query).scalar_one()

    def live_workers(self) -> list[WorkerRecord]:
        query = sql.select(workers.c.name, workers.c.host, workers.c.warming)
        with self._database.read() as connection:
            rows = connection.execute(query.where(workers.c.expires > self._now))
            return list(map(WorkerRecord._make, rows))


def _rate(progress: Progress, earlier: str, rate: float | None, seconds: float) -> float:
    """Evaluations a second, waits in the queue included, over about the last five seconds."""
    seconds = max(seconds, 0.001)
    spent = progress.evaluations - Progress.model_validate_json(earlier).evaluations
    weight = 1 if rate is None else min(1, seconds / 5)
    return weight * spent / seconds + (1 - weight) * (rate or 0)
