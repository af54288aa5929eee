"""A bot that plays as a sensible beginner does: it looks no further than the next ramp."""

from collections import Counter
from random import Random

from murmel_sim.board.layout import next_places
from murmel_sim.game import choices
from murmel_sim.game.actions import Action, EndTurn, Exchange, Keep, Launch, Open, Start
from murmel_sim.game.state import GameState

# An exchange is spent on no less than two ramps before a special marble, or the like.
_LEAST_HINDRANCE = 4


def greedy(state: GameState, rng: Random) -> Action:
    """Take each possible start of its own marbles, then set traps before the others' marbles."""
    if state.phase == "keep":
        usable = {start.die for start in _own_starts(state, state.rolled)}
        hopes = {"joker": 0.9, state.color: 0.6, "black": 0.3, "gold": 0.2}
        hopes["exchange"] = 0.8 * bool(_traps(state, state.rolled))

        def worth(keep: Keep) -> float:
            return sum((face in usable) + hopes.get(face, 0) for face in keep.faces)

        return max(choices.keeps(state.rolled), key=worth)
    if starts := _own_starts(state, state.dice):
        rng.shuffle(starts)
        return max(starts, key=lambda start: _priority(state, start))
    traps = _traps(state, state.dice)
    return rng.choice(traps) if traps else EndTurn()


def _own_starts(state: GameState, dice: tuple[str, ...]) -> list[Start]:
    places = {marble.place for marble in state.marbles if marble.seat == state.seat}
    return [s for s in choices.starts(state, dice) if isinstance(s, Launch) or s.ramp in places]


def _priority(state: GameState, start: Start) -> tuple[float, ...]:
    """Return a sort key: free starts first, the joker last; then special, then furthest."""
    marble = state.marble_of(start)
    order = (start.die is None, start.die != "joker", marble.special, isinstance(start, Open))
    if isinstance(start, Open):
        return (*order, marble.y)
    colors = map(state.ramp_colors.get, next_places(state.board).get(start.lane, ()))
    return (*order, state.color in colors)


def _traps(state: GameState, dice: tuple[str, ...]) -> list[Exchange]:
    """The exchanges that spoil most ramps before the others' marbles, if that is enough."""
    if not (exchanges := choices.exchanges(state, dice)):
        return []
    hindrance: Counter[str] = Counter()
    for marble in state.on_board:
        for place in next_places(state.board).get(marble.place or "", ()):
            if place not in state.mismatched:
                hindrance[place] += marble.worth(-2 if marble.seat == state.seat else 1)
    totals = {exchange: sum(hindrance[ramp] for ramp in exchange.ramps) for exchange in exchanges}
    best = max(_LEAST_HINDRANCE, *totals.values())
    return [exchange for exchange, total in totals.items() if total == best]
