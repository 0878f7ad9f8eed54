"""irace's parameter file: `name "switch" type (values) | condition`, [forbidden] and [global]."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from hardgraph.errors import InputError
from hardgraph.formats.source import quote
from hardgraph.tuning.conditions import parse
from hardgraph.tuning.operators import as_number
from hardgraph.tuning.parameter import MAX_DIGITS
from hardgraph.tuning.parameter_files.draft import Draft, Statement, number

DIGITS = 4

_KINDS = {"c": "categorical", "o": "ordinal", "i": "integer", "r": "real"}
_START = re.compile(r'([^\s"]++)\s*+"([^"]*+)"\s*+([^(]*+)\(')
_PIECE = re.compile(r'"[^"]*+"|[^"(),]++|.')
_QUOTED = re.compile(r""""[^"]*+"|'[^']*+'""")
_FORM = 'name "switch" type (values) | condition'


def read(draft: Draft, lines: list[Statement], digits: int) -> None:
    sections: dict[str, list[Statement]] = {"": [], "forbidden": [], "global": []}
    section = ""
    for line, text in lines:
        if not text.startswith("["):
            sections[section].append((line, text))
        elif (section := text.strip("[] \t").lower()) not in ("forbidden", "global"):
            cause = f"There is no section {quote(text)}. There are [forbidden] and [global]."
            raise draft.source.error(line, cause)
    for line, text in sections["global"]:
        setting = re.fullmatch(r"digits\s*(?:=|<-)\s*([0-9]{1,2})L?", text, re.IGNORECASE)
        if not setting or (digits := int(setting[1])) > MAX_DIGITS:
            cause = f"Expected 'digits = N' with N up to {MAX_DIGITS}, not {quote(text)}."
            raise draft.source.error(line, cause)
    for line, text in sections[""]:
        with draft.at(line):
            draft.declare(line, **_fields(text, digits))
    read_forbidden(draft, sections["forbidden"])


def read_forbidden(draft: Draft, lines: Iterable[Statement]) -> None:
    """As in R, an expression goes on to the next line if it cannot end on this one."""
    held: list[Statement] = []
    depth = 0

    def forbid() -> None:
        with draft.at(held[0][0]):
            draft.forbid(held[0][0], " ".join(text for _, text in held).rstrip(";"))
        held.clear()

    for line, text in lines:
        held.append((line, text))
        bare = _QUOTED.sub("", text)
        depth += bare.count("(") - bare.count(")")
        if depth <= 0 and text[-1] not in "&|=<>+-*/%,":
            forbid()
    if held:
        forbid()


def _fields(text: str, digits: int) -> dict[str, Any]:
    if not (start := _START.match(text)):
        raise InputError(
            f"Expected {_FORM}, with the switch in straight double quotes, not {quote(text)}. "
            "If this is a comment, put # before it."
        )
    name, switch, written = start.groups()
    letter, _, scale = "".join(written.lower().split()).partition(",")
    if letter not in _KINDS or scale not in (("", "log") if letter in "ir" else ("",)):
        cause = f"The type must be c, o, i, r, i,log or r,log, not {quote(written.strip())}."
        raise InputError(cause)
    values, rest = _values(text[start.end() :])
    if rest and not rest.startswith("|"):
        raise InputError(f"Expected | before the condition {quote(rest)}.")
    if rest == "|":
        raise InputError("Expected a condition after |. Write one, or remove the |.")
    fields = {"name": name, "switch": switch, "kind": _KINDS[letter], "log": bool(scale)}
    domain = (
        _range(values, digits if letter == "r" else None) if letter in "ir" else {"choices": values}
    )
    return fields | domain | {"condition": rest[1:].strip() or None}


def _values(text: str) -> tuple[list[str], str]:
    """The values up to the closing parenthesis, and what follows it."""
    values, start, depth = [], 0, 0
    for piece in _PIECE.finditer(text):
        if piece[0] == '"':
            raise InputError('A " is opened and never closed.')
        if depth == 0 and piece[0] in (",", ")"):
            if value := text[start : piece.start()].strip():
                values.append(_unquoted(value))
            elif piece[0] == ",":
                raise InputError('A value is missing before a comma. An empty one is written "".')
            start = piece.end()
            if piece[0] == ")":
                return values, text[start:].strip()
        else:
            depth += (piece[0] == "(") - (piece[0] == ")")
    raise InputError("The ( before the values is never closed.")


def _unquoted(value: str) -> str:
    if value.startswith('"') and not re.fullmatch('"[^"]*"', value):
        raise InputError(f"Expected one value, not {quote(value)}. Part values with commas.")
    return value.strip('"') if value.startswith('"') else value


def _range(values: list[str], digits: int | None) -> dict[str, Any]:
    if len(values) != 2:
        raise InputError(
            f"A range is (low, high), but this has {len(values)} values. "
            "Write decimals with a point, and for a list of values use the type o."
        )
    ends = [_constant(value) for value in values]
    if digits is not None:
        # Rounding must not move a bound: (1e-6, 1e-2) gets six digits.
        places = (Decimal(repr(end)).normalize().as_tuple().exponent for end in ends if end)
        digits = max([digits, *(-int(place) for place in places)])
    rounding = {"digits": digits if digits is None or digits <= MAX_DIGITS else None}
    if None in ends:
        return {"bounds": values} | rounding
    return {"low": ends[0], "high": ends[1]} | rounding


def _constant(text: str) -> float | None:
    """The value of a bound, unless it depends on parameters."""
    if text.lstrip("+-") == "Inf" or as_number(text) is not None:
        return number(text)
    if (expression := parse(text)).names:
        return None
    value = as_number(expression.value({}))
    return number(text) if value is None else value
