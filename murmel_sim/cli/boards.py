"""`new`, `check` and `draw`, and loading a board for any command."""

import shlex
import shutil
from pathlib import Path

from murmel_sim.board.board import Board, load_board
from murmel_sim.cli.terminal import print_json, remark, say
from murmel_sim.common.problems import InputError, Problem, quote
from murmel_sim.common.safe_write import check_writable, replacing, unused_path
from murmel_sim.common.text_files import read_text
from murmel_sim.common.tracks import find_track
from murmel_sim.common.wording import counted
from murmel_sim.common.yaml_document import parse_yaml


def board_for_work(name: str, settings: list[str] | None, output: Path | None = None) -> Board:
    """The board with its `--set` values. Its warnings are shown, and it is safe from ``output``."""
    board = _load(name, settings)
    if output:
        refuse_overwriting(find_track(name)[0], output)
    for warning in board.warnings:
        remark(f"warning: {warning}")
    return board


def copy_track(name: str, output: Path | None, force: bool, as_json: bool) -> None:
    source, label = find_track(name)
    read_text(source, label)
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
        say(f"Wrote {output}. Edit it, then try: murmel stops {shlex.quote(str(output))}")


def check_board(name: str, settings: list[str] | None, as_json: bool) -> bool:
    """False if there are errors."""
    try:
        board = _load(name, settings)
    except InputError as error:
        if not as_json:
            raise
        print_json({"errors": list(map(str, error.problems)), "warnings": []})
        return False
    warnings = list(map(str, board.warnings))
    if as_json:
        print_json({"errors": [], "warnings": warnings})
        return True
    for warning in warnings:
        say(f"warning: {warning}")
    sections = {"start": board.earth, "ramp": board.ramps, "compartment": board.milky_way}
    parts = ", ".join(counted(len(section), noun) for noun, section in sections.items())
    say(f"{board.name} ({parts}): no errors, {counted(len(warnings), 'warning')}.")
    return True


def draw_board(name: str, settings: list[str] | None, output: Path | None, as_json: bool) -> None:
    board = board_for_work(name, settings, output)
    from murmel_sim.render.saving import save

    output = output or unused_path(Path(f"{Path(name).stem}.png"))
    save(board, output)
    if as_json:
        print_json({"output": str(output)})
    else:
        say(f"Wrote {output}")


def _load(name: str, settings: list[str] | None) -> Board:
    values: dict[str, object] = {}
    for setting in settings or ():
        path, equals, text = (part.strip() for part in setting.partition("="))
        if not (path and equals):
            raise InputError(f"--set takes PATH=VALUE, as in tilt=3.5, not {quote(setting)}")
        values.pop(path, None)
        values[path] = _structured(text, path) if text[:1] in ("[", "{") else text
    board = load_board(name)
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
