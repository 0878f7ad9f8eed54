import csv
import json
import logging
import shlex
from pathlib import Path

import pytest

from hardgraph.app.cli import main


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    """Runs a command line, in a folder that holds a search's result as `hard`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging, "lastResort", logging.lastResort)  # Restored afterwards.

    def run(line, status=0):
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(line))
        out, err = capfd.readouterr()
        assert ended.value.code == status, err
        return err if status else out

    run("search clique/fmc -n 12 --budget 200 --strategy random --objective robust --out hard")
    return run


def test_a_folder_names_its_target_and_objective(run):
    manifest = json.loads(Path("hard/manifest.json").read_text())
    result = json.loads(run("explain hard --json --out why"))
    assert (result["target"], result["unit"]) == ("clique/fmc", manifest["unit"])
    assert result["best_hardness"] == manifest["best_hardness"]
    assert {one.name for one in Path("why").iterdir()} == {
        "graph.svg",
        "report.html",
        "result.json",
    }
    assert "<svg" in Path("hard/report.html").read_text()


def test_explain_opens_with_sentences(run):
    lines = run("explain clique/mcs hard/instance-01.edgelist").splitlines()
    assert lines[0] == "clique/mcs on hard/instance-01.edgelist"
    assert lines[2].startswith("- The graph has 12 vertices")


def test_a_folder_never_runs_code(run):
    manifest = json.loads(Path("hard/manifest.json").read_text())
    manifest["request"]["parameters"] = {"argv": ["touch", "ran"]}
    Path("hard/manifest.json").write_text(json.dumps(manifest))
    assert "add: --command 'touch ran'" in run("explain hard", status=1)
    assert not Path("ran").exists()


def test_features_prints_or_saves_the_same_table(run):
    printed = list(csv.DictReader(run("features hard --other clique/mcs").splitlines()))
    run("features hard --other clique/mcs --out a.csv")
    assert printed == list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert [name for name in printed[0] if "algo_" in name] == [
        "algo_clique_fmc",
        "algo_clique_mcs",
    ]
    assert len(printed) == 10
    assert "add --force" in run("features hard --out a.csv", status=1)


def test_draw(run):
    assert "clique/fmc" in run("draw hard")
    assert run("draw hard --plain") == run("draw hard/instance-01.edgelist")
    Path("hard/A.JSON").write_bytes(Path("hard/manifest.json").read_bytes())
    assert run("draw hard/A.JSON") == run("draw hard")
    run("draw clique hard --out a.png")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("explain hard/instance-01.edgelist", 2, "Give a TARGET"),
        ("explain clique .", 1, "not a result's folder"),
        ("explain hard --budget 0", 1, "--budget"),
        ("explain hard --out hard", 1, "not empty"),
        ("features hard --other clique/none", 1, "no 'none'"),
        ("draw hard --out a.gif", 1, ".svg or .png"),
    ],
)
def test_mistakes(run, line, status, message):
    assert message in run(line, status)
