"""One case through one interface: how long it took, and its longest wait for a sign of life."""

import os
import pty
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from playwright.sync_api import Page

import hardgraph
from benchmarks.interfaces.cases import Case
from benchmarks.service import HARDGRAPH, Server

# What a form does when it is sent, until the ended job is on show with its pictures.
_START = """async ([route, body]) => {
  const { start } = await import("/static/web/actions.js");
  const main = document.querySelector("main");
  const marks = [performance.now()];
  const ended = Promise.withResolvers();
  new MutationObserver(() => {
    marks.push(performance.now());
    if (main.querySelector(".summary progress[hidden]")) ended.resolve();
  }).observe(main, { subtree: true, childList: true, attributes: true });
  await start(route, body);
  await ended.promise;
  if (!main.querySelector(".heading .state.done")) throw new Error(main.innerText);
  await Promise.allSettled([...main.querySelectorAll("img")].map((image) => image.decode()));
  return [...marks, performance.now()].map((mark) => mark / 1000);
}"""

# A child's peak memory counts that of its parent, so this small process stands between.
_MEASURED = """import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""


class Timing(NamedTuple):
    seconds: float
    silence: float

    @classmethod
    def of(cls, marks: Iterable[float]) -> "Timing":
        """From the times of its start, of each sign of progress, and of its end."""
        gaps = [after - before for before, after in pairwise(marks)]
        return cls(sum(gaps), max(gaps))


def call(case: Case) -> Timing:
    """In this process. A sign of progress is a call of `progress`."""
    assert case.call
    marks = [perf_counter()]
    exec(case.call, {"hardgraph": hardgraph, "progress": lambda _: marks.append(perf_counter())})
    return Timing.of([*marks, perf_counter()])


def script(case: Case) -> Timing:
    return _on_terminal([sys.executable, "-c", f"import hardgraph; progress = None; {case.call}"])


def command(case: Case) -> Timing:
    return _on_terminal([HARDGRAPH, *case.argv])


def http(case: Case, server: Server) -> Timing:
    """From the POST until the result is read. A sign of progress is one of the job's events."""
    assert case.route
    marks, ask = [perf_counter()], server.caller()
    path = f"/jobs/{ask('POST', case.route, case.body)['id']}"
    marks.append(perf_counter())
    for job in ask.events(path):
        marks.append(perf_counter())
        assert job["state"] != "failed", job
    ask("GET", f"{path}/result")
    return Timing.of([*marks, perf_counter()])


def page(case: Case, server: Server, tab: Page) -> Timing:
    """A sign of progress is any change to the page."""
    tab.goto(f"http://127.0.0.1:{server.port}/#/")
    tab.wait_for_selector("form")
    timing = Timing.of(tab.evaluate(_START, [case.route, case.body]))
    path = tab.evaluate("location.hash.slice(1)")
    tab.goto("about:blank")
    if case.route == "/searches":  # Its baseline must not slow what follows.
        ask = server.caller()
        ask("POST", f"/jobs/{ask('POST', f'{path}/baseline')['id']}/cancel")
    return timing


def footprint(case: Case) -> tuple[float, float]:
    """The command's seconds, and the megabytes of its largest process."""
    _clear()
    printed = subprocess.check_output([sys.executable, "-c", _MEASURED, HARDGRAPH, *case.argv])
    seconds, megabytes = map(float, printed.split())
    return seconds, megabytes


def _on_terminal(argv: list[str]) -> Timing:
    """A sign of progress is any output."""
    _clear()
    ours, theirs = pty.openpty()
    marks, printed = [perf_counter()], bytearray()
    variables = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(argv, stdout=theirs, stderr=theirs, env=variables) as process:
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):  # EIO is its end.
            while output := terminal.read(2**16):
                marks.append(perf_counter())
                printed += output
    assert process.returncode == 0, printed[-2000:].decode(errors="replace")
    return Timing.of([*marks, perf_counter()])


def _clear() -> None:
    shutil.rmtree("out", ignore_errors=True)
    for file in Path().glob("out*"):
        file.unlink()
