"""Adding entries and games to a conjecture file. Its text is only added to, never rewritten."""

import io
import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import CollectionNode, MappingNode

from conjecture_lab.errors import InputError, Location
from conjecture_lab.files.atomic import write_text
from conjecture_lab.files.text import read_text
from conjecture_lab.files.yaml import parse_yaml

_STATEMENT = ("game", "play", "shape", "vars", "inside", "let", "where", "claim")


def add_to_file(
    path: Path, entries: Sequence[Mapping[str, Any]], games: Mapping[str, Any]
) -> list[str]:
    """Add the entries that the file does not state yet, and return the ids that they got there."""
    original = read_text(path) if path.exists() else "{}\n" if path.suffix == ".json" else ""
    text = original.replace("\r\n", "\n")
    old = _contents(text, path)
    new_entries = _missing(entries, old.get("conjectures") or [])
    new_games = {}
    for name, rule in games.items():
        if name not in (old.get("games") or {}):
            new_games[name] = rule
        elif old["games"][name] != _as_read(rule):
            hint = "Rename one of them, or write to another file."
            clash = InputError(f"the file has a different game named `{name}`", hint=hint)
            raise clash.at(Location(str(path)))
    expected = dict(old)
    if new_games:
        text = _extended(text, "games", new_games)
        expected["games"] = (old.get("games") or {}) | _as_read(new_games)
    if new_entries or "conjectures" not in old:
        text = _extended(text, "conjectures", new_entries)
        expected["conjectures"] = (old.get("conjectures") or []) + _as_read(new_entries)
    if expected != old:
        if not _reads_as(text, expected, path):
            raise _cannot_add(path, "its layout is unusual")
        write_text(path, text.replace("\n", "\r\n") if "\r\n" in original else text)
    return [entry["id"] for entry in new_entries]


def require_addable(path: Path) -> None:
    """Refuse now a file that `add_to_file` would refuse after a long run."""
    if path.exists():
        _contents(read_text(path), path)


def _contents(text: str, path: Path) -> dict[str, Any]:
    data = parse_yaml(text, str(path)).data
    if data is None:
        return {}
    if not isinstance(data, dict) or not set(data) <= {
        "conjectures",
        "games",
        "max_size",
        "format",
    }:
        raise _cannot_add(path, "it is not a conjecture file with a `conjectures:` key")
    for key, kind in (("conjectures", list), ("games", dict)):
        if not isinstance(data.get(key), kind | None):
            raise _cannot_add(path, f"its `{key}` is not a {'list' if kind is list else 'mapping'}")
    return data


def _cannot_add(path: Path, reason: str) -> InputError:
    hint = "Nothing was changed. Write to another file."
    return InputError(f"cannot add to {path}: {reason}", hint=hint)


def _reads_as(text: str, expected: Mapping[str, Any], path: Path) -> bool:
    try:
        return _contents(text, path) == expected
    except InputError:
        return False


def _missing(entries: Sequence[Mapping[str, Any]], present: list[Any]) -> list[dict[str, Any]]:
    """The entries that say something new, under ids that are free."""

    def statement(entry: Mapping[str, Any]) -> str:
        given = {"play": "normal", **entry}
        return re.sub(r"\s", "", repr([_words(given.get(key)) for key in _STATEMENT]))

    known = [entry for entry in present if isinstance(entry, Mapping)]
    stated, taken = set(map(statement, known)), {str(entry.get("id")) for entry in known}
    new = []
    for entry in entries:
        if statement(entry) not in stated:
            names = (entry["id"] + f"-{n}" * (n > 1) for n in count(1))
            taken.add(name := next(name for name in names if name not in taken))
            new.append({**entry, "id": name})
    return new


def _words(value: Any) -> Any:
    """A shape as text, whether or not it was quoted."""
    return f"[{', '.join(map(str, value))}]" if isinstance(value, list) else value


def _dump(data: Any) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 10_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    # Through JSON, so that shared values do not become anchors.
    yaml.dump(json.loads(json.dumps(data)), stream)
    return textwrap.dedent(stream.getvalue())


def _as_read(data: Any) -> Any:
    return parse_yaml(_dump(data), "").data


def _extended(text: str, key: str, items: Any) -> str:
    """`text`, with `items` at the end of the list or mapping under a top-level key."""
    text += "\n" * (bool(text) and not text.endswith("\n"))
    root = YAML(typ="safe", pure=True).compose(text)
    if not isinstance(root, MappingNode):
        return text + _dump({key: items})
    found = [(name, node) for name, node in root.value if name.value == key]
    if not found:
        return _appended(text, root, {key: items})
    name, node = found[0]
    if isinstance(node, CollectionNode) and (node.value or root.flow_style):
        return _appended(text, node, items)
    # `[]`, `{}` or nothing: the items go on the next line, after any comment.
    start, end = (node.start_mark.index, node.end_mark.index)
    if node.value == "":
        start = end = name.end_mark.index
    line_end = text.index("\n", end) + 1
    block = textwrap.indent(_dump(items), " " * (name.start_mark.column + 2))
    return text[:start].rstrip(" ") + text[end:line_end] + block + text[line_end:]


def _appended(text: str, node: CollectionNode, items: Any) -> str:
    if node.flow_style:
        last = node.value[-1] if node.value else None
        last = last[1] if isinstance(last, tuple) else last
        at = node.end_mark.index - 1 if last is None else last.end_mark.index
        inner = json.dumps(items, ensure_ascii=False)[1:-1]
        return text[:at] + ", " * (last is not None) + inner + text[at:]
    lines = text[: node.end_mark.index - node.end_mark.column].splitlines(keepends=True)
    # Comments at the margin introduce what follows, so the items go above them.
    while lines and (not lines[-1].strip() or lines[-1].startswith("#")):
        lines.pop()
    at = sum(map(len, lines))
    return text[:at] + textwrap.indent(_dump(items), " " * node.start_mark.column) + text[at:]
