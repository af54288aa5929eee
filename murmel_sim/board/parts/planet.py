"""A planet: artwork beside a ramp, whose colour matters to the rules."""

from collections.abc import Callable, Iterator
from typing import Self

from murmel_sim.board.names import name_key
from murmel_sim.board.parts.part import Part, Surroundings
from murmel_sim.board.parts.ramp import Ramp
from murmel_sim.board.primitives import Globe, Primitive
from murmel_sim.board.values import PlayerColor, Point
from murmel_sim.common.files.fields import Fault, Name
from murmel_sim.common.files.problems import KeyPath, quote, unknown
from murmel_sim.common.tabletop.players import PLAYER_COLORS


class Planet(Part):
    section, noun = "planets", "planet"

    ramp: Name
    color: PlayerColor
    at: Point | None = None

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        yield Globe(self.at.xy if self.at else None, self.ramp, self.color)

    def references(self) -> Iterator[tuple[KeyPath, str]]:
        yield (), self.ramp

    def respelt(self, spelling: Callable[[str], str]) -> Self:
        return self.model_copy(update={"ramp": spelling(self.ramp)})

    def name_errors(self, name: str, around: Surroundings) -> Iterator[Fault]:
        ramps = dict(around.of_kind(Ramp))
        first = next(other for other, planet in around.of_kind(Planet) if planet.ramp == self.ramp)
        if self.ramp not in ramps:
            if name_key(self.ramp) not in around.unreadable:
                yield Fault(("ramp",), unknown("ramp", self.ramp, ramps))
        elif (color := ramps[self.ramp].color) not in PLAYER_COLORS:
            yield Fault(("ramp",), f"{self.ramp} is a {color} ramp, and those have no planet")
        elif first != name:
            yield Fault(("ramp",), f"ramp {self.ramp} already has the planet {quote(first)}")
