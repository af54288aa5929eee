"""What starts and ramps share: a hand that sends marbles off, and a fork behind them."""

import math
from typing import Annotated, Any, Self

from murmel_sim.board.centre_line import SAME_POINT
from murmel_sim.board.parts.part import Default, Place
from murmel_sim.board.settings import Hand
from murmel_sim.board.values import XY, Dial, Heading, LengthOrZero
from murmel_sim.common.files.fields import number


class LaunchSite(Place):
    fork_angle: Annotated[
        float, number(0, 90, "degrees"), Default("fork_angle"), Dial(0, 90, 1, "°")
    ] = 40.0
    fork_length: Annotated[LengthOrZero, Default("fork_length"), Dial(0, 60, 0.5)] = 0.0
    heading: Heading = 0.0
    hand: Hand = Hand()

    def inheriting(self, settings: Any) -> Self:
        hand = settings.hand.model_copy(update=self.hand.model_dump(exclude_unset=True))
        return super().inheriting(settings).model_copy(update={"hand": hand})

    def fork_end(self, towards: XY) -> XY | None:
        """Where a lane that goes on to one side bends, after ``fork_length`` at ``fork_angle``."""
        (x, y), length, angle = self.at.xy, self.fork_length, math.radians(self.fork_angle)
        end_y = y + length * math.cos(angle)
        if length == 0 or abs(towards[0] - x) <= SAME_POINT or end_y >= towards[1]:
            return None
        return (x + math.copysign(length * math.sin(angle), towards[0] - x), end_y)
