"""Many bot games, and who won them."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, permutations
from pickle import PicklingError
from typing import Any, ClassVar, Generic, TypeVar

from murmel_sim.common.drawing.showing import ShownAsReport
from murmel_sim.common.files.arguments import Progress, seed_or_new, whole_number
from murmel_sim.common.files.columns import TabularByRows
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.stats.intervals import Mean, Share, mean_of, ratio_of
from murmel_sim.common.stats.parallel import run_numbered
from murmel_sim.common.tabletop.players import PLAYER_COLORS, Player, players_of
from murmel_sim.common.tabletop.protocol import Chooser
from murmel_sim.common.tabletop.record import BoardT

_SEEDS_PER_CONTEST = 1_000_000
_MOST_SKILL_GAMES_BY_DEFAULT = 200


@dataclass(slots=True)
class BaseTally:
    """The figures of one game. Its seats count from the one that began."""

    seed: int
    players: tuple[str, ...]
    colors: tuple[str, ...]
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    turns: int
    timed_out: bool
    minutes: float = 0.0
    lead_changes: int = 0
    leader: int | None = None
    idle_turns: int = 0
    stranded: bool = False

    def note_scores(self, scores: Sequence[int]) -> None:
        if scores.count(best := max(scores)) == 1:
            self.lead_changes += self.leader not in (None, scores.index(best))
            self.leader = scores.index(best)


_Tally = TypeVar("_Tally", bound=BaseTally)


@dataclass(frozen=True, eq=False, repr=False)
class Contest(ShownAsReport, TabularByRows, Generic[BoardT, _Tally]):
    """What many bot games have shown. A shared win is split among its winners.

    ``skill`` is the planner's share of wins against the random bot, in further games of two.
    """

    board: BoardT
    seed: int
    bots: tuple[str, ...]
    skill: Share
    _tallies: Sequence[_Tally] = field(kw_only=True)

    # What `means` holds: fields of the tallies, and shares of one field in another.
    _averaged: ClassVar[Sequence[str]]
    _ratios: ClassVar[Mapping[str, tuple[str, str]]]
    _counted: ClassVar[Sequence[str]]  # the fields that `table` has

    @cached_property
    def means(self) -> dict[str, Mean]:
        """Each figure's mean for a game. Shares are of the turns or the rolls of all games."""

        def column(name: str) -> list[float]:
            return [getattr(tally, name) for tally in self._tallies]

        means = {name: mean_of(column(name)) for name in self._averaged}
        return means | {name: ratio_of(*map(column, pair)) for name, pair in self._ratios.items()}

    @property
    @abstractmethod
    def findings(self) -> list[str]:
        """What matters, in plain sentences."""

    @property
    def verdict(self) -> str:
        """What the findings come to, if the game judges that."""
        return ""

    @property
    def games(self) -> int:
        return len(self._tallies)

    @property
    def wins_by_seat(self) -> list[Share]:
        return list(_wins(self._tallies, lambda _, seat: str(seat)).values())

    @property
    def wins_by_color(self) -> dict[str, Share]:
        """Each colour's share of wins, in the games in which it was played."""
        wins = _wins(self._tallies, lambda tally, seat: tally.colors[seat])
        return {color: wins[color] for color in PLAYER_COLORS if color in wins}

    @property
    def wins_by_bot(self) -> dict[str, Share]:
        """Each bot's share of wins in all games, however many seats it had."""
        return _wins(self._tallies, lambda tally, seat: tally.players[seat])

    @property
    def timed_out(self) -> Share:
        """The games that were ended for going on too long."""
        return Share(sum(tally.timed_out for tally in self._tallies), self.games)

    def _header_and_rows(self) -> Iterable[Sequence[Any]]:
        header = ("seed", "bots", "colors", "scores", "winners", "minutes", *self._counted)
        rows = (
            (
                tally.seed,
                ",".join(tally.players),
                ",".join(tally.colors),
                " ".join(map(str, tally.scores)),
                ",".join(tally.colors[seat] for seat in tally.winners),
                round(tally.minutes, 1),
                *(int(getattr(tally, name)) for name in self._counted),
            )
            for tally in self._tallies
        )
        return [header, *rows]

    def __repr__(self) -> str:
        return f"<Balance of {self.games:,} games on {self.board.name!r}, seed {self.seed}>"


@dataclass(frozen=True)
class Referee(Generic[_Tally]):
    """What a contest needs of a game.

    ``play`` takes a seed, the players and their colours. ``color_orders`` lists the ways to
    colour so many seats. ``in_processes`` is for games that hold the GIL.
    """

    play: Callable[[int, list[Player], tuple[str, ...]], _Tally]
    color_orders: Callable[[int], list[tuple[str, ...]]]
    bots: Mapping[str, Chooser[Any]]
    batch_size: int
    in_processes: bool = False


class Schedule:
    """Bots move on a seat from game to game, and each round changes their order and colours."""

    def __init__(self, games: int, skill_games: int | None, seed: int | None) -> None:
        most = _SEEDS_PER_CONTEST // 2
        self._games = whole_number("the number of games", games, 1, most)
        if skill_games is None:
            skill_games = min(self._games // 5, _MOST_SKILL_GAMES_BY_DEFAULT)
        self._duels = whole_number("the number of skill games", skill_games, 0, most)
        self.seed = seed_or_new(seed)

    def run(
        self,
        referee: Referee[_Tally],
        seats: list[Player],
        jobs: int | None,
        progress: Progress | None,
    ) -> tuple[list[_Tally], Share]:
        """The games' tallies, and the planner's wins in the skill games."""
        total = self._games + self._duels
        report = (lambda done, _: progress(done, total)) if progress else None

        def tallies(seats: list[Player], numbers: range) -> list[_Tally]:
            work, size = partial(play_batch, referee, seats, self.seed), referee.batch_size
            batches = run_numbered(work, numbers, size, jobs, report, referee.in_processes)
            return list(chain.from_iterable(batches))

        try:
            main = tallies(seats, range(self._games))
        except PicklingError as error:
            raise InputError("bots: one cannot be copied to other processes; use jobs=1") from error
        duels = tallies(players_of("planner,random", referee.bots), range(self._games, total))
        wins = _wins(duels, lambda tally, seat: tally.players[seat])
        return main, wins.get("planner", Share(0, 0))


def play_batch(
    referee: Referee[_Tally], bots: list[Player], seed: int, numbers: range
) -> list[_Tally]:
    orders, tallies = referee.color_orders(len(bots)), []
    first, *others = bots
    rings = [[first, *order] for order in permutations(others)]  # Neighbours matter too.
    shifts = len(bots) if any(bot != first for bot in others) else 1
    for number in numbers:
        round_, shift = divmod(number, shifts)
        lap, order = divmod(round_, len(orders))
        ring = rings[(lap + order) % len(rings)]
        seats = ring[shift:] + ring[:shift]
        tallies.append(referee.play(seed * _SEEDS_PER_CONTEST + number, seats, orders[order]))
    return tallies


def _wins(tallies: Sequence[BaseTally], group: Callable[[BaseTally, int], str]) -> dict[str, Share]:
    """For each group of seats, its wins in the games that it was in."""
    twelfths: Counter[str] = Counter()  # whole, however a win is shared
    played: Counter[str] = Counter()
    for tally in tallies:
        played.update(dict.fromkeys((group(tally, s) for s in range(len(tally.colors))), 1))
        for seat in tally.winners:
            twelfths[group(tally, seat)] += 12 // len(tally.winners)
    return {
        name: Share(twelfths[name] / 12 if twelfths[name] % 12 else twelfths[name] // 12, total)
        for name, total in played.items()
    }
