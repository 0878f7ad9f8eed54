"""Every page in docs/ runs as it is printed, block by block, in a folder of its own.

Blocks of `sh`, `python` and `pycon` are run. A word after the language changes that:

    ```sh slow          runs only with DOCS=slow: over a few seconds, or needs an extra package
    ```sh sketch        never runs: it has placeholders, needs another machine, or does not end
    ```toml file=NAME   is saved as that file, for the blocks below it

A page that uses localhost:8000, 127.0.0.1:8000 or `hardgraph jobs` gets a live server.
"""

import doctest
import logging
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from hardgraph.app.cli import main

pytestmark = pytest.mark.slow

PAGES = sorted((Path(__file__).parents[2] / "docs").glob("*.md"))
SERVER = r"(localhost|127\.0\.0\.1):8000"


def blocks(page):
    """The language, the mark and the text of each block that is to be run or saved."""
    skipped = {"sketch"} if os.environ.get("DOCS") == "slow" else {"sketch", "slow"}
    for language, mark, text in re.findall(r"(?ms)^```(\w*) ?(.*?)\n(.*?)^```", page.read_text()):
        assert re.fullmatch(r"|slow|sketch|file=\S+", mark), f"{page.name}: unknown mark {mark}"
        if mark.startswith("file=") or (language in RUNNERS and mark not in skipped):
            yield language, mark, text


def run_shell(script, _):
    lines = script.replace("\\\n", "").strip().splitlines()
    if all(re.fullmatch(r"hardgraph [^|&;<>*$`]*", line) for line in lines):
        for line in lines:  # In this process, which saves a second or so of loading for each.
            with pytest.raises(SystemExit) as ended:
                main(shlex.split(line, comments=True)[1:])
            assert ended.value.code == 0, line
        return
    # Variables carry over to the next block, and curl fails if the server refuses.
    start = 'test -f .variables && . ./.variables; curl() { command curl --fail-with-body "$@"; }'
    argv = ["sh", "-aec", f"{start}\n{script}\nexport -p > .variables"]
    assert subprocess.run(argv, stdin=subprocess.DEVNULL).returncode == 0, script


def run_session(text, names):
    session = doctest.DocTestParser().get_doctest(text, names, "the block", None, 0)
    assert not doctest.DocTestRunner().run(session).failed


RUNNERS = {"sh": run_shell, "python": exec, "pycon": run_session}


@pytest.mark.parametrize("page", [one for one in PAGES if any(blocks(one))], ids=lambda p: p.stem)
def test_the_page_runs(page, site, tools, monkeypatch):
    monkeypatch.chdir(site.folder)
    monkeypatch.setattr(logging, "lastResort", logging.lastResort)  # Restored afterwards.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("XDG_STATE_HOME", str(site.folder / ".state"))
    monkeypatch.setenv("HARDGRAPH_SERVER", site.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    if any(re.search(f"{SERVER}|hardgraph jobs", text) for *_, text in blocks(page)):
        tools.find("curl")
        site.serve(workers=1)
    names = {"__name__": "__main__"}
    for language, mark, text in blocks(page):
        if mark.startswith("file="):
            Path(mark.removeprefix("file=")).write_text(text)
        else:
            RUNNERS[language](re.sub(SERVER, f"127.0.0.1:{site.port}", text), names)
