"""One machine's worker processes: started, replaced when they die, and stopped."""

import json
import logging
import os
import secrets
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
from pydantic import SecretStr

from hardgraph.workers.bell import Bell
from hardgraph.workers.config import WorkerConfig
from hardgraph.workers.database import Database, StoreError
from hardgraph.workers.folders import sweep
from hardgraph.workers.jobs import Jobs
from hardgraph.workers.leases import Leases

log = logging.getLogger(__name__)

GRACE_SECONDS = 3
"""How long a worker that is told to leave has to reach a point where it can save."""
_TICK_SECONDS = 0.2
_RESTART_SECONDS = 1
_SWEEP_SECONDS = 3
_SECRETS = "HARDGRAPH_TOKEN", "HARDGRAPH_DATABASE_URL", "HARDGRAPH_REDIS_URL"


class _Member:
    def __init__(self, config: WorkerConfig, bell: int) -> None:
        self.name, self.born = secrets.token_hex(4), time.monotonic()
        # Solvers inherit the environment and clients see their stderr, so secrets go by pipe.
        environment = {k: v for k, v in os.environ.items() if k.upper() not in _SECRETS}
        arguments = self.name, str(os.getpid()), str(bell)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "hardgraph.workers.process", *arguments],
            stdin=subprocess.PIPE,
            pass_fds=[bell],
            env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **environment},
            start_new_session=True,  # Ctrl-C is for the crew, which passes it on.
        )
        settings = {name: getattr(config, name) for name in WorkerConfig.model_fields}
        assert self.process.stdin
        with suppress(BrokenPipeError), self.process.stdin as pipe:
            pipe.write(json.dumps(settings, default=_revealed).encode())
        log.info("Worker started", extra={"worker": self.name, "worker_pid": self.process.pid})

    @property
    def death(self) -> str | None:
        """How it died, unless it was asked to leave."""
        code = self.process.returncode
        if code in (0, -signal.SIGTERM):
            return None
        if code == -signal.SIGKILL:
            return "was killed (SIGKILL), perhaps for lack of memory"
        return f"exited with code {code}" if code > 0 else f"died: {signal.strsignal(-code)}"


class Crew:
    """Keeps `size` workers going and, given Redis, keeps RQ's queue filled."""

    def __init__(self, config: WorkerConfig, database: Database, size: int) -> None:
        self._config, self._database, self._size = config, database, size
        self._leases = Leases(database, config.lease_seconds)
        self._members: list[_Member] = []
        self._unretired: list[tuple[str, str | None]] = []
        self._woken = threading.Event()
        self._bell = Bell()
        self.stopping = False
        """Set this, from anywhere, to make `run` return."""
        self.pump = None
        if config.redis_url:
            from hardgraph.workers.dispatch import Pump

            self.pump = Pump(config.redis_url.get_secret_value())

    def wake(self) -> None:
        """Say that runs were queued, which the next tick would otherwise find."""
        if self.pump:
            self._woken.set()
        else:
            self._bell.ring()

    def run(self) -> None:
        # The store and Redis may hang, so only this other thread waits for them.
        clerk = threading.Thread(target=self._keep_books, name="clerk", daemon=True)
        clerk.start()
        threading.Thread(target=self._sweep, name="sweeper", daemon=True).start()
        try:
            while not self.stopping:
                self._replace_dead()
                time.sleep(_TICK_SECONDS / 2)
        finally:
            self.stopping = True
            self._dismiss()
            last = threading.Thread(target=self._retire, daemon=True)
            last.start()
            last.join(0.5)

    def _replace_dead(self) -> None:
        for member in list(self._members):
            # One that cannot even start is replaced no faster than once a second.
            rested = time.monotonic() > member.born + _RESTART_SECONDS
            if rested and member.process.poll() is not None:
                log.warning("Worker lost", extra={"worker": member.name, "cause": member.death})
                self._members.remove(member)
                self._unretired.append((member.name, member.death))
                self._woken.set()
        while len(self._members) < self._size:
            self._members.append(_Member(self._config, self._bell.ear))

    def _dismiss(self) -> None:
        for member in self._members:
            member.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for member in self._members:
            with suppress(subprocess.TimeoutExpired):
                member.process.wait(deadline - time.monotonic())
            member.process.kill()
            member.process.wait()
            self._unretired.append((member.name, None))

    def _keep_books(self) -> None:
        while not self.stopping:
            self._woken.clear()
            self._retire()
            self._break_frozen_lock()
            if self.pump:
                with suppress(StoreError):
                    self.pump.top_up(self._leases.backlog().runs)
            self._woken.wait(_TICK_SECONDS)

    def _sweep(self) -> None:
        """A job may end on another machine, or while no worker holds it."""
        jobs = Jobs(self._database)
        while not self.stopping:
            sweep(self._config.data, jobs)
            time.sleep(_SWEEP_SECONDS)

    def _retire(self) -> None:
        """Free the runs of the dead now. If the store is down, their leases will run out."""
        with suppress(IndexError, StoreError):
            while True:
                self._leases.retire(*self._unretired.pop())

    def _break_frozen_lock(self) -> None:
        """A worker that is frozen inside an SQLite transaction would block everyone for good."""
        if self._database.embedded and (frozen := [m for m in self._members if _frozen(m)]):
            try:
                self._leases.retire("")  # Any write will do.
            except StoreError:
                for member in filter(_frozen, frozen):
                    member.process.kill()


def _frozen(member: _Member) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(member.process.pid).status() == psutil.STATUS_STOPPED
    return False


def _revealed(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)
