"""Is the game on this board fair, lively and of the right length? Many bot games tell."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from murmel_sim.board.board import Board
from murmel_sim.common.arguments import seed_or_new, whole_number
from murmel_sim.common.intervals import Mean, Share, mean_of, ratio_of
from murmel_sim.common.parallel import run_batches
from murmel_sim.game.bots import Bot, Player, players_of, seated
from murmel_sim.game.record import Game, finished
from murmel_sim.game.state import new_game, playable_colors
from murmel_sim.physics.engine import prepare
from murmel_sim.physics.placing import plan_flights
from murmel_sim.study.findings import findings_of
from murmel_sim.study.game_tally import Tally, tally_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_GAMES = 1_000_000
_MOST_SKILL_GAMES_BY_DEFAULT = 200
_BATCH_SIZE = 4
# What `Balance.means` holds, beside two shares of turns.
_AVERAGED = (
    "turns",
    "minutes",
    "flights",
    "pushes",
    "black_hole_visits",
    "exchanges",
    "lead_changes",
    "taps",
    "lost_marbles",
)


@dataclass(frozen=True, eq=False, repr=False)
class Balance:
    """The result of `balance`. A shared win is split among its winners.

    ``skill`` is the planner's share of wins against the random bot, in further games of two.
    """

    board: Board
    seed: int
    bots: tuple[str, ...]
    skill: Share
    _tallies: Sequence[Tally] = field(kw_only=True)

    @property
    def games(self) -> int:
        return len(self._tallies)

    @property
    def wins_by_seat(self) -> list[Share]:
        return list(_wins(self._tallies, lambda _, seat: str(seat)).values())

    @property
    def wins_by_color(self) -> dict[str, Share]:
        """Of the games in which the colour was played."""
        wins = _wins(self._tallies, lambda tally, seat: tally.colors[seat])
        return {color: wins[color] for color in playable_colors(self.board) if color in wins}

    @property
    def wins_by_bot(self) -> dict[str, Share]:
        """Of all games, however many seats the bot had."""
        return _wins(self._tallies, lambda tally, seat: tally.players[seat])

    @property
    def means(self) -> dict[str, Mean]:
        """Figures for a game. The shares are of the turns of all games."""
        tallies = self._tallies
        means = {name: mean_of([getattr(t, name) for t in tallies]) for name in _AVERAGED}
        turns = [t.turns for t in tallies]
        means["idle_share"] = ratio_of([t.idle_turns for t in tallies], turns)
        means["no_start_share"] = ratio_of([t.turns_without_start for t in tallies], turns)
        return means

    @property
    def chains(self) -> dict[int, Share]:
        """For each length, the chains of so many starts."""
        counts = Counter(length for tally in self._tallies for length in tally.chains)
        lengths = range(1, max(counts, default=0) + 1)
        return {length: Share(counts[length], counts.total()) for length in lengths}

    @property
    def stranded(self) -> Share:
        """The games in which a player began a turn with nothing left that could ever start."""
        return Share(sum(tally.stranded for tally in self._tallies), self.games)

    @property
    def timed_out(self) -> Share:
        """The games that were ended for too many rounds without a point."""
        return Share(sum(tally.timed_out for tally in self._tallies), self.games)

    @property
    def findings(self) -> list[str]:
        """What matters, in plain sentences."""
        return findings_of(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the report's charts; on given Axes, only the wins by seat and colour."""
        from murmel_sim.render.balance_plot import plot_balance

        return plot_balance(self, ax)

    def _repr_html_(self) -> str:
        from murmel_sim.render.balance_report import notebook_report

        return notebook_report(self)

    def __repr__(self) -> str:
        return f"<Balance of {self.games:,} games on {self.board.name!r}, seed {self.seed}>"


def balance(
    board: Board,
    games: int = 1000,
    *,
    bots: str | Bot | Iterable[str | Bot] = "greedy",
    players: int | None = None,
    skill_games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Balance:
    """Play many games. Bots move on a seat from game to game, and colours go through every order.

    There are as many ``players`` as bots; a single bot plays in every seat that the board has.
    ``skill_games`` are a fifth as many by default, and at most 200.

    >>> from murmel_sim import load_board
    >>> result = balance(load_board("murmel7"), 8, players=2, skill_games=0, seed=7)
    >>> sum(share.count for share in result.wins_by_seat)
    8
    """
    count = whole_number("the number of games", games, 1, _MOST_GAMES // 2)
    if skill_games is None:
        skill_games = min(count // 5, _MOST_SKILL_GAMES_BY_DEFAULT)
    duels = whole_number("the number of skill games", skill_games, 0, _MOST_GAMES // 2)
    seed = seed_or_new(seed)
    experiment, named = plan_flights(board, None, None, seed), players_of(bots)
    if players is None:
        players = len(named) if len(named) > 1 else max(len(playable_colors(board)), 2)
    seats = seated(named, len(new_game(board, players).colors))
    prepare(experiment)

    def tallies(seats: list[Player], numbers: range) -> list[Tally]:
        batches = [numbers[k : k + _BATCH_SIZE] for k in range(0, len(numbers), _BATCH_SIZE)]
        results: list[Tally] = []
        for some in run_batches(partial(_play_batch, board, seats, seed), batches, jobs):
            results += some
            if progress:
                progress(numbers.start + len(results), count + duels)
        return results

    if progress:
        progress(0, count + duels)
    main = tallies(seats, range(count))
    skill = tallies(players_of(["planner", "random"]), range(count, count + duels))
    planner_wins = _wins(skill, lambda tally, seat: tally.players[seat]).get("planner", Share(0, 0))
    return Balance(board, seed, tuple(seat.name for seat in seats), planner_wins, _tallies=main)


def _play_batch(board: Board, bots: list[Player], seed: int, numbers: range) -> list[Tally]:
    orders, tallies = _color_orders(board), []
    seatings = next(k for k in range(1, len(bots) + 1) if bots[k:] + bots[:k] == bots)
    for number in numbers:
        order, shift = divmod(number, seatings)
        seats = bots[shift:] + bots[:shift]
        state = new_game(board, colors=orders[order % len(orders)][: len(seats)])
        game = Game(seed * _MOST_GAMES + number, tuple(seat.name for seat in seats), (state,))
        tallies.append(tally_of(finished(game, [seat.choose for seat in seats], paths=False)))
    return tallies


def _color_orders(board: Board) -> list[tuple[str, ...]]:
    """Each order is followed by its rotations, so that a short run is even too."""
    first, *others = playable_colors(board)
    rings = [(first, *order) for order in permutations(others)]
    return [ring[k:] + ring[:k] for ring in rings for k in range(len(ring))]


def _wins(tallies: Sequence[Tally], group: Callable[[Tally, int], str]) -> dict[str, Share]:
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
