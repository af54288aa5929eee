"""`new`, `check` and `draw`, and loading a board for any command."""

import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

import typer

from murmel_sim.common.files.problems import InputError, Problem, quote
from murmel_sim.common.files.safe_write import refuse_overwriting, replacing, unused_path
from murmel_sim.common.files.tracks import find_track, namesake_of
from murmel_sim.common.files.wording import counted
from murmel_sim.common.files.yaml_document import parse_yaml
from murmel_sim.common.tabletop.record import BoardT
from murmel_sim.common.tabletop.results import save_result
from murmel_sim.common.terminal.console import print_json, remark, say
from murmel_sim.common.terminal.program import BAD_INPUT


@dataclass(frozen=True)
class BoardCommands(Generic[BoardT]):
    """A game's board commands. ``parts`` tells what a board has; the texts go into hints."""

    kind: type[BoardT]
    parts: Callable[[BoardT], str]
    next_command: str
    example: str

    def for_work(self, name: str, settings: list[str] | None, output: Path | None = None) -> BoardT:
        """Load a board with its `--set` values, show its warnings, and refuse it as ``output``."""
        board = self._with_settings(name, settings)
        if output:
            refuse_overwriting(find_track(name, self.kind._game)[0], output)
        for warning in board.warnings:
            remark(f"warning: {warning}")
        return board

    def copy(self, name: str, output: Path | None, force: bool, as_json: bool) -> None:
        if not output and name.endswith((".yaml", ".yml")) and not os.path.lexists(name):
            message = f"no such file to copy; to name the copy, write -o {shlex.quote(name)}"
            raise InputError(Problem(message, source=name))
        self.kind._load(name)
        source = find_track(name, self.kind._game)[0]
        output = output or Path(source.name)
        check_new_file(source, output, force)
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
        save_result(board, output, {self.kind: {}})
        if as_json:
            print_json({"output": str(output)})
        else:
            say(f"Wrote {output}")

    def _with_settings(self, name: str, settings: list[str] | None) -> BoardT:
        values: dict[str, object] = {}
        for setting in settings or ():
            path, equals, text = (part.strip() for part in setting.partition("="))
            if not (path and equals):
                wanted = f"PATH=VALUE, as in {self.example}"
                raise InputError(f"--set takes {wanted}, not {quote(setting)}")
            values.pop(path, None)
            values[path] = _structured(text, path) if text[:1] in ("[", "{") else text
        if copy := namesake_of(name, self.kind._game):
            remark(f"This is the bundled {copy.stem}. For the file in this folder, name {copy}")
        board = self.kind._load(name)
        return board.with_values(values) if values else board


def check_new_file(source: Path, output: Path, force: bool) -> None:
    refuse_overwriting(source, output)
    refuse_existing(output, force)


def refuse_existing(output: Path, force: bool) -> None:
    if output.exists() and not force:
        message = "already exists; choose another name with -o, or replace it with --force"
        raise InputError(Problem(message, source=str(output)))


def _structured(text: str, path: str) -> object:
    document = parse_yaml(text, f"--set {path}")
    if document.problems:
        raise InputError(*document.problems)
    return document.root.data()
