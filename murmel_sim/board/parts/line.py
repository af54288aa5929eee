"""What lanes, walls and fields share: they run through a list of steps."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import shapely

from murmel_sim.board.parts.part import GRIP, SAME_SPOT, Part, Surroundings
from murmel_sim.board.primitives import Handle
from murmel_sim.board.values import XY, Point


class Line(Part):
    """Each of its steps, under its ``list_key``, is a point or the name of a place."""

    is_listed, is_dragged = True, True
    list_key = "through"
    corner_noun: ClassVar[str]

    @property
    def steps(self) -> tuple[str | Point, ...]:
        return tuple(vars(self)[self.list_key])

    def is_whole(self, around: Surroundings) -> bool:
        """Whether all the places that it names are there."""
        return all(place in around.places for _, place in self.references())

    def corners(self, around: Surroundings) -> list[XY]:
        """A point for each step."""
        return [(around.places[s].at if isinstance(s, str) else s).xy for s in self.steps]

    def course(self, around: Surroundings) -> Sequence[XY]:
        """The line along its middle."""
        return self.corners(around)

    def handles(self, name: str, around: Surroundings) -> Iterator[Handle]:
        radius = GRIP * around.settings.marble.diameter
        for k, step in enumerate(self.steps):
            if isinstance(step, Point):
                title = f"{k + 1} of {self.noun} {name}"
                yield Handle(self.corner_noun, title, (self.list_key, k), step.xy, radius)
        if self.is_whole(around):
            course = tuple(self.course(around))
            # Not the very middle, where a ramp often stands.
            spot = shapely.LineString([course[0], *course]).interpolate(0.4, normalized=True)
            yield Handle(self.noun, name, (), (spot.x, spot.y), radius, course)

    @classmethod
    def drawn(cls, stroke: Sequence[XY], around: Surroundings) -> Any:
        if math.dist(stroke[0], stroke[-1]) < SAME_SPOT:
            raise ValueError(f"a {cls.noun} needs two ends that lie apart")
        return list(stroke)

    def continued(self, stroke: Sequence[XY], around: Surroundings) -> tuple[str, int, Any] | None:
        """A line that is drawn from the loose end of another goes on with it."""
        first, last = self.drawn(stroke, around)
        steps = (step for _, line in around.of_kind(type(self)) for step in line.steps)
        points = [step.xy for step in steps if isinstance(step, Point)]
        for end, joint, index, step in ((-1, first, len(self.steps), last), (0, last, 0, first)):
            own = self.steps[end]
            if isinstance(own, Point) and own.xy == joint and points.count(joint) == 1:
                return "through", index, step
        return None
