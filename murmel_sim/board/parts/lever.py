"""A lever: rigid bars on a hinge, as a gate, a flip-flop or a spinner."""

from collections.abc import Iterator
from typing import Annotated

from murmel_sim.board.parts.part import Located, Surroundings
from murmel_sim.board.primitives import Primitive, Rotor
from murmel_sim.board.values import Bounce, Friction, Point, at_least
from murmel_sim.common.files.fields import Listed, number

Angle = Annotated[float, number(-360, 360, "degrees")]


class Lever(Located):
    """``arms`` are the ends of its bars, from the hinge, at angle 0."""

    section, noun = "levers", "lever"

    arms: Annotated[Listed[Point], at_least(1, "one arm")]
    mass: Annotated[float, number(0.01, 100_000, "g")] = 2.0
    angle: Angle = 0.0
    swing: tuple[Angle, Angle] | None = None
    hinge_friction: Annotated[float, number(0, 1e6)] = 0.0
    spring: Annotated[float, number(0, 1e6)] = 0.0
    spin: Annotated[float, number(-3600, 3600)] | None = None
    bounce: Bounce | None = None
    friction: Friction | None = None

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        yield Rotor(
            at=self.at.xy,
            arms=tuple(arm.xy for arm in self.arms),
            thickness=around.defaults.wall_thickness,
            mass=self.mass,
            angle=self.angle,
            swing=self.swing,
            hinge_friction=self.hinge_friction,
            spring=self.spring,
            spin=self.spin,
            bounce=self.bounce,
            friction=self.friction,
        )
