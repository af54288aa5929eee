"""What a person is offered in Rotar."""

from murmel_sim.common.files.wording import sentence
from murmel_sim.studio.offers import Choice, Offer, Spot
from rotar.game.commentary import as_offered
from rotar.game.state import GameState
from rotar.render.plan import FIELD_RADIUS, plan_of, xy


def rotar_offer(state: GameState) -> Offer | None:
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
        offered.append(Choice(index, sentence(as_offered(state, move))[:-1], (start,), end))
    return Offer(f"move a piece by {state.rolled}.", offered)
