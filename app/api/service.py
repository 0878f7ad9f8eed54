"""What the routes share: the store, and the ways to follow a job and to read its result."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import lru_cache
from typing import Annotated, Any

from fastapi import Depends, Path, Request
from starlette.concurrency import run_in_threadpool

from hardgraph.app.replies import Job, JobSummary
from hardgraph.app.settings import ServiceSettings
from hardgraph.model import Model
from hardgraph.searching.merge import merge_history
from hardgraph.searching.report import Report
from hardgraph.workers.crew import Crew
from hardgraph.workers.database import Database
from hardgraph.workers.jobs import JobRecord, Jobs, outline
from hardgraph.workers.kinds import KINDS
from hardgraph.workers.kinds.kind import progress_of
from hardgraph.workers.leases import Leases

_LAG, _SHORTEST_PAUSE, _LONGEST_PAUSE = 0.02, 0.02, 0.2
"""The store is asked often enough that news is late by at most this share of the job's time."""


class Service:
    def __init__(self, settings: ServiceSettings) -> None:
        self.settings = settings
        self.catalogue = settings.catalogue()
        self.database = Database(settings)
        self.crew = Crew(settings, self.database, settings.workers)
        self.jobs = Jobs(self.database, settings.max_open_jobs)
        self.leases = Leases(self.database, settings.lease_seconds)
        # People download a job's instances one after another, and merging runs is not free.
        self._result = lru_cache(maxsize=4)(self._merge)

    def result(self, job_id: str) -> Model:
        return self._result(job_id, self.jobs.revision(job_id))

    async def follow(self, job: JobRecord, seconds: float) -> AsyncIterator[JobRecord]:
        """The job at each change, until it ends, the time is up or the server stops."""
        deadline = (began := time.monotonic()) + seconds
        began -= max(run.progress.seconds for run in job.runs)
        while job.open and not self.crew.stopping and (left := deadline - time.monotonic()) > 0:
            pause = max(_SHORTEST_PAUSE, _LAG * (time.monotonic() - began))
            await asyncio.sleep(min(pause, _LONGEST_PAUSE, left))
            if await run_in_threadpool(self.jobs.revision, job.id) != job.revision:
                yield (job := await run_in_threadpool(self.jobs.get, job.id, brief=True))

    async def wait(self, job: JobRecord, seconds: float) -> JobRecord:
        """The job once it has ended, or as it is after so many seconds."""
        async for changed in self.follow(job, seconds):
            job = changed
        return job

    def _merge(self, job_id: str, _revision: int) -> Model:
        job = self.jobs.get(job_id)  # First, so that a result that says it has ended is whole.
        return KINDS[job.kind].read(job, self.jobs)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Serving = Annotated[Service, Depends(_service)]
JobId = Annotated[str, Path(alias="id", pattern=r"^[\w-]+$", max_length=64)]


def _job(service: Serving, job_id: JobId) -> JobRecord:
    return service.jobs.get(job_id)


def _brief_job(service: Serving, job_id: JobId) -> JobRecord:
    return service.jobs.get(job_id, brief=True)


Found = Annotated[JobRecord, Depends(_job)]
Polled = Annotated[JobRecord, Depends(_brief_job)]
"""With only the outline of its request."""


def summary_of(job: JobRecord) -> JobSummary:
    return JobSummary(**_fields(job))


def view_of(job: JobRecord) -> Job:
    runs = [Report(**dict(run.progress), history=run.history) for run in job.runs]
    return Job(**_fields(job), history=merge_history(runs))


def _fields(job: JobRecord) -> dict[str, Any]:
    progress, left = progress_of(job), None
    if not job.open:
        rate = progress.evaluations / progress.seconds if progress.seconds else None
    elif (rate := sum(run.rate or 0 for run in job.runs) or None) and job.budget:
        left = max(0, job.budget - progress.evaluations) / rate
        if (limit := job.request.get("time_limit")) and progress.evaluations:
            # Runs may wait for their turns, so seconds of work become evaluations first.
            worked = sum(run.progress.seconds for run in job.runs)
            unworked = max(0, limit * len(job.runs) - worked)
            left = min(left, unworked * progress.evaluations / worked / rate)
    stored = {name: value for name, value in vars(job).items() if name in JobSummary.model_fields}
    stored["request"] = outline(job.request)
    return {**dict(progress), **stored, "rate": rate, "seconds_left": left}
