"""Saved games: JSON with a few facts at the top, and then one action to a line."""

import json
import math
import os
from dataclasses import fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from murmel_sim.common.files.arguments import path_of
from murmel_sim.common.files.fields import describe
from murmel_sim.common.files.origin import Origin
from murmel_sim.common.files.problems import (
    InputError,
    KeyPath,
    Problem,
    printable,
    quote,
    too_new,
    unknown,
)
from murmel_sim.common.files.text_files import read_text
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.common.tabletop.record import AnyRecord, RecordT

_MOST_MEGABYTES = 100

_Value = TypeVar("_Value")


def summary(game: AnyRecord) -> dict[str, Any]:
    state = game.state
    return {
        "seed": game.seed,
        "players": list(game.players),
        "colors": list(state.colors),
        "turns": state.turn,
        "scores": list(state.scores),
        "winners": list(state.winners),
    }


def load_save(kind: type[RecordT], path: str | os.PathLike[str]) -> RecordT:
    """Read a saved game, checking each action by the rules."""
    return _SaveFile(path_of(path), kind).game()


def save_bytes(game: AnyRecord) -> bytes:
    facts = {"game": game.board._game.key, "format": game._save_format, **summary(game)}
    facts["board"] = game.board._data()
    lines = [f'"{key}": {json.dumps(value)},' for key, value in facts.items()]
    lines = ["{", *lines, '"actions": [', ",\n".join(map(_line, game.actions)), "]", "}", ""]
    return "\n".join(lines).encode()


@lru_cache(maxsize=8192)  # A game is written again after every action.
def _line(action: object) -> str:
    return json.dumps(_tagged(action), default=_tagged, separators=(",", ":"))


def _tagged(record: object) -> dict[str, Any]:
    values = {key: getattr(record, key) for key in _field_names(type(record))}
    return {"type": type(record).__name__, **values}


def _field_names(kind: Any) -> list[str]:
    return list(kind._fields) if issubclass(kind, tuple) else [f.name for f in fields(kind)]


class _SaveFile(Generic[RecordT]):
    """A save that is being read. Whatever is wrong with it is an InputError that says where."""

    def __init__(self, path: Path, kind: type[RecordT]) -> None:
        self.source, self._kind, game = str(path), kind, kind._board_class._game
        self._records = {record.__name__: record for record in kind._saved_classes}
        self._data = self._parsed(read_text(path, self.source, _MOST_MEGABYTES))
        if not isinstance(self._data, dict) or not {"actions", "players"} & set(self._data):
            raise self._refusal("this is not a saved game")
        if (found := self.fact("game", str)) != game.key:
            hint = f"; open it with `{game.commands[found]}`" if found in game.commands else ""
            raise self._refusal(
                f"this is a saved game of {quote(found)}, not of {quote(game.key)}{hint}"
            )
        if (version := self.fact("format", int)) > kind._save_format:
            raise self._refusal(too_new(version, kind._save_format))
        if version < 1:
            raise self.damaged(("format",), f"there is no format {version}")
        kind._migrate(self._data)

    def fact(self, key: str, kind: type[_Value]) -> _Value:
        if key not in self._data:
            raise self.damaged((key,), "this is missing")
        value: _Value = self._converted(kind, self._data[key], (key,))
        return value

    def game(self) -> RecordT:
        """Play the actions through."""
        data = self.fact("board", dict)
        try:
            board = self._kind._board_class._checked(data, Origin(self.source))
        except InputError as error:
            first = error.problems[0]
            path = ("board", first.path) if first.path else ("board",)
            raise self.damaged(path, first.message) from None
        players = tuple(map(printable, self.fact("players", list[str])))
        if len(colors := self.fact("colors", list[str])) != len(players):
            raise self.damaged(("colors",), "there must be one for each player")
        try:
            states = [self._kind._first_state(board, len(colors), colors=colors)]
        except InputError as error:
            raise self.damaged(("players",), str(error)) from None
        listed = enumerate(self.fact("actions", list))
        actions = [self._record(action, ("actions", index)) for index, action in listed]
        for index, action in enumerate(actions):
            try:
                states.append(states[-1].apply(action))
            except InputError as error:
                raise self.damaged(("actions", index), str(error)) from None

        game = self._kind(self.fact("seed", int), players, tuple(states), tuple(actions))
        outcome = summary(game)
        for key, shape in (("turns", int), ("scores", list[int]), ("winners", list[int])):
            if (written := self.fact(key, shape)) != outcome[key]:
                raise self.damaged(
                    (key,), f"it says {written}, but the actions give {outcome[key]}"
                )
        return game

    def damaged(self, path: KeyPath, cause: str) -> InputError:
        return InputError(Problem(f"the save is damaged: {cause}", dotted(path), self.source))

    def _refusal(self, message: str) -> InputError:
        return InputError(Problem(message, source=self.source))

    def _parsed(self, text: str) -> Any:
        if not text.lstrip().startswith("{"):
            cause = "a saved game is JSON" if text.strip() else "the file is empty"
            raise self._refusal(f"this is not a saved game; {cause}")
        try:
            return json.loads(text, parse_float=_finite, parse_constant=_finite)
        except json.JSONDecodeError as error:
            is_last_word = not set(text[error.pos :]) & set(",]}")
            is_cut = is_last_word or error.msg.startswith("Unterminated")
            cause = "it ends too soon" if is_cut else f"this is not valid JSON ({error.msg})"
            where = (self.source, error.lineno, error.colno)
            raise InputError(Problem(f"the save is damaged: {cause}", "", *where)) from None
        except ValueError as error:
            raise self.damaged((), str(error)) from None
        except RecursionError:
            raise self.damaged((), "it is nested too deeply") from None

    def _record(self, data: Any, path: KeyPath) -> Any:
        if not isinstance(data, dict) or "type" not in data:
            raise self.damaged(path, f"expected an object with a 'type', found {describe(data)}")
        if not (record := self._records.get(str(data["type"]))):
            raise self.damaged(path, unknown("type", str(data["type"]), self._records))
        keys = _field_names(record)
        if strays := [key for key in data if key not in (*keys, "type")]:
            raise self.damaged(path, unknown("key", strays[0], keys))
        if missing := [key for key in keys if key not in data]:
            raise self.damaged((*path, missing[0]), "this is missing")
        values = {key: data[key] for key in keys}
        for key, value in values.items():
            # Only an action holds further records.
            if len(path) == 2 and isinstance(value, list) and value and isinstance(value[0], dict):
                values[key] = [self._record(v, (*path, key, i)) for i, v in enumerate(value)]
        return self._converted(record, values, path)

    def _converted(self, kind: Any, value: object, path: KeyPath) -> Any:
        try:
            return _adapter(kind).validate_python(value)
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{first['msg'].lower()}, but is {describe(first['input'])}"
            raise self.damaged((*path, *first["loc"]), cause.replace("input", "this", 1)) from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{quote(text)} is not a finite number")
    return number
