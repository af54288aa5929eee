"""Many games whose flights are drawn from the library. They guide a search, and judge nothing."""

from collections.abc import Iterable
from functools import partial
from itertools import repeat
from random import Random

from murmel_sim.board.board import Board
from murmel_sim.common.files.arguments import whole_number
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.tabletop.contest import Referee, Schedule
from murmel_sim.common.tabletop.players import Player
from murmel_sim.common.tabletop.record import extended
from murmel_sim.game.bots import BOTS
from murmel_sim.game.library import THROWS, library_of
from murmel_sim.game.record import Game, trusted_steps
from murmel_sim.study.balance import Balance, are_bundled, color_orders, seats_for
from murmel_sim.study.game_tally import Tally, tally_of

_BATCH_SIZE = 25


def drawn_balance(
    board: Board,
    games: int,
    *,
    bots: str | Iterable[str] = "greedy",
    players: int | None = None,
    throws: int = THROWS,
    seed: int | None = None,
    jobs: int | None = None,
) -> Balance:
    """As `balance`, without skill games. With fewer ``throws``, the library is full sooner.

    The intervals allow for the number of games, but not for the library's own error.
    """
    schedule, seats = Schedule(games, 0, seed), seats_for(board, bots, players)
    if not are_bundled(seats):
        raise InputError("bots: only the bundled bots can play with the library's flights")
    play = partial(_play, board, whole_number("throws", throws, 1))
    referee = Referee(play, partial(color_orders, board), BOTS, _BATCH_SIZE, in_processes=True)
    tallies, skill = schedule.run(referee, seats, jobs, None)
    return Balance(board, schedule.seed, tuple(s.name for s in seats), skill, _tallies=tallies)


def _play(
    board: Board, throws: int, seed: int, seats: list[Player], colors: tuple[str, ...]
) -> Tally:
    game = Game._begun(board, seed, [seat.name for seat in seats], colors)
    bots, land = [seat.choose for seat in seats], library_of(board, throws).landing
    # One generator serves the whole game, since seeding another costs as much as a step.
    return tally_of(extended(game, trusted_steps(game.state, bots, land, repeat(Random(seed)))))
