"""`new`, from a drawing or with fitted materials."""

import shlex
from pathlib import Path

import typer

from murmel_sim.board.board import MURMEL7, board_file, load_board
from murmel_sim.cli.boards import BOARDS
from murmel_sim.common.files.outputs import BOARD_FILES, check_output
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.safe_write import refuse_overwriting, replacing
from murmel_sim.common.files.text_files import read_bytes
from murmel_sim.common.files.tracks import find_track
from murmel_sim.common.stats.tables import Table
from murmel_sim.common.terminal.boards import check_new_file
from murmel_sim.common.terminal.console import print_json, print_table, say
from murmel_sim.common.terminal.program import BAD_INPUT

# Sizes and sanding belong to a design, and the hand to its players.
_MATERIALS = {
    "marble": ("bounce", "friction", "mass"),
    "floor": ("bounce", "friction", "rolling_resistance"),
    "wall": ("bounce", "friction", "roughness"),
}


def new_from_drawing(
    drawing: Path, width: str | None, output: Path | None, force: bool, as_json: bool
) -> None:
    """A board with errors is written all the same, as it is easier to mend than the drawing."""
    from murmel_sim.workshop.drawings import reading

    content = read_bytes(drawing, str(drawing), reading.MOST_MEGABYTES)
    check_output(BOARD_FILES, output := output or Path(f"{drawing.stem}.yaml"))
    check_new_file(drawing, output, force)
    try:
        drawn = reading.board_from_drawing(content, str(drawing), width)
    except reading.NoUnitsError as error:
        raise InputError(f"{error}, as in --width 300") from None
    with replacing(output) as temporary:
        temporary.write_text(drawn.text, encoding="utf-8")
    try:
        board, errors = load_board(output), []
    except InputError as error:
        board, errors = None, list(map(str, error.problems))
    warnings = list(map(str, board.warnings if board else ()))
    if as_json:
        print_json(
            {"output": str(output), "notes": drawn.notes, "errors": errors, "warnings": warnings}
        )
    else:
        for line in (
            *drawn.notes,
            *(f"error: {e}" for e in errors),
            *(f"warning: {w}" for w in warnings),
        ):
            say(line)
        contents = f" ({BOARDS.parts(board)})" if board else ", which has errors"
        say(f"Wrote {output}{contents}. To see it: murmel studio {shlex.quote(str(output))}")
    if errors:
        raise typer.Exit(BAD_INPUT)


def new_with_materials(
    name: str, fitted_name: str, output: Path | None, force: bool, as_json: bool
) -> None:
    """Only what the fitted file writes out is carried over, as its defaults were never measured."""
    board, fitted = load_board(name), load_board(fitted_name)
    written = fitted._file.model_dump(exclude_unset=True)
    values = {
        f"{group}.{key}": fitted.value(f"{group}.{key}")
        for group, keys in _MATERIALS.items()
        for key in keys
        if key in written.get(group, ())
    }
    if not values:
        message = "this board gives no materials; name the one that `murmel tune` wrote"
        raise InputError(Problem(message, source=fitted_name))
    source = find_track(name, MURMEL7)[0]
    check_output(BOARD_FILES, output := output or Path(f"{source.stem}-calibrated.yaml"))
    check_new_file(source, output, force)
    refuse_overwriting(find_track(fitted_name, MURMEL7)[0], output, "the fitted board")
    with replacing(output) as temporary:
        temporary.write_bytes(board_file(board.with_values(values)).to_bytes())
    if as_json:
        print_json({"output": str(output), "values": values})
        return
    rows = [(path, f"{board.value(path):g}", f"{value:g}") for path, value in values.items()]
    print_table(Table(("Material", "before", "after"), rows))
    say(f"Wrote {output}")
