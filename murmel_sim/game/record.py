"""A game of Murmel7, and how it is played on."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from random import Random
from typing import TYPE_CHECKING, Any, get_args

from murmel_sim.board.board import Board
from murmel_sim.common.files.columns import TabularByRows
from murmel_sim.common.files.wording import counted
from murmel_sim.common.tabletop.protocol import play_out
from murmel_sim.common.tabletop.record import Record, extended, steps_of
from murmel_sim.common.tabletop.saves import load_save
from murmel_sim.game.actions import Action, Path, Swing
from murmel_sim.game.bots import BOTS, Bot
from murmel_sim.game.chance import draw_chance, flown_landing, roll
from murmel_sim.game.commentary import narrate, result
from murmel_sim.game.flight_log import flights_in
from murmel_sim.game.state import GameState, new_game
from murmel_sim.physics.game_flight import Rest
from murmel_sim.physics.record.events import Event

if TYPE_CHECKING:
    from murmel_sim.common.drawing.scene import Scene

# The keys that format 1 has gained, with the values that games had without them. These never follow
# a default that changes, as a game goes on with the board that it began on.
_ADDED_TO_BOARDS: dict[str, dict[str, object]] = {
    "marble": {"mass": 5.4},
    "wall": {"roughness": 0},
    "edges": {"rim": 0, "tip": 0},
    "lift": {"rise": 0, "slope": 0, "play": 0, "seconds": 0.15, "seconds_spread": 0.03},
    "defaults": {"release": "flick"},
    "stock": {"sheet": 3, "kerf": 0.15, "bed": [220, 220]},
}


class Game(Record[Board, GameState, Action], TabularByRows):
    """Everything that has happened: ``actions[i]`` leads from ``states[i]`` to the next."""

    _board_class, _bots, _save_format = Board, BOTS, 1
    _saved_classes = (*get_args(Action), Path, Rest, Swing, *Event.__subclasses__())
    _first_state = staticmethod(new_game)
    _narrate, _result = staticmethod(narrate), staticmethod(result)

    @staticmethod
    def _migrate(save: dict[str, Any]) -> None:
        board, actions = save.get("board"), save.get("actions")
        for group, added in _ADDED_TO_BOARDS.items():
            if isinstance(board, dict) and isinstance(saved := board.get(group, {}), dict):
                board[group] = added | saved
        for action in actions if isinstance(actions, list) else ():
            if isinstance(action, dict) and action.get("type") == "Landing":
                action.setdefault("levers", [])
                for event in events if isinstance(events := action.get("events"), list) else ():
                    if isinstance(event, dict) and event.get("type") == "Launched":
                        event.setdefault("lean", [0, 0])

    def _further_steps(
        self, players: Sequence[Bot], paths: bool = True
    ) -> Iterator[tuple[Action, GameState]]:
        bots = [partial(_choice_of, player) for player in players]
        rngs = ((rng, rng) for rng in rngs_of_steps(self.seed, len(self.actions)))
        return play_out(self.state, bots, partial(draw_chance, paths=paths), rngs)

    def _header_and_rows(self) -> Iterable[Sequence[Any]]:
        yield ("turn", "seat", "start", "place", "carried_over", "pushed", "points")
        for f in flights_in(steps_of(self)):
            yield (f.turn, f.seat, f.start, f.end.place or "", f.carried_over, f.pushed, f.points)

    def _aim(self) -> str:
        return f"{counted(self.board.rules.points_to_win, 'point')} to win"

    def _scene(self, steps: range | None = None) -> "Scene":
        from murmel_sim.render.scenes.game import game_scene

        return game_scene(self, range(len(self.actions)) if steps is None else steps)


def rngs_of_steps(seed: int, first: int = 0) -> Iterator[Random]:
    """Each step has random numbers of its own, so a resumed game need draw none again."""
    return (Random(f"{seed}/{step}") for step in count(first))


def trusted_steps(
    state: GameState, bots: Sequence[Bot], seed: int
) -> Iterator[tuple[Action, GameState]]:
    """Play to the end, checking no action. This is for the bundled bots, which make no mistakes."""
    rngs = rngs_of_steps(seed)
    while not state.winners:
        choose = (
            roll if state.phase == "roll" else flown_landing if state.flying else bots[state.seat]
        )
        action = choose(state, next(rngs))
        state = state._after(action)
        yield action, state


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
    game, seats = Game._among_bots(board, bots, players, colors, seed)
    return extended(game, game._further_steps(seats))


def load_game(path: str | os.PathLike[str]) -> Game:
    """Read a saved game, checking each action by the rules. Raises InputError if it cannot."""
    return load_save(Game, path)
