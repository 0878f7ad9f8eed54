"""A sign of life on the terminal, for the times when a command has no progress bar to show."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

ERASE_LINE = "\r\x1b[2K"

_TICK_SECONDS = 0.25


class _Ticker(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="ticker", daemon=True)
        self.ended = threading.Event()

    def run(self) -> None:
        began, shown = monotonic(), False
        # Unlike `sys.stderr`, the bare descriptor has no lock that a forked child could inherit.
        with suppress(OSError):
            while not self.ended.wait(_TICK_SECONDS):
                shown = True
                os.write(2, f"{ERASE_LINE}Working, {monotonic() - began:.1f} s".encode())
            if shown:
                os.write(2, ERASE_LINE.encode())


_tickers: list[_Ticker] = []
os.register_at_fork(after_in_child=_tickers.clear)


@contextmanager
def ticking() -> Iterator[None]:
    """Count the seconds until the block ends or something is printed."""
    if sys.stderr.isatty():
        _start()
    try:
        yield
    finally:
        hush()


@contextmanager
def paused() -> Iterator[None]:
    """Leave the terminal to the block, and then go on counting."""
    was_ticking = bool(_tickers)
    hush()
    yield
    if was_ticking:
        _start()


def hush() -> None:
    while _tickers:
        ticker = _tickers.pop()
        ticker.ended.set()
        ticker.join()


def _start() -> None:
    (ticker := _Ticker()).start()
    _tickers.append(ticker)
