"""A bot that weighs each action by flights that it has sampled itself."""

from collections.abc import Iterator
from random import Random

from murmel_sim.game import choices
from murmel_sim.game.actions import Action, EndTurn, Exchange, Keep, Launch, Start
from murmel_sim.game.forecast import forecast_of
from murmel_sim.game.prospects import PAID, worths
from murmel_sim.game.situation import Marble
from murmel_sim.game.state import GameState

# A hit on a rarer route is not worth the flights that it takes to sample it.
_LEAST_SHARE_FOR_A_HIT = 0.08
_LEAST_GAIN_FROM_AN_EXCHANGE = 0.3
# A start may help the others a little more than ourselves: waiting would not end that.
_LEAST_GAIN_FROM_A_START = -0.1


def planner(state: GameState, rng: Random) -> Action:
    """Choose the action that adds most to its marbles' worth, against that of the others'."""
    if state.phase == "keep":
        if not choices.can_act(state):
            return state.legal_actions()[0]
        keeps = choices.keeps(state.rolled)
        fullest = (keep for keep in keeps if len(keep.faces) == len(keeps[0].faces))
        return max(fullest, key=lambda keep: _gain_from_keeping(state, keep))
    gains = _gains(state)

    def priority(action: Start | Exchange) -> tuple[bool, bool, float]:
        # Free starts show where the dice are needed. An exchange would interrupt chains.
        if isinstance(action, Exchange):
            return (False, False, gains[action])
        return (True, action.die is None, gains[action] + (action.die != "joker"))

    return max(gains, key=priority, default=EndTurn())


def _gains(state: GameState) -> dict[Start | Exchange, float]:
    """Return the gain from each action that is worth taking."""
    gains: dict[Start | Exchange, float] = {}
    for start in choices.starts(state, state.dice):
        if (gain := _gain_from_start(state, start)) > _LEAST_GAIN_FROM_A_START:
            gains[start] = gain
    exchanges = choices.exchanges(state, state.dice)
    lead = _lead(state) if exchanges else 0.0
    for exchange in exchanges:
        gain = _lead(state._after(exchange)) - lead
        if gain > _LEAST_GAIN_FROM_AN_EXCHANGE:
            gains[exchange] = gain
    return gains


def _gain_from_keeping(state: GameState, keep: Keep) -> float:
    gains = _gains(state.apply(keep))
    starts = [action for action in gains if not isinstance(action, Exchange)]

    def gain_from(face: str) -> float:
        uses = [
            gain for action, gain in gains.items() if getattr(action, "die", "exchange") == face
        ]
        if uses:
            return max(*uses, 0.01) + 0.01 * (face == "joker")
        # It may still be needed where another start ends.
        return 0.1 * max((_chance_of_needing(state, start, face) for start in starts), default=0)

    return sum(map(gain_from, keep.faces))


def _chance_of_needing(state: GameState, start: Start, face: str) -> float:
    def needs(place: str | None) -> bool:
        color = state.ramp_colors.get(place or "")
        return face in ("joker", color if color in ("black", "gold") else state.color)

    routes = forecast_of(state.board, state.levers).routes(_origin(start))
    return sum(share for route, share in routes.items() if needs(route[-1]))


def _gain_from_start(state: GameState, start: Start) -> float:
    started = state.marble_of(start)
    gain = sum(
        share * _weight(state, marble) * (worths(state, marble)[end] - _worth(state, marble))
        for share, marble, end in _outcomes(state, started, _origin(start))
    )
    for marble in state.on_board:
        if marble.state == "waiting" and marble.place == started.place:  # It rolls in.
            seated = worths(state, marble)[marble.place]
            gain += _weight(state, marble) * (seated - _worth(state, marble))
    return gain


def _outcomes(
    state: GameState, started: Marble, origin: str
) -> Iterator[tuple[float, Marble, str | None]]:
    """Yield each chance, marble and end place. Hits after the first are not foreseen."""
    forecast = forecast_of(state.board, state.levers)
    seated = {m.place: m for m in state.on_board if m.state == "seated" and m.place != origin}
    hits: dict[str, float] = {}
    for route, share in forecast.routes(origin).items():
        if ramp := next((place for place in route if place in seated), None):
            hits[ramp] = hits.get(ramp, 0) + share
        else:
            yield share, started, route[-1]
    for ramp, share in hits.items():
        pushes = forecast.pushes(origin, ramp) if share >= _LEAST_SHARE_FOR_A_HIT else None
        for (ours, theirs), chance in (pushes or {(ramp, ramp): 1.0}).items():
            yield share * chance, started, ours
            yield share * chance, seated[ramp], theirs


def _lead(state: GameState) -> float:
    """Return the worth of the player's marbles less the others', on the board or next up."""
    next_up = {marble.seat: marble for marble in state.marbles if marble.state == "base"}
    marbles = (*state.on_board, *next_up.values())
    return sum(_weight(state, marble) * _worth(state, marble) for marble in marbles)


def _worth(state: GameState, marble: Marble) -> float:
    return worths(state, marble)[marble.place] * (PAID if marble.state == "waiting" else 1)


def _weight(state: GameState, marble: Marble) -> float:
    return 1 if marble.seat == state.seat else -1 / (len(state.colors) - 1)


def _origin(start: Start) -> str:
    return start.lane if isinstance(start, Launch) else start.ramp
