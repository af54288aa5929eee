"""A start on Earth, from which marbles are launched by hand or by a plunger."""

from collections.abc import Iterator, Sequence
from typing import Any

from murmel_sim.board import cell
from murmel_sim.board.parts.lane import width_at
from murmel_sim.board.parts.launch_site import LaunchSite
from murmel_sim.board.parts.part import Surroundings
from murmel_sim.board.primitives import Floor, Pad, Primitive
from murmel_sim.board.values import XY, PlayerColor
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.tabletop.players import PLAYER_COLORS


class Start(LaunchSite):
    section, noun, is_required = "earth", "start", True
    sliders = ("heading", "hand.speed", "depth", "diameter", "fork_angle", "fork_length")
    colors = (*PLAYER_COLORS, None)

    color: PlayerColor | None = None

    @classmethod
    def drawn(cls, stroke: Sequence[XY], around: Surroundings) -> Any:
        """It lifts, unless players launch by hand on this board."""
        is_lifted = all(start.is_lifted for _, start in around.of_kind(Start))
        return {"at": stroke[0], **(cell.start_keys() if is_lifted else {})}

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        width = self.diameter if self.is_lifted else width_at(name, around)
        yield Pad(self.at.xy, width, self.color, self.heading, self.hand)
        if self.is_lifted:
            yield Floor((self.at.xy,), (width,))
            yield self._pocket(self.color, around, is_ramp=False)

    def size_errors(self, around: Surroundings) -> Iterator[Fault]:
        return self._pocket_errors(around) if self.is_lifted else iter(())

    def unused_keys(self) -> set[str]:
        return super().unused_keys() | (set() if self.is_lifted else {"depth", "diameter"})

    def handle_radius(self, marble_diameter: float) -> float:
        return self.diameter / 2 if self.is_lifted else 0.55 * marble_diameter
