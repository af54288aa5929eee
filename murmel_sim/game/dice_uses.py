"""What each die that was rolled would be good for, to help a person keep the right ones."""

from typing import NamedTuple

from murmel_sim.common.files.wording import listed
from murmel_sim.game import choices
from murmel_sim.game.actions import Keep, Launch, Open
from murmel_sim.game.copies import changed
from murmel_sim.game.state import GameState

_FOR_A_START, _FOR_AN_EXCHANGE, _PERHAPS, _FOR_ANY_RAMP = 4.0, 2.0, 0.5, 1.0


class DieUse(NamedTuple):
    text: str
    worth: float

    @property
    def is_sure(self) -> bool:
        return self.worth > _PERHAPS


def use_of(state: GameState, face: str) -> DieUse:
    if face == "exchange":
        can = choices.can_exchange(state, [face])
        return DieUse("exchanges two ramps", _FOR_AN_EXCHANGE) if can else DieUse("no use", 0)
    # The free launch hides what a die can pay for after it.
    paid = [s for s in choices.starts(changed(state, _free_launch=False), (face,)) if s.die]
    ramps = list(dict.fromkeys(start.ramp for start in paid if isinstance(start, Open)))
    uses = [f"opens {listed(ramps, 'or')}"] if ramps else []
    if any(isinstance(start, Launch) for start in paid):
        uses.append("launches a marble")
    can_start = bool(choices.starts(state, state.rolled))
    if can_start and face in (state.color, "joker"):
        uses.append("sends one on")
    if uses:
        return DieUse(listed(uses, "or"), _FOR_A_START + _FOR_ANY_RAMP * (face == "joker"))
    if can_start and face in ("black", "gold") and face in state.ramp_colors.values():
        return DieUse(f"only if you land on {face}", _PERHAPS)
    return DieUse("no use", 0)


def best_keeps(state: GameState) -> list[Keep]:
    """Each set of dice that may be kept, the most useful first."""
    worths = {face: use_of(state, face).worth for face in state.rolled}
    return sorted(choices.keeps(state.rolled), key=lambda k: -sum(map(worths.__getitem__, k.faces)))
