"""Transactions on SQLite or PostgreSQL, and all that differs between the two."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sql
from sqlalchemy import exc
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from hardgraph.errors import HardgraphError, InputError
from hardgraph.extras import require
from hardgraph.workers.config import WorkerConfig

Result = TypeVar("Result")
_Pending = tuple[Callable[[], Any], Future[Any]]

_PATIENCE_SECONDS = 10
_MIGRATION_LOCK = 0x68617264


class StoreError(HardgraphError):
    """The database cannot be reached, or refuses to write. Trying again may work."""


class _Now(FunctionElement[float]):
    type = sql.Double()
    inherit_cache = True


@compiles(_Now)
def _clock(_: _Now, compiler: sql.Compiled, **__: Any) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400)"
    return "date_part('epoch', statement_timestamp())"


NOW = _Now()
"""The database's clock.

Building a statement takes several times as long as running it, and writers hold a lock meanwhile.
So those that every job needs are built once, from this and from bound parameters.
"""


class Database:
    def __init__(self, config: WorkerConfig) -> None:
        self.embedded = config.database_url is None
        if config.database_url is None:
            self._engine = _sqlite(config.data)
        else:
            self._engine = _postgresql(config.database_url.get_secret_value(), config.lease_seconds)
        # SQLite's writers wait by sleeping and trying again, so our own threads queue here.
        self._turn = threading.Lock()
        self._current: ContextVar[sql.Connection | None] = ContextVar("transaction", default=None)
        self._pending: deque[_Pending] = deque()
        self._leading = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[sql.Connection]:
        """A connection on which each statement stands alone, unless this is inside a `write`."""
        if outer := self._current.get():
            yield outer
            return
        with _explained(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sql.Connection]:
        """A transaction, which is durable once the block has ended. One inside another joins it."""
        if outer := self._current.get():
            yield outer
            return
        if self.embedded and not self._turn.acquire(timeout=_PATIENCE_SECONDS):
            raise StoreError("The job store is unavailable: database is locked.")
        try:
            with _explained(), self._engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if self.embedded else "BEGIN")
                self._current.set(connection)
                yield connection
        finally:
            self._current.set(None)
            if self.embedded:
                self._turn.release()

    def together(self, action: Callable[[], Result]) -> Result:
        """Do some writing, and let all the threads that wait meanwhile share one commit.

        SQLite syncs the disk several times for each commit. PostgreSQL groups them by itself.
        """
        if not self.embedded:
            return action()
        outcome: Future[Result] = Future()
        self._pending.append((action, outcome))
        with self._leading:
            if not outcome.done():
                self._commit(self._gather(), joinable=True)
        return outcome.result()

    def _gather(self) -> list[_Pending]:
        return [self._pending.popleft() for _ in range(len(self._pending))]

    def _commit(self, batch: list[_Pending], *, joinable: bool = False) -> None:
        try:
            with self.write():
                if joinable:  # By those that came while it waited for another process's commit.
                    batch += self._gather()
                results = [action() for action, _ in batch]
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, StoreError):
                for one in batch:  # One refusal must not undo the others.
                    self._commit([one])
            else:
                for _, outcome in batch:
                    outcome.set_exception(error)
        else:
            for (_, outcome), result in zip(batch, results, strict=True):
                outcome.set_result(result)

    def upsert(self, table: sql.Table, **values: Any) -> sql.Insert:
        """A statement that takes the rest of the row as its parameters."""
        insert = (sqlite.insert if self.embedded else postgresql.insert)(table).values(values)
        changes = {one.name: insert.excluded[one.name] for one in table.c if not one.primary_key}
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)

    def migrate(self) -> None:
        """Bring the tables up to date. Any number of processes may try at once."""
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", "hardgraph.workers:migrations")
        with self.write() as connection:
            if not self.embedded:
                connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError as error:
                raise HardgraphError(
                    f"A newer hardgraph has written this job store. Upgrade this one. ({error})"
                ) from None

    def close(self) -> None:
        self._engine.dispose()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except exc.IntegrityError:
        raise
    except (exc.DBAPIError, exc.TimeoutError) as error:
        # The driver's first line has the cause, and neither the statement nor a password.
        cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
        raise StoreError(f"The job store is unavailable: {cause}.") from None


def _sqlite(folder: Path) -> sql.Engine:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {folder} for the job store: {error.strerror}.") from None
    engine = sql.create_engine(
        sql.URL.create("sqlite", database=str(folder.resolve() / "jobs.sqlite")),
        connect_args={"isolation_level": None, "timeout": _PATIENCE_SECONDS},
        pool_size=10,
        max_overflow=-1,
    )

    @sql.event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        # A rollback journal, since WAL has a race between processes in older SQLites. Keeping
        # the file, where the default deletes it, spares each commit a change to the folder.
        connection.execute("PRAGMA journal_mode = PERSIST")
        connection.execute("PRAGMA journal_size_limit = 16000000")

    return engine


def _postgresql(text: str, lease_seconds: float) -> sql.Engine:
    require("postgres", "A PostgreSQL store")
    try:
        url = sql.make_url(text)
    except (exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("The database URL must be like postgresql://USER:PASSWORD@HOST/DATABASE.")
    if "@" in (url.host or ""):  # The rest of a password, which errors would show as the host.
        raise InputError("In the database URL's password, write @ as %40.")
    engine = sql.create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={
            "autocommit": True,
            "connect_timeout": 5,
            "keepalives_idle": _PATIENCE_SECONDS,
            "tcp_user_timeout": 2000 * _PATIENCE_SECONDS,
        },
        pool_pre_ping=True,
        pool_size=10,
        pool_timeout=_PATIENCE_SECONDS,
    )

    @sql.event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        # A worker that freezes inside a transaction must not hold its locks past its lease.
        connection.execute(f"SET idle_in_transaction_session_timeout = {1000 * lease_seconds:.0f}")

    return engine
