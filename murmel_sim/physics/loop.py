"""The flight loop: launch, step until all is at rest, tap, and go on for a journey."""

import math
from collections.abc import Sequence
from typing import Any

from murmel_sim.physics import journal
from murmel_sim.physics.bridge import withdraw
from murmel_sim.physics.kernel import kernel
from murmel_sim.physics.pace import advance, is_decided
from murmel_sim.physics.player_actions import MAX_TAPS, launch, tap
from murmel_sim.physics.proximity import find_zone
from murmel_sim.physics.randomness import begin_stream
from murmel_sim.physics.rest import all_quiet, classify, sleep_together, wake
from murmel_sim.physics.sampling import STEPS_PER_FRAME, Samples, record_frame, record_traffic
from murmel_sim.physics.state import NONE, SEATED, Marble, Outcome, World
from murmel_sim.physics.step import close_ramp

# A board without any resistance never comes to rest, so each launch has an end.
LONGEST_FLIGHT = 60.0
# Ramps can be aimed so that a journey goes round in circles.
_SPARE_OPENINGS = 20
# Ctrl-C is seen only between calls, so a call ends after about a tenth of a second.
_WORK_PER_CALL = 500_000


@kernel
def fly_many(
    w: World,
    initial: Sequence[Marble],
    starts: Any,
    first_flight: int,
    outcomes: Sequence[Outcome],
    samples: Samples,
) -> int:
    """Fill the first outcomes, taking the starts in turn, and return how many were filled."""
    run = w.run[0]
    run.work = 0
    for done in range(len(outcomes)):
        if run.work > _WORK_PER_CALL:
            return done
        run.flight = first_flight + done
        start = starts[run.flight % len(starts)]
        _set_up(w, initial, start)
        _fly_one(w, start, outcomes[done], samples)
        for index in range(run.marbles):
            withdraw(w.link[0], index, w.marbles[index])
    return len(outcomes)


@kernel
def _set_up(w: World, initial: Sequence[Marble], start: int) -> None:
    run, c = w.run[0], w.constants[0]
    begin_stream(run, run.flight)
    run.ticks = run.awake = run.entries = run.frames = run.former_leans = run.in_company = 0
    run.time = run.fastest_squared = 0.0
    run.open_ramp = run.opened_for = run.first_ramp = run.last_pixel = NONE
    run.marbles, run.settling = len(initial), start == NONE
    for index in range(run.marbles):
        w.marbles[index] = initial[index]  # type: ignore[index]
        m = w.marbles[index]
        if index == 0 and start >= c.ramps:
            m.x, m.y = w.places[start].x, w.places[start].y
        m.zone = find_zone(w, m)


@kernel
def _fly_one(w: World, start: int, outcome: Outcome, samples: Samples) -> None:
    run, ramps, m = w.run[0], w.constants[0].ramps, w.marbles[0]
    launched, origin = NONE if run.settling else 0, start
    for opening in range(run.marbles * ramps + _SPARE_OPENINGS):
        _begin_launch(w)
        if run.settling:
            for index in range(run.marbles):
                wake(w, index)
        else:
            launch(w, launched, origin)
        _run_to_rest(w, samples)
        journal.note_endings(w, launched)
        journal.tally(w, outcome)
        at_ramp = 0 <= m.place < ramps
        if opening == 0:
            outcome.caught_first = at_ramp and run.first_ramp in (NONE, m.place)
        if not (run.journey and at_ramp and run.awake == 0 and run.time < run.duration):
            break
        origin, launched = m.place, _seated_in(w, m.place)
    outcome.start, outcome.place, outcome.state = start, m.place, m.state  # type: ignore[assignment]
    outcome.x, outcome.y, outcome.seconds = m.x, m.y, run.time  # type: ignore[assignment]


@kernel
def _begin_launch(w: World) -> None:
    run = w.run[0]
    if not run.recording:
        run.entries = 0
    run.first_entry = run.entries
    for index in range(run.marbles):
        m = w.marbles[index]
        m.former_state, m.former_place = m.state, m.place
        m.seat = m.place if m.state == SEATED else NONE
        m.entered_empty, m.disturbed, m.struck_by, m.met = False, False, NONE, 0


@kernel
def _seated_in(w: World, ramp: int) -> int:
    """Marble 0 if it is seated, or else the one that it waits behind."""
    for index in range(w.run[0].marbles):
        if w.marbles[index].state == SEATED and w.marbles[index].place == ramp:
            return index
    return 0


@kernel
def _run_to_rest(w: World, samples: Samples) -> None:
    run, c = w.run[0], w.constants[0]
    end = min(run.time + LONGEST_FLIGHT, run.duration)
    # A marble that is put down on level floor is meant to lie there.
    is_level = math.hypot(c.gx, c.gy) <= -c.gz * c.rolling_resistance
    taps, most_taps = 0, 0 if run.settling and is_level else MAX_TAPS
    while _run_until_quiet(w, samples, end):
        sleep_together(w)
        close_ramp(w)
        if run.awake == 0:
            classify(w)
            if taps == most_taps or not tap(w, taps):
                break
            taps += 1
    classify(w)
    if run.recording:
        record_frame(w, samples)


@kernel
def _run_until_quiet(w: World, samples: Samples, end: float) -> bool:
    """Step until all marbles are quiet, and return whether that happened before ``end``."""
    run, c = w.run[0], w.constants[0]
    while run.time < end - c.step / 2:
        if run.recording:
            record_frame(w, samples)
        if len(samples.traffic):
            record_traffic(w, samples)
        advance(w, min(STEPS_PER_FRAME, int((end - run.time) / c.step + 0.5)))
        if all_quiet(w) or (run.hurry and is_decided(w)):
            return True
    return False
