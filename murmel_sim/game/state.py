"""A position in a game of Murmel7, and what each action makes of it. No physics runs here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from murmel_sim.board.board import Board, expect_board
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.common.files.wording import listed
from murmel_sim.common.tabletop.players import PLAYER_COLORS, colors_typed, seat_count
from murmel_sim.game import choices
from murmel_sim.game.actions import (
    Action,
    EndTurn,
    Exchange,
    Keep,
    Landing,
    Launch,
    Open,
    Roll,
    Start,
)
from murmel_sim.game.landing_checks import check_landing
from murmel_sim.game.situation import Marble, Situation

_DUE = {
    "roll": "the dice are to be rolled",
    "keep": "dice are to be kept",
    "act": "it is not among the legal actions",
    "flight": "a marble is in flight",
    "over": "the game is over",
}


@dataclass(frozen=True)
class GameState(Situation):
    """A position, which never changes. Seats count from 0, and turns from 1.

    ``phase`` is roll, keep, act, flight or over. Roll and flight are chance steps.

    >>> from murmel_sim import load_board
    >>> state = new_game(load_board("murmel7")).apply(Roll(("red", "black", "green")))
    >>> state.apply(Keep(("red", "black"))).legal_actions()[0]
    Launch(lane='earth1', special=False, die='red')
    """

    def legal_actions(self) -> tuple[Action, ...]:
        """What the player may do. There are none at a chance step, or when the game is over."""
        return self._legal_actions

    @cached_property
    def _legal_actions(self) -> tuple[Action, ...]:
        if self.phase == "keep":
            return choices.keeps(self.rolled)
        if self.phase == "act":
            dice = self.dice
            return (*choices.starts(self, dice), *choices.exchanges(self, dice), EndTurn())
        return ()

    def apply(self, action: Action) -> "GameState":
        """The position after the action. Raises InputError if the rules forbid it."""
        if self.phase == "roll" and isinstance(action, Roll):
            return self._after_roll(action.faces)
        if self.flying and isinstance(action, Landing):
            return self._after_landing(action, self.marble_of(self.flying))
        if action in (legal := self.legal_actions()):
            match legal[legal.index(action)]:
                case Keep(faces):
                    return replace(self, phase="act", dice=faces)
                case Launch() | Open() as start:
                    return self._after_start(start)
                case Exchange(ramps):
                    return self._after_exchange(ramps)
            return self._after_turn()
        raise InputError(f"turn {self.turn}: {quote(action)} cannot happen; {_DUE[self.phase]}")

    def _after_roll(self, faces: tuple[str, ...]) -> "GameState":
        dice = self.board.rules.dice
        if len(faces) != len(dice) or any(f not in die for f, die in zip(faces, dice, strict=True)):
            raise InputError(f"turn {self.turn}: the dice cannot show {quote(list(faces))}")
        return replace(self, phase="keep", rolled=faces)

    def _after_start(self, start: Start) -> "GameState":
        state = replace(self, phase="flight", flying=start, dice=self._without(start.die))
        if start.die:
            return state
        if isinstance(start, Launch):
            return replace(state, _free_launch=False)
        return replace(state, _free_starts=self._free_starts | {(start.marble, start.ramp)})

    def _after_exchange(self, ramps: tuple[str, str]) -> "GameState":
        return replace(
            self,
            dice=self._without("exchange"),
            exchanged=tuple(used or seat == self.seat for seat, used in enumerate(self.exchanged)),
            _exchanges=(*self._exchanges, ramps),
            _interrupted=self._moved,
        )

    def _without(self, die: str | None) -> tuple[str, ...]:
        dice = list(self.dice)
        if die:
            dice.remove(die)
        return tuple(dice)

    def _after_landing(self, landing: Landing, started: Marble) -> "GameState":
        check_landing(self, landing, started.number)
        marbles, scores, moved = list(self.marbles), list(self.scores), {started.number}
        winners: tuple[int, ...] = ()
        turn_of_last_point = self._turn_of_last_point
        for rest in landing.marbles:
            old = marbles[rest.marble]
            if rest.state == "scored" and rest.place and not winners:  # M17 to M19
                points = old.worth(self.board.milky_way[rest.place].points)
                new = _lifted(old, "scored" if points else "base")
                scores[old.seat] += points
                turn_of_last_point = self.turn if points else turn_of_last_point
                if scores[old.seat] >= self.board.rules.points_to_win:
                    winners = (old.seat,)
            elif rest.place:
                state = "seated" if rest.state == "seated" else "waiting"
                new = replace(old, state=state, place=rest.place, x=rest.x, y=rest.y, z=rest.z)
            else:  # M14
                new = _lifted(old, "base")
            marbles[rest.marble] = new
            if (new.state, new.place) != (old.state, old.place):
                moved.add(rest.marble)
        angles = {**self.levers, **{swing.lever: swing.angle for swing in landing.levers}}
        return replace(
            self,
            marbles=tuple(marbles),
            scores=tuple(scores),
            phase="over" if winners else "act",
            flying=None,
            winners=winners,
            _turn_of_last_point=turn_of_last_point,
            _angles=tuple(angles.items()),
            _moved=self._moved | moved,
            _free_starts=frozenset(s for s in self._free_starts if marbles[s[0]].place),
            _released=frozenset(
                n for n in self._released if marbles[n].place == self.marbles[n].place
            ),
        )

    def _after_turn(self) -> "GameState":
        seats = len(self.colors)
        if self.turn - self._turn_of_last_point >= seats * self.board.rules.idle_rounds:  # M20
            best = (seat for seat in range(seats) if self.scores[seat] == max(self.scores))
            return replace(self, phase="over", dice=(), winners=tuple(best))
        return replace(self, seat=(self.seat + 1) % seats, turn=self.turn + 1)._turn_begun()

    def _turn_begun(self) -> "GameState":
        colors = self.ramp_colors
        held = (m.number for m in self.marbles if m.place and colors.get(m.place) == "black")
        return replace(
            self,
            phase="roll",
            rolled=(),
            dice=(),
            _free_launch=self.board.rules.launch_cost == "free",
            _released=frozenset(held),
            _moved=frozenset(),
            _interrupted=frozenset(),
            _free_starts=frozenset(),
        )


def new_game(
    board: Board, players: int | None = None, *, colors: Iterable[str] | None = None
) -> GameState:
    """The position before the first roll. By default, red plays blue."""
    expect_board(board)
    chosen = _seat_colors(board, players, colors)
    rules = board.rules
    regular = rules.marbles - rules.special_marbles
    names = [(False, str(k + 1)) for k in range(regular)]
    names += [(True, f"special {k + 1}" if k else "special") for k in range(rules.special_marbles)]
    marbles = tuple(
        Marble(seat * rules.marbles + k, seat, color, special, f"{color} {name}")
        for seat, color in enumerate(chosen)
        for k, (special, name) in enumerate(names)
    )
    seats = len(chosen)
    return GameState(board, chosen, marbles, (0,) * seats, (False,) * seats)._turn_begun()


def playable_colors(board: Board) -> tuple[str, ...]:
    """Those that have a launch lane."""
    owners = {start.color for start in board.earth.values()}
    return tuple(color for color in PLAYER_COLORS if owners & {None, color})


def _seat_colors(
    board: Board, players: int | None, colors: Iterable[str] | None
) -> tuple[str, ...]:
    playable, chosen = playable_colors(board), colors_typed(colors)
    seats = seat_count(players, chosen)
    if barred := [color for color in chosen if color not in playable]:
        raise InputError(
            f"colors: every launch lane is reserved for a colour other than {barred[0]}"
        )
    if len(playable) < seats:
        lanes = f"the launch lanes are reserved for {listed(playable)}"
        raise InputError(f"{seats} players cannot play on this board: {lanes}")
    return tuple(dict.fromkeys([*chosen, *playable]))[:seats]


def _lifted(marble: Marble, state: str) -> Marble:
    return replace(marble, state=state, place=None, x=0.0, y=0.0, z=0.0)
