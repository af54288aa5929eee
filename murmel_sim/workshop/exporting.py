"""Check a board for the workshop, and write the file that its ending asks for, or a kit."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from murmel_sim.board.board import Board, expect_board
from murmel_sim.common.files.arguments import Progress, path_of, seed_or_new, whole_number
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.outputs import check_output
from murmel_sim.common.files.problems import InputError, Problem, unknown
from murmel_sim.common.files.safe_write import (
    check_new_folder,
    new_folder,
    refuse_overwriting,
    replacing,
)
from murmel_sim.workshop.checks.cutter import cutter_warnings
from murmel_sim.workshop.checks.stock import chosen_stock, stock_errors, stock_warnings
from murmel_sim.workshop.extra import needing_the_extra
from murmel_sim.workshop.formats.paper import PAPERS, write_page_svg, write_pdf
from murmel_sim.workshop.formats.template import template_of
from murmel_sim.workshop.pieces.wood import Wood

if TYPE_CHECKING:
    from murmel_sim.workshop.checks.hops import Hops
    from murmel_sim.workshop.checks.shift import Shift

_FORMATS = ("svg", "pdf", "dxf", "stl")
_KITS = ("cnc", "laser", "print")
_MAX_FLIGHTS = 1_000_000
_UNROLLED = (
    "the STL is the board unrolled and flat, without its folds; "
    "the .pdf template shows where to fold it, and how high to prop each panel"
)


@dataclass(frozen=True)
class Order:
    """The arguments of `export`."""

    kit: str | None = None
    paper: str | None = None
    flights: int = 1000
    seed: int | None = None
    jobs: int | None = None


class Exported(NamedTuple):
    """A kit's ``wood`` is the board as that is built, and its ``shift`` what this changes.

    ``chosen`` has the sizes of the stock that the file leaves open, and that had to grow.
    """

    wood: Wood
    hops: "Hops | None"
    shift: "Shift | None"
    warnings: tuple[Problem, ...]
    chosen: dict[str, float]


def export(
    board: Board,
    path: str | os.PathLike[str],
    *,
    kit: str | None = None,
    paper: str | None = None,
    flights: int = 1000,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> tuple[Problem, ...]:
    """Write a 1:1 template (.svg, .pdf), a .dxf or an .stl, and return the workshop's warnings.

    With ``kit``, which is "cnc", "laser" or "print", the path is a new folder for every part of a
    working game. ``paper``, "a4" or "letter", tiles a PDF template or a kit's artwork.
    ``flights`` journeys are searched for hops higher than the lanes are deep, and show how far a
    kit moves the stops; 0 skips them. ``seed``, ``jobs`` and ``progress`` are as in `sample_stops`.
    Where the board's ``stock`` gives no lane depth or thickness, they are as large as is needed.
    Raises InputError if a thickness that it gives is too small for the deepest cut.
    """
    expect_board(board)
    order = Order(kit, paper, flights, seed, jobs)
    return run_export(board, path_of(path), order, progress).warnings


def run_export(board: Board, path: Path, order: Order, progress: Progress | None) -> Exported:
    order = Order(
        kit=_one_of("kit", order.kit, _KITS),
        paper=_one_of("paper", order.paper, list(PAPERS)),
        flights=whole_number("the number of flights", order.flights, 0, _MAX_FLIGHTS),
        seed=seed_or_new(order.seed),
        jobs=order.jobs,
    )
    with needing_the_extra(str(path)):
        return (_export_kit if order.kit else _export_file)(board, path, order, progress)


def _export_file(board: Board, path: Path, order: Order, progress: Progress | None) -> Exported:
    origin, ending = board._origin, check_output(_FORMATS, path)
    if order.paper and ending != "pdf":
        raise InputError(Problem("only a .pdf can be tiled for paper", source=str(path)))
    write = _writer(ending, order.paper)
    if os.path.isfile(origin.source):  # noqa: PTH113 (Path's raises for a long name)
        refuse_overwriting(Path(origin.source), path)
    hops, chosen = _hops_and_stock(board, order, progress)
    wood = Wood(board.with_values(chosen) if chosen else board)
    faults = [*stock_warnings(wood), *cutter_warnings(wood)]
    if wood.folds and ending == "stl":
        faults.append(Fault(("slopes",), _UNROLLED))
    faults += hops.warnings(wood.layout) if hops else ()
    with replacing(path) as temporary:
        write(wood, temporary)
    return Exported(wood, hops, None, tuple(origin.located(faults)), chosen)


def _export_kit(board: Board, folder: Path, order: Order, progress: Progress | None) -> Exported:
    from murmel_sim.study.trial import Trial
    from murmel_sim.workshop.checks.shift import shift_of
    from murmel_sim.workshop.checks.shortfalls import shortfalls_of
    from murmel_sim.workshop.checks.tries import tries_for
    from murmel_sim.workshop.formats.kit_folder import write_kit
    from murmel_sim.workshop.pieces.kit import KITS

    assert order.kit
    if folder.suffix[1:].casefold() in _FORMATS:
        message = "a kit is a folder; name one without an ending"
        raise InputError(Problem(message, source=str(folder)))
    check_new_folder(folder)
    hops, chosen = _hops_and_stock(board, order, progress)
    kit, shift = KITS[order.kit](board.with_values(chosen) if chosen else board), None
    wood = kit.design.wood
    faults = [*stock_warnings(wood), *shortfalls_of(kit.design), *kit.warnings]
    faults += cutter_warnings(wood) if order.kit == "cnc" else ()
    faults += hops.warnings(wood.layout) if hops else ()
    trial = Trial(order.flights, 1, seed_or_new(order.seed), order.jobs)
    if kit.changes and order.flights:
        faults += (shift := shift_of(board, kit, trial, progress)).warnings()
    elif kit.reshaped:
        faults.append(Fault(("stock",), f"{kit.reshaped}, and that board was not flown"))
    tries = tries_for(kit.design.board, trial)
    with new_folder(folder) as temporary:
        write_kit(kit, tries, temporary, order.paper)
    return Exported(wood, hops, shift, tuple(board._origin.located(faults)), chosen)


def _one_of(what: str, word: str | None, choices: Sequence[str]) -> str | None:
    if word is not None and (word := str(word).strip().casefold()) not in choices:
        raise InputError(unknown(what, word, choices))
    return word


def _hops_and_stock(
    board: Board, order: Order, progress: Progress | None
) -> "tuple[Hops | None, dict[str, float]]":
    """Look for hops, and choose the wood for them. Without flights, numba need not load."""
    chosen = chosen_stock(board, 0)
    if order.kit in (None, "cnc"):  # The others are as thick as they need to be.
        cut = board.with_values(chosen) if chosen else board
        if errors := board._origin.located(stock_errors(cut)):
            raise InputError(*errors)
    if not order.flights:
        return None, chosen
    from murmel_sim.workshop.checks.hops import sample_hops

    hops = sample_hops(board, order.flights, seed_or_new(order.seed), order.jobs, progress)
    return hops, chosen_stock(board, hops.lane_depth)


def _writer(ending: str, paper: str | None) -> Callable[[Wood, Path], None]:
    """Two formats need the workshop extra, and so load only when they are asked for."""
    if ending == "dxf":
        from murmel_sim.workshop.formats.dxf import write_dxf
        from murmel_sim.workshop.formats.layers import board_layers

        return lambda wood, path: write_dxf(board_layers(wood), path)
    if ending == "stl":
        from murmel_sim.workshop.formats.mesh import write_stl

        return write_stl
    write_page = write_page_svg if ending == "svg" else partial(write_pdf, paper=paper)
    return lambda wood, path: write_page(template_of(wood), path)
