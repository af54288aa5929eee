"""The figures that sweeps, tuning and tolerances are about, by name."""

import math
import numbers
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import Any

from murmel_sim.board.board import Board
from murmel_sim.board.layout import next_places, places
from murmel_sim.board.names import matching, name_key, spellings
from murmel_sim.common.files.problems import InputError, quote, unknown
from murmel_sim.common.files.write_back import as_typed
from murmel_sim.common.files.yaml_style import flow
from murmel_sim.common.stats.intervals import Mean, Share, ratio_of
from murmel_sim.physics.placing import Resting, resting_list
from murmel_sim.study.balance import Balance
from murmel_sim.study.stops import Stops

Estimate = Share | Mean
# A name such as "carried_over:2", or a user's own function.
MeasureSpec = str | Callable[[Stops], Estimate | float]

NO_FIGURE = Mean(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Launches:
    """What is flown. Measures with equal launches share their flights."""

    start: str | None = None
    resting: tuple[str, ...] = ()
    journey: bool = False
    share: float = 1.0  # of a trial's flights
    opens_each: bool = False  # ramp but the black ones, which gives a `Stops` for each

    @classmethod
    def of(cls, start: str | None, resting: Iterable[Resting] | None, journey: bool) -> "Launches":
        return cls(start, tuple(map(_as_text, resting_list(resting))), journey)

    def __str__(self) -> str:
        among = f" among {' '.join(self.resting)}" if self.resting else ""
        start = f" from {self.start}" if self.start else ""
        return f"{'journeys' * self.journey}{start}{among}".strip()


def _as_text(resting: object) -> str:
    if isinstance(resting, str) or not isinstance(resting, Iterable):
        return str(resting)
    return ",".join(map(str, resting))


@dataclass(frozen=True)
class Measure:
    """A named figure, read from ``launches`` or else from games.

    ``origin`` is the user's function or file, as two of those may have one name. ``values`` are
    set on the board for this measure alone. Without ``players``, games have all that can play.
    """

    name: str
    read: Callable[[Any], Estimate]
    launches: Launches | None
    is_share: bool
    origin: object = None
    values: Mapping[str, object] = field(default_factory=dict)
    players: int | None = None
    rests_on: float = 1.0  # this share of the flights

    @property
    def experiment(self) -> tuple[Launches | None, str, int | None]:
        """Measures that have the same share their flights or games."""
        return self.launches, repr(self.values), self.players

    def on(self, board: Board) -> Board:
        return board.with_values(self.values) if self.values else board

    def shows_percent(self, *figures: Estimate) -> bool:
        return self.is_share or any(isinstance(figure, Share) for figure in figures)

    def __str__(self) -> str:
        values = (f"{path} {flow(as_typed(value))}" for path, value in self.values.items())
        players = self.players and f"{self.players} players"
        how = ", ".join(filter(None, [str(self.launches or players or ""), *values]))
        return f"{self.name} ({how})" if how else self.name


def _largest_gap(wins: Collection[Share], games: Balance) -> Mean:
    """Return the largest gap between one of these shares of wins and an even share."""
    even = 1 / len(games.bots)
    return Mean(
        max(abs(share.value - even) for share in wins),
        max(max(share.low - even, even - share.high, 0.0) for share in wins),
        max(max(share.high - even, even - share.low) for share in wins),
    )


def _unfairness(games: Balance) -> Mean:
    return _largest_gap(games.wins_by_color.values(), games)


def _seat_unfairness(games: Balance) -> Mean:
    return _largest_gap(games.wins_by_seat, games)


def _mean(name: str, games: Balance) -> Mean:
    return games.means[name]


def _long_chains(games: Balance) -> Mean:
    """Return the share of chains with more than one start. Each game counts as one case."""
    chains = [tally.chains for tally in games._tallies]
    longer = [len(lengths) - lengths.count(1) for lengths in chains]
    return ratio_of(longer, list(map(len, chains))) if any(chains) else NO_FIGURE


def _arrivals(compartments: Collection[str], games: Balance) -> Share:
    return games.stops.arrivals_at(*compartments)


def _summands(text: str, known: Iterable[str]) -> list[str]:
    """A name may itself have a plus in it."""
    return [text] if name_key(text) in spellings(known) else text.split("+")


def _of_places(method: str, text: str, stops: Stops) -> Share:
    known = [*places(stops.board), *stops._details.visit_names]
    share: Share = getattr(stops, method)(*_summands(text, known))
    return share


def _carried_over(ramps: int, stops: Stops) -> Share:
    return stops.carried_over_at_least(ramps)


def _likeliest(stops: Stops) -> Share:
    return max(stops.shares.values(), key=float)


def _worst_likeliest(opened: Sequence[Stops]) -> Share:
    return max(map(_likeliest, opened), key=float)


def _over_ramps(read: Callable[[Stops], Share], opened: Sequence[Stops]) -> Share:
    """All ramps have as many flights, so this is also the mean of their shares."""
    shares = list(map(read, opened))
    return Share(sum(share.count for share in shares), sum(share.total for share in shares))


_OPENED = Launches(opens_each=True)
_OF_RAMP_COUNTS = ("carried_over", "opened_carried_over")
_OF_FLIGHTS = ("caught_first", "pushed_out", "tapped", "points", "seconds")
_OF_PLACES = ("stops_at", "passes", "holds")
_OF_GAMES: dict[str, Callable[[Balance], Estimate]] = {
    "game_turns": partial(_mean, "turns"),
    "game_minutes": partial(_mean, "minutes"),
    "game_no_start": partial(_mean, "no_start_share"),
    "game_pushes": partial(_mean, "pushes"),
    "game_long_chains": _long_chains,
    "game_unfairness": _unfairness,
    "game_seat_unfairness": _seat_unfairness,
    "game_stranded": attrgetter("stranded"),
}
_MEANS = ("points", "seconds", "game_turns", "game_minutes", "game_pushes")


def measure_of(spec: MeasureSpec, launches: Launches, board: Board) -> Measure:
    if callable(spec):
        name = getattr(spec, "__name__", type(spec).__name__).strip("<>")
        return Measure(name, partial(_users_own, name, spec), launches, False, spec)
    word, colon, argument = (part.strip() for part in str(spec).partition(":"))
    kind = word.casefold().replace("-", "_").replace(" ", "_")
    kinds = [*_OF_FLIGHTS, *_OF_RAMP_COUNTS, *_OF_PLACES, "opened_likeliest"]
    kinds += [*_OF_GAMES, "game_arrivals"]
    if kind not in kinds:
        raise InputError(unknown("measure", word, kinds))
    name, is_share = f"{kind}{colon}{argument}", kind not in _MEANS
    if kind in _OF_RAMP_COUNTS:
        if not (argument.isascii() and argument.isdigit() and len(argument) < 6):
            raise InputError(f"{quote(spec)} needs a number of ramps, as in {kind}:2")
        read = partial(_carried_over, int(argument))
        if kind == "carried_over":
            return Measure(name, read, launches, is_share)
        return Measure(name, partial(_over_ramps, read), _OPENED, is_share)
    if kind == "opened_likeliest":
        if not colon:
            return Measure(name, partial(_over_ramps, _likeliest), _OPENED, is_share)
        if argument.casefold() != "worst":
            raise InputError(f"{kind} takes only :worst after it, not {quote(colon + argument)}")
        return Measure(name, _worst_likeliest, _OPENED, True, rests_on=1 / (len(board.ramps) or 1))
    if kind == "game_arrivals":
        if not argument:
            raise InputError(f"{quote(spec)} needs a compartment, as in {kind}:m1 or {kind}:m1+m7")
        ends = matching(_summands(argument, board.milky_way), board.milky_way, "compartment")
        return Measure(name, partial(_arrivals, ends), None, is_share)
    if kind in _OF_PLACES:
        if not argument:
            raise InputError(f"{quote(spec)} needs a place, as in {kind}:a1 or {kind}:a1+b*")
        return Measure(name, partial(_of_places, kind, argument), launches, is_share)
    if colon:
        raise InputError(f"{kind} takes nothing after it, but has {quote(colon + argument)}")
    if kind in _OF_GAMES:
        return Measure(name, _OF_GAMES[kind], None, is_share)
    if kind == "pushed_out" and not launches.resting:
        launches = Launches(launches.start, _first_ramps(board, launches.start), launches.journey)
    return Measure(name, attrgetter(kind), launches, is_share)


def measures_of(
    specs: MeasureSpec | Iterable[MeasureSpec], launches: Launches, board: Board
) -> list[Measure]:
    several = list(specs) if isinstance(specs, Iterable) and not isinstance(specs, str) else [specs]
    measures = {m.name: m for m in told_apart(measure_of(s, launches, board) for s in several)}
    if not measures:
        raise InputError("name at least one measure, such as caught_first")
    return list(measures.values())


def told_apart(measures: Iterable[Measure]) -> list[Measure]:
    """Return the measures, with a number added to the name where different ones share a label."""
    origins: dict[str, list[object]] = {}
    renamed = []
    for measure in measures:
        if measure.origin not in (known := origins.setdefault(str(measure), [])):
            known.append(measure.origin)
        number = known.index(measure.origin) + 1
        renamed.append(replace(measure, name=f"{measure.name} {number}") if number > 1 else measure)
    return renamed


def _first_ramps(board: Board, start: str | None) -> tuple[str, ...]:
    """Those that the lanes from the start lead to first."""
    origin = spellings(places(board)).get(name_key(str(start)))
    frontier, seen = [origin] if origin else list(board.earth), {origin}
    while frontier:
        ahead = set(next_places(board).get(frontier.pop(), ())) - seen
        seen |= ahead
        frontier += ahead - set(board.ramps)
    return tuple(name for name in board.ramps if name in seen and name != origin)


def _users_own(name: str, function: Callable[[Stops], object], stops: Stops) -> Estimate:
    figure = function(stops)
    if isinstance(figure, Share | Mean):
        return figure
    if isinstance(figure, numbers.Real):
        return Mean(float(figure), math.nan, math.nan)
    raise TypeError(f"the measure {name} must return a Share, a Mean or a number, not {figure!r}")
