"""A lever: rigid bars on a hinge, as a gate, a flip-flop or a spinner."""

import math
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from murmel_sim.board.parts.part import Located, Obstacle, Surroundings
from murmel_sim.board.primitives import Primitive, Rotor
from murmel_sim.board.settings import GRAVITY
from murmel_sim.board.values import Bounce, Dial, Friction, Offset, at_least
from murmel_sim.common.files.fields import Fault, Listed, number, two_of

_MOST_ARMS = 64
_SHORTEST_ARM = 0.01  # mm
_SHORTEST_PERIOD = 0.01  # seconds

Angle = Annotated[float, number(-360, 360, "degrees")]
Torque = Annotated[float, number(0, 1e6, "g·mm")]
_ANGLE_DIAL = Dial(-180, 180, 1, "°", is_handed=True)


def _arm(end: Offset) -> Offset:
    if math.hypot(*end.xy) < _SHORTEST_ARM:
        raise ValueError("this arm has no length; give its end, measured from the hinge")
    return end


def _few(arms: tuple[Offset, ...]) -> tuple[Offset, ...]:
    if len(arms) > _MOST_ARMS:
        raise ValueError(f"{len(arms)} arms are more than the limit of {_MOST_ARMS}")
    return arms


def _pair(value: object) -> Any:
    return None if value is None else two_of(value, "[lowest angle, highest angle]")


class Lever(Obstacle, Located):
    """``arms`` are the ends of its bars, from the hinge, at angle 0. ``spin`` 0 is no motor."""

    section, noun = "levers", "lever"
    sliders = ("angle", "swing", "mass", "hinge_friction")
    stand_ins = (("swing", (-360.0, 360.0)),)

    arms: Annotated[
        Listed[Annotated[Offset, AfterValidator(_arm)]],
        at_least(1, "one arm"),
        AfterValidator(_few),
    ]
    mass: Annotated[float, number(0.01, 100_000, "g"), Dial(0.5, 20, 0.1, "g")] = 2.0
    angle: Annotated[Angle, _ANGLE_DIAL] = 0.0
    swing: Annotated[tuple[Angle, Angle] | None, BeforeValidator(_pair), _ANGLE_DIAL] = None
    hinge_friction: Annotated[Torque, Dial(0, 10, 0.05, "g·mm")] = 0.0
    spring: Annotated[float, number(0, 1e6, "g·mm/°")] = 0.0
    spin: Annotated[float, number(-3600, 3600, "°/s")] = 0.0
    bounce: Bounce | None = None
    friction: Friction | None = None

    def primitives(self, name: str, around: Surroundings) -> Iterator[Primitive]:
        yield self._rotor(around)

    def size_errors(self, around: Surroundings) -> Iterator[Fault]:
        if self.swing:
            low, high = self.swing
            if low >= high:
                message = f"must run from a lower angle to a higher one, not {low:g} to {high:g}"
                yield Fault(("swing",), message)
            elif not low <= self.angle <= high:
                message = f"the angle {self.angle:g}° is outside the swing, {low:g}° to {high:g}°"
                yield Fault(("angle",), message)
        for key in ("swing", "spring"):
            if self.spin and getattr(self, key):
                message = f"a motor turns all the way round, so it cannot have a {key} as well"
                yield Fault(("spin",), message)
        stiffness = math.degrees(self.spring) * GRAVITY  # g mm²/s² for each radian
        stiffest = self._rotor(around).moment * (math.tau / _SHORTEST_PERIOD) ** 2
        if stiffness > stiffest:
            yield Fault(
                ("spring",),
                f"too stiff to simulate, as it would swing to and fro in under "
                f"{1000 * _SHORTEST_PERIOD:g} ms; add mass, or stay below about "
                f"{self.spring * stiffest / stiffness:.4g}",
            )

    def _rotor(self, around: Surroundings) -> Rotor:
        return Rotor(
            at=self.at.xy,
            arms=tuple(arm.xy for arm in self.arms),
            thickness=around.defaults.wall_thickness,
            mass=self.mass,
            angle=self.angle,
            swing=self.swing,
            hinge_friction=self.hinge_friction,
            spring=self.spring,
            spin=self.spin or None,
            **self.material(around),
        )
