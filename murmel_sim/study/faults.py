"""What is wrong with a board in its games: where, probably why, and what to try next."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from operator import or_

import numpy as np

from murmel_sim.board.layout import next_places, places, traps_of
from murmel_sim.common.files.wording import counted, listed
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.tabletop.findings import Finding, games_that_decide
from murmel_sim.physics.model.state import ESCAPED, STALLED
from murmel_sim.study.game_stops import GameStops

# Where a figure becomes a fault. These are judgements.
_SELDOM = 0.07  # of a compartment's even share of the arrivals
_ALWAYS, _NEARLY_ALWAYS = 0.9, 0.8  # a share, and the lower end of its interval
_MOST = 0.5
_OFTEN_LOST = 0.001  # of flights
_CLEARLY_MORE = 1.15
_SAFELY = 0.85  # of the points that a player's marbles score on average
_MOST_NAMED = 4
# So many cases would hardly all miss a place that is in fair use.
_ARRIVALS_FOR_EACH, _FLIGHTS_FOR_EACH = 20, 30


class Diagnosis:
    """It reads the games' stops. A finding's weight says how badly the fault spoils the game."""

    def __init__(self, stops: GameStops) -> None:
        self._stops, self._board = stops, stops.board
        rests = np.sum([tally.rests for tally in stops._tallies], axis=0).tolist()
        self._rests = dict(zip(stops._names, rests, strict=True))
        self._arrivals = sum(self._rests[name] for name in self._board.milky_way)

    def of_the_track(self) -> Iterator[Finding]:
        yield from self._empty_compartments()
        yield from self._crowded_compartments()
        yield from self._unreached_ramps()
        yield from self._foregone_ramps()
        yield from self._mishaps()

    def of_colors(self, best: str, worst: str) -> tuple[str, tuple[str, ...]]:
        """Why the one colour beats the other, with what to try; and the places that this names."""
        board = self._board
        if reserved := [name for name, start in board.earth.items() if start.color]:
            owners = listed(f"{name} for {board.earth[name].color}" for name in reserved)
            advice = "Try the starts without a `color`, so that everyone may use them"
            return f"The likely cause is that lanes are reserved: {owners}. {advice}", (*reserved,)
        total = sum(self._rests[name] for name in board.ramps) or 1
        shares = {name: self._rests[name] / total for name in board.ramps}
        ours, theirs = (
            sorted(
                (n for n, r in board.ramps.items() if r.color == color), key=lambda n: -shares[n]
            )
            for color in (best, worst)
        )
        more, fewer = (sum(shares[name] for name in ramps) for ramps in (ours, theirs))
        facts = (
            f"{best}'s ramps take {more:.0%} of the stops in ramps, and {worst}'s take {fewer:.0%}"
        )
        if more <= _CLEARLY_MORE * fewer:
            shuffle = "Try `murmel tune` with shuffled colours, and a goal for `game_unfairness`"
            return f"As {facts}, the likely cause is where those ramps lead. {shuffle}", (
                *ours[:3],
            )
        give, take = min(
            product(ours, ["", *theirs]),
            key=lambda pair: abs(shares[pair[0]] - shares.get(pair[1], 0) - (more - fewer) / 2),
        )
        busiest = listed(f"{name} ({shares[name]:.0%})" for name in ours[:3])
        swap = f"making {give} {worst}" + f" and {take} {best}" * bool(take)
        return (
            f"The likely cause is that a marble goes on for free from its own colour: {facts}. "
            f"The busiest of {best}'s are {busiest}. Try {swap}"
            + ", planets included"
            * bool(board.planets),
            tuple(dict.fromkeys(filter(None, [*ours[:3], give, take]))),
        )

    def of_waiting(self) -> tuple[str, tuple[str, ...]]:
        """Why marbles lie for long, in the same form."""
        board, occupied = self._board, self._stops.occupied
        if traps := traps_of(board):
            cause = f"The likely cause is that {_some(traps)} and their planets differ in colour"
            return f"{cause}, which traps marbles. Try giving them the same colour", (*traps,)
        if board.rules.launch_cost != "free":
            cause = "The likely cause is that each launch from Earth needs the right die"
            return f"{cause}. Try `--set rules.launch_cost=free`", (*board.earth,)
        if fullest := sorted(
            (r for r in occupied if occupied[r].count), key=lambda r: -occupied[r].value
        )[:2]:
            told = listed(
                f"{name} (occupied in {occupied[name]:.0%} of flights)" for name in fullest
            )
            cause = f"The likely cause is that marbles wait for a die, most of all in {told}"
            return f"{cause}. Try shallower pockets there, or more `rules.marbles`", (*fullest,)
        cause = "The likely cause is that the players have no marble that can score"
        return f"{cause}. Try other bots, or more `rules.marbles`", (*board.earth,)

    def of_length(self, factor: float) -> str:
        """Why a game takes so long, and how to make it longer by this factor."""
        points, starts = (
            self._board.rules.points_to_win,
            self._stops.flights / (self._arrivals or 1),
        )
        return (
            f"On its way from Earth to the Milky Way, a marble takes about {starts:.1f} starts, "
            f"and the goal is {counted(points, 'point')}. {self.to_lengthen(factor)}"
        )

    def to_lengthen(self, factor: float) -> str:
        """Marbles that score stay in the Milky Way, so the goal cannot rise without end."""
        rules, ends = self._board.rules, self._board.milky_way
        scored = {name: self._rests[name] for name in ends if ends[name].points > 0}
        each = sum(ends[name].points * n for name, n in scored.items()) / (
            sum(scored.values()) or 1
        )
        most = max(_SAFELY * each * (rules.marbles + rules.special_marbles), rules.points_to_win)
        wanted = max(math.floor(min(rules.points_to_win * factor + (factor > 1), most)), 1)
        goal = f"`--set rules.points_to_win={wanted}`, or " * (wanted != rules.points_to_win)
        return f"Try {goal}{'more' if factor > 1 else 'fewer'} rows of ramps"

    def _empty_compartments(self) -> Iterator[Finding]:
        names = list(self._board.milky_way)
        most = _SELDOM * self._arrivals / len(names)
        for name in [name for name in names if self._rests[name] <= most][:_MOST_NAMED]:
            text = (
                f"Compartment {name} gets {self._rests[name]:,} of the {self._arrivals:,} arrivals"
            )
            if self._arrivals >= (needed := _ARRIVALS_FOR_EACH * len(names)):
                cause = self._why_unreached(name)
                yield Finding(f"{text}. {cause}", f"{name} is hardly ever reached", 1.0, (name,))
            elif self._arrivals:
                yield Finding(f"{text}. {self._undecided(needed / self._arrivals)}")

    def _crowded_compartments(self) -> Iterator[Finding]:
        names, stops = list(self._board.milky_way), self._stops
        for name in names if len(names) > 2 else ():
            if (share := stops.arrivals_at(name)).low > _MOST:
                starts = Counter(stops._ends.start[stops._ended(name)].tolist()).most_common(2)
                feeders = [stops._names[number] for number, _ in starts] or self._above(name)
                text = f"Compartment {name} takes most arrivals, with {share}"
                fed = (
                    f"Most of them come from {listed(feeders)}" if feeders else "They are pushed in"
                )
                advice = "Try leading a lane from there to another compartment"
                if feeders and self._likeliest(feeders[0])[1].low > _NEARLY_ALWAYS:
                    advice = self._why_one_way(feeders[0])
                title = f"{name} takes most arrivals"
                yield Finding(f"{text}. {fed}. {advice}", title, share.value, (name, *feeders))

    def _unreached_ramps(self) -> Iterator[Finding]:
        stops, where = self._stops, places(self._board)
        crossed = reduce(or_, (tally.crossed for tally in stops._tallies))
        ramps = enumerate(self._board.ramps)
        unreached = [name for k, name in ramps if not (self._rests[name] or crossed >> k & 1)]
        if unreached and stops.flights:
            text = f"No marble reaches {_some(unreached)}"
            if stops.flights >= (needed := _FLIGHTS_FOR_EACH * len(self._board.ramps)):
                cause = self._why_unreached(min(unreached, key=lambda name: where[name][1]))
                title = f"no marble reaches {_some(unreached)}"
                yield Finding(f"{text}. {cause}", title, 0.45, (*unreached,))
            else:
                yield Finding(f"{text}. {self._undecided(needed / stops.flights)}")

    def _foregone_ramps(self) -> Iterator[Finding]:
        """The Black Hole's plungers may be steered, unless that is into the 0."""
        to_nothing, others = [], []
        for name, ramp in self._board.ramps.items():
            end, share = self._likeliest(name)
            if share.value >= _ALWAYS and share.low > _NEARLY_ALWAYS:
                if end in self._board.milky_way and not self._board.milky_way[end].points:
                    to_nothing.append((name, end, share))
                elif ramp.color != "black":
                    others.append((name, end, share))
        for found, what, weight in (
            (to_nothing, "feed{s} the 0", 0.9),
            (others, "end{s} the same way", 0.4),
        ):
            if found:
                found.sort(key=lambda each: -each[2].count)
                (first, end, share), names = found[0], [each[0] for each in found]
                title = f"{_some(names)} nearly always {what.format(s='s' * (len(found) == 1))}"
                text = (
                    f"Ramp{'s' * (len(found) > 1)} {title}: opened, {first} sends {share} of its "
                    f"marbles to {end}. {self._why_one_way(first)}"
                )
                yield Finding(text, title, weight, (*names, end))

    def _mishaps(self) -> Iterator[Finding]:
        if not (lost := sum(tally.lost_marbles for tally in self._stops._tallies)):
            return
        text = f"{counted(lost, 'time')} in all, a marble stuck or left the board, and went to base"
        ends, where = self._stops._ends, places(self._board)
        nearest = Counter(
            min(where, key=lambda name: math.dist(where[name], (end.x, end.y)))
            for end in ends[np.isin(ends.state, (STALLED, ESCAPED))][:1000]
        )
        if not nearest or lost < _OFTEN_LOST * self._stops.flights:
            yield Finding(text)
            return
        ((name, _),) = nearest.most_common(1)
        advice = "A lane there is probably too flat or too narrow. Try it steeper or wider"
        weight = min(10 * lost / self._stops.flights, 1.0)
        text = f"{text}, most often near {name}. {advice}"
        yield Finding(text, f"marbles stick near {name}", weight, (name,))

    def _likeliest(self, start: str) -> tuple[str, Share]:
        stops = self._stops._from(start)
        ends = Counter(stops._ends.place[stops._ends.place >= 0].tolist()).most_common(1)
        name = stops._names[ends[0][0]] if ends else start
        return name, stops._share(stops._ended(name))

    def _above(self, place: str, seen: Sequence[str] = ()) -> list[str]:
        """The ramps and the starts from which lanes lead there, perhaps through junctions."""
        found = []
        for name, following in next_places(self._board).items():
            if place in following and name not in seen:
                is_start = name in self._board.ramps or name in self._board.earth
                found += [name] if is_start else self._above(name, (*seen, name))
        return list(dict.fromkeys(found))

    def _why_unreached(self, place: str) -> str:
        if not (above := self._above(place)):
            return f"No lane leads to {place} from a ramp or a start. Try adding one"
        feeder = max(above, key=lambda name: self._likeliest(name)[1].total)
        end, share = self._likeliest(feeder)
        lane = f"The lane to {place} comes from {feeder}"
        if share.total < _FLIGHTS_FOR_EACH:
            return f"{lane}, where few marbles start. Try leading more of them to {feeder}"
        if share.value <= _MOST:
            return f"{lane}, whose marbles go elsewhere. Try moving {place} nearer to their way"
        return (
            f"{lane}, which sends {share:.0%} of its marbles to {end}. {self._why_one_way(feeder)}"
        )

    def _why_one_way(self, name: str) -> str:
        board = self._board
        section = "ramps" if name in board.ramps else "earth"
        site = board.ramps[name] if name in board.ramps else board.earth[name]
        path = f"{section}.{name}"
        if len(next_places(board).get(name, ())) < 2:
            return f"Only one lane leads on from {name}. Try adding a second"
        suspects: Mapping[str, tuple[object, str]] = {
            f"{path}.lift.slope=0": (site.is_lifted and site.lift.slope, "its plunger slopes"),
            f"{path}.heading=0": (not site.is_lifted and site.heading, "it is aimed to one side"),
            "side_tilt=0": (board.side_tilt, "the board leans to one side"),
            f"{path}.lift.play=2.4": (site.is_lifted and not site.lift.play, "it has no play"),
        }
        for setting, (applies, cause) in suspects.items():
            if applies:
                return f"The likely cause is that {cause}. Try `--set {setting}`"
        look = f"Try moving {name} sideways, and look with `murmel stops --start {name}`"
        return f"The likely cause is that the lanes below it are not alike. {look}"

    def _undecided(self, factor: float) -> str:
        return f"That may be chance; {games_that_decide(factor * self._stops.games)} would decide"


def _some(names: Sequence[str]) -> str:
    """
    >>> _some("abc"), _some("abcdef")
    ('a, b and c', 'a, b, c, d and 2 more')
    """
    more = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], *[f"{more} more"] * (more > 0)])
