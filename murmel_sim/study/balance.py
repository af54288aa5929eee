"""Is the game on this board fair, lively and of the right length? Many bot games tell."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import permutations
from types import MappingProxyType
from typing import TYPE_CHECKING

from murmel_sim.board.board import Board, expect_board
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.tabletop.contest import Contest, Referee, Schedule
from murmel_sim.common.tabletop.findings import Finding
from murmel_sim.common.tabletop.players import Player, players_of, seated
from murmel_sim.common.tabletop.record import extended
from murmel_sim.game.bots import BOTS, Bot
from murmel_sim.game.like_boards import first_like
from murmel_sim.game.record import Game, trusted_steps
from murmel_sim.game.state import new_game, playable_colors
from murmel_sim.physics.experiment import prepare
from murmel_sim.physics.placing import plan_flights
from murmel_sim.study.findings import findings_of, verdict_of
from murmel_sim.study.game_stops import GameStops, stops_in
from murmel_sim.study.game_tally import Tally, tally_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BATCH_SIZE, _BATCH_SIZE_IN_PROCESSES = 4, 10
# Threads wait for each other whenever Python runs, but a process takes seconds to start.
_GAMES_WORTH_PROCESSES = 500


class Balance(Contest[Board, Tally]):
    """The result of `balance`."""

    _averaged = (
        *("turns", "minutes", "flights", "pushes", "black_hole_visits"),
        *("exchanges", "lead_changes", "taps", "lost_marbles"),
    )
    _counted = (
        *("turns", "idle_turns", "turns_without_start", *_averaged[2:]),
        *("stranded", "timed_out"),
    )
    _ratios = MappingProxyType(
        {
            "idle_share": ("idle_turns", "turns"),
            "no_start_share": ("turns_without_start", "turns"),
        }
    )

    @property
    def chains(self) -> dict[int, Share]:
        """The share of chains that have each number of starts."""
        counts = Counter(length for tally in self._tallies for length in tally.chains)
        lengths = range(1, max(counts, default=0) + 1)
        return {length: Share(counts[length], counts.total()) for length in lengths}

    @property
    def stranded(self) -> Share:
        """The games in which a player began a turn with nothing left that could ever start."""
        return Share(sum(tally.stranded for tally in self._tallies), self.games)

    @cached_property
    def stops(self) -> GameStops:
        """Where the started marble stopped, in every flight of these games."""
        return stops_in(self.board, self.seed, self.bots, self._tallies)

    @property
    def findings(self) -> list[str]:
        """Faults come first, the worst at the top, each with its cause and what to try."""
        return [finding.text for finding in self._findings]

    @property
    def verdict(self) -> str:
        return verdict_of(self._findings, self.games)

    @cached_property
    def _findings(self) -> list[Finding]:
        return findings_of(self, self.stops, self.chains, self.stranded)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the report's charts; on given Axes, only the wins by seat and colour."""
        from murmel_sim.render.plots.balance import plot_balance

        return plot_balance(self, ax)

    def _page(self) -> str:
        from murmel_sim.render.plots.balance import balance_report

        return balance_report(self).page()


def balance(
    board: Board,
    games: int = 1000,
    *,
    bots: str | Bot | Iterable[str | Bot] = "greedy",
    players: int | None = None,
    skill_games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Balance:
    """Play many games. Bots move on a seat from game to game, and colours go through every order.

    There are as many ``players`` as bots; a single bot plays in every seat that the board has.
    ``skill_games`` are a fifth as many by default, and at most 200.

    >>> from murmel_sim import load_board
    >>> result = balance(load_board("murmel7"), 8, players=2, skill_games=0, seed=7)
    >>> sum(share.count for share in result.wins_by_seat)
    8
    """
    schedule, seats = Schedule(games, skill_games, seed), seats_for(board, bots, players)
    # A user's bot stays in this process: it may keep notes, or be impossible to copy.
    in_processes = games >= _GAMES_WORTH_PROCESSES and are_bundled(seats)
    tallies, skill = schedule.run(referee_for(board, in_processes), seats, jobs, progress)
    return Balance(board, schedule.seed, tuple(s.name for s in seats), skill, _tallies=tallies)


def referee_for(board: Board, in_processes: bool = False) -> Referee[Tally]:
    batch_size = _BATCH_SIZE_IN_PROCESSES if in_processes else _BATCH_SIZE
    orders = partial(color_orders, board)
    return Referee(partial(_play, board), orders, BOTS, batch_size, in_processes)


def seats_for(
    board: Board, bots: str | Bot | Iterable[str | Bot], players: int | None
) -> list[Player]:
    """Return a bot for each seat, once the board is known to be playable."""
    named = players_of(bots, BOTS)
    expect_board(board)
    experiment = plan_flights(first_like(board), None, None, seed=0)
    if players is None:
        players = len(named) if len(named) > 1 else max(len(playable_colors(board)), 2)
    seats = seated(named, len(new_game(board, players).colors))
    prepare(experiment)
    return seats


def are_bundled(seats: list[Player]) -> bool:
    return all(seat.choose in BOTS.values() for seat in seats)


def _play(board: Board, seed: int, seats: list[Player], colors: tuple[str, ...]) -> Tally:
    game = Game._begun(board, seed, [seat.name for seat in seats], colors)
    bots = [seat.choose for seat in seats]
    if are_bundled(seats):
        steps = trusted_steps(game.state, bots, seed)
    else:
        steps = game._further_steps(bots, paths=False)
    return tally_of(extended(game, steps))


def color_orders(board: Board, seats: int) -> list[tuple[str, ...]]:
    """Return all orders of colours, each followed by its rotations to keep short runs even."""
    first, *others = playable_colors(board)
    rings = [(first, *order) for order in permutations(others)]
    return [(ring[k:] + ring[:k])[:seats] for ring in rings for k in range(len(ring))]
