"""What a kit lacks, and where its pieces are in each other's way."""

from collections.abc import Iterator

import shapely

from murmel_sim.board.layout import primitives, ramp_pockets
from murmel_sim.board.primitives import Globe, Pad
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.wording import counted, listed
from murmel_sim.workshop.pieces.design import Design
from murmel_sim.workshop.pieces.lettering import can_letter
from murmel_sim.workshop.pieces.sizes import CHIP_RADIUS, CLEARANCE

_MARGIN = ("stock", "margin")
_FINGER = 10.0  # mm


def shortfalls_of(design: Design) -> Iterator[Fault]:
    yield from design.chipless
    yield from _missing_mechanisms(design)
    yield from _collisions(design)
    yield from _covered_plungers(design)
    panels = shapely.get_parts(design.wood.outline.difference(design.bends))
    if any(len(shapely.get_parts(design.pins & panel)) < 2 for panel in panels):
        yield Fault(_MARGIN, "there is no room for the dowels that line up the kit; widen it")
    if design.chips and design.sizes.cutter > (recess := 2 * (CHIP_RADIUS + CLEARANCE)):
        message = f"the cutter is wider than the chips' recesses; drill those {recess:g} mm wide"
        yield Fault(("stock", "cutter"), message)
    board = design.board
    named = (*ramp_pockets(board), *primitives(board, Pad), *primitives(board, Globe))
    if foreign := [part for part in named if not can_letter(part.name)]:
        names = listed([part.name for part in foreign[:5]])
        yield Fault(foreign[0].path, f"the kit's font lacks letters of {names}, and shows boxes")


def _missing_mechanisms(design: Design) -> Iterator[Fault]:
    for rotor in (hinge.rotor for hinge in design.hinges):
        for key, what in (("spring", "spring"), ("spin", "motor")):
            if getattr(rotor, key):
                message = f"the kit has no {what} for {rotor.title}; fit one to its pin"
                yield Fault((*rotor.path, key), message)
    if flicked := sum(not pocket.lift for pocket in ramp_pockets(design.board)):
        yield Fault(
            ("defaults", "release"),
            f"the kit has no plunger for {counted(flicked, 'ramp')}, from which players must "
            "flick their marbles; for plungers, write release: lift",
        )


def _collisions(design: Design) -> Iterator[Fault]:
    """Of what moves under the board."""
    parts = [*(p.pocket for p in design.plungers), *(hinge.rotor for hinge in design.hinges)]
    rooms = [plunger.chamber.area for plunger in design.plungers]
    rooms += [hinge.chamber.area if hinge.chamber else hinge.hole for hinge in design.hinges]
    for k, other in shapely.STRtree(rooms).query(rooms, "intersects").T if rooms else ():
        if other < k:
            names = f"{parts[other].name} and {parts[k].name}"
            yield Fault(parts[k].path, f"under the board, {names} collide; move them apart")


def _covered_plungers(design: Design) -> Iterator[Fault]:
    left, top, right, bottom = design.wood.box
    between_rails = shapely.box(left + design.sizes.plate, top, right - design.sizes.plate, bottom)
    for plunger in design.plungers:
        hole = plunger.finger_hole
        if not hole.within(between_rails) and (hole & between_rails).buffer(-_FINGER / 2).is_empty:
            name = plunger.pocket.name
            yield Fault(_MARGIN, f"the stand keeps a finger from the plunger of {name}; widen it")
