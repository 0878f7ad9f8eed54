"""A pipe by which the crew tells its idle workers to look in the store now."""

import os
import select
import time
import weakref
from contextlib import suppress


class Bell:
    def __init__(self) -> None:
        self.ear, self._rope = os.pipe()
        for end in self.ear, self._rope:
            os.set_blocking(end, False)
            weakref.finalize(self, os.close, end).atexit = False

    def ring(self) -> None:
        with suppress(BlockingIOError):  # It is full, and so rings already.
            os.write(self._rope, b"!")


def listen_for(ear: int, seconds: float) -> None:
    """Wait until the bell rings, or for this long."""
    waiting = select.poll()
    waiting.register(ear, select.POLLIN)
    if waiting.poll(1000 * seconds):
        with suppress(BlockingIOError):  # Another worker has heard it first.
            if not os.read(ear, 2**16):  # Nobody can ring it, and `poll` no longer waits.
                time.sleep(seconds)
