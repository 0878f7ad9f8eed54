"""irace's scenario file, as far as it is plain assignments. No R is run."""

import logging
import re
from pathlib import Path
from typing import Any

from hardgraph.formats.source import Source

log = logging.getLogger(__name__)

_ASSIGNMENT = re.compile(
    r"""([\w.]+)\s*(?:=|<-)\s*(?:"([^"]*)"|'([^']*)'|([^\s#;]+))\s*;?\s*(?:#.*)?"""
)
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
