"""Bring a Space that a user has changed back to where it was, so that no flight affects another."""

import pymunk
from pymunk._chipmunk_cffi import lib

from murmel_sim.physics.chipmunk.rig import Rig

_MOTION = ("angle", "position", "velocity", "angular_velocity", "force", "torque")
_INERTIA = ("mass", "moment", "center_of_gravity")  # A shape with a density changes them.
_FUNCTIONS = (
    *("_velocity_func", "_position_func", "_pre_solve_func"),
    *("_post_solve_func", "_force_func", "_torque_func"),
)
_ANY_STEP = 1e-3


def calls_python(space: pymunk.Space) -> bool:
    """Whether it has a handler or a function of the user's, which may change anything."""
    owners = (*space.bodies, *space.constraints)
    has_function = any(getattr(owner, name, None) for owner in owners for name in _FUNCTIONS)
    return has_function or bool(space._handlers or space._post_step_callbacks)


class Rewinder:
    """It notes the bodies and joints as they are now. No Python may run in the Space's steps."""

    def __init__(self, rig: Rig) -> None:
        self._rig, space = rig, rig.space
        bodies = [body for body in space.bodies if body.body_type != pymunk.Body.STATIC]
        names = {b: _INERTIA * (b.body_type == pymunk.Body.DYNAMIC) + _MOTION for b in bodies}
        ratchets = (joint for joint in space.constraints if isinstance(joint, pymunk.RatchetJoint))
        self._values = [
            (owner, name, getattr(owner, name))
            for owner, own in (names | dict.fromkeys(ratchets, ("angle",))).items()
            for name in own
        ]
        self._bodies, self._forces = bodies, {joint: joint.max_force for joint in space.constraints}
        moving = (shape._shape for shape in space.shapes if shape.body in names)
        self._shape_ids = {shape: lib.cpShapeGetHashID(shape) for shape in moving}

    def rewind(self) -> None:
        space = self._rig.space._space
        for index in self._rig.inside():
            self._rig.take_out(index)
        self._forget_impulses()
        # Only a shape that leaves the Space loses its contacts, and its place in the index.
        for shape in self._shape_ids:
            lib.cpSpaceRemoveShape(space, shape)
        self._restore()
        for shape, number in self._shape_ids.items():
            lib.cpSpaceSetShapeIDCounter(space, number)
            lib.cpSpaceAddShape(space, shape)
        self._restore()

    def _forget_impulses(self) -> None:
        """A joint begins each step with its last impulse, which only a force of 0 clears."""
        for joint in self._forces:
            joint.max_force = 0
        lib.cpSpaceStep(self._rig.space._space, _ANY_STEP)
        for joint, force in self._forces.items():
            joint.max_force = force
        for body in self._bodies:
            pymunk.Body.update_position(body, 0)  # drops what is left of clearing an overlap

    def _restore(self) -> None:
        for owner, name, value in self._values:
            setattr(owner, name, value)
