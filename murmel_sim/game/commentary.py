"""A game in plain sentences."""

from collections.abc import Iterator

from murmel_sim.common.files.wording import counted, listed, sentence
from murmel_sim.game import choices
from murmel_sim.game.actions import Action, Exchange, Keep, Landing, Launch, Open, Roll, Start
from murmel_sim.game.situation import Marble
from murmel_sim.game.state import GameState
from murmel_sim.physics.record.events import CarriedOver, Pushed, Tapped

_LOST = {"stalled": "gets stuck", "escaped": "leaves the board", "moving": "never comes to rest"}


def narrate(before: GameState, action: Action, after: GameState) -> list[str]:
    """A sentence on the action, if it deserves one, and another if it ends the game."""
    told = (_told(before, action, after), result(after) if after.winners else "")
    return [sentence(text) for text in told if text]


def result(state: GameState) -> str:
    points = counted(state.scores[state.winners[0]], "point")
    who = listed(state.colors[seat] for seat in state.winners)
    wins = "wins" if len(state.winners) == 1 else "share the win"
    rules = state.board.rules
    if max(state.scores) >= rules.points_to_win:
        return f"{who} {wins} with {points}"
    return (
        f"after {counted(rules.idle_rounds, 'round')} without a point, {who} {wins} with {points}"
    )


def as_offered(state: GameState, action: Action) -> str:
    """Returns a move as a menu words it. The lane, or the ramps to exchange, are asked for next."""
    match action:
        case Launch(special=special):
            marble = "the special marble (double points)" if special else "a regular marble"
            return f"launch {marble} {_payment(state, action)}"
        case Open(ramp):
            return f"open {ramp} for {state.marble_of(action).name} {_payment(state, action)}"
        case Exchange():
            return "exchange the colours of two empty ramps (once a game; it traps marbles there)"
    return "end the turn"


def _payment(state: GameState, start: Start) -> str:
    if start.die:
        return "with the joker" if start.die == "joker" else f"with the {start.die} die"
    if isinstance(start, Launch):
        return "as the free launch"
    is_black = state.ramp_colors[start.ramp] == "black"
    return "as a free release from the Black Hole" if is_black else "as a chain start"


def label_of(marble: Marble) -> str:
    """The name in short: R3 for red 3, and R* for the special one."""
    return marble.color[0].upper() + "".join(marble.name.replace("special", "*").split()[1:])


def _told(before: GameState, action: Action, after: GameState) -> str:
    who = before.color
    match action:
        case Roll(faces):
            in_vain = "" if choices.can_act(after) else ", and can do nothing"
            return f"{who} rolls {listed(faces)}{in_vain}"
        case Keep(faces) if choices.can_act(before):
            return f"{who} keeps {listed(faces) if faces else 'no dice'}"
        case Exchange((a, b)):
            colors = after.ramp_colors
            return f"{who} exchanges two ramps: {a} is now {colors[a]}, and {b} {colors[b]}"
        case Landing():
            return _flight(before, action, after)
    if (start := after.flying) is None:
        return ""
    name, paid = before.marble_of(start).name, _payment(before, start)
    if isinstance(start, Launch):
        return f"{who} launches {name} from {start.lane} {paid}"
    return f"{who} opens {start.ramp} for {name} {paid}"


def _flight(before: GameState, landing: Landing, after: GameState) -> str:
    assert before.flying
    started = before.marble_of(before.flying).number
    pushers = [event.by for event in landing.events if isinstance(event, Pushed)]
    clauses = []
    for number in dict.fromkeys([started, *pushers, *(rest.marble for rest in landing.marbles)]):
        old, new = before.marbles[number], after.marbles[number]
        deeds = list(_deeds(before, landing, number))
        if deeds or number == started or (old.state, old.place) != (new.state, new.place):
            clauses.append(f"{old.name} {listed([*deeds, _ending(before, landing, new)])}")
    if any(isinstance(event, Tapped) for event in landing.events):
        clauses.append("the board needed a tap")
    return "; ".join(clauses)


def _deeds(before: GameState, landing: Landing, number: int) -> Iterator[str]:
    events = landing.events
    if passed := [e.place for e in events if isinstance(e, CarriedOver) and e.marble == number]:
        yield f"rolls over {', '.join(passed)}"
    for event in events:
        if isinstance(event, Pushed) and event.by == number:
            yield f"pushes {before.marbles[event.marble].name} out of {event.place}"


def _ending(before: GameState, landing: Landing, marble: Marble) -> str:
    place, board = marble.place, before.board
    if place in board.milky_way:
        return f"reaches {place} too late"
    if place:
        notes = {"black": "the Black Hole at ", "gold": "the gold ramp "}
        where = notes.get(before.ramp_colors[place], "") + place
        if marble.state == "waiting":
            return f"waits in the queue for {where}"
        return f"{'is trapped' if place in before.mismatched else 'stops'} in {where}"
    rest = next(rest for rest in landing.marbles if rest.marble == marble.number)
    if rest.place is None:
        return f"{_LOST[rest.state]}, so it returns to base"
    points = marble.worth(board.milky_way[rest.place].points)
    if not points:
        return f"scores nothing in {rest.place}, so it returns to base"
    return f"scores {counted(points, 'point')} in {rest.place}"
