"""Is the race on this board fair, and how long is it? Many bot games tell."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING

from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.wording import counted, listed
from murmel_sim.common.stats.intervals import Mean, mean_of
from murmel_sim.common.tabletop.contest import Contest, Referee, Schedule
from murmel_sim.common.tabletop.findings import findings_around
from murmel_sim.common.tabletop.players import Player, colors_typed, players_of, seat_count, seated
from murmel_sim.common.tabletop.record import extended
from rotar.board.board import Board, track_of
from rotar.game.bots import BOTS, Bot
from rotar.game.record import MOST_STEPS, Game, begun_by
from rotar.game.state import new_game
from rotar.study.game_tally import Tally, tally_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BATCH_SIZE = 40


class Balance(Contest[Board, Tally]):
    """The result of `balance`. The first seat is the one that begins."""

    _averaged = ("rolls", "turns", "minutes", "captures", "lucky_rings", "lead_changes")
    _counted = (
        *("turns", "rolls", "idle_turns", "choices", "rolls_in_circles", "captures"),
        *("lucky_rings", "lead_changes", "timed_out"),
    )
    _ratios = MappingProxyType(
        {
            "idle_share": ("idle_turns", "turns"),
            "choice_share": ("choices", "rolls"),
            "circle_share": ("rolls_in_circles", "rolls"),
        }
    )

    @cached_property
    def stops(self) -> dict[str, Mean]:
        """For each shared field, the moves in a game that end there."""
        return self._by_field("stops_at")

    @cached_property
    def captures(self) -> dict[str, Mean]:
        """For each shared field, the pieces in a game that are captured there."""
        return self._by_field("captures_at")

    @property
    def findings(self) -> list[str]:
        return findings_around(self, _findings(self))

    def plot(self, ax: "Axes | None" = None, *, heat: str = "stops") -> "Axes":
        """Draw the heat maps and charts; on given Axes, the map of stops or of captures alone."""
        from rotar.render.reports import plot_balance

        return plot_balance(self, ax, heat)

    def _page(self) -> str:
        from rotar.render.reports import balance_report

        return balance_report(self).page()

    def _by_field(self, name: str) -> dict[str, Mean]:
        columns = zip(*(getattr(tally, name) for tally in self._tallies), strict=True)
        return dict(zip(self.board.fields, map(mean_of, columns), strict=True))


def balance(
    board: Board,
    games: int = 1000,
    *,
    bots: str | Bot | Iterable[str | Bot] = "greedy",
    players: int | None = None,
    colors: Iterable[str] | None = None,
    skill_games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Balance:
    """Play many games. Bots move on a seat from game to game, and the colours begin in turn.

    There are as many ``players`` as bots or colours; a single bot plays every colour. ``colors``
    say where the players sit, as ``red,blue`` does for two neighbours.

    >>> from rotar import load_board
    >>> result = balance(load_board(), 8, players=2, skill_games=0, seed=7)
    >>> sum(share.count for share in result.wins_by_seat)
    8
    """
    schedule, ring = Schedule(games, skill_games, seed), list(track_of(board).homes)
    named, chosen = players_of(bots, BOTS), colors_typed(colors)
    if players is None and len(named) == 1 and len(chosen) < 2:
        players = len(ring)
    seating = new_game(board, seat_count(players, chosen, named), colors=chosen).colors
    seats = seated(named, len(seating))
    orders = partial(_color_orders, board, seating)
    referee = Referee(partial(_play, board), orders, BOTS, _BATCH_SIZE, in_processes=True)
    tallies, skill = schedule.run(referee, seats, jobs, progress)
    return Balance(board, schedule.seed, tuple(s.name for s in seats), skill, _tallies=tallies)


def _play(board: Board, seed: int, seats: list[Player], colors: tuple[str, ...]) -> Tally:
    game = begun_by(colors[0], Game._begun(board, seed, [seat.name for seat in seats], colors))
    return tally_of(extended(game, game._further_steps([seat.choose for seat in seats])))


def _color_orders(board: Board, seating: tuple[str, ...], seats: int) -> list[tuple[str, ...]]:
    """In the order of play. Each colour begins in turn. ``seats`` may be the skill games' two."""
    colors = seating if len(seating) == seats else new_game(board, seats).colors
    ring = tuple(color for color in track_of(board).homes if color in colors)
    return [ring[first:] + ring[:first] for first in range(seats)]


def _findings(result: Balance) -> Iterator[str]:
    means, minutes = result.means, round(result.means["minutes"].value)
    yield (
        f"a game takes {'over ' * bool(result.timed_out.count)}"
        f"{means['rolls']:,.0f} rolls in {means['turns']:,.0f} turns, or an estimated "
        f"{counted(minutes, 'minute')}; the longest took {max(t.rolls for t in result._tallies):,}"
        " rolls"
    )
    if result.timed_out.count:
        yield (
            f"captures undo so much progress that {result.timed_out} of games were broken off "
            f"after {MOST_STEPS:,} rolls and moves, and given to whoever had most pieces home"
        )
    yield (
        f"{means['choice_share']:.0%} of rolls offer a choice, {means['circle_share']:.0%} move a "
        f"piece that is caught in a barrier circle, and in {means['idle_share']:.0%} of turns "
        "nothing moves"
    )
    yield (
        f"a game has on average {means['captures']:.1f} captures, {means['lucky_rings']:.1f} moves "
        f"onto lucky rings and {means['lead_changes']:.1f} changes of who has most pieces home"
    )
    if means["captures"].value:
        by_kind: dict[str, float] = {}
        for field, mean in result.captures.items():
            by_kind[field[1:]] = by_kind.get(field[1:], 0) + mean.value / means["captures"].value
        worst = sorted((kind for kind in by_kind if by_kind[kind]), key=lambda k: -by_kind[k])[:3]
        places = listed(f"{kind} ({by_kind[kind]:.0%})" for kind in worst)
        yield f"over all sectors, the fields with most captures were {places}"
