"""The loop's record of what happened. It only watches: nothing here moves a marble."""

from collections.abc import Sequence

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import (
    ESCAPED,
    MOVING,
    NONE,
    SCORED,
    SEATED,
    STALLED,
    WAITING,
    Contact,
    Ending,
    JournalLine,
    Simulation,
)
from murmel_sim.physics.model.whereabouts import over_pocket

(
    RETRACTED,
    LAUNCHED,
    CARRIED_OVER,
    HIT,
    PUSHED,
    TAPPED,  # a line for each marble; `other` is the first of them
    CAUGHT,
    QUEUED,
    REACHED_COMPARTMENT,
    STUCK,
    LEFT_BOARD,
    STROKE,  # of a plunger. It is no event.
) = range(12)


@kernel
def begin_launch(sim: Simulation) -> None:
    """Events are told from how the marbles lie now."""
    run = sim.run[0]
    if not run.recording:
        run.lines = 0
    run.first_line = run.lines
    for index in range(run.marbles):
        begin_story(sim, index)


@kernel
def begin_story(sim: Simulation, index: int) -> None:
    m, story = sim.balls[index], sim.stories[index]
    story.former_state, story.former_place = m.state, m.place
    story.seat, story.struck_by = m.place if m.state == SEATED else NONE, NONE
    story.launched = story.disturbed = story.entered_empty = story.has_turned = False
    story.entered_at = sim.run[0].time
    for other in range(index):
        sim.met[index, other] = False


@kernel
def note(sim: Simulation, kind: int, marble: int, place: int) -> JournalLine:
    """Add a line at the present time, and return it for further details."""
    run = sim.run[0]
    if run.lines == len(sim.journal):
        run.overflowed = True
        run.lines -= 1
    line = sim.journal[run.lines]
    run.lines += 1
    line.kind, line.time, line.marble, line.place = kind, run.time, marble, place
    line.other = NONE
    line.speed = line.heading = line.lean_x = line.lean_y = 0.0
    return line


@kernel
def note_zone_change(sim: Simulation, index: int, zone: int) -> None:
    """The marble's centre has left its zone, for another or for none."""
    run, ramps, m, story = sim.run[0], sim.constants[0].ramps, sim.balls[index], sim.stories[index]
    if 0 <= m.zone < ramps:
        if m.zone == story.seat:
            story.seat = NONE
            note(sim, PUSHED, index, m.zone).other = story.struck_by
        elif story.entered_empty and not _already_left(sim, index, m.zone):
            note(sim, CARRIED_OVER, index, m.zone)
    story.entered_at, story.has_turned = run.time, False
    story.entered_empty = zone != story.former_place or story.former_state != SEATED
    if 0 <= zone < ramps and story.entered_empty and story.first_ramp == NONE:
        story.first_ramp = zone
    for other in range(run.marbles):
        if other != index and sim.balls[other].zone == zone:
            story.entered_empty = False


@hot_kernel
def note_turns(sim: Simulation) -> None:
    """A marble that turns back in a closed pocket is caught, though it rocks for a while yet."""
    for k in range(sim.run[0].awake):
        m = sim.balls[sim.awake[k]]
        is_in_a_ramp = m.zone < sim.constants[0].ramps and over_pocket(sim, m)
        if is_in_a_ramp and m.vy < 0.0 and sim.plungers[m.zone].height == 0.0:
            sim.stories[sim.awake[k]].has_turned = True


@hot_kernel
def note_seat(sim: Simulation, index: int) -> None:
    """Something touches the marble. If it was caught since the launch, it can be pushed out."""
    if sim.stories[index].has_turned and sim.stories[index].seat == NONE:
        _take_seat(sim, index)


@hot_kernel
def give_up_seat(sim: Simulation, index: int) -> None:
    """Its ramp is opened, so it is not pushed when it leaves."""
    sim.stories[index].seat, sim.stories[index].has_turned = NONE, False


@kernel
def _take_seat(sim: Simulation, index: int) -> None:
    run, m = sim.run[0], sim.balls[index]
    for other in range(run.marbles):
        if sim.balls[other].zone == m.zone and sim.balls[other].y > m.y:
            return
    sim.stories[index].seat = m.zone
    for k in range(run.first_line, run.lines):
        line = sim.journal[k]
        if line.kind in (CARRIED_OVER, PUSHED) and line.marble == index and line.place == m.zone:
            line.kind = RETRACTED  # It left, and was thrown back.


@hot_kernel
def striker_of(sim: Simulation, contact: Contact) -> int:
    """Of two marbles, the one that is behind as they move."""
    a, b = sim.balls[contact.marble], sim.balls[contact.other]
    is_ahead = (a.vx + b.vx) * contact.nx + (a.vy + b.vy) * contact.ny > 0.0
    return contact.other if is_ahead else contact.marble


@hot_kernel
def note_touch(sim: Simulation, contact: Contact) -> None:
    """A marble that is only ever leant on can still be pushed out."""
    striker = striker_of(sim, contact)
    struck = sim.stories[contact.marble + contact.other - striker]
    if struck.struck_by == NONE:
        struck.struck_by = striker
    note_seat(sim, contact.marble if contact.ny > 0.0 else contact.other)  # the one further down


@kernel
def note_hit(sim: Simulation, striker: int, struck: int, speed: float) -> None:
    """The first hit of each pair is an event."""
    sim.stories[struck].struck_by, sim.stories[struck].disturbed = striker, True
    pair = (max(striker, struck), min(striker, struck))
    if not sim.met[pair]:
        sim.met[pair] = True
        line = note(sim, HIT, striker, sim.stories[struck].seat)
        line.other, line.speed = struck, speed


@kernel
def note_endings(sim: Simulation) -> None:
    """Say where each marble that got somewhere new has come to rest."""
    run = sim.run[0]
    for k in range(run.first_line, run.lines):
        line = sim.journal[k]
        # A marble that left a pocket and rolled back was neither carried over it nor pushed out.
        if line.kind in (CARRIED_OVER, PUSHED) and sim.balls[line.marble].place == line.place:
            line.kind = RETRACTED
    for index in range(run.marbles):
        m, story = sim.balls[index], sim.stories[index]
        unchanged = m.state == story.former_state and m.place == story.former_place
        if m.state == MOVING or (unchanged and not story.launched):
            continue
        time = _time_of_arrival(sim, index)
        if m.state == SEATED:
            note(sim, CAUGHT, index, m.place).time = time
        elif m.state == WAITING:
            note(sim, QUEUED, index, m.place).time = max(time, sim.stillness[index].since)
        elif m.state == SCORED:
            note(sim, REACHED_COMPARTMENT, index, m.place).time = story.entered_at
        elif m.state == STALLED:
            note(sim, STUCK, index, NONE)
        elif m.state == ESCAPED:
            note(sim, LEFT_BOARD, index, NONE).time = sim.stillness[index].since


@kernel
def tally(sim: Simulation, endings: Sequence[Ending], first: int) -> None:
    """Add the present launch to the launched marbles' endings, which begin at ``first``."""
    run = sim.run[0]
    for index in range(run.pour):
        m, story, ending = sim.balls[index], sim.stories[index], endings[first + index]
        ending.start, ending.place, ending.state = story.start, m.place, m.state  # type: ignore[assignment]
        ending.x, ending.y, ending.seconds = m.x, m.y, run.time  # type: ignore[assignment]
        if run.openings == 0:
            at_ramp = 0 <= m.place < sim.constants[0].ramps
            ending.caught_first = at_ramp and story.first_ramp in (NONE, m.place)
    for k in range(run.first_line, run.lines):
        line = sim.journal[k]
        # A lone marble is the cause of all that happens. In a pour, each answers for itself.
        actor = 0 if run.pour == 1 else line.other if line.kind == PUSHED else line.marble
        if not 0 <= actor < run.pour:
            continue
        ending = endings[first + actor]
        if line.kind == CARRIED_OVER and line.marble == actor:
            ending.carried_over += 1
        elif line.kind == TAPPED and (run.pour > 1 or line.marble == line.other):
            ending.taps += 1
        elif line.kind == HIT and line.place != NONE:
            ending.hit_seated = True
        elif line.kind == PUSHED:
            ending.hit_seated = ending.pushed_out = True


@hot_kernel
def _time_of_arrival(sim: Simulation, index: int) -> float:
    """When the marble was at its place and the hitting there was over. It rocks on after that."""
    run, m, time = sim.run[0], sim.balls[index], sim.stories[index].entered_at
    for k in range(run.first_line, run.lines):
        line = sim.journal[k]
        is_its_own = run.pour == 1 or index in (line.marble, line.other)
        is_there = line.kind in (HIT, PUSHED) and line.place == m.place
        if is_its_own and (line.kind == LAUNCHED or is_there):
            time = max(time, line.time)
    return time


@hot_kernel
def _already_left(sim: Simulation, index: int, ramp: int) -> bool:
    run = sim.run[0]
    for k in range(run.first_line, run.lines):
        line = sim.journal[k]
        if line.kind == CARRIED_OVER and line.marble == index and line.place == ramp:
            return True
    return False
