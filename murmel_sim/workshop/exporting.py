"""Check a board for the workshop, and write the file that its ending asks for, or a kit."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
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
from murmel_sim.workshop.cutter import cutter_warnings
from murmel_sim.workshop.extra import needing_the_extra
from murmel_sim.workshop.levers import lever_warnings
from murmel_sim.workshop.strength import strength_warnings
from murmel_sim.workshop.workpiece import (
    Workpiece,
    bore_warnings,
    stock_errors,
    stock_warnings,
    workpiece_of,
)

if TYPE_CHECKING:
    from murmel_sim.workshop.hops import Hops
    from murmel_sim.workshop.kit.shift import Shift

_FORMATS = ("svg", "pdf", "dxf", "stl")
_KITS, _PAPERS = ("cnc", "laser", "print"), ("a4", "letter")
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
    """A kit's ``piece`` is the board as that is built, and its ``shift`` what this changes."""

    piece: Workpiece
    hops: "Hops | None"
    shift: "Shift | None"
    warnings: tuple[Problem, ...]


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
    Raises InputError if the board's ``stock`` is too thin for its deepest cut.
    """
    expect_board(board)
    order = Order(kit, paper, flights, seed, jobs)
    return run_export(board, path_of(path), order, progress).warnings


def run_export(board: Board, path: Path, order: Order, progress: Progress | None) -> Exported:
    order = Order(
        kit=_one_of("kit", order.kit, _KITS),
        paper=_one_of("paper", order.paper, _PAPERS),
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
    _check_stock(board)
    piece = workpiece_of(board)
    faults = [*_wood_warnings(piece), *cutter_warnings(piece)]
    if piece.folds and ending == "stl":
        faults.append(Fault(("slopes",), _UNROLLED))
    hops = _hops(board, order, progress, faults)
    with replacing(path) as temporary:
        write(piece, temporary)
    return Exported(piece, hops, None, tuple(origin.located(faults)))


def _export_kit(board: Board, folder: Path, order: Order, progress: Progress | None) -> Exported:
    from murmel_sim.study.trial import Trial
    from murmel_sim.workshop.kit.processes import KITS
    from murmel_sim.workshop.kit.shift import shift_of
    from murmel_sim.workshop.kit.shortfalls import shortfalls_of
    from murmel_sim.workshop.kit.writing import write_kit

    assert order.kit
    if folder.suffix[1:].casefold() in _FORMATS:
        raise InputError(
            Problem("a kit is a folder; name one without an ending", source=str(folder))
        )
    check_new_folder(folder)
    if order.kit == "cnc":  # The others are as thick as they need to be.
        _check_stock(board)
    kit, shift = KITS[order.kit](board), None
    piece = kit.design.wood
    faults = [*_wood_warnings(piece), *shortfalls_of(kit.design), *kit.warnings]
    faults += cutter_warnings(piece) if order.kit == "cnc" else ()
    hops = _hops(kit.design.board, order, progress, faults)
    if kit.changes and order.flights:
        trial = Trial(order.flights, 1, seed_or_new(order.seed), order.jobs)
        faults += (shift := shift_of(board, kit.changes, kit.why, trial, progress)).warnings()
    elif kit.changes:
        faults.append(Fault(("stock",), f"{kit.why}, and that board was not flown"))
    with new_folder(folder) as temporary:
        write_kit(kit, order.kit, temporary, order.paper)
    return Exported(piece, hops, shift, tuple(board._origin.located(faults)))


def _one_of(what: str, word: str | None, choices: Sequence[str]) -> str | None:
    if word is not None and (word := str(word).strip().casefold()) not in choices:
        raise InputError(unknown(what, word, choices))
    return word


def _check_stock(board: Board) -> None:
    if errors := board._origin.located(stock_errors(board)):
        raise InputError(*errors)


def _wood_warnings(piece: Workpiece) -> list[Fault]:
    of_layout = (*stock_warnings(piece.layout), *lever_warnings(piece.layout))
    return [*of_layout, *strength_warnings(piece), *bore_warnings(piece)]


def _hops(
    board: Board, order: Order, progress: Progress | None, faults: list[Fault]
) -> "Hops | None":
    """Look for hops, and add a warning if there are any. Without flights, numba need not load."""
    if not order.flights:
        return None
    from murmel_sim.workshop.hops import hop_warnings, sample_hops

    hops = sample_hops(board, order.flights, seed_or_new(order.seed), order.jobs, progress)
    faults += hop_warnings(board, hops)
    return hops


def _writer(ending: str, paper: str | None) -> Callable[[Workpiece, Path], None]:
    """Each loads only when it is asked for, as two need the workshop extra."""
    if ending in ("dxf", "stl"):
        write: Callable[[Workpiece, Path], None] = resolve_name(
            f"{__package__}.{ending}:write_{ending}"
        )
        return write
    from murmel_sim.workshop.paper import write_pdf, write_svg
    from murmel_sim.workshop.template import template_of

    write_page = write_svg if ending == "svg" else partial(write_pdf, paper=paper)
    return lambda piece, path: write_page(template_of(piece), path)
