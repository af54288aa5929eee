"""A person at the terminal, as a player."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import TypeVar

from rich.text import Text

from murmel_sim.board.layout import next_places
from murmel_sim.cli.board_text import position_lines, rules_in_brief
from murmel_sim.common.files.wording import listed
from murmel_sim.common.terminal.dialogue import Person
from murmel_sim.game import choices
from murmel_sim.game.actions import Action, Exchange, Launch
from murmel_sim.game.commentary import as_offered
from murmel_sim.game.dice_uses import best_keeps, use_of
from murmel_sim.game.state import GameState

_Choice = TypeVar("_Choice")

# These stand for many actions, among which a second question chooses.
_ANY_LANE = ""
_ANY_EXCHANGE = Exchange(("", ""))


class Human(Person[GameState]):
    _shown: object = None

    def __call__(self, state: GameState, rng: Random) -> Action:
        legal = state.legal_actions()
        if len(legal) == 1 or (state.phase == "keep" and not choices.can_act(state)):
            return legal[0]
        if (state.turn, state.marbles, state.exchanged) != self._shown:
            self.show(state)
        if state.phase == "keep":
            question = f"{state.color.capitalize()} rolled {listed(state.rolled)}. Keep:"
            return self.ask(state, question, _keep_menu(state))
        while (action := self._choose_action(state)) is None:
            pass
        return action

    def position(self, state: GameState) -> Iterator[Text]:
        self._shown = (state.turn, state.marbles, state.exchanged)
        return position_lines(state, self.players, self.dialogue.width)

    def rules(self, state: GameState) -> list[str]:
        return rules_in_brief(state)

    def _choose_action(self, state: GameState) -> Action | None:
        """None if the person went back from the second question."""
        legal = state.legal_actions()
        dice = f"Dice left: {listed(state.dice)}." if state.dice else "No dice are left."
        menu = {_grouped(action): as_offered(state, action) for action in legal}
        chosen = self.ask(state, f"{dice} {state.color.capitalize()} may:", menu)
        members = [action for action in legal if _grouped(action) == chosen]
        if isinstance(chosen, Exchange):
            return self._choose_exchange(
                state, [a.ramps for a in members if isinstance(a, Exchange)]
            )
        if len(members) == 1:
            return members[0]
        lanes = {
            action: _lane(state, action.lane) for action in members if isinstance(action, Launch)
        }
        return self._ask_or_back(state, "From which lane?", lanes)

    def _choose_exchange(self, state: GameState, pairs: list[tuple[str, str]]) -> Exchange | None:
        def ask(question: str, among: list[tuple[str, str]], taken: str | None) -> str | None:
            names = {name for pair in among for name in pair} - {taken}
            ramps = {n: f"{n} ({color})" for n, color in state.ramp_colors.items() if n in names}
            return self._ask_or_back(state, question, ramps)

        if (first := ask("Exchange which ramp?", pairs, None)) is None:
            return None
        second = ask(f"Exchange {first} with:", [pair for pair in pairs if first in pair], first)
        return None if second is None else Exchange((first, second))

    def _ask_or_back(
        self, state: GameState, question: str, menu: Mapping[_Choice, str]
    ) -> _Choice | None:
        with_back: list[tuple[_Choice | None, str]] = [*menu.items(), (None, "back")]
        return self.ask(state, question, dict(with_back))


def _keep_menu(state: GameState) -> dict[Action, str]:
    def described(face: str) -> str:
        return f"{face} ({use_of(state, face).text})"

    return {k: listed(map(described, k.faces)) if k.faces else "no dice" for k in best_keeps(state)}


def _lane(state: GameState, lane: str) -> str:
    colors = state.ramp_colors
    ahead = [
        f"{place} ({colors[place]})" if place in colors else place
        for place in next_places(state.board).get(lane, ())
    ]
    return f"{lane}, to {listed(ahead, 'or')}" if ahead else lane


def _grouped(action: Action) -> Action:
    if isinstance(action, Launch):
        return replace(action, lane=_ANY_LANE)
    return _ANY_EXCHANGE if isinstance(action, Exchange) else action
