"""Put a board's changed values back into the text that it was read from."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import KeyPath
from murmel_sim.common.files.yaml_document import fold, parse_yaml
from murmel_sim.common.files.yaml_edit import edited

_NUMBER_AND_UNIT = re.compile(
    r"([+−-]?[\d.,]+(?:[eE][+-]?\d+)?)( *(?:mm/s|mm|(?:°|deg\w*)(?:/s)?|[gs].*)?)"
)
_AXES = ("x", "y")


def written_back(text: str, values: Any, paths: Iterable[KeyPath]) -> str:
    """Return the text with these ``paths`` set as in ``values``, the whole file's data."""
    typed = parse_yaml(text, "").root.data()
    for path in sorted(paths, key=len):
        typed = with_path(typed, values, path)
    return edited(text, typed)


def as_typed(value: Any) -> Any:
    """Return the value as a person would type it: text for a scalar, and [x, y] for a point."""
    if isinstance(value, dict):
        if tuple(value) == _AXES:
            return as_typed(list(value.values()))
        return {key: as_typed(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return list(map(as_typed, value))
    return f"{value + 0.0:.12g}" if isinstance(value, float) else str(value)


def with_path(typed: Any, value: Any, path: KeyPath) -> Any:
    """Return ``typed`` with the path set as it is in ``value``, which is the same thing's data."""
    if not isinstance(value, dict | list | tuple):
        return _typed_like(typed, value)
    if not path or typed is None:
        return as_typed(value)
    step, rest = path[0], path[1:]
    if isinstance(value, dict):
        if step not in value:  # A later change replaced what held it.
            return typed
        if step in _AXES and isinstance(typed, str):
            typed = [part.strip() for part in typed.strip("() ").split(",")]
        if isinstance(typed, list) and step in _AXES:
            index = _AXES.index(step)
            return [*typed[:index], _typed_like(typed[index], value[step]), *typed[index + 1 :]]
        if isinstance(typed, list):  # A list is short for the first key that holds one.
            key = next(key for key, item in value.items() if isinstance(item, list | tuple))
            whole = with_path({key: typed}, value, path)
            return whole[key] if len(whole) == 1 else whole
        key = next((key for key in typed if _spelling(key) == _spelling(str(step))), step)
        if value[step] is None:
            return {other: item for other, item in typed.items() if other != key}
        return {**typed, key: with_path(typed.get(key), value[step], rest)}
    return [
        with_path(item, value[index], rest) if index == step else item
        for index, item in enumerate(typed)
    ]


def _spelling(key: str) -> str:
    return fold(unicodedata.normalize("NFC", key.strip()))


def _typed_like(typed: Any, value: Any) -> str:
    """The value in the manner of the one that it replaces: with its unit, or its decimal comma."""
    new: str = as_typed(value)
    match = _NUMBER_AND_UNIT.fullmatch(typed) if isinstance(typed, str) else None
    if not match or isinstance(value, str):
        return new
    with suppress(ValueError):
        if parse_number(match[1]) == value:
            return match[0]
    could_be_thousands = re.search(r"\.\d{3}$", new)
    return (new.replace(".", ",") if "," in match[1] and not could_be_thousands else new) + match[2]
