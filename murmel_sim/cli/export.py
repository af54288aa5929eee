"""`export`."""

from pathlib import Path

from murmel_sim.cli.boards import BOARDS
from murmel_sim.common.files.safe_write import unused_path
from murmel_sim.common.files.wording import counted
from murmel_sim.common.terminal.console import print_json, progress, remark, say
from murmel_sim.workshop.exporting import run_export
from murmel_sim.workshop.notes import panel_table
from murmel_sim.workshop.workpiece import millimetres, plungers_of, size_text


def export_board(
    name: str,
    settings: list[str] | None,
    seed: int | None,
    flights: int,
    jobs: int | None,
    output: Path | None,
    as_json: bool,
) -> None:
    board = BOARDS.for_work(name, settings, output)
    output = output or unused_path(Path(f"{Path(name).stem}-template.pdf"))
    with progress("Flying") as report:
        piece, hops, warnings = run_export(board, output, flights, seed, jobs, report)
    for warning in warnings:
        remark(f"warning: {warning}")
    if as_json:
        print_json(
            {
                "output": str(output),
                "warnings": [str(warning) for warning in (*board.warnings, *warnings)],
                "size": [round(length, 3) for length in piece.size],
                "depths": list(piece.cuts),
                "flights": flights,
                "seed": hops.seed if hops else None,
                "highest_centre": round(hops.highest, 3) if hops else None,
            }
        )
        return
    depths = ", ".join(map(millimetres, piece.cuts))
    plungers = len(plungers_of(board))
    bored = f", and right through for {counted(plungers, 'plunger')}" if plungers else ""
    say(f"{board.name}: wood of {size_text(piece)}, cut {depths} mm deep{bored}")
    for title, *figures in panel_table(piece) if piece.folds else ():
        say(f"  {title:18}" + " ".join(f"{figure:>11}" for figure in figures))
    if hops:
        say(
            f"In {counted(flights, 'journey')} (seed {hops.seed}), the marble's centre rose to "
            f"{hops.highest:.2f} mm; the lanes' edge is at {board.stock.lane_depth:g} mm"
        )
    else:
        say("Hops were not checked")
    say(f"Wrote {output}")
