"""What a turn-based game with dice offers, and the loop that plays one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import Any, Protocol, Self, TypeVar

from murmel_sim.common.files.problems import InputError


class State(Protocol):
    """A position that never changes. At a chance step no player acts, and no action is listed."""

    @property
    def board(self) -> Any: ...

    @property
    def colors(self) -> tuple[str, ...]:
        """Each seat's colour."""

    @property
    def scores(self) -> tuple[int, ...]: ...

    @property
    def turn(self) -> int: ...

    @property
    def seat(self) -> int: ...

    @property
    def phase(self) -> str: ...

    @property
    def is_chance(self) -> bool: ...

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won; none until the game is over."""

    def legal_actions(self) -> tuple[Any, ...]: ...

    def apply(self, action: Any) -> Self:
        """The next position. Raises InputError for an action that cannot happen here."""


_State = TypeVar("_State", bound=State)

# A bot, a person, or chance itself: given a position and random numbers, it says what happens.
Chooser = Callable[[_State, Random], Any]


def play_out(
    state: _State,
    players: Sequence[Chooser[_State]],
    chance: Chooser[_State],
    rngs: Iterable[tuple[Random, Random]],
) -> Iterator[tuple[Any, _State]]:
    """Yield each action with the position after it, until the game is over or ``rngs`` run out.

    For each step, ``rngs`` gives the random numbers for chance and for a player. A game keeps the
    two apart, so that a bot can neither see nor use up those of the dice.
    """
    for for_chance, for_player in rngs:
        if state.winners:
            return
        if state.is_chance:
            action = chance(state, for_chance)
        else:
            action = players[state.seat](state, for_player)
        try:
            state = state.apply(action)
        except InputError as error:
            who, example = state.colors[state.seat], state.legal_actions()[:1]
            hint = "".join(f". The bot playing {who} could have chosen {a!r}" for a in example)
            raise InputError(f"{error}{hint}") from None
        yield action, state


def random_bot(state: State, rng: Random) -> Any:
    """Any legal action, each as likely as another."""
    legal = state.legal_actions()
    return legal[int(rng.random() * len(legal))]
