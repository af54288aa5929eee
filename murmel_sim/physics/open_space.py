"""The Space of a `World`."""

from collections.abc import Callable
from typing import Any

import pymunk

from murmel_sim.physics.callback_errors import raising_callback_errors


class OpenSpace(pymunk.Space):
    """A pymunk Space that notes what is added and removed, and whose `step` steps its world.

    A copy of it is on its own, and steps as any Space does.
    """

    _changes = 0
    _step_world: Callable[[float], None] | None = None

    def add(self, *objs: Any) -> None:
        self._changes += len(objs)
        super().add(*objs)

    def remove(self, *objs: Any) -> None:
        self._changes += len(objs)
        with raising_callback_errors():  # It calls `separate`.
            super().remove(*objs)

    def step(self, dt: float) -> None:
        """Go on by this time, in the world's own steps, so that the floor counts too."""
        if self._step_world is None:
            super().step(dt)
        else:
            self._step_world(dt)
