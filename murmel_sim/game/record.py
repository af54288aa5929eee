"""A game of Murmel7, and how it is played on."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from random import Random
from typing import Any

from murmel_sim.board.board import Board
from murmel_sim.common.arguments import seed_or_new
from murmel_sim.common.games.players import colors_typed, players_of, seat_count, seated
from murmel_sim.common.games.protocol import play_out
from murmel_sim.common.games.record import Record, extended, standing, steps_of
from murmel_sim.game.actions import Action
from murmel_sim.game.bots import BOTS, Bot
from murmel_sim.game.chance import draw_chance
from murmel_sim.game.commentary import narrate
from murmel_sim.game.state import GameState, new_game


class Game(Record[GameState]):
    """Everything that has happened: ``actions[i]`` leads from ``states[i]`` to the next."""

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def commentary(self) -> list[str]:
        return [text for step in steps_of(self) for text in narrate(*step)]

    def _repr_html_(self) -> str:
        from murmel_sim.common.drawing.player import notebook_player
        from murmel_sim.render.game_scene import game_scene

        return notebook_player(game_scene(self))

    def __repr__(self) -> str:
        now = f"turn {self.state.turn}: {standing(self.state)}"
        return f"<Game on {self.board.name!r}, seed {self.seed}, {now}>"


def begin(board: Board, seed: int, players: tuple[str, ...], colors: Sequence[str]) -> Game:
    """A game without any rolls."""
    return Game(seed, players, (new_game(board, len(players), colors=colors),))


def further_steps(
    game: Game, players: Sequence[Bot], paths: bool = True
) -> Iterator[tuple[Action, GameState]]:
    """Each step has random numbers of its own, so a resumed game goes on as it would have."""
    rngs = (Random(f"{game.seed}/{step}") for step in count(len(game.actions)))
    chance = partial(draw_chance, paths=paths)
    bots = [partial(_choice_of, player) for player in players]
    return play_out(game.state, bots, chance, ((rng, rng) for rng in rngs))


def _choice_of(player: Bot, state: GameState, rng: Random) -> Any:
    """The game's own action: an equal one may hold, say, NumPy's numbers, which cannot be saved."""
    action, legal = player(state, rng), state.legal_actions()
    return legal[legal.index(action)] if action in legal else action


def play(
    board: Board,
    bots: str | Bot | Iterable[str | Bot] = "greedy",
    *,
    players: int | None = None,
    colors: Iterable[str] | None = None,
    seed: int | None = None,
) -> Game:
    """Let bots play a whole game. Each is a name, or a function from state and rng to an action.

    With more ``players`` than bots, the bots repeat.

    >>> from murmel_sim import load_board
    >>> game = play(load_board("murmel7"), ["greedy", "random"], seed=7)
    >>> game.state.scores[game.state.winners[0]] >= 7
    True
    """
    named, chosen = players_of(bots, BOTS), colors_typed(colors)
    seats = seated(named, seat_count(players, chosen, named))
    game = begin(board, seed_or_new(seed), tuple(seat.name for seat in seats), chosen)
    return extended(game, further_steps(game, [seat.choose for seat in seats]))
