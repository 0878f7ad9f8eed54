"""The two columns of an edge list, found among delimiters, titles, a header row and weights."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice

from hardgraph.formats.source import Row, Source, is_heading, is_number, normalized, quote

SIZE = re.compile(r"n ?[=: ] ?(\d+)(?:[,; ]+m ?[=: ] ?(\d+))?", re.IGNORECASE)
"""What a comment, or with `=` a line of its own, may say of the graph."""

_TOP = 20  # rows in which to look for the delimiter and the header
_BRACKETED = re.compile(r"[\s(\[]+([^()\[\]\s][^()\[\]]*)[)\]][\s)\],;]*(#.*\n?)?")
"""An edge as Python prints it, perhaps as the first or last of a list."""
_END = r"(node|vertex|id)?{}(node|vertex|id|name)?"
_HEADERS = [
    (re.compile(_END.format(tail)), re.compile(_END.format(head)))
    for tail, head in [
        ("(source|src|from|start|origin|tail)", "(target|dst|dest|destination|to|end|head)"),
        ("(node|vertex|id|name|end|column|col)[1a]", "(node|vertex|id|name|end|column|col)[2b]"),
        ("u", "v"),
    ]
]


def edge_rows(source: Source) -> tuple[bool, Iterator[Row]]:
    """Whether there is a header row, and the two ends of each edge."""
    rows = dropwhile(_gives_size, _rows(source))
    top = list(islice(rows, _TOP))
    place = _find_header(source, top)
    if place is None:
        return False, _unlabelled(source, top, rows)
    columns = _named_columns(top[place][1]) or _first_columns(top[place][1])
    return True, _labelled(source, chain(top[place + 1 :], rows), columns, top[place][1])


def _gives_size(row: Row) -> bool:
    text = " ".join(row[1])
    return "=" in text and SIZE.fullmatch(text) is not None


def _rows(source: Source) -> Iterator[Row]:
    top = [content for _, content in islice(_lines(source), _TOP)]
    delimiter = max("\t;,", key=lambda mark: sum(mark in content for content in top))
    if sum(delimiter in content for content in top) * 2 < len(top) or all(map(_spaced, top)):
        delimiter = " "
    for line, content in _lines(source):
        if '"' in content:
            try:
                fields = next(csv.reader([content], delimiter=delimiter, skipinitialspace=True))
            except csv.Error as error:
                raise source.error(line, f"Broken quoting: {error}.") from None
            fields = [field.strip() for field in fields]
        elif delimiter == " " or delimiter not in content:
            fields = content.split()
        else:
            fields = [field.strip() for field in content.split(delimiter)]
        while fields and not fields[-1]:
            fields.pop()
        if fields:
            yield line, fields


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    for line, content in source.lines():
        start = content.lstrip(' \t\n",;')
        if start and start[0] not in "#%":
            if not content.isascii():  # the same name may be typed in several ways
                content = normalized("NFC", content).replace("\xa0", " ")
            if start[0] in "([" and (pair := _BRACKETED.fullmatch(content)):
                content = pair[1]
            if "#" in content or "{" in content:  # a comment, or networkx's attributes
                content = re.split(r"\s[#{]", content, maxsplit=1)[0]
            yield line, content.strip(" \n")


def _spaced(content: str) -> bool:
    """Whether blanks part two numbers, so that any comma after them is a decimal one."""
    return re.match(r"\d+\s+\d+(\s|$)", content) is not None


def _find_header(source: Source, top: list[Row]) -> int | None:
    rows = [list(filter(None, fields)) for _, fields in top]
    for place, fields in enumerate(rows):
        if columns := _named_columns(fields):
            tail, head = (fields[column] for column in columns)
            others = [name for row in rows if row != fields for name in row[:2]]
            if _are_vertices(tail, head, others):
                break
            if tail in others or head in others:
                cause = f"{quote(tail, head)} may be a header row or an edge."
                cure = "Put '#' before it if it is a header, or else the header 'u v' above it."
                raise source.error(top[place][0], f"{cause} {cure}")
            return place
        if len(fields) > 1 and all(map(is_number, fields[:2])):
            break
    # Any words will do as a header above numbers, and lone words above that are titles.
    place = next((i for i, fields in enumerate(rows) if len(fields) > 1), len(rows))
    if place + 1 < len(rows) and is_heading(rows[place]) and any(map(is_number, rows[place + 1])):
        below = rows[place + 1]
        if all(map(is_number, below[:2])) or (len(rows[place]) > 2 and is_number(below[-1])):
            return place
    return None


def _are_vertices(tail: str, head: str, others: list[str]) -> bool:
    """`node1 node2` and `u v` make an edge where other vertices have such names too."""
    stem = tail[:-1]
    if stem != head[:-1]:
        return False
    if stem:
        return any(name.startswith(stem) for name in others)
    return bool({tail, head} & set(others)) or all(len(n) == 1 and n.isalpha() for n in others)


def _named_columns(fields: list[str]) -> tuple[int, int] | None:
    names = [re.sub(r"[\W_]", "", field.lower()) for field in fields[:_TOP]]
    for patterns in _HEADERS:
        tails, heads = ([i for i, name in enumerate(names) if p.fullmatch(name)] for p in patterns)
        if tails and heads:
            return tails[0], heads[0]
    return None


def _first_columns(header: list[str]) -> tuple[int, int]:
    """The first two columns, but for empty ones and the numbers of the rows."""
    start = 0
    while len(header) > start + 2 and header[start].lower() in ("", "id", "index", "edge"):
        start += 1
    return start, start + 1


def _labelled(
    source: Source, rows: Iterator[Row], columns: tuple[int, int], header: list[str]
) -> Iterator[Row]:
    for line, fields in rows:
        if fields == header:
            continue
        weighted = len(fields) == 3 and is_number(fields[2])
        if len(fields) <= max(columns) or (len(fields) > len(header) and not weighted):
            raise source.error(line, f"{quote(*fields)} does not fit the header {quote(*header)}.")
        yield line, [fields[column] for column in columns]


def _unlabelled(source: Source, top: list[Row], rest: Iterator[Row]) -> Iterator[Row]:
    if len(top) > 2 and all(len(row) == len(top) and set(row) <= {"0", "1"} for _, row in top):
        raise source.error(top[0][0], "This is an adjacency matrix. List the edges instead.")
    first = width = 0
    for line, fields in chain(top, rest):
        if "" in fields:
            fields = list(filter(None, fields))
        if not width:
            first, width = line, len(fields)
        if len(fields) != 2 and (len(fields) != 3 or not is_number(fields[2])):
            cause = f"Expected an edge 'u v' or 'u v weight', not {quote(*fields)}."
            cure = " If there are other columns, name the ends 'source' and 'target' in a header."
            raise source.error(line, cause + cure * (len(fields) > 2))
        if len(fields) != width:
            cause = f"This line has {len(fields)} fields, but line {first} has {width}."
            raise source.error(line, cause)
        yield line, fields[:2]
