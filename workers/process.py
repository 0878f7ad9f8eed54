"""The process of one worker. The crew starts it, and writes its settings to its stdin."""

import os
import signal
import sys
import threading
import time

from hardgraph.workers import logs
from hardgraph.workers.config import WorkerConfig
from hardgraph.workers.crew import GRACE_SECONDS
from hardgraph.workers.worker import Worker


def main(name: str, parent: int, bell: int) -> None:
    os.set_inheritable(bell, False)
    threading.Thread(target=_follow, args=(parent,), name="follower", daemon=True).start()
    config = WorkerConfig.model_validate_json(sys.stdin.read())
    logs.configure(config)
    worker = Worker(config, name)

    def leave(*_: object) -> None:
        worker.leaving = True
        if not worker.busy:
            os._exit(0)  # It may be compiling, and has nothing to save.

    signal.signal(signal.SIGTERM, leave)
    worker.start()
    if config.redis_url:
        from hardgraph.workers.dispatch import listen

        listen(worker, config.redis_url.get_secret_value())
    else:
        worker.poll(bell)


def _follow(parent: int) -> None:
    """If the crew is killed, leave as if it had asked."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
    os._exit(0)  # Unloading Numba and torch takes a second, and frees nothing that exiting won't.
