"""Why a ramp held a marble, or did not: read from the flight's path and its hits."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.layout import Layout, ramp_pockets
from murmel_sim.board.primitives import Pocket, rim_reach
from murmel_sim.board.values import XY
from murmel_sim.common.files.problems import InputError
from murmel_sim.physics.record.events import Caught, Event, Launched, Pushed, Queued, lean_text
from murmel_sim.physics.record.impacts import Impact

_HARD = 0.2  # A hit that changes the speed by a smaller share only grazes.
_LONGEST_FRAME = 0.009  # seconds. In a longer one, a marble can climb a rim and come back unseen.
_MOST_TOLD = 3  # hits
_NOUNS = {"tip": "the fork's tip", "wall": "the wall", "rim": "the rim"}
_VERBS = {
    "rim": "holds it",
    "marble": "stops it",
    "blocked": "stops it inside the pocket",
    "slope": "brings it back",
}

_Stay = Caught | Queued | Pushed  # Only a marble that a ramp has caught can be pushed out of it.


class Motions(NamedTuple):
    """As in `Flight`."""

    times: NDArray[np.float64]
    positions: NDArray[np.float64]
    velocities: NDArray[np.float64]


@dataclass(frozen=True)
class Encounter:
    """``marble`` came to the ramp ``place`` at ``speed``, ``offset`` mm right of its middle.

    ``outcome`` is caught, queued or carried_over. ``cause`` is what decided: rim, tip, wall, peg,
    lever, marble, blocked, slope or speed. ``hits`` led up to that. At the first ramp after a
    lift, ``lean`` is that of its `Launched`. Prints as a sentence.
    """

    time: float
    marble: int
    place: str
    speed: float
    offset: float
    outcome: str
    cause: str
    hits: tuple[Impact, ...]
    lean: XY = (0.0, 0.0)

    def __str__(self) -> str:
        side = f"{abs(self.offset):.0f} mm {'left' if self.offset < 0 else 'right'}"
        aim = side if round(self.offset) else "in the middle"
        entry = f"Marble {self.marble} enters {self.place} at {self.speed:.0f} mm/s, {aim}"
        if any(self.lean):
            entry += f", from a plunger whose play made it lean {lean_text(self.lean)}"
        return "; ".join([entry, *self._story()])

    def _story(self) -> list[str]:
        nouns = [noun for noun, _ in groupby(map(_noun, self.hits))]
        if self.cause == "speed":
            glances = [f"glances off {noun}" for noun in nouns if noun != "the rim"]
            return ["clears the rim", *glances[:_MOST_TOLD], "rolls on"]
        is_by_a_hit = bool(self.hits) and self.cause in (self.hits[-1].on, "blocked")
        last = nouns.pop() if is_by_a_hit else f"the {self.cause}"
        if self.outcome == "queued":
            end = f"waits behind {last if is_by_a_hit else 'another marble'}"
        elif self.outcome == "carried_over":
            end = f"{last} sends it on"
        else:
            end = f"{last} {_VERBS.get(self.cause, 'throws it back')}"
        clears = self.cause not in ("rim", "marble", "blocked")
        earlier = (f"{'clears' if clears and n == 'the rim' else 'hits'} {n}" for n in nouns)
        return [*list(earlier)[-_MOST_TOLD:], end]


def _noun(hit: Impact) -> str:
    return _NOUNS.get(hit.on) or f"{hit.on} {hit.part.partition('.')[2]}"


def encounters_in(
    board: Layout, motions: Motions, events: Sequence[Event], impacts: Sequence[Impact]
) -> tuple[Encounter, ...]:
    """One that is still open when a flight is cut short is left out."""
    if not (pockets := ramp_pockets(board)):
        return ()
    if np.diff(motions.times).max(initial=0) > _LONGEST_FRAME:
        raise InputError(
            "this pour is so long that its frames are too far apart to tell why marbles stopped; "
            "pour fewer, or give a duration"
        )
    hits = defaultdict(list)
    for impact in impacts:
        hits[impact.marble].append(impact)
    found: list[Encounter] = []
    for marble in range(motions.positions.shape[1]):
        own = [event for event in events if event.marble == marble]
        leans = {event.time: event.lean for event in own if isinstance(event, Launched)}
        for begin, end in pairwise([0.0, *leans, math.inf]):
            frames = slice(*np.searchsorted(motions.times, (begin, end)))
            way = _Way(board.marble.diameter, marble, *(each[frames] for each in motions))
            ends = (e for e in own if isinstance(e, _Stay) and begin < e.time <= end)
            stays = {event.place: event for event in reversed(list(ends))}
            met = sorted(way.encounters(pockets, stays, hits[marble]), key=lambda each: each.time)
            found += [replace(first, lean=leans.get(begin, first.lean)) for first in met[:1]]
            found += met[1:]
    return tuple(sorted(found, key=lambda encounter: encounter.time))


class _Way:
    """A marble's frames from one of its launches to the next."""

    def __init__(self, diameter: float, marble: int, *motions: NDArray[np.float64]) -> None:
        self._diameter, self._marble = diameter, marble
        self._times, positions, velocities = motions
        self._xy, self._velocity = positions[:, marble, :2], velocities[:, marble]

    def encounters(
        self, pockets: Sequence[Pocket], stays: dict[str, _Stay], hits: Sequence[Impact]
    ) -> Iterator[Encounter]:
        if len(self._times) < 2:
            return
        low, high = self._xy.min(axis=0), self._xy.max(axis=0)
        for pocket in pockets:
            stay = stays.get(pocket.name)
            if stay or math.dist(pocket.at, np.clip(pocket.at, low, high)) < pocket.mouth:
                yield from self._encounter(pocket, stay, hits)

    def _encounter(
        self, pocket: Pocket, stay: _Stay | None, all_hits: Sequence[Impact]
    ) -> Iterator[Encounter]:
        times, away = self._times, np.hypot(*(self._xy - pocket.at).T)
        is_inside = away < pocket.mouth
        if is_inside[0] or not (stay or is_inside.any()):
            return
        # One that queues, or bounces off a seated marble, meets the ramp before its mouth.
        reach = max(pocket.mouth, away.min() + self._diameter / 8 * (not is_inside.any()))
        near = np.flatnonzero(away < reach + self._diameter)
        hits = [hit for hit in all_hits if times[near[0]] <= hit.time <= times[near[-1]]]
        blocked = (hit.time for hit in hits if hit.on == "marble" and hit.y > self._y_at(hit.time))
        time = min([times[np.argmax(away < reach)], *blocked])
        entry = max(int(np.searchsorted(times, time)) - 1, 0)
        has_gone_on = (
            away[-1] > pocket.mouth + self._diameter / 2 and self._xy[-1, 1] > pocket.at[1]
        )
        if not (stay or has_gone_on):
            return
        hard = [hit for hit in hits if hit.time >= times[entry] and _counts(hit, pocket)]
        if isinstance(stay, Queued):
            ending = ("queued", "marble", _up_to_first(hard, "marble"))
        elif stay:
            ending = ("caught", *self._what_held(pocket, entry, hard))
        else:
            clear = times[np.flatnonzero(away < pocket.mouth + self._diameter / 2)[-1]]
            ending = ("carried_over", *_what_freed([hit for hit in hard if hit.time <= clear]))
        speed, offset = np.linalg.norm(self._velocity[entry]), self._xy[entry, 0] - pocket.at[0]
        when = round(float(times[entry]), 9)
        yield Encounter(when, self._marble, pocket.name, float(speed), float(offset), *ending)

    def _what_held(
        self, pocket: Pocket, entry: int, hard: Sequence[Impact]
    ) -> tuple[str, tuple[Impact, ...]]:
        """Look at the hits until it first turned back. Later ones found it caught already."""
        has_turned = np.r_[self._velocity[entry + 1 : -1, 1] <= 0, True]
        furthest = min(entry + 1 + int(has_turned.argmax()), len(self._times) - 1)
        hits = [hit for hit in hard if hit.time <= self._times[furthest]]
        if stops := [hit for hit in hits if hit.on == "marble" and _loss(hit) > 0]:
            return "marble", tuple(hits[: hits.index(stops[0]) + 1])
        hits = [hit for hit in hits if hit.on != "marble"]
        # So far from the middle, a marble cannot touch the bottom: it has climbed onto the rim.
        climbed = pocket.radius - rim_reach(self._diameter, pocket.depth, pocket.rim) / 2
        if beyond := [h for h in hits if h.on != "rim" and self._is_past(pocket, h, climbed)]:
            return (hardest := max(beyond, key=_loss)).on, tuple(hits[: hits.index(hardest) + 1])
        if math.dist(self._xy[furthest], pocket.at) > pocket.mouth:
            return "slope", tuple(hits)
        ahead = [hit for hit in hits if hit.y > self._y_at(hit.time) + self._diameter / 4]
        if ahead and (hardest := max(ahead, key=_loss)).on != "rim":
            return "blocked", tuple(hits[: hits.index(hardest) + 1])
        return "rim", _up_to_first(hits, "rim")

    def _is_past(self, pocket: Pocket, hit: Impact, distance: float) -> bool:
        x, y = np.interp(hit.time, self._times, self._xy[:, 0]), self._y_at(hit.time)
        return y > pocket.at[1] and math.dist((x, y), pocket.at) > distance

    def _y_at(self, time: float) -> float:
        return float(np.interp(time, self._times, self._xy[:, 1]))


def _what_freed(hard: Sequence[Impact]) -> tuple[str, tuple[Impact, ...]]:
    for number in reversed(range(len(hard))):
        if (hit := hard[number]).on in ("marble", "lever") and hit.speed_after > hit.speed_before:
            return hit.on, tuple(hard[: number + 1])
    return "speed", tuple(hard)


def _counts(hit: Impact, pocket: Pocket) -> bool:
    """Landings and grazes decide nothing, and nor does a corner on the way in."""
    if hit.on in ("rim", "marble", "floor"):
        return hit.on != "floor"
    if hit.on == "tip":
        return hit.y > pocket.at[1]
    return abs(hit.speed_after - hit.speed_before) > _HARD * hit.speed_before


def _loss(hit: Impact) -> float:
    return hit.speed_before**2 - hit.speed_after**2


def _up_to_first(hits: Sequence[Impact], on: str) -> tuple[Impact, ...]:
    ends = (number + 1 for number, hit in enumerate(hits) if hit.on == on)
    return tuple(hits[: next(ends, len(hits))])
