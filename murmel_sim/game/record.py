"""A game, as everything that has happened in it."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from murmel_sim.board.board import Board
from murmel_sim.common.arguments import seed_or_new, words
from murmel_sim.common.game import play_out
from murmel_sim.game.actions import Action
from murmel_sim.game.bots import Bot, players_of, seated
from murmel_sim.game.chance import draw_chance
from murmel_sim.game.commentary import narrate
from murmel_sim.game.state import GameState, new_game

Step = tuple[GameState, Action, GameState]


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """``actions[i]`` leads from ``states[i]`` to ``states[i + 1]``.

    ``players`` has a name for each seat: human, or a bot's.
    """

    seed: int
    players: tuple[str, ...]
    states: tuple[GameState, ...]
    actions: tuple[Action, ...] = ()

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def state(self) -> GameState:
        """The latest position."""
        return self.states[-1]

    @property
    def commentary(self) -> list[str]:
        return [text for step in steps_of(self) for text in narrate(*step)]

    def _repr_html_(self) -> str:
        from murmel_sim.render.game_scene import game_scene
        from murmel_sim.render.player import notebook_player

        return notebook_player(game_scene(self))

    def __repr__(self) -> str:
        scores = ", ".join(map("{} {}".format, self.state.colors, self.state.scores))
        return f"<Game on {self.board.name!r}, seed {self.seed}, turn {self.state.turn}: {scores}>"


def steps_of(game: Game) -> Iterator[Step]:
    return zip(game.states, game.actions, game.states[1:], strict=False)


def played_on(game: Game, players: Sequence[Bot], paths: bool = True) -> Iterator[Game]:
    """The game after each further action."""
    chance = partial(draw_chance, paths=paths)
    for action, state in play_out(game.state, players, chance, game.seed, len(game.actions)):
        game = replace(game, states=(*game.states, state), actions=(*game.actions, action))
        yield game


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
    named = players_of(bots)
    colors = words(colors) if isinstance(colors, str) else list(colors or ())
    seat_count = max(len(named), len(colors), 2) if players is None else players
    state = new_game(board, seat_count, colors=colors)
    seats = seated(named, len(state.colors))
    game = Game(seed_or_new(seed), tuple(seat.name for seat in seats), (state,))
    return finished(game, [seat.choose for seat in seats], paths=True)


def finished(game: Game, players: Sequence[Bot], paths: bool) -> Game:
    return deque(chain([game], played_on(game, players, paths)), maxlen=1)[0]
