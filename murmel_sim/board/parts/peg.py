"""A peg: a round obstacle."""

from collections.abc import Iterator
from typing import Annotated

from murmel_sim.board.parts.part import Default, Located, Surroundings
from murmel_sim.board.primitives import Post, Primitive
from murmel_sim.board.values import Dial, Length


class Peg(Located):
    section, noun = "pegs", "peg"
    sliders = ("diameter",)

    diameter: Annotated[Length, Default("peg_diameter"), Dial(2, 20, 0.5)] = 6.0

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        yield Post(self.at.xy, self.diameter / 2)
