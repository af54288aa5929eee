"""The table of parts."""

from pkgutil import resolve_name

from murmel_sim.board.parts.part import Part

# A row for each kind, as module:class, in the order of a file's sections.
_ROWS = (
    "start:Start",
    "ramp:Ramp",
    "planet:Planet",
    "junction:Junction",
    "compartment:Compartment",
    "peg:Peg",
    "lever:Lever",
    "lane:Lane",
    "wall:Wall",
    "slope:Slope",
)

KINDS: tuple[type[Part], ...] = tuple(resolve_name(f"{__package__}.{row}") for row in _ROWS)
KIND_BY_NOUN = {kind.noun: kind for kind in KINDS}
