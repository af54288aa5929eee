"""`new --materials`."""

from pathlib import Path

from murmel_sim.board.board import MURMEL7, board_file, load_board
from murmel_sim.common.files.outputs import BOARD_FILES, check_output
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.safe_write import refuse_overwriting, replacing
from murmel_sim.common.files.tracks import find_track
from murmel_sim.common.stats.tables import Table
from murmel_sim.common.terminal.boards import check_new_file
from murmel_sim.common.terminal.console import print_json, print_table, say

# Sizes and sanding belong to a design, and the hand to its players.
_MATERIALS = {
    "marble": ("bounce", "friction", "mass"),
    "floor": ("bounce", "friction", "rolling_resistance"),
    "wall": ("bounce", "friction", "roughness"),
}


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
