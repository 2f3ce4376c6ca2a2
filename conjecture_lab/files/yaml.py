"""Reading YAML with line numbers.

Every scalar stays the text that was typed, so that an id `no` or `1.10` survives; the models
turn text into numbers where they want one.
"""

from pathlib import Path as FilePath
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from conjecture_lab import limits
from conjecture_lab.errors import InputError, LimitError, Location
from conjecture_lab.files.document import Document, Path
from conjecture_lab.files.text import read_text


def read_yaml(path: FilePath) -> Document:
    return parse_yaml(read_text(path), str(path))


def parse_yaml(text: str, file: str) -> Document:
    try:
        _screen(text, file)
        root = YAML(typ="safe", pure=True).compose(text)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise InputError(
            f"this is not valid YAML: {error.problem}",
            hint="Check the indentation, and put quotes around a value that has `: ` or starts "
            "with a bracket.",
        ).at(Location(file, mark.line + 1 if mark else None)) from None
    except YAMLError as error:
        raise InputError(f"this is not valid YAML: {error}").at(Location(file)) from None
    reader = _Reader(file)
    return Document(None if root is None else reader.value(root, ()), file, reader.lines)


def _screen(text: str, file: str) -> None:
    """Refuse tags, which YAML would drop from a claim, and nesting that would overflow it."""
    depth = 0
    for event in YAML(typ="safe", pure=True).parse(text):
        here = Location(file, event.start_mark.line + 1)
        if getattr(event, "tag", None) is not None:
            raise InputError(
                "YAML reads a `!` at the start of a value as a tag, and tags are not allowed",
                hint="Write `not …`, or put the value in quotes.",
            ).at(here)
        depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
        if depth > limits.FILE_NESTING:
            raise LimitError(f"a file may nest {limits.FILE_NESTING} levels deep").at(here)


def _is_open(text: object) -> bool:
    return isinstance(text, str) and text.count("(") > text.count(")")


class _Reader:
    def __init__(self, file: str) -> None:
        self.file = file
        self.lines: dict[Path, int] = {}
        self.values = 0

    def _at(self, node: Node) -> Location:
        return Location(self.file, node.start_mark.line + 1)

    def value(self, node: Node, path: Path, depth: int = 0) -> Any:
        self.values += 1
        if self.values > limits.FILE_VALUES or depth > limits.FILE_NESTING:
            raise LimitError("the file's aliases expand to too much").at(self._at(node))
        self.lines.setdefault(path, node.start_mark.line + 1)
        if isinstance(node, MappingNode):
            return self._mapping(node, path, depth + 1)
        if isinstance(node, SequenceNode):
            return [self.value(item, (*path, i), depth + 1) for i, item in enumerate(node.value)]
        return None if str(node.tag).endswith(":null") else str(node.value)

    def _mapping(self, node: MappingNode, path: Path, depth: int) -> dict[str, Any]:
        data: dict[str, Any] = {}
        merges: list[Node] = []
        name = ""
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                hint = "Put quotes around a value that starts with a bracket."
                raise InputError("a key must be a word", hint=hint).at(self._at(key))
            # YAML has split `{r: 1..min(x, y)}` at the inner comma.
            if node.flow_style and _is_open(data.get(name)) and value.value == "":
                data[name] += f", {key.value}"
            elif str(key.tag).endswith(":merge"):
                merges += value.value if isinstance(value, SequenceNode) else [value]
            elif (name := str(key.value)) in data:
                first = self.lines[(*path, name)]
                raise InputError(
                    f"the key `{name}` is repeated; it first stands on line {first}",
                    hint="Remove one, or start the next entry with `- `.",
                ).at(self._at(key))
            else:
                self.lines.setdefault((*path, name), key.start_mark.line + 1)
                data[name] = self.value(value, (*path, name), depth)
        for merge in merges:
            if not isinstance(merge, MappingNode):
                raise InputError("`<<` merges a mapping").at(self._at(merge))
            data = self.value(merge, path, depth) | data
        return data
