"""A plunger, and the chamber under its bore.

Two ears on its foot move in the chamber. They stop it at the top, and keep it from turning. They
differ in width, so that it fits only one way round. At the bottom it rests on the base, which has a
hole for a finger.
"""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase

import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.primitives import Pocket, capsule
from murmel_sim.board.settings import MOST_PLAY
from murmel_sim.board.values import XY
from murmel_sim.workshop.pieces.piece import Bevel, Cut, Piece
from murmel_sim.workshop.pieces.sizes import CLEARANCE, EAR, GUIDE, Sizes, millimetres

_EAR_REACH, _NARROW_EAR, _WIDER = 3.0, 6.0, 2.0  # mm
_LEDGE = 2.5  # mm of the base under the plunger's edge
_APART = 1.0  # mm of wood between chambers
_TURNS = (0, 90, 45, 135, 20, 160, 70, 110)  # degrees from the heading at which ears are tried
_LEAST_PLAY = 1.5  # degrees. No wood is made thicker for less.
_ROUNDS = 8


@dataclass(frozen=True)
class Plunger:
    """Its wide ear points towards ``ears``, in degrees from downhill."""

    pocket: Pocket
    ears: float
    sizes: Sizes
    letter: str = ""  # which like plungers share

    @property
    def head(self) -> BaseGeometry:
        return capsule((self.pocket.at,), self.pocket.width - 2 * CLEARANCE)

    @cached_property
    def foot(self) -> BaseGeometry:
        """Its inner corners are as round as the cutter leaves them."""
        narrow, shapes = max(_NARROW_EAR, self.sizes.cutter), [self.head]
        for way, width in ((1, narrow + _WIDER), (-1, narrow)):
            tip = self.along(way * (self.pocket.radius + _EAR_REACH - width / 2))
            shapes.append(capsule((self.pocket.at, tip), min(width, self.pocket.radius)))
        fillet = self.sizes.cutter / 2
        return shapely.union_all(shapes).buffer(fillet).buffer(-fillet) | self.head

    @property
    def chamber(self) -> Cut:
        return Cut("bottom", self.travel, self.foot.buffer(CLEARANCE))

    @property
    def travel(self) -> float:
        """The height of its chamber."""
        return self.ear + self.pocket.stroke

    @property
    def ear(self) -> float:
        """Its thickness takes up what a chamber of whole sheets has beyond the stroke."""
        return self.sizes.in_layers(EAR + self.pocket.stroke) - self.pocket.stroke

    @property
    def room(self) -> float:
        """The least thickness below the lanes' floor in which it works."""
        return self._leaning(0).travel + GUIDE + self.pocket.deepest

    def guided_by(self, under: float) -> "Plunger":
        """Return it with the play that it has in so much wood, and a stroke that allows for it."""
        plunger = self._leaning(math.inf)
        for _ in range(_ROUNDS):  # More play needs a longer stroke, which shortens the guide.
            plunger = self._leaning(under - plunger.pocket.stroke)
        return plunger

    def _leaning(self, guide: float) -> "Plunger":
        """Raised, it leans until it touches the wood at the floor, and opposite at its foot."""
        assert self.pocket.lift
        guide = max(guide, EAR + GUIDE + self.pocket.deepest)  # as `room` sees to
        play = min(round(math.degrees(math.atan(2 * CLEARANCE / guide)), 1), MOST_PLAY)
        lift = self.pocket.lift.model_copy(update={"play": play})
        return replace(self, pocket=replace(self.pocket, lift=lift))

    @property
    def finger_hole(self) -> BaseGeometry:
        return capsule((self.pocket.at,), self.pocket.width - 2 * _LEDGE)

    def along(self, distance: float) -> XY:
        way = cmath.rect(distance, math.radians(self.ears))
        return self.pocket.at[0] + way.imag, self.pocket.at[1] + way.real

    def piece(self, under: float) -> Piece:
        """``under`` is the thickness of the board below the lanes' floor."""
        pocket, foot = self.pocket, self.foot
        spare = self.sizes.in_layers(self.ear) - self.ear
        high = under - pocket.depth + self._fall
        around_head = foot.buffer(self.sizes.cutter + 1).difference(self.head)
        return Piece(
            name=f"plunger {pocket.name}",
            group="plungers",
            outline=foot,
            thickness=high + spare,
            z=-under - spare,
            cuts=(Cut("top", high - self.ear, around_head),),
            sanding=Bevel(pocket, -under),
            note=self._finish(high),
            kind=f"plunger {self.letter}",
        )

    @property
    def _fall(self) -> float:
        """Of its top, from the middle to the edge."""
        return (self.pocket.radius - CLEARANCE) * self.pocket.gradient

    @property
    def _turned(self) -> float:
        """The degrees from its wide ear to where its top is lowest."""
        return (self.pocket.heading - self.ears) % 360 if self._fall else 0.0

    @property
    def _shape(self) -> tuple[float, ...]:
        sizes = (self.pocket.width, self.pocket.depth, self.ear, self._fall, self._turned)
        return tuple(round(size, 2) for size in sizes)

    def _finish(self, high: float) -> str:
        top, low, ear = (millimetres(mm, 1) for mm in (high, high - 2 * self._fall, self.ear))
        side = f"{self._turned:g}° anticlockwise from " * bool(self._turned) + "the wide ear"
        slope = f", falling to {low} mm towards {side}" if self._fall else ", with a level top"
        return f"Finished, it has ears {ear} mm thick, and is {top} mm high{slope}"


def under_for_play(pockets: Sequence[Pocket]) -> float:
    """Return the thickness below the floor at which plungers have about their drawn play."""
    least = math.tan(math.radians(_LEAST_PLAY))
    each = [p.stroke + 2 * CLEARANCE / max(p.play, least) for p in pockets]
    return (min(each) + max(each)) / 2 if each else 0.0


def plungers_for(
    pockets: Sequence[Pocket], sizes: Sizes, in_the_way: BaseGeometry
) -> list[Plunger]:
    """Turn each one's ears to where they are furthest from all else, unless they have room."""
    plungers: list[Plunger] = []
    for k, pocket in enumerate(pockets):
        later = (capsule((other.at,), other.width) for other in pockets[k + 1 :])
        others = shapely.GeometryCollection([in_the_way, *later, *(p.foot for p in plungers)])
        best, most = Plunger(pocket, pocket.heading, sizes), -1.0
        for plunger in (Plunger(pocket, pocket.heading + turn, sizes) for turn in _TURNS):
            if not (room := plunger.foot.distance(others)) <= most:  # NaN, if it is alone
                best, most = plunger, room
            if not most < _APART + 2 * CLEARANCE:
                break
        plungers.append(best)
    shapes = [shape for shape, _ in Counter(plunger._shape for plunger in plungers).most_common()]
    return [replace(plunger, letter=_letter(shapes.index(plunger._shape))) for plunger in plungers]


def _letter(number: int) -> str:
    """
    >>> _letter(0), _letter(27)
    ('A', 'B2')
    """
    lap, letter = divmod(number, len(ascii_uppercase))
    return ascii_uppercase[letter] + str(lap + 1) * bool(lap)
