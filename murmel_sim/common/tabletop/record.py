"""A game, as everything that has happened in it. Each game's subclass adds its rules."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from murmel_sim.common.drawing.showing import ShownInPlayer
from murmel_sim.common.files.arguments import seed_or_new, whole_number
from murmel_sim.common.files.board_base import CheckedBoard
from murmel_sim.common.tabletop.players import colors_typed, players_of, seat_count, seated
from murmel_sim.common.tabletop.protocol import Chooser, State

if TYPE_CHECKING:
    from murmel_sim.common.drawing.scene import Scene

BoardT = TypeVar("BoardT", bound=CheckedBoard[Any])
StateT = TypeVar("StateT", bound=State)
ActionT = TypeVar("ActionT")


@dataclass(frozen=True, eq=False, repr=False)
class Record(ShownInPlayer, ABC, Generic[BoardT, StateT, ActionT]):
    """``actions[i]`` leads from ``states[i]`` to ``states[i + 1]``.

    ``players`` has a name for each seat: human, or a bot's. Methods with an underscore are for
    the commands and the studio, and are no part of the API.
    """

    seed: int
    players: tuple[str, ...]
    states: tuple[StateT, ...]
    actions: tuple[ActionT, ...] = ()

    _board_class: ClassVar[type[CheckedBoard[Any]]]
    _bots: ClassVar[Mapping[str, Chooser[Any]]]
    _save_format: ClassVar[int]
    _saved_classes: ClassVar[Sequence[type]]  # the actions, and the records within them

    @property
    def state(self) -> StateT:
        """The latest position."""
        return self.states[-1]

    @property
    def board(self) -> BoardT:
        board: BoardT = self.state.board
        return board

    @property
    def commentary(self) -> list[str]:
        return [text for step in steps_of(self) for text in self._narrate(*step)]

    def __repr__(self) -> str:
        now = f"turn {self.state.turn}: {standing(self.state)}"
        return f"<Game on {self.board.name!r}, seed {self.seed}, {now}>"

    @staticmethod
    def _migrate(save: dict[str, Any]) -> None:
        """Bring a save's data up to date. It is not checked yet, so anything may be in it."""

    @staticmethod
    @abstractmethod
    def _first_state(board: BoardT, players: int, *, colors: Sequence[str]) -> StateT: ...

    @abstractmethod
    def _further_steps(
        self, players: Sequence[Chooser[StateT]]
    ) -> Iterator[tuple[ActionT, StateT]]:
        """Play on. A resumed game goes on as it would have."""

    @staticmethod
    @abstractmethod
    def _narrate(before: StateT, action: ActionT, after: StateT) -> list[str]: ...

    @abstractmethod
    def _aim(self) -> str:
        """What it takes to win."""

    @staticmethod
    @abstractmethod
    def _result(state: StateT) -> str:
        """Who has won, and how."""

    @abstractmethod
    def _scene(self, steps: range | None = None) -> "Scene":
        """What happened in those steps; by default, in all."""

    @classmethod
    def _begun(
        cls, board: BoardT, seed: int, players: Sequence[str], colors: Sequence[str]
    ) -> Self:
        """A game in which nothing has happened yet."""
        state = cls._first_state(board, len(players), colors=colors)
        return cls(seed, tuple(players), (state,))

    @classmethod
    def _among_bots(
        cls,
        board: BoardT,
        bots: str | Chooser[StateT] | Iterable[str | Chooser[StateT]],
        players: int | None,
        colors: Iterable[str] | None,
        seed: int | None,
    ) -> tuple[Self, list[Chooser[StateT]]]:
        """A new game from the arguments of `play`, and the bot in each seat."""
        named, chosen = players_of(bots, cls._bots), colors_typed(colors)
        seats = seated(named, seat_count(players, chosen, named))
        game = cls._begun(board, seed_or_new(seed), [seat.name for seat in seats], chosen)
        return game, [seat.choose for seat in seats]


AnyRecord = Record[Any, Any, Any]
RecordT = TypeVar("RecordT", bound=AnyRecord)


def steps_of(game: Record[Any, StateT, ActionT]) -> Iterator[tuple[StateT, ActionT, StateT]]:
    return zip(game.states, game.actions, game.states[1:], strict=False)


def extended(game: RecordT, steps: Iterable[tuple[Any, Any]]) -> RecordT:
    """The game with further actions, each paired with the position after it."""
    actions, states = list(game.actions), list(game.states)
    for action, state in steps:
        actions.append(action)
        states.append(state)
    return replace(game, states=tuple(states), actions=tuple(actions))


def continues(game: AnyRecord, earlier: AnyRecord) -> bool:
    """Whether the game began as the earlier one did, and has all of its actions."""
    is_same_game = (game.seed, game.states[0]) == (earlier.seed, earlier.states[0])
    return is_same_game and game.actions[: len(earlier.actions)] == earlier.actions


def begins_turn(game: AnyRecord, step: int) -> bool:
    return step == 0 or game.states[step - 1].turn != game.states[step].turn


def game_title(game: AnyRecord) -> str:
    return f"A game of {len(game.players)} players, seed {game.seed}"


def standing(state: State) -> str:
    return ", ".join(map("{} {}".format, state.colors, state.scores))


def steps_in_turns(game: AnyRecord, turns: tuple[int, int]) -> range:
    """The steps from the first of these turns to the last."""
    first = whole_number("the first turn", turns[0], 1, game.state.turn)
    last, turn_of = whole_number("the last turn", turns[1], first), [s.turn for s in game.states]
    return range(turn_of.index(first), min(bisect_right(turn_of, last), len(game.actions)))
