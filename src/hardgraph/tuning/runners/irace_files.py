"""irace's lists of instances, and its scenario file as far as that is plain assignments."""

import logging
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

from hardgraph.errors import InputError
from hardgraph.formats.source import Source

log = logging.getLogger(__name__)

Words: TypeAlias = tuple[str, ...]
"""An instance as the runner gets it: mostly one path."""

_ASSIGNMENT = re.compile(
    r"""([\w.]+)\s*(?:=|<-)\s*(?:"([^"]*)"|'([^']*)'|([^\s#;]+))\s*;?\s*(?:#.*)?"""
)
_LISTS = ("", ".txt", ".list", ".lst")
_GLANCE = 10_000
_TRUTHS = {"TRUE": 1, "T": 1, "FALSE": 0, "F": 0}
_PATHS = {
    *("parameterFile", "forbiddenFile", "configurationsFile", "targetRunner", "execDir"),
    *("trainInstancesDir", "trainInstancesFile", "testInstancesDir", "testInstancesFile"),
}
_NUMBERS = {
    *("maxExperiments", "maxTime", "seed", "parallel", "digits", "deterministic"),
    *("capping", "boundMax", "boundDigits", "boundPar", "targetRunnerTimeout"),
}
_REFUSED = {"targetEvaluator", "aclib", "batchmode", "targetCmdline", "repairConfiguration"}
"""Without these, the runner would be called wrongly, or its output misread."""
_DEFAULTS = {
    "parameterFile": "parameters.txt",
    "targetRunner": "target-runner",
    "trainInstancesDir": "Instances",
}


def read_scenario(path: Path) -> dict[str, Any]:
    """The options that hardgraph follows, by irace's names. Paths start from the file's folder."""
    source = Source.of_file(path, 1_000_000)
    options: dict[str, Any] = {}
    ignored = []
    for line, text in source.lines():
        if not text.strip() or text.lstrip().startswith("#"):
            continue
        if not (match := _ASSIGNMENT.fullmatch(text.strip())):
            raise source.error(line, 'Expected name = "text" or name = number, as no R is run.')
        name, value = match[1], match[2] or match[3] or match[4] or ""
        if match[4] in ("NA", "NULL"):
            value = ""
        if name in _REFUSED and value not in ("", "0", "FALSE"):
            raise source.error(line, f"hardgraph has nothing like {name}.")
        if name in _NUMBERS and value:
            try:
                number = float(_TRUTHS.get(value, value.removesuffix("L")))
            except ValueError:
                raise source.error(line, f"Expected a number for {name}.") from None
            options[name] = int(number) if number.is_integer() else number
        elif name in _PATHS or name == "targetRunnerLauncher":
            options[name] = value
        elif value:
            ignored.append(name)
    if ignored:
        log.warning("%s: these are not used: %s.", path, ", ".join(ignored))
    if "trainInstancesFile" in options and not (path.parent / "Instances").is_dir():
        options.setdefault("trainInstancesDir", "")  # As irace 4 has it.
    return {
        name: path.parent / Path(value).expanduser() if name in _PATHS else value
        for name, value in (_DEFAULTS | options).items()
        if value != ""
    }


def files_in(folder: Path) -> list[Path]:
    """All below a folder but the hidden ones, in order of name."""
    found = []
    for place, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(place, name) for name in files if not name.startswith(".")]
    if not found:
        raise InputError(f"There are no files in {folder}.")
    return sorted(found)


def instances_of(paths: Sequence[Path]) -> list[Words]:
    """Each path is a folder, a list of instances, or an instance itself, as a shell's * gives."""
    instances: list[Words] = []
    for path in paths:
        lone_text = len(paths) == 1 and path.suffix.lower() in _LISTS
        if lone_text or not path.is_file() or _lists_files(path):
            instances += read_instances(path)
        else:
            instances.append((str(path.absolute()),))
    return instances


def _lists_files(path: Path) -> bool:
    """Whether its first entry is the name of another file."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = (line.strip() for line in file.read(_GLANCE).splitlines())
    first = next((line for line in lines if line and not line.startswith("#")), "")
    names = first, *first.split()[:1], *re.findall(r"^[\"']([^\"']+)", first)
    places = (home / name for name in names for home in (path.parent, Path()))
    return any(map(os.path.isfile, places))


def read_instances(path: Path, folder: Path | None = None) -> list[Words]:
    """A folder's files, or the lines of a list, each a file in `folder` and any further words.

    Without `folder`, a line that names no file, beside the list or from here, is passed as it is.
    """
    if path.is_dir():
        return [(str(file.absolute()),) for file in files_in(path)]
    source = Source.of_file(path)
    homes = [folder.absolute()] if folder else [path.parent.absolute(), Path.cwd()]

    def found(name: str) -> str | None:
        return next((str(home / name) for home in homes if os.path.lexists(home / name)), None)

    instances = []
    for number, line in source.lines():
        whole = line.strip()
        try:  # A list that `ls` or `find` wrote has no quotes round its names.
            is_name = whole and not whole.startswith("#") and found(whole)
            words = [whole] if is_name else shlex.split(line.partition("#")[0])
        except ValueError as error:
            raise source.error(number, f"{error}.") from None
        if words:
            unfound = f"{homes[0]}/{words[0]}" if folder else words[0]
            instances.append((found(words[0]) or unfound, *words[1:]))
    if not instances:
        raise source.error(None, "It lists no instances.")
    return instances
