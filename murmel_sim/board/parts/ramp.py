"""A ramp: a pocket that catches marbles, and lets them go when it is opened."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from murmel_sim.board.parts.launch_site import LaunchSite, Release
from murmel_sim.board.parts.part import Default, Surroundings
from murmel_sim.board.primitives import Floor, Primitive
from murmel_sim.board.values import RAMP_COLORS, XY
from murmel_sim.common.files.fields import Fault, choice
from murmel_sim.common.tabletop.players import PLAYER_COLORS


class Ramp(LaunchSite):
    section, noun, stem, is_passed = "ramps", "ramp", "r", True
    how_to_draw = "Click on a lane to put a ramp in it, or anywhere else."
    sliders = ("depth", "diameter", "heading", "fork_angle", "fork_length")
    colors = RAMP_COLORS

    color: Annotated[str, choice("colour", *RAMP_COLORS)]
    release: Annotated[Release, Default("release")] = "lift"

    @classmethod
    def drawn(cls, stroke: Sequence[XY], around: Surroundings) -> Any:
        used = [ramp.color for _, ramp in around.of_kind(Ramp)]
        return {"at": stroke[0], "color": min(PLAYER_COLORS, key=used.count)}

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        yield Floor((self.at.xy,), (self.diameter,))
        yield self._pocket(self.color, around, is_ramp=True)

    def size_errors(self, around: Surroundings) -> Iterator[Fault]:
        return self._pocket_errors(around)
