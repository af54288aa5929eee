"""YAML read into a tree that remembers lines and columns and leaves every scalar as text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import yaml

from murmel_sim.common.files.problems import InputError, KeyPath, Problem, quote
from murmel_sim.common.files.yaml_nodes import RefusalError, check_limits, followed, roots_of

DECIMAL_COMMA = "a decimal comma cannot be used inside [] or {}, where commas separate values"

_OTHER_FORMATS = ("CSV", "DXF", "HTML", "PDF", "STL", "SVG")
_MERGE_TAG = "tag:yaml.org,2002:merge"

Position = tuple[int, int]


class OtherFormatError(InputError):
    """The file was never meant as YAML."""


def fold(key: str) -> str:
    """The spelling under which keys are compared."""
    folded = key.casefold()
    return "color" if folded == "colour" else folded


def key_as_typed(data: Iterable[Any], key: str) -> Any:
    """Return the key as this mapping spells it, or as given if the mapping lacks it."""
    return next((own for own in data if fold(str(own)) == key), key)


def dotted(path: KeyPath) -> str:
    """A path as users write it. List items count from 1."""
    return ".".join(str(step + 1) if isinstance(step, int) else step for step in path)


@dataclass(frozen=True)
class Node:
    """A value. A mapping's children are held under their folded keys."""

    value: "str | list[Node] | dict[str, Node] | None"
    position: Position
    key: str = ""
    key_position: Position | None = None

    def data(self) -> Any:
        if isinstance(self.value, dict):
            return {child.key: child.data() for child in self.value.values()}
        if isinstance(self.value, list):
            return [child.data() for child in self.value]
        return self.value


@dataclass(frozen=True)
class Document:
    """A parsed file. ``problems`` are faults that did not stop the parse."""

    source: str
    root: Node
    problems: tuple[Problem, ...]

    def position(self, path: KeyPath, of_key: bool = False) -> Position:
        """Where the path's value stands, or else the nearest thing around it that is written."""
        node = self.root
        for step in path:
            if isinstance(node.value, list):
                # A schema may give names to what is written as a list: a point's x and y.
                index = step if isinstance(step, int) else {"x": 0, "y": 1}.get(step)
                if index is not None and index < len(node.value):
                    node = node.value[index]
            elif isinstance(node.value, dict) and fold(str(step)) in node.value:
                node = node.value[fold(str(step))]
            else:
                break
        if of_key or not isinstance(node.value, str):
            return node.key_position or node.position
        return node.position


def parse_yaml(text: str, source: str) -> Document:
    """Parse the text. Raises InputError where its structure cannot be made out."""
    try:
        return _parsed(text, source)
    except InputError:
        # Advice on indents and colons would mislead.
        ending = source.rpartition(".")[2].upper()
        if ending in _OTHER_FORMATS or re.match(r"\s*<[?!a-z]", text):
            kind = ending if ending in _OTHER_FORMATS else "XML or HTML"
            raise OtherFormatError(Problem(f"this is {kind}, not YAML", source=source)) from None
        raise


@lru_cache(maxsize=8)
def _parsed(text: str, source: str) -> Document:
    text = without_stray_blanks(text, source)
    try:
        if not (roots := roots_of(text)):
            raise InputError(Problem("the file is empty", source=source))
        if len(roots) > 1:
            raise _refusal("a second document begins here; a file holds only one", roots[1])
        builder = _TreeBuilder(source)
        return Document(source, builder.build(roots[0], (), 1), tuple(builder.problems))
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_problem(error, source)) from None
    except yaml.reader.ReaderError as error:
        before = text[: error.position].split("\n")
        message = f"the control character {text[error.position]} is not allowed"
        raise InputError(Problem(message, "", source, len(before), len(before[-1]) + 1)) from None
    except (ValueError, OverflowError) as error:
        if isinstance(error, InputError):
            raise
        # PyYAML lets chr() fail on an escape such as "\UFFFFFFFF".
        raise InputError(Problem(f"not valid YAML: {error}", source=source)) from None


def without_stray_blanks(text: str, source: str) -> str:
    """Turn tabs and no-break spaces into spaces, one for one, so that columns stay true."""
    lines = re.sub("[\u00a0\u202f]", " ", text).split("\n")
    indented = [
        Problem("this line is indented with a tab; use spaces", "", source, number, match.end())
        for number, line in enumerate(lines, 1)
        if (match := re.match(r" *\t", line)) and line.strip()[:1] not in ("", "#")
    ]
    if indented:
        raise InputError(*indented)
    return "\n".join(line.replace("\t", " ") for line in lines)


def _position(mark: Any) -> Position:
    return (mark.line + 1, mark.column + 1)


def _refusal(message: str, where: Any) -> RefusalError:
    return RefusalError(problem=message, problem_mark=where.start_mark)


def _syntax_problem(error: yaml.MarkedYAMLError, source: str) -> Problem:
    message, mark = str(error.problem), error.problem_mark
    context = error.context or ""
    if "flow" in context and "expected ','" in message:
        # The parser gives up lines later; the bracket is where to look.
        mark = error.context_mark
        message = "this bracket is not closed, or a comma is missing inside it"
        if mark and "#" in (mark.get_snippet() or ""):
            message += "; note that # begins a comment"
    elif "quoted scalar" in context and "end of stream" in message:
        message, mark = "this quotation mark is not closed", error.context_mark
    elif "simple key" in context:
        message, mark = "expected 'key: value', with a space after the colon", error.context_mark
    elif "mapping values are not allowed" in message:
        message = (
            "unexpected ':'; check the indent and the space after each colon, here and on the "
            "line above, and put text that holds ': ' in quotation marks"
        )
    elif "cannot start any token" in message:
        message = f"{message.replace('any token', 'a key or a value')}; delete it, or add quotes"
    elif "expected <block end>" in message:
        message = "this does not line up with the lines above it; check the indent and brackets"
    elif not isinstance(error, RefusalError):
        message = f"not valid YAML: {f'{context}, ' if context else ''}{message}"
    return Problem(message, "", source, *_position(mark))


@dataclass
class _TreeBuilder:
    """Expands aliases and merges, within the limits."""

    source: str
    problems: list[Problem] = field(default_factory=list)
    nodes: int = 0

    def build(self, node: yaml.Node, path: KeyPath, depth: int) -> Node:
        node = followed(node)
        self.nodes += 1
        check_limits(depth, self.nodes, node.start_mark)
        position = _position(node.start_mark)
        if isinstance(node, yaml.MappingNode):
            return Node(self._mapping(node, path, depth), position)
        if isinstance(node, yaml.SequenceNode):
            items = [self.build(item, (*path, i), depth + 1) for i, item in enumerate(node.value)]
            return Node(items, position)
        return Node(node.value or None, position)

    def _mapping(self, node: yaml.MappingNode, path: KeyPath, depth: int) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        previous: Node | None = None
        for key, value in ((followed(key), followed(value)) for key, value in node.value):
            if not isinstance(key, yaml.ScalarNode):
                raise _refusal("a key must be plain text, not a list or a mapping", key)
            if key.tag == _MERGE_TAG:
                merged = self._merged(value, path, depth) | merged
                continue
            here = (*path, key.value)
            child = replace(
                self.build(value, here, depth + 1),
                key=key.value,
                key_position=_position(key.start_mark),
            )
            if node.flow_style and previous and _is_split_number(previous, child):
                message = f"{DECIMAL_COMMA}; write {previous.value}.{child.key}"
                self._report(message, (*path, previous.key), previous.position)
            elif first := own.get(fold(key.value)):
                line = (first.key_position or first.position)[0]
                message = f"duplicate key {quote(key.value)}; it is already given on line {line}"
                self._report(message, here, _position(key.start_mark))
            else:
                own[fold(key.value)] = child
            previous = child
        return merged | own

    def _merged(self, value: yaml.Node, path: KeyPath, depth: int) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
            children = self.build(source, path, depth + 1).value
            if not isinstance(children, dict):
                raise _refusal("'<<' takes a mapping or a list of mappings", source)
            merged = children | merged
        return merged

    def _report(self, message: str, path: KeyPath, position: Position) -> None:
        self.problems.append(Problem(message, dotted(path), self.source, *position))


def _is_split_number(previous: Node, child: Node) -> bool:
    """Whether ``{depth: 2,5}`` was read as a depth of 2 and a key 5 without a value."""
    if child.value is not None or not isinstance(previous.value, str):
        return False
    line, column = previous.position
    is_adjacent = child.key_position == (line, column + len(previous.value) + 1)
    return is_adjacent and bool(re.match(r"[+−-]?\d+,\d", f"{previous.value},{child.key}"))
