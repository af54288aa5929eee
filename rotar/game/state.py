"""A position in a game of Rotar, and what each action makes of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.common.files.wording import listed
from murmel_sim.common.tabletop.players import colors_typed, seat_count
from rotar.board.board import Board, track_of
from rotar.board.schema import FACES
from rotar.board.track import START, Move, Route, Track


@dataclass(frozen=True, slots=True)
class Lots:
    """Chance: the seat that begins."""

    seat: int


@dataclass(frozen=True, slots=True)
class Roll:
    """Chance: what the die shows."""

    face: int


Action = Lots | Roll | Move
Pieces = tuple[tuple[str, ...], ...]

_FACES = {face: face for face in FACES}  # also for NumPy's numbers
_ROLLS = tuple(map(Roll, FACES))
_DUE = {
    "lots": "lots are to be drawn for a seat",
    "roll": "the die is to be rolled, and shows 1 to 6",
    "move": "it is not among the legal moves",
    "over": "the game is over",
}
# A NamedTuple's own constructor is a Python call, and this runs at every step.
_new = tuple.__new__


@dataclass(frozen=True, slots=True)
class Setting:
    """What stays the same throughout a game. The tuples have an entry for each seat."""

    colors: tuple[str, ...]
    board: Board = field(compare=False)
    track: Track = field(compare=False, repr=False)
    routes: tuple[dict[int, dict[str, tuple[Route, ...]]], ...] = field(compare=False, repr=False)
    next_seats: tuple[int, ...] = field(compare=False, repr=False)
    goal: frozenset[str] = field(compare=False, repr=False)
    must_capture: bool = field(compare=False, repr=False)


class GameState(NamedTuple):
    """A position, which never changes. Seats count from 0, and turns from 1.

    ``pieces`` has each seat's fields. ``phase`` is lots, roll, move or over; the first two are
    chance steps. ``rolls_owed`` were earned beyond the roll at hand.

    >>> from rotar import load_board
    >>> new_game(load_board()).apply(Lots(0)).apply(Roll(5)).legal_actions()
    (Move(start='A', end='1G'),)
    """

    setting: Setting
    pieces: Pieces
    seat: int = 0
    turn: int = 1
    phase: str = "lots"
    rolled: int = 0
    moves: tuple[Move, ...] = ()
    rolls_owed: int = 0
    is_chance: bool = True
    winners: tuple[int, ...] = ()

    @property
    def board(self) -> Board:
        return self.setting.board

    @property
    def colors(self) -> tuple[str, ...]:
        return self.setting.colors

    @property
    def color(self) -> str:
        """Of the player on turn."""
        return self.setting.colors[self.seat]

    @property
    def scores(self) -> tuple[int, ...]:
        """The pieces that each seat has home."""
        return tuple(len(self.setting.goal.intersection(own)) for own in self.pieces)

    def victim_of(self, move: Move) -> int | None:
        """The seat whose piece this legal move would capture (R13)."""
        end = move.end
        if end not in self.setting.goal:
            for seat, fields in enumerate(self.pieces):
                if end in fields:
                    return seat
        return None

    def legal_actions(self) -> tuple[Move, ...]:
        """There are none at a chance step, or when the game is over."""
        return self.moves

    def apply(self, action: Action) -> "GameState":
        """The position after the action. Raises InputError if the rules forbid it."""
        phase = self.phase
        if phase == "roll":
            if type(action) is Roll and (face := _FACES.get(action.face)):
                return _after_roll(self, face)
        elif type(action) is Move and action in self.moves:
            return _after_move(self, action)
        elif phase == "lots" and type(action) is Lots and action.seat in range(len(self.pieces)):
            return self._replace(phase="roll", seat=int(action.seat))
        raise InputError(f"turn {self.turn}: {quote(action)} cannot happen; {_DUE[phase]}")


def new_game(
    board: Board, players: int | None = None, *, colors: Iterable[str] | None = None
) -> GameState:
    """The position before lots are drawn. By default, two play, and sit opposite (R2)."""
    track, chosen = track_of(board), colors_typed(colors)
    seats, ring = seat_count(players, chosen), list(track.homes)
    if seats > len(ring) or not set(chosen) <= set(ring):
        raise InputError(f"this board has {board.sectors} sectors, so only {listed(ring)} can play")
    first = ring.index(chosen[0]) if chosen else 0
    onward = (ring[first:] + ring[:first])[:: len(ring) // seats]
    seated = tuple(dict.fromkeys([*chosen, *onward]))[:seats]
    clockwise = sorted(seated, key=ring.index)
    setting = Setting(
        colors=seated,
        board=board,
        track=track,
        routes=tuple(track.routes[color] for color in seated),
        next_seats=tuple(seated.index(clockwise[(clockwise.index(c) + 1) % seats]) for c in seated),
        goal=frozenset(track.goal),
        must_capture=board.rules.must_capture,
    )
    return GameState(setting, ((START,) * board.pieces,) * seats)


def draw_chance(state: GameState, rng: Random) -> Lots | Roll:
    """Draw lots, or roll the die. A bot may call this with its own random numbers."""
    # Of Python's generator, only random() is promised to stay the same in later versions.
    if state.phase == "roll":
        return _ROLLS[int(rng.random() * 6)]
    if state.phase == "lots":
        return Lots(int(rng.random() * len(state.pieces)))
    raise InputError(f"this is no chance step; the phase is '{state.phase}'")


def open_moves(routes: dict[str, tuple[Route, ...]], own: tuple[str, ...]) -> list[Move]:
    """The moves along one face's routes that the player's own pieces leave open (R11, R14)."""
    moves, taken = [], dict.fromkeys(own)
    for start in taken:
        for route in routes[start]:
            if route.move.end not in taken:
                moves.append(route.move)
            elif route.no_jump and route.no_jump.end not in taken:
                moves.append(route.no_jump)
    return moves


def _after_roll(state: GameState, face: int) -> GameState:
    setting, pieces, seat = state.setting, state.pieces, state.seat
    moves = open_moves(setting.routes[seat][face], pieces[seat])
    if not moves:
        return _before_roll(state, pieces, setting.track.extra_rolls(face, None))
    if setting.must_capture:  # R4
        moves = [move for move in moves if state.victim_of(move) is not None] or moves
    turn, owed = state.turn, state.rolls_owed
    return _new(
        GameState, (setting, pieces, seat, turn, "move", face, tuple(moves), owed, False, ())
    )


def _after_move(state: GameState, move: Move) -> GameState:
    setting, seat, end = state.setting, state.seat, move.end
    pieces = [*state.pieces]
    own = [*pieces[seat]]
    own[own.index(move.start)] = end
    if end not in setting.goal:
        for fields in pieces:
            if end in fields:  # R13; `victim_of` without the call
                pieces[pieces.index(fields)] = _sent_back(fields, end)
                break
    elif setting.goal.issuperset(own):  # R1
        pieces[seat] = tuple(own)
        return state._replace(
            pieces=tuple(pieces), phase="over", moves=(), rolls_owed=0, winners=(seat,)
        )
    pieces[seat] = tuple(own)
    return _before_roll(state, tuple(pieces), setting.track.extra_rolls(state.rolled, end))


def _sent_back(fields: tuple[str, ...], captured: str) -> tuple[str, ...]:
    piece = fields.index(captured)
    return (*fields[:piece], START, *fields[piece + 1 :])


def _before_roll(state: GameState, pieces: Pieces, earned: int) -> GameState:
    setting, seat, turn = state.setting, state.seat, state.turn
    if rolls := state.rolls_owed + earned:
        return _new(GameState, (setting, pieces, seat, turn, "roll", 0, (), rolls - 1, True, ()))
    seat = setting.next_seats[seat]
    return _new(GameState, (setting, pieces, seat, turn + 1, "roll", 0, (), 0, True, ()))
