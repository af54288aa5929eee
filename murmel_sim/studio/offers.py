"""A person's legal moves in each game, as the page shows them."""

from dataclasses import dataclass, field

from murmel_sim.board.layout import by_name
from murmel_sim.board.primitives import Pocket
from murmel_sim.common.drawing.scene import Die
from murmel_sim.common.files.wording import listed, sentence
from murmel_sim.game import choices
from murmel_sim.game.actions import Action, Exchange, Keep, Launch, Open
from murmel_sim.game.commentary import as_offered
from murmel_sim.game.dice_uses import best_keeps, use_of
from murmel_sim.game.state import GameState
from murmel_sim.render import palette
from rotar.game.commentary import as_offered as as_offered_in_rotar
from rotar.game.state import GameState as RotarState
from rotar.render.plan import FIELD_RADIUS, plan_of, xy


@dataclass(frozen=True)
class Spot:
    name: str
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class OfferedMove:
    """One move on offer. ``action`` is its index among the legal ones.

    Choices with the same ``label`` share a button, and differ in the ``spots`` to be picked.
    """

    action: int
    label: str
    spots: tuple[Spot, ...] = ()
    destination: Spot | None = None
    dice: tuple[Die, ...] = ()
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Offer:
    question: str
    choices: list[OfferedMove] = field(default_factory=list)


def murmel_offer(state: GameState) -> Offer | None:
    """Return the person's choices, or None if there is nothing to decide."""
    legal = state.legal_actions()
    if len(legal) == 1 or (state.phase == "keep" and not choices.can_act(state)):
        return None
    if state.phase == "keep":
        offered = [_choice(state, legal.index(keep), keep) for keep in best_keeps(state)]
        return Offer("keep up to two dice. The most useful come first.", offered)
    return Offer("choose a move.", [_choice(state, k, action) for k, action in enumerate(legal)])


def _choice(state: GameState, index: int, action: Action) -> OfferedMove:
    label = sentence(as_offered(state, action))[:-1]
    match action:
        case Keep(faces):
            dice = tuple(_die(state, face) for face in faces)
            uses = tuple(f"{face}: {use_of(state, face).text}" for face in dict.fromkeys(faces))
            label = f"Keep {listed(faces) if faces else 'no dice'}"
            return OfferedMove(index, label, dice=dice, details=uses)
        case Launch(place) | Open(place):
            return OfferedMove(index, label, _spots(state, place))
        case Exchange(ramps):
            return OfferedMove(index, label, _spots(state, *ramps))
    return OfferedMove(index, label)


def _die(state: GameState, face: str) -> Die:
    use = "kept" if use_of(state, face).is_sure else "dropped"
    return Die(face, palette.GLYPHS[face], palette.DIE_COLORS[face], use)


def _spots(state: GameState, *names: str) -> tuple[Spot, ...]:
    board, pockets = state.board, by_name(state.board, Pocket)
    return tuple(
        Spot(name, *pocket.at, pocket.radius)
        if (pocket := pockets.get(name))
        else Spot(name, *board.earth[name].at.xy, 0.6 * board.marble.diameter)
        for name in names
    )


def rotar_offer(state: RotarState) -> Offer | None:
    """Return the person's choices, or None if there is only one move."""
    if len(state.moves) == 1:
        return None
    plan, offered = plan_of(state.setting.track, state.board.pieces), []
    for index, move in enumerate(state.moves):
        piece = state.pieces[state.seat].index(move.start)
        start, end = (
            Spot(field, *xy(plan.at(state.color, piece, field)), FIELD_RADIUS)
            for field in (move.start, move.end)
        )
        offered.append(
            OfferedMove(index, sentence(as_offered_in_rotar(state, move))[:-1], (start,), end)
        )
    return Offer(f"move a piece by {state.rolled}.", offered)
