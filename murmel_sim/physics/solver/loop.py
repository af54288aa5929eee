"""The flight loop: launch, step until all is at rest, tap, and go on for a pour or a journey."""

import math
from collections.abc import Sequence
from typing import Any

from murmel_sim.physics.chipmunk import bridge
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.jit.linking import by_reference
from murmel_sim.physics.model.state import NONE, SEATED, Ball, Ending, Simulation
from murmel_sim.physics.model.whereabouts import find_zone
from murmel_sim.physics.record import journal
from murmel_sim.physics.record.frames import (
    TICKS_PER_FRAME,
    Samples,
    record_frame,
    record_frames_since,
    record_traffic,
)
from murmel_sim.physics.solver.classify import classify
from murmel_sim.physics.solver.player_actions import (
    MAX_TAPS,
    close_ramp,
    is_blocked,
    pour_next,
    put_at_start,
    release,
    tap,
)
from murmel_sim.physics.solver.plungers import (
    any_lifted_marble_stalled,
    any_plunger_moves,
    lower_plunger,
)
from murmel_sim.physics.solver.randomness import begin_stream
from murmel_sim.physics.solver.rest import (
    fall_asleep,
    movers_are_quiet,
    sleep_quiet,
    stir,
    take_users_changes,
    wake,
    wake_watched,
    watch,
)
from murmel_sim.physics.solver.step_length import advance, is_decided

# A board without any resistance never comes to rest, so each launch has an end.
LONGEST_FLIGHT = 60.0
# Ramps can be aimed so that a journey goes round in circles.
_SPARE_OPENINGS = 20
# Ctrl-C is seen only between calls, so a call ends after about a tenth of a second.
WORK_PER_CALL = 500_000


def run_loop(
    simulation: Simulation,
    initial: Sequence[Ball],
    starts: Any,
    endings: Sequence[Ending],
    all_samples: Samples,
) -> bool:
    """The one way into compiled code: step a World up to `Run.duration`, or fly for a while.

    Returns whether the World is at rest, or whether all flights are flown.
    """
    sim: Simulation = by_reference(simulation)
    samples: Samples = by_reference(all_samples)
    run = sim.run[0]
    run.work = 0
    if run.pour == 0:
        return _step_world(sim, samples)
    if sim.links[0].is_open and run.under_way:
        take_users_changes(sim)
    while run.flight < run.end_flight and run.work < run.pause_after:
        if not run.under_way:
            _begin_flight(sim, initial, starts)
        if _run_to_rest(sim, samples) or run.work < run.pause_after:
            _end_launch(sim, endings, samples)
    return run.flight == run.end_flight


@kernel
def begin_run(sim: Simulation) -> None:
    run = sim.run[0]
    begin_stream(run, run.flight)
    run.ticks = run.launched_at = run.awake = run.lines = run.frames = run.openings = 0
    run.first_contact = run.end_contact = run.upright_contacts = run.sunk_pairs = 0
    for k in range(run.raised):
        plunger = sim.plungers[sim.raised[k]]
        plunger.height = plunger.speed = 0.0
    run.raised = 0
    run.time, run.stirred_at, run.dt = 0.0, 0.0, sim.constants[0].step
    run.open_ramp = run.opened_for = NONE
    run.frame_ticks, run.taps_left = TICKS_PER_FRAME, MAX_TAPS


@kernel
def _step_world(sim: Simulation, samples: Samples) -> bool:
    link = sim.links[0]
    take_users_changes(sim)
    bridge.read_movers(link, sim.movers)
    is_at_rest = _run_to_rest(sim, samples)
    take_users_changes(sim)
    wake_watched(sim)  # notes what each sleeper touches, before the user changes that
    for index in range(sim.run[0].marbles):
        if sim.twins[0, index].is_inside:
            bridge.send(link, sim.twins[0, index], sim.balls[index], 0.0, (0.0, 0.0))
    return is_at_rest


@kernel
def _begin_flight(sim: Simulation, initial: Sequence[Ball], starts: Any) -> None:
    run, c = sim.run[0], sim.constants[0]
    begin_run(sim)
    run.under_way, run.marbles = True, len(initial)
    bridge.read_movers(sim.links[0], sim.movers)
    for index in range(run.marbles):
        sim.balls[index] = initial[index]  # type: ignore[index]
        m, story = sim.balls[index], sim.stories[index]
        story.start, story.first_ramp = starts[(run.flight * run.pour + index) % len(starts)], NONE
        if index < run.pour and story.start >= c.ramps:
            put_at_start(sim, index, story.start)
        m.zone = find_zone(sim, index)
        watch(sim, index)
    journal.begin_launch(sim)
    for index in range(run.pour, run.marbles if sim.links[0].is_open else 0):
        stir(sim, index)  # It was settled on the board as the file has it.
    run.poured, start = 1, sim.stories[0].start
    if start != NONE:
        release(sim, 0, start)
        return
    for index in range(run.marbles):
        wake(sim, index)
        # A marble that is put down on level floor is meant to lie there.
        m = sim.balls[index]
        if math.hypot(m.gx, m.gy) <= -m.gz * c.rolling_resistance:
            run.taps_left = 0


@kernel
def _run_to_rest(sim: Simulation, samples: Samples) -> bool:
    """Step until all is at rest, and return True; or until time or this call's work runs out."""
    run, c = sim.run[0], sim.constants[0]
    while run.work < run.pause_after:
        last_tick = run.duration / c.step
        if run.pour:
            last_tick = min(last_tick, run.launched_at + LONGEST_FLIGHT / c.step)
        ticks = int(last_tick + 0.5) - run.ticks
        if ticks <= 0:
            break
        if run.ticks % TICKS_PER_FRAME == 0:
            if run.poured < run.pour and run.ticks - run.launched_at >= run.every:
                pour_next(sim)
            if run.recording and run.ticks % run.frame_ticks == 0:
                record_frame(sim, samples, run.ticks)
            if len(samples.traffic):
                record_traffic(sim, samples)
        before = run.ticks
        advance(sim, ticks)
        if run.recording and run.ticks - before > TICKS_PER_FRAME:
            record_frames_since(sim, samples, before)
        if run.ticks % TICKS_PER_FRAME == 0 and _has_come_to_rest(sim):
            return True
    return False


@hot_kernel
def _has_come_to_rest(sim: Simulation) -> bool:
    run = sim.run[0]
    if run.marbles > 1 or len(sim.movers):
        journal.note_turns(sim)
    fall_asleep(sim)
    if run.hurry and is_decided(sim):
        for k in range(run.awake):
            sim.stillness[sim.awake[k]].restless = False
        sleep_quiet(sim)
    is_quiet = len(sim.movers) == 0 or movers_are_quiet(sim)
    if run.awake == 0 and run.open_ramp != NONE:
        close_ramp(sim)
    if run.awake or any_plunger_moves(sim):
        return False
    if not run.is_classified:
        classify(sim)
        run.is_classified = True
        # A player holds a plunger up to tap its marble free, and otherwise lets it down first.
        if (run.raised == 0 or any_lifted_marble_stalled(sim)) and tap(sim):
            return False
    for k in range(run.raised):
        lower_plunger(sim, sim.raised[k])
        run.is_classified = False
    if run.raised:
        return False
    return is_quiet and (run.poured >= run.pour or is_blocked(sim, sim.stories[run.poured].start))


@kernel
def _end_launch(sim: Simulation, endings: Sequence[Ending], samples: Samples) -> None:
    """Note how it ended, and open the next ramp of a journey or end the flight."""
    run, ramps, first = sim.run[0], sim.constants[0].ramps, sim.balls[0]
    first_ending = (run.flight - run.first_flight) * run.pour
    classify(sim)
    if run.recording:
        record_frame(sim, samples, run.ticks)
    journal.note_endings(sim)
    journal.tally(sim, endings, first_ending)
    run.openings += 1
    can_go_on = run.awake == 0 and run.time < run.duration and 0 <= first.place < ramps
    if run.journey and can_go_on and run.openings < run.marbles * ramps + _SPARE_OPENINGS:
        journal.begin_launch(sim)
        release(sim, _seated_in(sim, first.place), first.place)
        return
    for index in range(run.marbles):
        bridge.withdraw(sim.links[0], sim.twins[0, index])
    for k in range(len(sim.links)):
        bridge.keep_stand_ins(sim.links[k], 0)
    run.flight, run.under_way = run.flight + 1, False


@hot_kernel
def _seated_in(sim: Simulation, ramp: int) -> int:
    """Marble 0 if it is seated, or else the one that it waits behind."""
    for index in range(sim.run[0].marbles):
        if sim.balls[index].state == SEATED and sim.balls[index].place == ramp:
            return index
    return 0
