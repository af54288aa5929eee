"""`new --from`."""

import shlex
from pathlib import Path

import typer

from murmel_sim.board.board import load_board
from murmel_sim.cli.boards import BOARDS
from murmel_sim.common.files.outputs import BOARD_FILES, check_output
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.safe_write import replacing
from murmel_sim.common.files.text_files import read_bytes
from murmel_sim.common.terminal.boards import check_new_file
from murmel_sim.common.terminal.console import print_json, say
from murmel_sim.common.terminal.program import BAD_INPUT
from murmel_sim.workshop.drawings.reading import MOST_MEGABYTES, NoUnitsError, board_from_drawing


def new_from_drawing(
    drawing: Path, width: str | None, output: Path | None, force: bool, as_json: bool
) -> None:
    """A board with errors is written all the same, as it is easier to mend than the drawing."""
    content = read_bytes(drawing, str(drawing), MOST_MEGABYTES)
    check_output(BOARD_FILES, output := output or Path(f"{drawing.stem}.yaml"))
    check_new_file(drawing, output, force)
    try:
        drawn = board_from_drawing(content, str(drawing), width)
    except NoUnitsError as error:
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
