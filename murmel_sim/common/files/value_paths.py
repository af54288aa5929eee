"""Dotted paths, such as ``parts.first.at.x``, to every value of a board."""

import copy
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from pydantic import BaseModel

from murmel_sim.common.files.problems import InputError, KeyPath, Problem, nearest, quote, unknown
from murmel_sim.common.files.yaml_document import dotted, fold


class ValuePaths:
    """A board's values as they would be typed. ``whole`` is ``file`` with what it inherits.

    ``aliases`` gives another way to write the beginning of some paths. ``stand_ins`` has the items
    of lists that are None, so that a path without wildcards can set one of them.
    """

    def __init__(
        self,
        file: BaseModel,
        whole: BaseModel,
        aliases: Mapping[KeyPath, KeyPath] | None = None,
        stand_ins: Mapping[KeyPath, tuple[Any, ...]] | None = None,
    ) -> None:
        self._file, self._aliases, self._stand_ins = file, aliases or {}, stand_ins or {}
        self._values = dict(_walk(whole.model_dump(), ()))
        for path, items in self._stand_ins.items():
            self._values |= {(*path, index): item for index, item in enumerate(items)}
        self._spelt = [
            (path, tuple(map(fold, steps)))
            for path in self._values
            for steps in self._spellings(path)
        ]
        self._exactly = {words: path for path, words in reversed(self._spelt)}

    def find(self, pattern: str) -> list[KeyPath]:
        """The paths that the pattern stands for. A wildcard stays within one key or name."""
        steps = tuple(map(fold, str(pattern).strip().split(".")))
        if steps in self._exactly:
            return [self._exactly[steps]]
        found = [
            path
            for path, words in self._spelt
            if len(words) == len(steps)
            and all(map(fnmatchcase, words, steps))
            and path[:-1] not in self._stand_ins
        ]
        if not found:
            raise InputError(self._unknown(pattern, steps))
        return list(dict.fromkeys(found))

    def each(self, pattern: str) -> dict[str, Any]:
        return {dotted(path): self._values[path] for path in self.find(pattern)}

    def get(self, pattern: str) -> Any:
        first, *others = (self._values[path] for path in self.find(pattern))
        if any(other != first for other in others):
            raise InputError(f"the values that '{pattern}' matches differ; ask for one of them")
        return first

    def changed(self, values: Mapping[str, object]) -> tuple[Any, list[KeyPath], list[Problem]]:
        """The file's data with these values, the paths that were reached, and those not found."""
        changes: dict[KeyPath, Any] = {}
        problems: list[Problem] = []
        for pattern, value in values.items():
            try:
                for path in self.find(str(pattern)):
                    changes.pop(path, None)  # The later change is made last.
                    changes[path] = copy.deepcopy(value)
            except InputError as error:
                problems += error.problems
        return self._data_with(changes), list(changes), problems

    def _unknown(self, pattern: str, steps: tuple[str, ...]) -> str:
        """The message for a path that is not there: a likely slip, or the keys where it strays."""
        if self._values.get((steps[0],)) in ((), [], {}):
            return f"unknown value path {quote(pattern)}: this file has no {steps[0]}"
        if nearest(pattern, texts := list(map(self._text, self._values))):
            return unknown("value path", pattern, texts)
        keys: list[str] = []
        for depth in range(len(steps)):
            here = (words for _, words in self._spelt if len(words) == depth + 1)
            keys = [w[-1] for w in here if all(map(fnmatchcase, w[:-1], steps))] or keys
        return unknown("value path", pattern, dict.fromkeys(keys))

    def _data_with(self, changes: dict[KeyPath, Any]) -> dict[str, Any]:
        """Return the file's data with these changes. What was inherited stays inherited."""
        data: dict[str, Any] = _editable(self._file.model_dump(exclude_unset=True))
        for path, value in changes.items():
            holder: Any = data
            try:
                for depth, step in enumerate(path[:-1], 1):
                    if isinstance(holder, dict) and holder.get(step) is None:
                        inherited = self._stand_ins.get(path[:depth]) or self._values[path[:depth]]
                        holder[step] = {} if isinstance(inherited, dict) else _editable(inherited)
                    holder = holder[step]
                holder[path[-1]] = value
            except (TypeError, IndexError):
                message = f"{self._text(path)} cannot be set together with the value that holds it"
                raise InputError(message) from None
        return data

    def _spellings(self, path: KeyPath) -> Iterator[tuple[str, ...]]:
        """Yield the ways to type a path: by alias, and with a dotted name as one step or two."""
        for each in dict.fromkeys((path, self._aliased(path))):
            yield (typed := tuple(dotted(each).split(".")))
            if len(typed) > len(each):
                yield tuple(dotted((step,)) for step in each)

    def _aliased(self, path: KeyPath) -> KeyPath:
        for length in range(1, len(path) + 1):
            if alias := self._aliases.get(path[:length]):
                return (*alias, *path[length:])
        return path

    def _text(self, path: KeyPath) -> str:
        return dotted(self._aliased(path))


def _walk(value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    if path:
        yield path, value
    if isinstance(value, dict | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(item, (*path, key))


def _editable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _editable(item) for key, item in value.items()}
    return [_editable(item) for item in value] if isinstance(value, tuple) else value
