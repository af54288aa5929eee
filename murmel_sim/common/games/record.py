"""A game, as everything that has happened in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from murmel_sim.common.arguments import whole_number
from murmel_sim.common.games.protocol import State

_State = TypeVar("_State", bound=State)


@dataclass(frozen=True, eq=False, repr=False)
class Record(Generic[_State]):
    """``actions[i]`` leads from ``states[i]`` to ``states[i + 1]``.

    ``players`` has a name for each seat: human, or a bot's.
    """

    seed: int
    players: tuple[str, ...]
    states: tuple[_State, ...]
    actions: tuple[Any, ...] = ()

    @property
    def state(self) -> _State:
        """The latest position."""
        return self.states[-1]


_Record = TypeVar("_Record", bound=Record[Any])


def steps_of(game: Record[_State]) -> Iterator[tuple[_State, Any, _State]]:
    return zip(game.states, game.actions, game.states[1:], strict=False)


def extended(game: _Record, steps: Iterable[tuple[Any, Any]]) -> _Record:
    """With further actions, each paired with the position after it."""
    actions, states = list(game.actions), list(game.states)
    for action, state in steps:
        actions.append(action)
        states.append(state)
    return replace(game, states=tuple(states), actions=tuple(actions))


def continues(game: Record[Any], earlier: Record[Any]) -> bool:
    """Whether the game began as the earlier one did, and has all of its actions."""
    is_same_game = (game.seed, game.states[0]) == (earlier.seed, earlier.states[0])
    return is_same_game and game.actions[: len(earlier.actions)] == earlier.actions


def begins_turn(game: Record[Any], step: int) -> bool:
    return step == 0 or game.states[step - 1].turn != game.states[step].turn


def game_title(game: Record[Any]) -> str:
    return f"A game of {len(game.players)} players, seed {game.seed}"


def standing(state: State) -> str:
    return ", ".join(map("{} {}".format, state.colors, state.scores))


def turn_span(game: Record[Any], turns: tuple[int, int] | None) -> tuple[int, int]:
    """The first and the last turn to show."""
    first, last = turns or (1, game.state.turn)
    first = whole_number("the first turn", first, 1, game.state.turn)
    return first, whole_number("the last turn", last, first)
