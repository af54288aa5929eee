"""A peg: a round obstacle."""

from collections.abc import Iterator
from typing import Annotated

from murmel_sim.board.parts.part import Default, Located, Obstacle, Surroundings
from murmel_sim.board.primitives import Post, Primitive
from murmel_sim.board.values import Bounce, Dial, Friction, Length


class Peg(Obstacle, Located):
    section, noun = "pegs", "peg"
    sliders = ("diameter",)

    diameter: Annotated[Length, Default("peg_diameter"), Dial(2, 20, 0.5)] = 6.0
    bounce: Bounce | None = None
    friction: Friction | None = None

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        yield Post(self.at.xy, self.diameter / 2, **self.material(around))
