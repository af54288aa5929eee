"""A ramp: a pocket that catches marbles, and lets them go when it is opened."""

from collections.abc import Iterator
from typing import Annotated

from murmel_sim.board.parts.launch_site import LaunchSite
from murmel_sim.board.parts.part import Default, Surroundings
from murmel_sim.board.primitives import Floor, Pocket, Primitive, rim_reach
from murmel_sim.board.values import RAMP_COLORS, Dial, Length
from murmel_sim.common.files.fields import Fault, choice


class Ramp(LaunchSite):
    section, noun = "ramps", "ramp"
    sliders = ("depth", "diameter", "heading", "fork_angle", "fork_length")
    colors = RAMP_COLORS

    color: Annotated[str, choice("colour", *RAMP_COLORS)]
    depth: Annotated[Length, Default("ramp_depth"), Dial(0.5, 7.5, 0.05)] = 2.45
    diameter: Annotated[Length, Default("ramp_diameter"), Dial(12, 45, 0.5)] = 24.0

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        yield Floor((self.at.xy,), (self.diameter,))
        yield Pocket(self.at.xy, self.diameter, self.color, self.heading, self.hand, self.depth)

    def size_errors(self, around: Surroundings) -> Iterator[Fault]:
        marble = around.settings.marble.diameter
        if self.depth >= marble / 2:
            yield Fault(
                ("depth",),
                f"a pocket {self.depth:g} mm deep is as deep as the marble's radius or deeper; "
                f"keep it under {marble / 2:g} mm",
            )
        elif self.diameter <= (least := 2 * rim_reach(marble, self.depth)):
            yield Fault(
                ("diameter",),
                f"the marble cannot reach the bottom of a pocket {self.diameter:g} mm wide and "
                f"{self.depth:g} mm deep; make it wider than {least:.1f} mm",
            )
