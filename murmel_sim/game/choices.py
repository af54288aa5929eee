"""What the player on turn may do."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import seat_of
from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.board.values import XY
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.game.actions import Exchange, Keep, Launch, Open, Start
from murmel_sim.game.situation import Marble, Situation

DICE_KEPT = 2


@lru_cache(maxsize=1024)
def keeps(rolled: tuple[str, ...]) -> tuple[Keep, ...]:
    """Return each set of dice that may be kept (M2), the fullest first."""
    sizes = range(DICE_KEPT, -1, -1)
    return tuple(dict.fromkeys(Keep(faces) for n in sizes for faces in combinations(rolled, n)))


def starts(state: Situation, dice: tuple[str, ...]) -> list[Start]:
    """What these dice, or none, can start. No die is asked for a start that is free."""
    found: list[Start] = []
    seat, colors = state.seat, state._ramps.colors
    for marble in state._lying:
        if marble.state == "seated" and (ramp := marble.place):
            if marble.seat == seat:
                face, is_free = _own_price(state, marble, ramp)
            elif colors[ramp] == "black" or state.board.rules.die_starts == "any":
                face, is_free = _others_price(state, marble, ramp)
            else:
                continue  # M4
            if is_free and (marble.number, ramp) not in state._free_starts:
                found.append(_open(ramp, marble.number, None))
            elif face and (face in dice or "joker" in dice):
                found += [_open(ramp, marble.number, die) for die in _dice_that_pay(face, dice)]
    if state._free_launch or state.colors[seat] in dice or "joker" in dice:
        found += _launches(state, dice)
    return found


def exchanges(state: Situation, dice: Sequence[str]) -> list[Exchange]:
    """Return each pair of empty ramps whose colours may be exchanged (M15)."""
    return exchanges_among(state, exchangeable(state, dice))


def exchangeable(state: Situation, dice: Sequence[str]) -> list[str]:
    """Return the empty ramps in players' colours, if the player may exchange at all."""
    if "exchange" not in dice or state.exchanged[state.seat]:
        return []
    taken, colors = {marble.place for marble in state._lying}, state._ramps.colors
    return [name for name, color in colors.items() if color in PLAYER_COLORS and name not in taken]


def exchanges_among(state: Situation, ramps: Sequence[str]) -> list[Exchange]:
    colors = state._ramps.colors
    return [_exchange((a, b)) for a, b in combinations(ramps, 2) if colors[a] != colors[b]]


def can_exchange(state: Situation, dice: Sequence[str]) -> bool:
    return len(set(map(state._ramps.colors.get, exchangeable(state, dice)))) > 1


def can_act(state: Situation) -> bool:
    """Whether any choice among the dice rolled leaves the player something to do."""
    return bool(starts(state, state.rolled)) or can_exchange(state, state.rolled)


def is_stranded(state: Situation, seat: int) -> bool:
    """Whether only a push can help: the base is empty, and M9 holds every marble left."""
    return not state._next_up[seat] and all(
        marble.place in state.mismatched for marble in state._lying if marble.seat == seat
    )


def _own_price(state: Situation, seated: Marble, ramp: str) -> tuple[str | None, bool]:
    """The face with which the player may start this marble, if any, and whether it is waived."""
    colors, mismatched = state._ramps
    if colors[ramp] == "black":
        return _black_price(state, seated, ramp)
    if colors[ramp] == "gold":  # M11
        return "gold", False
    if ramp in mismatched:  # M9
        return None, False
    is_chain = colors[ramp] == seated.color and seated.number not in state._interrupted
    return seated.color, is_chain  # M8, M7


def _others_price(state: Situation, seated: Marble, ramp: str) -> tuple[str | None, bool]:
    """As `_own_price`, for another player's marble where M4 allows that."""
    colors, mismatched = state._ramps
    if colors[ramp] == "black":
        return _black_price(state, seated, ramp)
    return (None if colors[ramp] == "gold" or ramp in mismatched else seated.color), False


def _black_price(state: Situation, seated: Marble, ramp: str) -> tuple[str | None, bool]:
    """Whoever has a marble in or behind a black ramp may open it (M10, M13)."""
    face, is_free = None, False
    for m in state._lying:
        if m.place == ramp and m.seat == state.seat and (m is seated or m.state == "waiting"):
            face, is_free = "black", is_free or m.number in state._released
    return face, is_free


def _launches(state: Situation, dice: tuple[str, ...]) -> Sequence[Launch]:
    """Return each launch from Earth that these dice allow (M6)."""
    board, lying, seat = state.board, state._lying, state.seat
    if len(lying) == MAX_MARBLES:
        return ()
    kinds, paying = tuple(state._next_up[seat]), None if state._free_launch else dice
    launches, clear_from = _launches_if_clear(board, state.colors[seat], kinds, paying)
    for marble in lying:
        if marble.y < clear_from:
            launches = [each for each in launches if not _blocks(board, marble, each.lane)]
    return launches


def _blocks(board: Board, marble: Marble, lane: str) -> bool:
    return math.dist(_seats(board)[lane], (marble.x, marble.y)) < board.marble.diameter


# The same few actions come up turn after turn, so each is made once.

_open = lru_cache(maxsize=4096)(Open)
_exchange = lru_cache(maxsize=4096)(Exchange)


@lru_cache(maxsize=4096)
def _launches_if_clear(
    board: Board, color: str, kinds: tuple[bool, ...], dice: tuple[str, ...] | None
) -> tuple[Sequence[Launch], float]:
    """Return the launches, free if ``dice`` is None, and the y from which no marble blocks one."""
    payments = [None] if dice is None else _dice_that_pay(color, dice)
    lanes = [lane for lane, start in board.earth.items() if start.color in (None, color)]
    launches = [Launch(lane, k, die) for lane in lanes for k in sorted(kinds) for die in payments]
    return launches, max(y for _, y in _seats(board).values()) + board.marble.diameter


@lru_cache(maxsize=64)
def _seats(board: Board) -> dict[str, XY]:
    """Where each start's marble is put."""
    return {name: seat_of(board, name)[:2] for name in board.earth}


def _dice_that_pay(face: str, dice: Sequence[str]) -> list[str | None]:
    """Return the dice that can pay for this face: its own, and the joker (M5)."""
    return [die for die in (face, "joker") if die in dice]
