"""PCS files: ParamILS's, SMAC's old form, and the new form that names each parameter's kind."""

import re
from collections import defaultdict
from typing import Any

from hardgraph.errors import InputError
from hardgraph.formats.source import quote
from hardgraph.tuning.conditions import one_of
from hardgraph.tuning.dependencies import check_known
from hardgraph.tuning.parameter_files.draft import Draft, Statement, number
from hardgraph.tuning.space import Space, check_length

_NAME = r"([^\s|{}\[\],=<>!]++)\s*+"
_HEADING = re.compile(r"(conditionals?|forbidden)\s*:", re.IGNORECASE)
_CONDITIONAL = re.compile(_NAME + r"\|(.*)")
_DECLARATION = re.compile(
    _NAME + r"(\w*+)\s*+(?:\{([^{}]*+)\}|\[([^\[\]]*+)\])\s*+(?:\[([^\[\]]*+)\])?\s*+(\w*+)"
)
_TEST = re.compile(_NAME + r"(?:(?<=\s)(?i:in)\s*+\{([^{}]*+)\}|(==?|!=|[<>]=?)(.*))")


def read(draft: Draft, lines: list[Statement]) -> Space:
    rules = []
    for line, quoted in lines:
        text = re.sub("[\"']", "", quoted)  # As in ConfigSpace, quotes are no part of a value.
        if text.startswith("{") or _CONDITIONAL.match(text):
            rules.append((line, text))
        elif not _HEADING.fullmatch(text):
            with draft.at(line):
                draft.declare(line, **_fields(text))
    _read_rules(draft, rules)
    space = draft.finish()
    if space.forbidden and (default := Space(parameters=space.parameters).default) is not None:
        for place in space.violated(default):
            cause = "This forbids the default configuration. Change a default, or remove this."
            raise draft.source.error(draft.lines[place], cause)
    return space


def _fields(text: str) -> dict[str, Any]:
    if not (parts := _DECLARATION.fullmatch(text)):
        raise InputError(
            "Expected 'name {a, b} [default]', 'name [low, high] [default]', 'name | condition' "
            f"or '{{name=value}}', not {quote(text)}. If this is a comment, put # before it."
        )
    name, kind, choices, ends, default, marks = parts.groups()
    kind, marks = kind.lower(), marks.lower()
    fields = {"name": name, "default": None if default is None else default.strip()}
    kinds = ("real", "integer") if choices is None else ("categorical", "ordinal")
    if kind not in ("", *kinds):
        raise InputError(
            f"With these brackets the kind is {' or '.join(kinds)}, not {quote(kind)}."
        )
    if marks not in (("", "i", "l", "il", "li", "log") if choices is None else ("",)):
        raise InputError(f"Only a range may end in i, l, il or log. Remove {quote(marks)}.")
    if choices is not None:
        return fields | {"kind": kind or "categorical", "choices": _listed(choices)}
    if len(values := _listed(ends)) != 2:
        raise InputError("A range is [low, high], with points for decimals. Choices go in {...}.")
    kind = "integer" if "i" in marks else kind or "real"
    low, high = map(number, values)
    return fields | {"kind": kind, "low": low, "high": high, "log": "l" in marks}


def _listed(text: str) -> list[str]:
    values = [value.strip() for value in text.strip().removesuffix(",").split(",")]
    if "" in values:
        raise InputError(f"A value is missing in {quote(text)}.")
    return values


def _read_rules(draft: Draft, rules: list[Statement]) -> None:
    conditions: defaultdict[str, list[str]] = defaultdict(list)
    translator = _Translator(draft)
    for line, text in rules:
        with draft.at(line):
            if conditional := _CONDITIONAL.match(text):
                check_known([child := conditional[1]], draft.parameters)
                conditions[child].append(translator.condition(conditional[2]))
                draft.lines[child] = line
            elif text.endswith("}"):
                listed = "{" in text[1:]  # Then its commas are those of `in {a, b}`.
                tests = text[1:-1] if listed else text[1:-1].replace(",", "&&")
                draft.forbid(line, translator.condition(tests))
            else:
                raise InputError("A forbidden combination is {name=value, ...}, on one line.")
    for child, parts in conditions.items():
        condition = parts[0] if len(parts) == 1 else " & ".join(f"({part})" for part in parts)
        draft.parameters[child] = draft.parameters[child].model_copy(
            update={"condition": condition}
        )


class _Translator:
    """Writes PCS conditions in R. In both, `&&` binds tighter than `||`."""

    def __init__(self, draft: Draft) -> None:
        self.parameters = draft.parameters
        self.length = 0

    def condition(self, text: str) -> str:
        options = (map(self.test, option.split("&&")) for option in text.split("||"))
        return " | ".join(" & ".join(tests) for tests in options)

    def test(self, text: str) -> str:
        if not (parts := _TEST.fullmatch(text.strip())):
            raise InputError(
                f"Expected 'name in {{a, b}}', or a name, one of == != < > and a value, "
                f"not {quote(text.strip())}. Join tests with && and ||."
            )
        name, listed, operator, value = parts.groups()
        check_known([name], self.parameters)
        parameter = self.parameters[name]
        if listed is not None:
            test = one_of(name, [parameter.value(one, name) for one in _listed(listed)])
        else:
            test = parameter.compared("==" if operator == "=" else operator, value.strip())
        # A few characters on an ordinal can stand for thousands of its choices.
        self.length += len(test)
        check_length(self.length)
        return test
