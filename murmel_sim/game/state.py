"""A position in a game of Murmel7, and what each action makes of it. No physics runs here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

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
    Roll,
    Start,
)
from murmel_sim.game.copies import changed
from murmel_sim.game.landing_checks import check_landing
from murmel_sim.game.situation import Marble, Situation, next_up, ramps_after

_DUE = {
    "roll": "the dice are to be rolled",
    "keep": "dice are to be kept",
    "act": "it is not among the legal actions",
    "flight": "a marble is in flight",
    "over": "the game is over",
}
_NOTHING: frozenset[int] = frozenset()


@dataclass(frozen=True)
class GameState(Situation):
    """A position, which never changes. Seats count from 0, and turns from 1.

    ``phase`` is roll, keep, act, flight or over. Roll and flight are chance steps.

    >>> from murmel_sim import load_board
    >>> state = new_game(load_board("murmel7")).apply(Roll(("red", "black", "green")))
    >>> state.apply(Keep(("red", "black"))).legal_actions()[0]
    Launch(lane='earth1', special=False, die=None)
    """

    def legal_actions(self) -> tuple[Action, ...]:
        """What the player may do. There are none at a chance step, or when the game is over."""
        if self.phase == "keep":
            return choices.keeps(self.rolled)
        if self.phase == "act":
            dice = self.dice
            return (*choices.starts(self, dice), *choices.exchanges(self, dice), EndTurn())
        return ()

    def apply(self, action: Action) -> "GameState":
        """The position after the action. Raises InputError if the rules forbid it."""
        if self.phase == "roll" and isinstance(action, Roll):
            self._check_roll(action.faces)
        elif self.flying and isinstance(action, Landing):
            check_landing(self, action, self.marble_of(self.flying).number)
        elif action in (legal := self.legal_actions()):
            action = legal[legal.index(action)]
        else:
            due = _DUE[self.phase]
            raise InputError(f"turn {self.turn}: {quote(action)} cannot happen; {due}")
        return self._after(action)

    def _check_roll(self, faces: tuple[str, ...]) -> None:
        dice = self.board.rules.dice
        if len(faces) != len(dice) or any(f not in die for f, die in zip(faces, dice, strict=True)):
            raise InputError(f"turn {self.turn}: the dice cannot show {quote(list(faces))}")

    def _after(self, action: Action) -> "GameState":
        """The position after an action that is known to be legal."""
        if isinstance(action, Roll):
            return changed(self, phase="keep", rolled=action.faces)
        if isinstance(action, Keep):
            return changed(self, phase="act", dice=action.faces)
        if isinstance(action, EndTurn):
            return self._after_turn()
        if isinstance(action, Landing):
            return self._after_landing(action)
        if isinstance(action, Exchange):
            return self._after_exchange(action.ramps)
        return self._after_start(action)

    def _after_start(self, start: Start) -> "GameState":
        if start.die:
            return changed(self, phase="flight", flying=start, dice=self._without(start.die))
        if isinstance(start, Launch):
            return changed(self, phase="flight", flying=start, _free_launch=False)
        used = self._free_starts | {(start.marble, start.ramp)}
        return changed(self, phase="flight", flying=start, _free_starts=used)

    def _after_exchange(self, ramps: tuple[str, str]) -> "GameState":
        exchanges = (*self._exchanges, ramps)
        return changed(
            self,
            dice=self._without("exchange"),
            exchanged=tuple(used or seat == self.seat for seat, used in enumerate(self.exchanged)),
            _exchanges=exchanges,
            _ramps=ramps_after(self.board, exchanges),
            _interrupted=self._moved,
        )

    def _without(self, die: str) -> tuple[str, ...]:
        spent = self.dice.index(die)
        return self.dice[:spent] + self.dice[spent + 1 :]

    def _after_landing(self, landing: Landing) -> "GameState":
        assert self.flying
        marbles, scores, up = list(self.marbles), list(self.scores), list(self._next_up)
        moved, released = {self.marble_of(self.flying).number}, self._released
        free_starts, turn_of_last_point = self._free_starts, self._turn_of_last_point
        winners: tuple[int, ...] = ()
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
                new = changed(old, state=state, place=rest.place, x=rest.x, y=rest.y, z=rest.z)
            else:  # M14
                new = _lifted(old, "base")
            marbles[old.number] = new
            if new.state != old.state or new.place != old.place:
                moved.add(old.number)
            if new.place != old.place:
                released -= {old.number}
            if free_starts and not new.place:
                free_starts = frozenset(start for start in free_starts if start[0] != old.number)
            if "base" in (old.state, new.state):
                up[old.seat] = next_up(marbles, old.seat)
        angles = self._angles
        if self.board.levers:
            angles = tuple({**self.levers, **{s.lever: s.angle for s in landing.levers}}.items())
        return changed(
            self,
            marbles=tuple(marbles),
            _lying=[marble for marble in marbles if marble.place],
            _next_up=up,
            scores=tuple(scores),
            phase="over" if winners else "act",
            flying=None,
            winners=winners,
            _turn_of_last_point=turn_of_last_point,
            _angles=angles,
            _moved=self._moved | moved,
            _free_starts=free_starts,
            _released=released,
        )

    def _after_turn(self) -> "GameState":
        seats = len(self.colors)
        if self.turn - self._turn_of_last_point >= seats * self.board.rules.idle_rounds:  # M20
            best = (seat for seat in range(seats) if self.scores[seat] == max(self.scores))
            return changed(self, phase="over", dice=(), winners=tuple(best))
        return self._turn_begun((self.seat + 1) % seats, self.turn + 1)

    def _turn_begun(self, seat: int, turn: int) -> "GameState":
        colors = self._ramps.colors
        held = [m.number for m in self._lying if colors.get(m.place or "") == "black"]
        return changed(
            self,
            seat=seat,
            turn=turn,
            phase="roll",
            rolled=(),
            dice=(),
            _free_launch=self.board.rules.launch_cost == "free",
            _released=frozenset(held),
            _moved=_NOTHING,
            _interrupted=_NOTHING,
            _free_starts=_NOTHING,
        )


def new_game(
    board: Board, players: int | None = None, *, colors: Iterable[str] | None = None
) -> GameState:
    """The position before the first roll. By default, red plays blue."""
    expect_board(board)
    chosen = _seat_colors(board, players, colors)
    seats, marbles = len(chosen), _marbles(chosen, board.rules.marbles, board.rules.special_marbles)
    return GameState(board, chosen, marbles, (0,) * seats, (False,) * seats)._turn_begun(0, 1)


@lru_cache(maxsize=256)
def _marbles(colors: tuple[str, ...], each: int, special: int) -> tuple[Marble, ...]:
    names = [(False, str(k + 1)) for k in range(each - special)]
    names += [(True, f"special {k + 1}" if k else "special") for k in range(special)]
    return tuple(
        Marble(seat * each + k, seat, color, is_special, f"{color} {name}")
        for seat, color in enumerate(colors)
        for k, (is_special, name) in enumerate(names)
    )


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
    return changed(marble, state=state, place=None, x=0.0, y=0.0, z=0.0)
