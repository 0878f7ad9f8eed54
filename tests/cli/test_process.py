"""What only a real process shows: signals, terminals, pipes and imports."""

import json
import os
import pty
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

HARDGRAPH = [sys.executable, "-m", "hardgraph"]
SEARCH = [*HARDGRAPH, "search", "clique", "-n", "20", "--strategy", "hill-climbing"]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("--help", {"numpy", "pydantic", "rich"}),
        ("search --help", {"numba", "networkx", "torch"}),
        ("convert --help", {"pydantic"}),
    ],
)
def test_help_loads_little(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", *HARDGRAPH[1:], *arguments.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & unwanted


def test_ctrl_c_on_a_terminal_prints_and_saves_what_was_found(tmp_path):
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*SEARCH, "--budget", "1e12", "--json", "--out", tmp_path / "out"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"best" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):
            while os.read(screen, 4096):
                pass
        result = json.load(process.stdout)
    os.close(screen)
    assert (process.returncode, result["stop_reason"]) == (130, "cancelled")
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    assert manifest["instances"][0]["graph6"] == result["instances"][0]["graph6"]


def test_a_slow_file_shows_signs_of_life_that_are_erased(tmp_path):
    os.mkfifo(slow := tmp_path / "slow.g6")
    screen, terminal = pty.openpty()
    command = [*HARDGRAPH, "convert", slow, "--to", "graph6"]
    with subprocess.Popen(command, stdout=terminal, stderr=terminal):
        os.close(terminal)
        shown = os.read(screen, 4096)
        slow.write_text("C~\n")
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert b"Working" in shown
    assert shown.endswith(b"\r\x1b[2KC~\r\n")


def test_a_closed_pipe_loses_no_files(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*SEARCH, "--budget", "50", "--out", tmp_path / "out"]
    ran = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert all(line.startswith("Compiling") for line in ran.stderr.splitlines())
    assert (tmp_path / "out/manifest.json").exists()


def test_a_server_gives_the_same_graphs(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    serve = [
        *HARDGRAPH,
        "serve",
        "--port",
        str(port),
        "--workers",
        "1",
        "--data",
        tmp_path / "data",
    ]
    settings = {name: value for name, value in os.environ.items() if "HARDGRAPH" not in name}
    settings |= {"HARDGRAPH_WARM": "false", "HARDGRAPH_CACHE": os.getenv("HARDGRAPH_CACHE", "")}
    line = (
        "search clique -n 12 --strategy annealing --budget 1e2 --seed 1 --start-from two.g6 --json"
    )
    remote = f"{line} --server 127.0.0.1:{port}"
    with subprocess.Popen(serve, env=settings, stderr=subprocess.DEVNULL) as server:
        try:
            while "Cannot reach" in (there := run(f"{remote} --out there")).err:
                assert server.poll() is None
                time.sleep(0.2)
            refused = run(f"{remote} --max-degree -1")
        finally:
            server.terminate()
    assert there.json["instances"] == run(line).json["instances"]
    assert there.json["instances"] == run("search --repeat there --json").json["instances"]
    assert "--max-degree: " in refused.err


def test_ctrl_c_while_loading_shows_no_traceback(tmp_path):
    (tmp_path / "click.py").write_text("import signal; signal.default_int_handler(2, None)")
    ran = subprocess.run([*HARDGRAPH, "--help"], cwd=tmp_path, capture_output=True)
    assert (ran.returncode, ran.stderr) == (130, b"")
