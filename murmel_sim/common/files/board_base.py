"""What the boards of all games share: loading, checking, and values by their paths."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import FrozenInstanceError
from typing import Any, ClassVar, Generic, Self, TypeVar

from murmel_sim.common.files.arguments import expect
from murmel_sim.common.files.fields import Fault, FileModel
from murmel_sim.common.files.origin import Origin, in_file_order, newer_format
from murmel_sim.common.files.problems import InputError, Problem, printable
from murmel_sim.common.files.text_files import TextFile, read_file
from murmel_sim.common.files.tracks import GameName, find_track
from murmel_sim.common.files.value_paths import ValuePaths
from murmel_sim.common.files.wording import listed
from murmel_sim.common.files.yaml_document import dotted, fold, parse_yaml

BoardSource = str | os.PathLike[str] | Mapping[str, Any]

_File = TypeVar("_File", bound=FileModel)


class FileValues(Generic[_File]):
    """A file's values as attributes, which never change."""

    name: str
    _file: _File

    def __init__(self, file: _File) -> None:
        vars(self)["_file"] = file
        vars(self).update((k, v) for k, v in self._values().items() if k not in ("game", "format"))

    def _values(self) -> dict[str, Any]:
        return vars(self._file)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError(f"cannot set {name}: a board never changes; see with_values()")


class CheckedBoard(FileValues[_File], ABC):
    """A board that passed its checks. It never changes: `with_values` makes a new one."""

    _game: ClassVar[GameName]
    _origin: Origin

    @property
    def warnings(self) -> tuple[Problem, ...]:
        """What is allowed but probably not meant, such as a dead end."""
        return in_file_order(self._origin.located(self._warnings()))

    def value(self, path: str) -> Any:
        """The value at a dotted path, written or inherited, as it would be typed."""
        return self._paths().get(str(path))

    def with_values(self, values: Mapping[str, object]) -> Self:
        """A copy with the values at these dotted paths or patterns changed, checked again."""
        expect(values, Mapping, "a mapping from value paths to values")
        data, changed, problems = self._paths().changed(values)
        return self._checked(data, self._origin.after(changed), problems)

    @classmethod
    def _load(cls, board: BoardSource) -> Self:
        if isinstance(board, Mapping):
            return cls._checked(board, Origin())
        expect(board, (str, os.PathLike), "a file's path, a bundled track's name or a mapping")
        path, source = find_track(board, cls._game)
        return cls._from_text(read_file(path, source), source, path.stem)

    @classmethod
    def _from_text(cls, file: TextFile, source: str, stem: str) -> Self:
        """Read a board from text. ``source`` names it in errors, and ``stem`` if it has no name."""
        document = parse_yaml(file.text, source)
        data = named(document.root.data(), stem)
        return cls._checked(data, Origin(source, document, file), document.problems)

    @classmethod
    def _checked(cls, data: Any, origin: Origin, earlier: Iterable[Problem] = ()) -> Self:
        refusal = next(wrong_kind(data, cls._game), None)
        file, faults = (None, [refusal]) if refusal else cls._read(data)
        if file is not None:
            vars(board := cls(file))["_origin"] = origin
            faults = list(board._errors())
        if problems := [*earlier, *origin.located(faults)]:
            raise InputError(*in_file_order(problems))
        return board

    @staticmethod
    @abstractmethod
    def _read(data: Any) -> tuple[_File | None, list[Fault]]:
        """The file, if each of its values is valid. If not, all the faults that can be found."""

    @abstractmethod
    def _errors(self) -> Iterable[Fault]:
        """What is wrong with the values together."""

    def _warnings(self) -> Iterable[Fault]:
        return ()

    def _paths(self) -> ValuePaths:
        return ValuePaths(self._file, self._file)

    @property
    def _settings(self) -> dict[str, Any]:
        """The values that were set since the file was read, by their paths."""
        values = self._paths()._values if self._origin.changed else {}
        return {dotted(path): values.get(path) for path in sorted(self._origin.changed, key=dotted)}

    def _recipe(self, most: int = 20) -> str:
        """Its file, with so many of those values."""
        told = [
            f"{path}={json.dumps(value, ensure_ascii=False)}"
            for path, value in self._settings.items()
        ]
        told[most:] = [f"{len(told) - most} more"] * (len(told) > most)
        return (self._origin.source or self.name) + (f" with {listed(told)}" if told else "")

    def _data(self) -> dict[str, Any]:
        """The file as JSON-ready data, with all its settings written out."""
        return self._file.model_dump(mode="json")


def named(data: Any, stem: str) -> Any:
    """A board's data, with its file's name if it has none of its own."""
    if isinstance(data, dict) and "name" not in map(fold, data):
        return data | {"name": printable(stem)[:100].strip() or "Board"}
    return data


def wrong_kind(data: object, game: GameName) -> Iterator[Fault]:
    """Reasons why this game cannot read the file at all."""
    top = {fold(str(k)): value for k, value in data.items()} if isinstance(data, Mapping) else {}
    found = str(top.get("game", game.key)).strip().casefold()
    program = game.commands.get(found, game.command)
    if {"actions", "players"} <= set(top):
        ways = f"`{program} play --resume` or `{program} replay`"
        yield Fault((), f"this is a saved game; open it with {ways}")
    if program != game.command:
        yield Fault(("game",), f"this is a {found.capitalize()} board; open it with `{program}`")
    yield from newer_format(top, game.board_format)
