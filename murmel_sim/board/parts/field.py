"""A field: floor of any outline."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import shapely

from murmel_sim.board.centre_line import PIECES_PER_HALF_CIRCLE
from murmel_sim.board.parts.line import Line
from murmel_sim.board.parts.part import SAME_SPOT, Surroundings
from murmel_sim.board.primitives import Clearing, Primitive
from murmel_sim.board.values import XY, Dial, LengthOrZero, Point, at_least
from murmel_sim.common.files.fields import Fault, Listed


class Field(Line):
    """Its floor is what a disc of the ``bend_radius`` can reach within the outline."""

    section, noun, corner_noun = "fields", "field", "corner"
    is_listed, list_key = False, "outline"
    sliders = ("bend_radius",)
    how_to_draw = "Drag across a rectangle. Then move its corners, and add more with Bend."

    outline: Annotated[Listed[Point], at_least(3, "three corners")]
    bend_radius: Annotated[LengthOrZero, Dial(0, 150, 1)] = 0.0

    def corners(self, around: Surroundings) -> list[XY]:
        return [corner.xy for corner in (*self.outline, self.outline[0])]

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        # The studio also shows a board with errors, whose outline may cross itself.
        floor = shapely.make_valid(self._shape, method="structure", keep_collapsed=False)
        for distance in (-self.bend_radius, self.bend_radius) if self.bend_radius else ():
            floor = floor.buffer(distance, quad_segs=PIECES_PER_HALF_CIRCLE // 2)
        yield Clearing(floor)

    @classmethod
    def drawn(cls, stroke: Sequence[XY], around: Surroundings) -> Any:
        (left, right), (top, bottom) = map(sorted, zip(stroke[0], stroke[-1], strict=True))
        if min(right - left, bottom - top) < SAME_SPOT:
            raise ValueError("drag a field from one corner to the opposite one")
        return {"outline": [(left, top), (right, top), (right, bottom), (left, bottom)]}

    def continued(self, stroke: Sequence[XY], around: Surroundings) -> None:
        """It has no loose end."""

    def size_errors(self, around: Surroundings) -> Iterator[Fault]:
        if not self._shape.convex_hull.area:
            yield Fault(("outline",), "its corners lie on one line")
        elif not self._shape.is_valid:
            yield Fault(("outline",), "the outline crosses itself; list the corners in turn")
        elif self._shape.buffer(-self.bend_radius).is_empty:
            yield Fault(("bend_radius",), "a circle of this radius fits nowhere in the outline")

    def warnings(self, name: str, around: Surroundings) -> Iterator[Fault]:
        if self._shape.buffer(-around.settings.marble.diameter / 2).is_empty:
            yield Fault(("outline",), f"{self.title(name)} is nowhere as wide as the marble")

    @property
    def _shape(self) -> shapely.Polygon:
        return shapely.Polygon([corner.xy for corner in self.outline])
