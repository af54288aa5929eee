"""A wall: a line that marbles cannot cross."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any

from murmel_sim.board.parts.part import GRIP, Default, Obstacle, Surroundings
from murmel_sim.board.primitives import Barrier, Handle, Primitive, capsule
from murmel_sim.board.values import Bounce, Friction, Length, Point, at_least
from murmel_sim.common.files.fields import Listed


class Wall(Obstacle):
    """It also reads as the sequence of its points, which is how it is usually typed."""

    section, noun, is_listed = "walls", "wall", True
    list_key = "through"

    through: Annotated[Listed[Point], at_least(2, "two points")]
    thickness: Annotated[Length, Default("wall_thickness")] = 2.0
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

    def handles(self, name: str, marble_diameter: float) -> Iterator[Handle]:
        for k in range(len(self.through)):
            yield Handle(
                "corner", f"{k + 1} of wall {name}", ("through", k), GRIP * marble_diameter
            )

    def __getitem__(self, index: Any) -> Any:
        return self.through[index]

    def __iter__(self) -> Iterator[Point]:  # type: ignore[override]
        return iter(self.through)

    def __len__(self) -> int:
        return len(self.through)


def short_form(dumped: dict[str, Any]) -> Any:
    """A dumped wall as its points, if it has no other keys."""
    return dumped if len(dumped) > 1 else dumped["through"]
