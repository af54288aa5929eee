"""Give a drawn game as much of the working cell as leaves its floor as it was drawn.

The cell's forks and sanded tips would move the walls. Without those forks, its tilt and its
shallow pockets catch nothing, so rims have to catch, as they do at the default tilt and depth.
"""

from typing import Any

from murmel_sim.board import cell
from murmel_sim.board.layout import Layout, primitives
from murmel_sim.board.primitives import Pad
from murmel_sim.board.validation import errors_of, read_file
from murmel_sim.common.files.write_back import as_typed

_WIDEST_HEADING = 75  # degrees; along a lane that is more level, a marble needs a hand


def with_plungers(data: dict[str, Any]) -> dict[str, Any] | None:
    """Return the typed board with lifting starts, or None if it would then have errors."""
    if not (drawn := read_file(data)[0]):
        return None
    starts = dict(data.get("earth", {}))
    for pad in primitives(Layout(drawn), Pad):
        if abs(pad.heading) < _WIDEST_HEADING:
            diameter = as_typed(min(pad.width, cell.DIAMETER))
            starts[pad.name] = starts[pad.name] | cell.start_keys() | {"diameter": diameter}
    settings = cell.settings()
    top = {key: data[key] for key in ("format", "tilt")}
    top |= {"edges": {"rim": settings["edges"]["rim"]}}
    top |= {key: settings[key] for key in ("lift", "stock")}
    lifted = top | data | {"earth": starts}
    file = read_file(lifted)[0]
    return lifted if file and not errors_of(Layout(file)) else None
