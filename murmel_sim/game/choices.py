"""What the player on turn may do."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.game.actions import Exchange, Keep, Launch, Open, Start
from murmel_sim.game.situation import Marble, Situation

DICE_KEPT = 2


def keeps(rolled: Sequence[str]) -> tuple[Keep, ...]:
    """Return each set of dice that may be kept (M2), the fullest first."""
    sizes = range(DICE_KEPT, -1, -1)
    return tuple(dict.fromkeys(Keep(faces) for n in sizes for faces in combinations(rolled, n)))


def starts(state: Situation, dice: Sequence[str]) -> list[Start]:
    """What these dice, or none, can start. No die is asked for a start that is free."""
    return [*_openings(state, dice), *_launches(state, dice)]


def exchanges(state: Situation, dice: Sequence[str]) -> list[Exchange]:
    """Return each pair of empty ramps whose colours may be exchanged (M15)."""
    if "exchange" not in dice or state.exchanged[state.seat]:
        return []
    taken, colors = {marble.place for marble in state.marbles}, state.ramp_colors
    empty = [name for name, color in colors.items() if color in PLAYER_COLORS and name not in taken]
    return [Exchange((a, b)) for a, b in combinations(empty, 2) if colors[a] != colors[b]]


def can_act(state: Situation) -> bool:
    """Whether any choice among the dice rolled leaves the player something to do."""
    return bool(starts(state, state.rolled) or exchanges(state, state.rolled))


def is_stranded(state: Situation, seat: int) -> bool:
    """Whether only a push can help: the base is empty, and M9 holds every marble left."""
    return all(
        marble.state == "scored" or marble.place in state.mismatched
        for marble in state.marbles
        if marble.seat == seat
    )


def _dice_that_pay(face: str, dice: Sequence[str]) -> list[str | None]:
    """Return the dice that can pay for this face: its own, and the joker (M5)."""
    return [die for die in (face, "joker") if die in dice]


def _launches(state: Situation, dice: Sequence[str]) -> Iterator[Launch]:
    """Yield each launch from Earth that these dice allow (M6)."""
    board, color = state.board, state.color
    payments = [None] if state._free_launch else _dice_that_pay(color, dice)
    if not payments or len(lying := state.on_board) == MAX_MARBLES:
        return
    kinds = {m.special for m in state.marbles if m.seat == state.seat and m.state == "base"}
    for lane, start in board.earth.items():
        if start.color in (None, color) and all(
            math.dist(start.at.xy, (marble.x, marble.y)) >= board.marble.diameter
            for marble in lying
        ):
            yield from (Launch(lane, kind, die) for kind in sorted(kinds) for die in payments)


def _openings(state: Situation, dice: Sequence[str]) -> Iterator[Open]:
    lying = [marble for marble in state.on_board if marble.place in state.ramp_colors]
    for seated in lying:
        if seated.state == "seated" and (ramp := seated.place):
            face, is_free = _price(state, seated, ramp, lying)
            if is_free and (seated.number, ramp) not in state._free_starts:
                yield Open(ramp, seated.number, None)
            elif face:
                yield from (Open(ramp, seated.number, die) for die in _dice_that_pay(face, dice))


def _price(
    state: Situation, seated: Marble, ramp: str, lying: Sequence[Marble]
) -> tuple[str | None, bool]:
    """The face with which the player may start this marble, if any, and whether it is waived."""
    color, is_own = state.ramp_colors[ramp], seated.seat == state.seat
    if color == "black":  # M10, M13
        held = {
            marble.number
            for marble in lying
            if (marble.seat, marble.place) == (state.seat, ramp)
            and (marble is seated or marble.state == "waiting")
        }
        return ("black" if held else None), bool(held & state._released)
    if color == "gold":  # M11
        return ("gold" if is_own else None), False
    if ramp in state.mismatched or not (is_own or state.board.rules.die_starts == "any"):
        return None, False  # M9, M4
    is_chain = is_own and color == seated.color and seated.number not in state._interrupted
    return seated.color, is_chain  # M8, M7
