"""Change values in a YAML text, and leave its comments and layout as they are."""

import json
import re
from typing import Any

import yaml

from murmel_sim.common.files.yaml_document import fold, parse_yaml, without_stray_blanks

_PLAIN = re.compile(r"[\w.+°/]+(?: [\w.+°/]+)*|-[\d.][\w.,+°/ -]*")
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")  # an anchor or a tag, before a value

_Edit = tuple[int, int, str]  # start, end, and what goes between them


def edited(text: str, wanted: Any) -> str:
    """The text with as little changed as makes it read as ``wanted``, whose scalars are text.

    >>> edited("a: &d 1  # deep\\nb: *d\\n", {"a": "2", "b": "1", "c": ["3"]})
    'a: &d 2  # deep\\nb: 1\\nc: [3]\\n'
    """
    # A change under an anchor changes its aliases too, and the next round puts those right.
    while (found := parse_yaml(text, "").root.data()) != wanted:
        before = text
        for start, end, new in sorted(_edits(text, root_of(text), found, wanted), reverse=True):
            text = text[:start] + new + text[end:]
        if text == before:
            raise ValueError("the values cannot be written into this file")
    return text


def flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    if value is None:
        return '""'
    is_plain = _PLAIN.fullmatch(value) and "," not in value
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def root_of(text: str) -> yaml.Node:
    """Returns the document's nodes as they are written, with no alias expanded."""
    roots = yaml.compose_all(without_stray_blanks(text, ""), Loader=_AliasLoader)
    root: yaml.Node = next(node for node in roots if node.value != "")
    return root


class _AliasLoader(yaml.SafeLoader):
    """An alias is a node of its own, where it is written."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            event = self.get_event()  # type: ignore[no-untyped-call]
            return yaml.Node("alias", event.anchor, event.start_mark, event.end_mark)
        return super().compose_node(parent, index)


def _edits(text: str, node: yaml.Node, found: Any, wanted: Any) -> list[_Edit]:
    if found == wanted:
        return []
    if isinstance(node, yaml.MappingNode) and isinstance(wanted, dict):
        if set(found) <= set(wanted):
            return _mapping_edits(text, node, found, wanted)
        for key, value in node.value:  # One in each round, as neighbours share a comma.
            if key.value in found and key.value not in wanted:
                if text[value.start_mark.index :].startswith("&") and found[key.value] is not None:
                    return _edits(text, value, found[key.value], None)  # Its aliases go first.
                return [_removal(text, key.start_mark.index, end_of(value), node)]
    if (
        isinstance(node, yaml.SequenceNode)
        and isinstance(wanted, list)
        and len(found) == len(wanted)
    ):
        items = zip(node.value, found, wanted, strict=True)
        return [edit for item in items for edit in _edits(text, *item)]

    start, end = node.start_mark.index, end_of(node)
    if edits := _reshaped(text, node, found, wanted):
        return edits
    if isinstance(node, yaml.ScalarNode) and isinstance(wanted, str) and found:
        typed = text.find(found, start, end) if node.style else end - len(found)
        if "," in found and typed >= 0 and "," in wanted and re.fullmatch(r"[\w,.+°/ -]+", wanted):
            return [(typed, typed + len(found), wanted)]  # A comma was safe here before.
        if node.style in ("'", '"') and typed >= 0 and _PLAIN.fullmatch(wanted):
            return [(typed, typed + len(found), wanted)]
    if properties := _PROPERTIES.match(text, start, end):
        start = properties.end()
    is_block_list = isinstance(node, yaml.SequenceNode) and not node.flow_style
    # A block list may stand right under its key, and an empty value right behind the colon.
    return [(start, end, "  " * is_block_list + " " * (start == end) + flow(wanted))]


def _reshaped(text: str, node: yaml.Node, found: Any, wanted: Any) -> list[_Edit]:
    """Return edits that begin to turn the node into a mapping, and leave its comments in place."""
    start = node.start_mark.index
    if not isinstance(wanted, dict) or not wanted or not isinstance(node, yaml.CollectionNode):
        return []
    if isinstance(node, yaml.SequenceNode):  # The list becomes the first key's value.
        key, first = next(iter(wanted.items()))
        if not isinstance(first, list) or text[start] not in "[-":
            return []
        if node.flow_style:
            return [(start, start, f"{{{flow(key)}: "), (end_of(node), end_of(node), "}")]
        return [(start, start, f"{flow(key)}:\n{' ' * node.start_mark.column}")]
    # `<<` brings a key that is not wanted here, so those that are wanted take its place.
    own = {fold(key.value): (key, value) for key, value in node.value}
    merged = [f"{flow(k)}: {flow(value)}" for k, value in wanted.items() if fold(k) not in own]
    if "<<" not in own or not merged or any(fold(k) in own for k in found if k not in wanted):
        return []
    key, value = own["<<"]
    between = ", " if node.flow_style else "\n" + " " * key.start_mark.column
    return [(key.start_mark.index, end_of(value), between.join(merged))]


def _mapping_edits(text: str, node: yaml.MappingNode, found: Any, wanted: Any) -> list[_Edit]:
    own = {fold(key.value): value for key, value in node.value}
    edits, added = [], []
    for key, value in wanted.items():
        if fold(key) in own:
            edits += _edits(text, own[fold(key)], found[key], value)
        elif key not in found or found[key] != value:  # new, or it came through `<<`
            added.append(f"{flow(key)}: {flow(value)}")
    if added and node.flow_style:
        end = end_of(node.value[-1][1]) if node.value else node.end_mark.index - 1
        edits.append((end, end, ", " * bool(node.value) + ", ".join(added)))
    elif added:
        end = (text + "\n").index("\n", end_of(node))
        indent = " " * node.value[0][0].start_mark.column
        if not any(start == end for start, _, _ in edits):  # Else the next round adds them.
            edits.append((end, end, "".join(f"\n{indent}{line}" for line in added)))
    return edits


def _removal(text: str, start: int, end: int, mapping: yaml.MappingNode) -> _Edit:
    """Returns the edit that takes an entry out, with its comma or its line but not its comment."""
    before, after = text[:start], text[end:]
    rest = re.sub(r"^[ \t]*,?[ \t]*", "", after)
    if not rest.partition("\n")[0] and not before.rpartition("\n")[2].strip():
        return (before.rfind("\n") + 1, len(text) - len(rest) + 1, "")
    if not mapping.flow_style:
        return (start, len(text) - len(rest.lstrip()), "")
    if not after.lstrip().startswith(","):
        return (len(re.sub(r", *\Z", "", before)), end, "")
    return (start, len(text) - len(after.lstrip()[1:].lstrip(" ")), "")


def end_of(node: yaml.Node) -> int:
    """Returns where a node's text ends. A block's own mark lies beyond the comments after it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return end_of(last[1] if isinstance(node, yaml.MappingNode) else last)
    return int(node.end_mark.index)
