"""`new`, `check` and `draw`, and loading a board for any command."""

import os
import shlex
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

import typer

from murmel_sim.common.commands.program import BAD_INPUT
from murmel_sim.common.commands.terminal import print_json, remark, say
from murmel_sim.common.problems import InputError, Problem, quote
from murmel_sim.common.safe_write import check_writable, replacing, unused_path
from murmel_sim.common.tracks import find_track, namesake_of
from murmel_sim.common.wording import counted
from murmel_sim.common.yaml_document import parse_yaml


class AnyBoard(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def warnings(self) -> tuple[Problem, ...]: ...

    def with_values(self, values: Mapping[str, object]) -> Self: ...


_Board = TypeVar("_Board", bound=AnyBoard)


@dataclass(frozen=True)
class BoardCommands(Generic[_Board]):
    """``parts`` tells what a board has. ``next_command`` and ``example`` go into hints."""

    game: str
    load: Callable[[str], _Board]
    parts: Callable[[_Board], str]
    save_picture: Callable[[_Board, Path], None]
    next_command: str
    example: str

    def for_work(self, name: str, settings: list[str] | None, output: Path | None = None) -> _Board:
        """With its `--set` values. Its warnings are shown, and it is safe from ``output``."""
        board = self._with_settings(name, settings)
        if output:
            refuse_overwriting(find_track(name, self.game)[0], output)
        for warning in board.warnings:
            remark(f"warning: {warning}")
        return board

    def copy(self, name: str, output: Path | None, force: bool, as_json: bool) -> None:
        if not output and name.endswith((".yaml", ".yml")) and not os.path.lexists(name):
            message = f"no such file to copy; to name the copy, write -o {shlex.quote(name)}"
            raise InputError(Problem(message, source=name))
        self.load(name)
        source = find_track(name, self.game)[0]
        output = output or Path(source.name)
        refuse_overwriting(source, output)
        if output.exists() and not force:
            message = "already exists; choose another name with -o, or replace it with --force"
            raise InputError(Problem(message, source=str(output)))
        with replacing(output) as temporary:
            shutil.copyfile(source, temporary)
        if as_json:
            print_json({"output": str(output)})
        else:
            command = f"{self.next_command} {shlex.quote(str(output))}"
            say(f"Wrote {output}. Edit it, then try: {command}")

    def check(self, name: str, settings: list[str] | None, as_json: bool) -> None:
        try:
            board = self._with_settings(name, settings)
        except InputError as error:
            if not as_json:
                raise
            print_json({"errors": list(map(str, error.problems)), "warnings": []})
            raise typer.Exit(BAD_INPUT) from None
        warnings = list(map(str, board.warnings))
        if as_json:
            print_json({"errors": [], "warnings": warnings})
            return
        for warning in warnings:
            say(f"warning: {warning}")
        say(f"{board.name} ({self.parts(board)}): no errors, {counted(len(warnings), 'warning')}.")

    def draw(
        self, name: str, settings: list[str] | None, output: Path | None, as_json: bool
    ) -> None:
        board = self.for_work(name, settings, output)
        output = output or unused_path(Path(f"{Path(name).stem}.png"))
        self.save_picture(board, output)
        if as_json:
            print_json({"output": str(output)})
        else:
            say(f"Wrote {output}")

    def _with_settings(self, name: str, settings: list[str] | None) -> _Board:
        values: dict[str, object] = {}
        for setting in settings or ():
            path, equals, text = (part.strip() for part in setting.partition("="))
            if not (path and equals):
                wanted = f"PATH=VALUE, as in {self.example}"
                raise InputError(f"--set takes {wanted}, not {quote(setting)}")
            values.pop(path, None)
            values[path] = _structured(text, path) if text[:1] in ("[", "{") else text
        if copy := namesake_of(name, self.game):
            remark(f"This is the bundled {copy.stem}. For the file in this folder, name {copy}")
        board = self.load(name)
        return board.with_values(values) if values else board


def _structured(text: str, path: str) -> object:
    document = parse_yaml(text, f"--set {path}")
    if document.problems:
        raise InputError(*document.problems)
    return document.root.data()


def refuse_overwriting(source: Path, output: Path, what: str = "the board") -> None:
    check_writable(output)
    if output.exists() and output.samefile(source):
        raise InputError(Problem(f"this is {what} itself; choose another name", source=str(output)))
