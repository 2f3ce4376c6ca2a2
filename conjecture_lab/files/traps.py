"""Where YAML reads a line otherwise than a mathematician meant it, and what to type instead."""

import re

from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import ScalarNode

from conjecture_lab.errors import InputError, Location

_KEY_AND_VALUE = re.compile(r"\s*(?:- +)?([\w-]+): +(\S.*?)\s*")
_EXPRESSION_KEYS = ("claim", "where", "shape", "inside", "count", "to")
_TEXT_KEYS = (*_EXPRESSION_KEYS, "id", "note", "source")
# After a value, these are no comment: `Problem #3`, `#parts`, `#{…}`, or any `#` after an operator.
_COUNTING_SIGN = re.compile(r" +#(?:[0-9{(λ]|(?:parts|blocks|corners|options|cells|rows)\b)")
_UNFINISHED = re.compile(r"(?:[-+*/^=<>≤≥≠(,]|\b(?:iff|implies|and|or|mod|by))$")


def without_wrapping(text: str) -> str:
    """`text` without what a web page adds when it is copied: code fences and no-break spaces."""
    return re.sub(r"(?m)^```\w*", "", re.sub("[\u00a0\u2000-\u200a\u202f]", " ", text))


def split_lines(text: str) -> list[str]:
    return re.split(r"\r\n|[\r\n]", text)


def quoted(key: str, value: str) -> str:
    """The line that keeps `value` as text."""
    if "\\" in value or '"' in value:
        return f"{key}: '" + value.replace("'", "''") + "'"
    return f'{key}: "{value}"'


def explain(error: MarkedYAMLError, lines: list[str], file: str) -> InputError:
    """A syntax error of YAML's, as the cause that it most likely has."""
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark is not None]
    numbers = [min(mark.line, len(lines) - 1) for mark in marks] or [0]
    for number in numbers:
        if (trap := _trap(lines[number], str(error.problem))) is not None:
            return trap.at(Location(file, number + 1))
    hint = "Check the indentation: an entry's keys line up, and it starts with `- `."
    if "another document" in str(error.problem):
        hint = "A file has one document. Remove the `---`."
    elif "flow" in str(error.context):
        hint = "Check the brackets. Inside `{…}` or `[…]`, quote a value that has its own."
    cause = error.problem or error.context
    return InputError(f"this is not valid YAML: {cause}", hint=hint).at(
        Location(file, numbers[0] + 1)
    )


def _trap(line: str, problem: str) -> InputError | None:
    if "\t" in line.partition("#")[0]:
        return InputError("this line has a tab, where YAML wants spaces", hint="Use spaces.")
    if re.match(r"\s*(- +)?[\w-]+:[^\s:]", line):
        return InputError("YAML needs a space after the colon of a key", hint="Write `key: value`.")
    if not (found := _KEY_AND_VALUE.fullmatch(line)):
        return None
    key, value = found.groups()
    if value[0] == value[-1] == '"' and "\\" in value:
        return _backslashes(key, value[1:-1])
    if value[0] == value[-1] == "'" and "'" in value[1:-1].replace("''", ""):
        cause, value = "a prime ends a value in single quotes", value[1:-1]
    elif value[0] in "[{|>*&%@`" and key in _TEXT_KEYS and len(value) > 2:
        cause = f"YAML gives its own meaning to a value that starts with `{value[0]}`"
    elif re.search(r":( |$)", value) and value[0] not in "[{\"'" and "mapping values" in problem:
        cause = "YAML reads `: ` inside a value as the start of another"
    else:
        return None
    return InputError(cause, hint=f"Put it in quotes:  {quoted(key, value)}")


def _backslashes(key: str, value: str) -> InputError:
    return InputError(
        "in double quotes YAML reads a backslash as an escape",
        hint=f"Use single quotes, or none:  {quoted(key, value)}",
    )


def require_as_typed(key: str, node: ScalarNode, lines: list[str], file: str) -> None:
    """Refuse a value of which YAML has silently dropped or changed a part."""
    start, end = node.start_mark, node.end_mark
    if end.line >= len(lines) or start.line != end.line:
        return
    typed, rest = lines[end.line][start.column : end.column], lines[end.line][end.column :]
    here = Location(file, end.line + 1)
    if (
        node.style == '"'
        and key in _EXPRESSION_KEYS
        and re.search(r"(?<!\\)\\[abefnrtvLNP][a-z]", typed)
    ):
        raise _backslashes(key, typed[1:-1]).at(here)
    if node.style is None and rest.lstrip().startswith("#") and key in _TEXT_KEYS:
        formula = key in _EXPRESSION_KEYS
        if _COUNTING_SIGN.match(rest) or (formula and _UNFINISHED.search(typed)):
            fix = "To count, write `len(…)` or `count(…)`." if formula else None
            raise InputError(
                f"YAML reads ` #` as the start of a comment, and drops `{rest.strip()}`",
                hint=(fix or f"Put it in quotes:  {quoted(key, typed + rest.rstrip())}")
                + "\nFor a comment, put a space after `#`.",
            ).at(here)
