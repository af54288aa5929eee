"""A wall: a line that marbles cannot cross."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any

from murmel_sim.board.parts.line import Line
from murmel_sim.board.parts.part import Default, Obstacle, Surroundings
from murmel_sim.board.primitives import Barrier, Primitive, capsule
from murmel_sim.board.values import Bounce, Dial, Friction, Length, Point, at_least
from murmel_sim.common.files.fields import Listed


class Wall(Obstacle, Line):
    section, noun, corner_noun = "walls", "wall", "corner"
    sliders = ("thickness",)
    how_to_draw = "Drag from one end to the other."

    through: Annotated[Listed[Point], at_least(2, "two points")]
    thickness: Annotated[Length, Default("wall_thickness"), Dial(1, 12, 0.5)] = 2.0
    bounce: Bounce | None = None
    friction: Friction | None = None

    @classmethod
    def _from_short_form(cls, value: Any) -> Any:
        typed = value if isinstance(value, list) else [value]
        if any(isinstance(item, str) and "," not in item for item in typed):
            raise ValueError("a wall is a list of points, as in '- [[0, 30], [10, 30]]'")
        return super()._from_short_form(value)

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        for a, b in pairwise(self.through):
            yield Barrier(capsule((a.xy, b.xy), self.thickness), **self.material(around))


def short_form(dumped: dict[str, Any]) -> Any:
    """A dumped wall as its points, if it has no other keys."""
    return dumped if len(dumped) > 1 else dumped["through"]
