"""Spaces from ConfigSpace, the library that SMAC uses. It is needed only to read its own files."""

import io
import sys
import warnings
from importlib import import_module
from typing import Any

from hardgraph.errors import InputError, MissingError
from hardgraph.formats.source import Source
from hardgraph.tuning.conditions import one_of, written_name
from hardgraph.tuning.dependencies import blaming
from hardgraph.tuning.parameter import Parameter, plain
from hardgraph.tuning.space import Space
from hardgraph.tuning.trial import Value

# By a word in the name of a class, the first that fits.
_OPERATORS = {
    "LessThanEquals": "<=",
    "GreaterThanEquals": ">=",
    "LessThan": "<",
    "GreaterThan": ">",
    "NotEquals": "!=",
    "Equals": "==",
}


def is_space(given: object) -> bool:
    library = sys.modules.get("ConfigSpace")
    return library is not None and isinstance(given, library.ConfigurationSpace)


def read(source: Source) -> Space:
    try:
        spaces = import_module("ConfigSpace").ConfigurationSpace
    except ImportError:
        cause = f"Reading {source.name} needs ConfigSpace. Run: pip install ConfigSpace"
        raise MissingError(cause) from None
    load = spaces.from_json if source.name.lower().endswith(".json") else spaces.from_yaml
    try:
        with warnings.catch_warnings(action="ignore"):  # Of older versions of its format.
            return converted(load(io.StringIO(source.data.decode("utf-8-sig"))))
    except Exception as error:  # It raises whatever a damaged file leads to.
        cause = " ".join(str(error).split())[:200]
        raise source.error(None, f"This is no space that ConfigSpace wrote: {cause}") from None


def converted(given: Any) -> Space:
    """Its priors and weights are not used: every value starts out as likely as any other."""
    if not len(given):
        raise InputError("It has no hyperparameters.")
    parameters = {name: _parameter(given[name]) for name in given}
    for condition in given.conditions:
        name, text = condition.child.name, _rule(condition, parameters)
        parameters[name] = parameters[name].model_copy(update={"condition": text})
    forbidden = tuple(_rule(clause, parameters) for clause in given.forbidden_clauses)
    return Space(parameters=tuple(parameters.values()), forbidden=forbidden)


def _parameter(given: Any) -> Parameter:
    fields = {"name": given.name, "default": _value(given.default_value)}
    with blaming(given.name):
        if hasattr(given, "lower"):
            kind = "integer" if "Integer" in type(given).__name__ else "real"
            fields |= {"kind": kind, "low": given.lower, "high": given.upper, "log": given.log}
        elif hasattr(given, "sequence"):
            fields |= {"kind": "ordinal", "choices": [_value(one) for one in given.sequence]}
        else:
            choices = given.choices if hasattr(given, "choices") else [given.value]
            fields |= {"kind": "categorical", "choices": [_value(one) for one in choices]}
        return Parameter.model_validate(fields)


def _value(given: Any) -> Value:
    if not isinstance(value := plain(given), str | int | float):
        raise InputError(
            f"A choice is text, a number or a bool, not {given!r:.40}. Give it a name."
        )
    return value


def _rule(rule: Any, parameters: dict[str, Parameter]) -> str:
    """A condition or a forbidden clause, in R."""
    kind = type(rule).__name__
    if hasattr(rule, "components"):
        joint = " | " if "OrConjunction" in kind else " & "
        return joint.join(f"({_rule(part, parameters)})" for part in rule.components)
    operator = next((mark for word, mark in _OPERATORS.items() if word in kind), "")
    if hasattr(rule, "left"):
        left, right = parameters[rule.left.name], parameters[rule.right.name]
        if operator != "==" and any(isinstance(one, str) for one in left.choices + right.choices):
            raise InputError(f"{left.name} {operator} {right.name} compares text. List the pairs.")
        return f"{written_name(left.name)} {operator} {written_name(right.name)}"
    parameter = parameters[(rule.parent if hasattr(rule, "parent") else rule.hyperparameter).name]
    if operator:
        return parameter.compared(operator, _value(rule.value))
    return one_of(parameter.name, [_value(one) for one in rule.values])
