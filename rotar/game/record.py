"""A game of Rotar, and how it is played on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from random import Random

from murmel_sim.common.arguments import seed_or_new
from murmel_sim.common.games.players import HUMAN, colors_typed, players_of, seat_count, seated
from murmel_sim.common.games.protocol import play_out
from murmel_sim.common.games.record import Record, extended, standing, steps_of
from murmel_sim.common.problems import InputError, quote
from murmel_sim.common.wording import listed
from rotar.board.board import Board
from rotar.game.bots import BOTS, Bot
from rotar.game.commentary import narrate
from rotar.game.state import Action, GameState, Lots, draw_chance, new_game

# On a crowded layout, captures can undo progress for ever. Play is then broken off.
MOST_STEPS = 100_000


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
        from rotar.render.game_scene import game_scene

        return notebook_player(game_scene(self))

    def __repr__(self) -> str:
        now = f"turn {self.state.turn}, home: {standing(self.state)}"
        return f"<Rotar game on {self.board.name!r}, seed {self.seed}, {now}>"


def begin(
    board: Board,
    seed: int,
    players: tuple[str, ...],
    colors: Sequence[str],
    first: str | None = None,
) -> Game:
    """A game without any rolls. Lots are still to be drawn, unless a ``first`` colour is given."""
    state = new_game(board, len(players), colors=colors)
    game = Game(seed, players, (state,))
    if first is None:
        return game
    if (color := str(first).strip().casefold()) not in state.colors:
        raise InputError(
            f"first: {quote(first)} does not play; choose {listed(state.colors, 'or')}"
        )
    lots = Lots(state.colors.index(color))
    return extended(game, [(lots, state.apply(lots))])


def further_steps(game: Game, players: Sequence[Bot]) -> Iterator[tuple[Action, GameState]]:
    """A resumed game goes on as it would have: the random numbers so far are drawn again.

    New generators for each step, as in Murmel7, would take longer than the steps themselves.
    """
    lots, dice, for_bots = (Random(f"{game.seed}/{use}") for use in ("lots", "dice", "bots"))
    for state in () if game.state.winners else game.states[:-1]:
        if state.phase == "roll":
            draw_chance(state, dice)
        elif state.phase == "move" and game.players[state.seat] != HUMAN:
            players[state.seat](state, for_bots)
    first = [(lots, for_bots)] if game.state.phase == "lots" else []
    rngs = chain(first, repeat((dice, for_bots), MOST_STEPS))
    return play_out(game.state, players, draw_chance, rngs)


def play(
    board: Board,
    bots: str | Bot | Iterable[str | Bot] = "greedy",
    *,
    players: int | None = None,
    colors: Iterable[str] | None = None,
    first: str | None = None,
    seed: int | None = None,
) -> Game:
    """Let bots play a whole game. Each is a name, or a function from state and rng to a move.

    With more ``players`` than bots, the bots repeat. ``first`` is a colour that begins without
    lots. A game that is not over after 100,000 rolls and moves is returned as it stands.
    """
    named, chosen = players_of(bots, BOTS), colors_typed(colors)
    seats = seated(named, seat_count(players, chosen, named))
    game = begin(board, seed_or_new(seed), tuple(seat.name for seat in seats), chosen, first)
    return extended(game, further_steps(game, [seat.choose for seat in seats]))
