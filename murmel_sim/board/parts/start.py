"""A start on Earth, from which marbles are launched."""

from collections.abc import Iterator

from murmel_sim.board.parts.lane import width_at
from murmel_sim.board.parts.launch_site import LaunchSite
from murmel_sim.board.parts.part import Surroundings
from murmel_sim.board.primitives import Pad, Primitive
from murmel_sim.board.values import PlayerColor
from murmel_sim.common.tabletop.players import PLAYER_COLORS


class Start(LaunchSite):
    section, noun, is_required = "earth", "start", True
    sliders = ("heading", "hand.speed", "fork_angle", "fork_length")
    colors = (*PLAYER_COLORS, None)

    color: PlayerColor | None = None

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        yield Pad(self.at.xy, width_at(name, around), self.color, self.heading, self.hand)

    def handle_radius(self, marble_diameter: float) -> float:
        return 0.55 * marble_diameter
