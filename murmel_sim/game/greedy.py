"""A bot that plays as a sensible beginner does: it looks no further than the next ramp."""

from functools import lru_cache
from random import Random

from murmel_sim.board.layout import next_places
from murmel_sim.game import choices
from murmel_sim.game.actions import Action, EndTurn, Exchange, Keep, Launch, Open, Start
from murmel_sim.game.state import GameState

# An exchange is spent on no less than two ramps before a special marble, or the like.
_LEAST_HINDRANCE = 4
_END_TURN = EndTurn()


def greedy(state: GameState, rng: Random) -> Action:
    """Take each possible start of its own marbles, then set traps before the others' marbles."""
    if state.phase == "keep":
        usable = frozenset([start.die for start in _own_starts(state, state.rolled)])
        return _best_keep(state.rolled, state.color, usable, bool(_traps(state, state.rolled)))
    if starts := _own_starts(state, state.dice):
        rng.shuffle(starts)
        return _most_urgent(state, starts)
    traps = _traps(state, state.dice)
    return rng.choice(traps) if traps else _END_TURN


@lru_cache(maxsize=8192)
def _best_keep(
    rolled: tuple[str, ...], color: str, usable: frozenset[str | None], can_trap: bool
) -> Keep:
    hopes = {"joker": 0.9, color: 0.6, "black": 0.3, "gold": 0.2, "exchange": 0.8 * can_trap}

    def worth(keep: Keep) -> float:
        return sum((face in usable) + hopes.get(face, 0) for face in keep.faces)

    return max(choices.keeps(rolled), key=worth)


def _own_starts(state: GameState, dice: tuple[str, ...]) -> list[Start]:
    starts = choices.starts(state, dice)
    if not starts or state.board.rules.die_starts == "own":
        return starts
    places = {marble.place for marble in state._lying if marble.seat == state.seat}
    return [start for start in starts if isinstance(start, Launch) or start.ramp in places]


def _most_urgent(state: GameState, starts: list[Start]) -> Start:
    """Free starts come first, and the joker last; then special marbles, then the furthest."""
    following, colors, own = next_places(state.board), state._ramps.colors, state.color

    def priority(start: Start) -> tuple[float, ...]:
        if isinstance(start, Open):
            marble = state.marbles[start.marble]
            return (start.die is None, start.die != "joker", marble.special, True, marble.y)
        leads_to_own = own in map(colors.get, following.get(start.lane, ()))
        return (start.die is None, start.die != "joker", start.special, False, leads_to_own)

    return max(starts, key=priority)


def _traps(state: GameState, dice: tuple[str, ...]) -> list[Exchange]:
    """The exchanges that spoil most ramps before the others' marbles, if that is enough."""
    if not (ramps := choices.exchangeable(state, dice)):
        return []
    following, mismatched = next_places(state.board), state.mismatched
    hindrance = dict.fromkeys(ramps, 0)
    for marble in state._lying:
        for place in following.get(marble.place or "", ()):
            if place in hindrance and place not in mismatched:
                hindrance[place] += marble.worth(-2 if marble.seat == state.seat else 1)
    # Most ramps would not be enough even beside the best one.
    least = _LEAST_HINDRANCE - max(hindrance.values())
    exchanges = choices.exchanges_among(state, [ramp for ramp in ramps if hindrance[ramp] >= least])
    totals = [hindrance[exchange.ramps[0]] + hindrance[exchange.ramps[1]] for exchange in exchanges]
    best = max([_LEAST_HINDRANCE, *totals])
    return [exchange for exchange, total in zip(exchanges, totals, strict=True) if total == best]
