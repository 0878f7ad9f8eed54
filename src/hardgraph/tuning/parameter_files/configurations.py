"""A table of configurations: the parameters' names, and then a row for each configuration."""

import csv
import re

from hardgraph.errors import InputError
from hardgraph.formats.source import Source
from hardgraph.tuning.dependencies import check_known
from hardgraph.tuning.parameter_files.draft import Draft, statements
from hardgraph.tuning.space import Space
from hardgraph.tuning.trial import Configuration

MAX_ROWS = 1_000

_CELL = re.compile(r""""([^"]*+)"|'([^']*+)'|(\S+)""")
_ABSENT = ("NA", "<NA>")


def read(source: Source, space: Space) -> list[Configuration]:
    lines = [(line, text) for line, text in statements(source) if text.strip(",;")]
    if len(lines) < 2:
        raise source.error(None, "Expected a line of parameters' names, then a line of values.")
    source.limit(lines[-1][0], len(lines) - 1, MAX_ROWS, "configurations")
    (top, heading), draft = lines[0], Draft(source)
    delimiter = next((mark for mark in ";," if mark in heading), None)
    with draft.at(top):
        columns = _cells(heading.rstrip(",;"), delimiter)
        names = [name for name in columns if name]
        check_known(names, dict.fromkeys(parameter.name for parameter in space.parameters))
        if len(set(names)) < len(names):
            raise InputError("A parameter has two columns. Remove one.")
    found = {}
    first = _cells(lines[1][1], None)
    if delimiter is None and len(first) == len(names) + 1 and first[0].isdecimal():
        columns.insert(0, "")  # R and irace print a number before each row, under no name.
    for line, text in lines[1:]:
        with draft.at(line):
            cells = _cells(text, delimiter)
            if len(cells) < len(columns) or any(cells[len(columns) :]):
                raise InputError(
                    f"Expected {len(columns)} values, not {len(cells)}. "
                    "Write NA for an inactive parameter, and quote values that have spaces."
                )
            given = {
                name: cell
                for name, cell in zip(columns, cells, strict=False)
                if name and cell not in _ABSENT and (cell or cell in space.parameter(name).choices)
            }
            configuration = space.complete(given)
        found[space.key(configuration)] = configuration
    return list(found.values())


def _cells(text: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return ["".join(forms) for forms in _CELL.findall(text)]
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"Broken quoting: {error}.") from None
    return [cell.strip() for cell in cells]
