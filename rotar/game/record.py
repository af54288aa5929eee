"""A game of Rotar, and how it is played on."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from random import Random
from typing import TYPE_CHECKING, get_args

from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.common.files.wording import counted, listed
from murmel_sim.common.tabletop.players import HUMAN
from murmel_sim.common.tabletop.protocol import play_out
from murmel_sim.common.tabletop.record import Record, RecordT, extended
from murmel_sim.common.tabletop.saves import load_save
from rotar.board.board import Board
from rotar.game.bots import BOTS, Bot
from rotar.game.commentary import narrate, result
from rotar.game.state import Action, GameState, Lots, draw_chance, new_game

if TYPE_CHECKING:
    from murmel_sim.common.drawing.scene import Scene

# On a crowded layout, captures can undo progress for ever. Play is then broken off.
MOST_STEPS = 100_000


class Game(Record[Board, GameState, Action]):
    """Everything that has happened: ``actions[i]`` leads from ``states[i]`` to the next."""

    _board_class, _bots, _save_format, _saved_classes = Board, BOTS, 1, get_args(Action)
    _first_state = staticmethod(new_game)
    _narrate, _result = staticmethod(narrate), staticmethod(result)

    def _further_steps(self, players: Sequence[Bot]) -> Iterator[tuple[Action, GameState]]:
        # The numbers so far are drawn again. A generator for each step would be slower than it.
        lots, dice, for_bots = (Random(f"{self.seed}/{use}") for use in ("lots", "dice", "bots"))
        for state in () if self.state.winners else self.states[:-1]:
            if state.phase == "roll":
                draw_chance(state, dice)
            elif state.phase == "move" and self.players[state.seat] != HUMAN:
                players[state.seat](state, for_bots)
        first = [(lots, for_bots)] if self.state.phase == "lots" else []
        rngs = chain(first, repeat((dice, for_bots), MOST_STEPS))
        return play_out(self.state, players, draw_chance, rngs)

    def _aim(self) -> str:
        return f"Bring {counted(self.board.pieces, 'piece')} home to win"

    def _scene(self, steps: range | None = None) -> "Scene":
        from rotar.render.game_scene import game_scene

        return game_scene(self, range(len(self.actions)) if steps is None else steps)


def begun_by(first: str | None, game: RecordT) -> RecordT:
    """A new game in which that colour begins. Without one, lots are still to be drawn."""
    if first is None:
        return game
    if (color := str(first).strip().casefold()) not in (colors := game.state.colors):
        raise InputError(f"first: {quote(first)} does not play; choose {listed(colors, 'or')}")
    lots = Lots(colors.index(color))
    return extended(game, [(lots, game.state.apply(lots))])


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
    game, seats = Game._among_bots(board, bots, players, colors, seed)
    game = begun_by(first, game)
    return extended(game, game._further_steps(seats))


def load_game(path: str | os.PathLike[str]) -> Game:
    """Read a saved game, checking each action by the rules. Raises InputError if it cannot."""
    return load_save(Game, path)
