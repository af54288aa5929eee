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
    "field:Field",
    "wall:Wall",
    "slope:Slope",
)

KINDS: tuple[type[Part], ...] = tuple(resolve_name(f"{__package__}.{row}") for row in _ROWS)
KIND_BY_NOUN = {kind.noun: kind for kind in KINDS}


def lacking(board: object) -> list[type[Part]]:
    """The required kinds of which a file or a layout has none. A field will do for the lanes."""
    empty = (kind for kind in KINDS if kind.is_required and not getattr(board, kind.section))
    return [kind for kind in empty if not (kind.noun == "lane" and vars(board)["fields"])]
