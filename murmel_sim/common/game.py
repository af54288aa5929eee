"""What a turn-based game with dice offers, and the loop that plays one."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, Protocol, Self, TypeVar


class State(Protocol):
    """A position that never changes. At a chance step no player acts, and no action is listed."""

    @property
    def seat(self) -> int: ...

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
    seed: int,
    step: int = 0,
) -> Iterator[tuple[Any, _State]]:
    """Yield each action with the position after it, until the game is over.

    Each step has random numbers of its own. So a game that is resumed at ``step`` goes on as it
    would have, and a bot can neither see nor use up those of the dice.
    """
    while not state.winners:
        choose = chance if state.is_chance else players[state.seat]
        action = choose(state, Random(f"{seed}/{step}"))
        before, state = state, state.apply(action)
        if not before.is_chance:  # An equal action may hold, say, NumPy's numbers: none to save.
            legal = before.legal_actions()
            action = legal[legal.index(action)]
        step += 1
        yield action, state


def random_bot(state: State, rng: Random) -> Any:
    """Any legal action, each as likely as another."""
    return rng.choice(state.legal_actions())
