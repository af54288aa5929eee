"""`export`."""

from pathlib import Path
from typing import TYPE_CHECKING

from murmel_sim.cli.boards import BOARDS
from murmel_sim.common.files.safe_write import unused_path
from murmel_sim.common.files.wording import counted, sentence
from murmel_sim.common.stats.intervals import figure_data
from murmel_sim.common.terminal.console import print_json, progress, remark, say
from murmel_sim.workshop.exporting import Order, run_export
from murmel_sim.workshop.formats.template import panel_table
from murmel_sim.workshop.pieces.sizes import millimetres
from murmel_sim.workshop.pieces.wood import lifted_pockets

if TYPE_CHECKING:
    from murmel_sim.workshop.checks.shift import Shift


def export_board(
    name: str, settings: list[str] | None, order: Order, output: Path | None, as_json: bool
) -> None:
    board, flights = BOARDS.for_work(name, settings, None if order.kit else output), order.flights
    ending = "kit" if order.kit else "template.pdf"
    output = output or unused_path(Path(f"{Path(name).stem}-{ending}"))
    with progress("Flying") as report:
        wood, hops, shift, warnings, chosen = run_export(board, output, order, report)
    for warning in warnings:
        remark(f"warning: {warning}")
    if as_json:
        print_json(
            {
                "output": str(output),
                "warnings": [str(warning) for warning in (*board.warnings, *warnings)],
                "size": [round(length, 3) for length in wood.size],
                "depths": list(wood.cuts),
                "flights": flights,
                "seed": hops.seed if hops else None,
                "highest_centre": round(hops.highest, 3) if hops else None,
                "shift": shift and _shift_data(shift),
            }
        )
        return
    depths = ", ".join(map(millimetres, wood.cuts))
    plungers = len(lifted_pockets(board))
    bored = f", and right through for {counted(plungers, 'plunger')}" if plungers else ""
    what = "a board" if order.kit else "wood"
    say(f"{board.name}: {what} of {wood.size_text}, cut {depths} mm deep{bored}")
    for title, *figures in panel_table(wood) if wood.folds else ():
        say(f"  {title:18}" + " ".join(f"{figure:>11}" for figure in figures))
    if hops:
        say(
            f"In {counted(flights, 'journey')}, pours and pushes (seed {hops.seed}), a marble's "
            f"centre rose to {hops.highest:.2f} mm; "
            f"the lanes' edge is at {wood.layout.stock.lane_depth:g} mm"
        )
    else:
        say("Hops were not checked")
    if chosen and order.kit != "laser":
        sizes = ", ".join(f"{path.removeprefix('stock.')}: {mm:g}" for path, mm in chosen.items())
        say(f"The wood is chosen to suit. To keep it, add these to the board's stock: {sizes}")
    if shift and not any(shift.warnings()):
        say(sentence(f"in this kit, {shift}"))
    say(f"Wrote the kit; begin with {output / 'assembly.pdf'}" if order.kit else f"Wrote {output}")


def _shift_data(shift: "Shift") -> dict[str, object]:
    moves = [
        {
            "measure": m.measure,
            "as_drawn": figure_data(m.as_drawn),
            "changed": figure_data(m.changed),
        }
        for m in shift.moves
    ]
    return {"largest": shift.largest, "moves": moves}
