"""Flights in a Space that a user's function has changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

import numpy as np

from murmel_sim.board.board import Board
from murmel_sim.common.files.arguments import expect
from murmel_sim.common.files.problems import InputError
from murmel_sim.physics.chipmunk.rewind import Rewinder, calls_python
from murmel_sim.physics.experiment import Experiment, order_run
from murmel_sim.physics.record.frames import Samples
from murmel_sim.physics.record.own_shapes import ShapeLog
from murmel_sim.physics.solver.open_simulation import OpenSimulation
from murmel_sim.physics.world import World

Setup = Callable[[World], object]

_one_at_a_time = Lock()  # A user's function need not be safe for threads.


@dataclass(eq=False)
class _Stage:
    open: OpenSimulation
    rewinder: Rewinder | None  # Without one, it serves for a single flight.


class Stages:
    """Worlds that the function has changed, one for each thread that flies."""

    def __init__(
        self, board: Board, experiment: Experiment, setup: Setup, log: ShapeLog | None
    ) -> None:
        expect(setup, Callable, "a function that takes a World, for setup")  # type: ignore[arg-type]
        self._recipe, self._log = (board, experiment, setup), log
        self._idle = [first := self._new_stage()]
        self.calls_python = first.rewinder is None
        (as_left := ShapeLog()).note(first.open.rig, 0.0)
        self.shapes = as_left.shapes(np.zeros(1))

    def __reduce__(self) -> tuple[Any, ...]:
        return Stages, (*self._recipe, None)

    @contextmanager
    def flown(
        self, experiment: Experiment, flights: range, endings: Any, samples: Samples
    ) -> Iterator[Any]:
        """The simulation after these flights, which must be at least one."""
        inputs = (experiment.marbles, np.array(experiment.starts, np.int64), endings, samples)
        stage = None
        for flight in flights:
            if not (stage and stage.rewinder):
                stage = self._borrow()
            if stage.rewinder:
                stage.rewinder.rewind()
            run = order_run(stage.open.sim, experiment, flights, len(samples.times) > 0)
            run["flight"], run["end_flight"] = flight, flight + 1
            sim = stage.open.fly(inputs, self.calls_python, self._log)
        yield sim
        if stage and stage.rewinder:
            self._idle.append(stage)

    def _borrow(self) -> _Stage:
        with _one_at_a_time:
            return self._idle.pop() if self._idle else self._new_stage()

    def _new_stage(self) -> _Stage:
        board, experiment, setup = self._recipe
        world = World(board, seed=experiment.seed)
        rig = world._open.rig
        rig.set_levers(experiment.angles)
        setup(world)
        if world._marbles:
            raise InputError(
                "setup may not place or launch marbles; use resting and start for that"
            )
        world._open.read_marbles()
        return _Stage(world._open, None if calls_python(rig.space) else Rewinder(rig))


def with_setup(
    board: Board, experiment: Experiment, setup: Setup | None, log: ShapeLog | None = None
) -> Experiment:
    """Shortcuts know only the board's own walls, so these flights take none."""
    if setup is None:
        return experiment
    return replace(experiment, stages=Stages(board, experiment, setup, log), is_plain=True)
