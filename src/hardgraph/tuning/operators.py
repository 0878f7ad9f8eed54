"""What the operators and functions of a condition mean, which is what they mean in R.

None is R's NA, the value of an inactive parameter. It spreads through all but `%in%` and logic.
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from hardgraph.tuning.trial import Value

Maybe: TypeAlias = Value | None

_TRUTHS = dict.fromkeys(("TRUE", "true", "True", "T"), True) | dict.fromkeys(
    ("FALSE", "false", "False", "F"), False
)


def as_text(value: Value) -> str:
    """R writes 15 digits, and an exponent if that is shorter: 100000 is "1e+05"."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int) and abs(value) < 100_000:
        return str(value)
    digits, exponent = f"{value:.14e}".split("e")
    digits = digits.rstrip("0").rstrip(".")
    decimals = max(0, len(digits.partition(".")[2]) - int(exponent))
    return min(f"{value:.{decimals}f}", f"{digits}e{exponent}", key=len)


def as_number(value: Maybe) -> float | None:
    try:
        number = math.nan if value is None else float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def as_truth(value: Maybe) -> bool | None:
    if isinstance(value, str):
        return _TRUTHS.get(value)
    return None if value is None else bool(value)


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[Maybe, Maybe], Maybe]:
    def compared(left: Maybe, right: Maybe) -> Maybe:
        if left is None or right is None:
            return None
        if isinstance(left, str) != isinstance(right, str):
            return compare(as_text(left), as_text(right))
        return compare(left, right)

    return compared


def _numeric(function: Callable[..., float]) -> Callable[..., Maybe]:
    def computed(*values: Maybe) -> Maybe:
        numbers = [as_number(value) for value in values]
        try:
            return None if None in numbers else as_number(function(*numbers))
        except (ArithmeticError, ValueError):
            return None

    return computed


def membership(members: Iterable[Maybe]) -> Callable[[Maybe], bool]:
    """The test `%in% c(members)`. If either side has text, both are compared as text."""
    values = frozenset(members)
    texts = frozenset(as_text(value) for value in values if value is not None)
    all_text = any(isinstance(value, str) for value in values)

    def contains(value: Maybe) -> bool:
        if isinstance(value, str):
            return value in texts
        return as_text(value) in texts if all_text and value is not None else value in values

    return contains


def _either(left: Maybe, right: Maybe) -> Maybe:
    left, right = as_truth(left), as_truth(right)
    return None if left is None or right is None else left != right


def negation(value: Maybe) -> Maybe:
    truth = as_truth(value)
    return None if truth is None else not truth


COMPARISONS = {
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
}

ARITHMETIC = {
    "+": _numeric(operator.add),
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "/": _numeric(operator.truediv),
    "%%": _numeric(operator.mod),
    "%/%": _numeric(operator.floordiv),
    "^": _numeric(math.pow),
}


class Function(NamedTuple):
    compute: Callable[..., Maybe]
    counts: range = range(1, 2)
    """How many arguments it may take."""


FUNCTIONS = {
    "abs": Function(_numeric(abs)),
    "as.character": Function(lambda value: None if value is None else as_text(value)),
    "as.integer": Function(_numeric(math.trunc)),
    "as.logical": Function(as_truth),
    "as.numeric": Function(as_number),
    "ceiling": Function(_numeric(math.ceil)),
    "exp": Function(_numeric(math.exp)),
    "floor": Function(_numeric(math.floor)),
    "is.na": Function(lambda value: value is None),
    "log": Function(_numeric(math.log), range(1, 3)),
    "log10": Function(_numeric(math.log10)),
    "log2": Function(_numeric(math.log2)),
    "max": Function(_numeric(lambda *numbers: max(numbers)), range(1, 1000)),
    "min": Function(_numeric(lambda *numbers: min(numbers)), range(1, 1000)),
    "round": Function(_numeric(lambda number, digits=0: round(number, int(digits))), range(1, 3)),
    "sqrt": Function(_numeric(math.sqrt)),
    "trunc": Function(_numeric(math.trunc)),
    "xor": Function(_either, range(2, 3)),
}
