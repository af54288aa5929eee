"""What starts and ramps share: a hand or a plunger that sends marbles off, and a fork behind."""

import math
from collections.abc import Iterator
from typing import Annotated, Any, Self

from murmel_sim.board.centre_line import SAME_POINT
from murmel_sim.board.parts.part import Default, Place, Surroundings
from murmel_sim.board.primitives import Pocket, rim_reach
from murmel_sim.board.settings import Hand, Lift
from murmel_sim.board.values import XY, Dial, Heading, Length, LengthOrZero
from murmel_sim.common.files.fields import Fault, choice, number

Release = Annotated[str, choice("release", "flick", "lift")]


class LaunchSite(Place):
    fork_angle: Annotated[
        float, number(0, 90, "degrees"), Default("fork_angle"), Dial(0, 90, 1, "°")
    ] = 40.0
    fork_length: Annotated[LengthOrZero, Default("fork_length"), Dial(0, 60, 0.5)] = 0.0
    heading: Heading = 0.0
    hand: Hand = Hand()
    depth: Annotated[Length, Default("ramp_depth"), Dial(0.5, 7.5, 0.05)] = 2.45
    diameter: Annotated[Length, Default("ramp_diameter"), Dial(12, 45, 0.5)] = 24.0
    release: Release = "flick"
    lift: Lift = Lift()

    @property
    def is_lifted(self) -> bool:
        return self.release == "lift"

    def inheriting(self, settings: Any) -> Self:
        groups = {
            key: getattr(settings, key).model_copy(update=own.model_dump(exclude_unset=True))
            for key, own in (("hand", self.hand), ("lift", self.lift))
        }
        return super().inheriting(settings).model_copy(update=groups)

    def unused_keys(self) -> set[str]:
        return {"hand" if self.is_lifted else "lift"}

    def fork_end(self, towards: XY) -> XY | None:
        """Where a lane that goes on to one side bends, after ``fork_length`` at ``fork_angle``."""
        (x, y), length, angle = self.at.xy, self.fork_length, math.radians(self.fork_angle)
        end_y = y + length * math.cos(angle)
        if length == 0 or abs(towards[0] - x) <= SAME_POINT or end_y >= towards[1]:
            return None
        return (x + math.copysign(length * math.sin(angle), towards[0] - x), end_y)

    def _pocket(self, color: str | None, around: Surroundings, is_ramp: bool) -> Pocket:
        launcher = (self.at.xy, self.diameter, color, self.heading, self.hand)
        lift = self.lift if self.is_lifted else None
        return Pocket(*launcher, self.depth, around.settings.edges.rim, lift, is_ramp)

    def _pocket_errors(self, around: Surroundings) -> Iterator[Fault]:
        marble, pocket = around.settings.marble.diameter, self._pocket(None, around, True)
        # On a sloping bottom, the marble lies deepest at the front.
        deepest = self.depth + max(pocket.radius - marble / 2, 0) * pocket.gradient
        if deepest >= marble / 2:
            yield Fault(
                ("depth",),
                f"a pocket {deepest:.4g} mm deep is as deep as the marble's radius or deeper; "
                f"keep it under {marble / 2:g} mm",
            )
        elif self.depth < pocket.rim:
            yield Fault(
                ("depth",),
                f"a pocket {self.depth:g} mm deep cannot have a rim of radius {pocket.rim:g} mm; "
                "make it deeper, or lower edges.rim",
            )
        elif self.diameter <= (least := 2 * rim_reach(marble, self.depth, pocket.rim)):
            yield Fault(
                ("diameter",),
                f"the marble cannot reach the bottom of a pocket {self.diameter:g} mm wide and "
                f"{self.depth:g} mm deep; make it wider than {least:.1f} mm",
            )
        elif pocket.radius * pocket.gradient > self.depth:
            steepest = math.floor(10 * math.degrees(math.atan(self.depth / pocket.radius))) / 10
            yield Fault(
                ("lift", "slope"),
                f"at {self.lift.slope:g}°, the back of the plunger stands above the floor while "
                f"it is down; keep it to {steepest:g}°, or make the pocket deeper",
            )
