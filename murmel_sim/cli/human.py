"""A person at the terminal, as a player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from murmel_sim.cli.board_text import position_lines
from murmel_sim.cli.dialogue import Dialogue
from murmel_sim.common.wording import listed
from murmel_sim.game import choices
from murmel_sim.game.actions import Action, Exchange, Keep, Launch, Open
from murmel_sim.game.commentary import payment
from murmel_sim.game.state import GameState

_Choice = TypeVar("_Choice")

# These stand for many actions, among which a second question chooses.
_ANY_LANE = ""
_ANY_EXCHANGE = Exchange(("", ""))


@dataclass
class Human:
    dialogue: Dialogue
    players: Sequence[str]
    _shown: object = None

    def __call__(self, state: GameState, rng: Random) -> Action:
        legal = state.legal_actions()
        if len(legal) == 1 or (state.phase == "keep" and not choices.can_act(state)):
            return legal[0]
        if (state.turn, state.marbles, state.exchanged) != self._shown:
            self.show(state)
        if state.phase == "keep":
            usable = {start.die for start in choices.starts(state, state.rolled)}
            usable |= {"exchange"} if choices.exchanges(state, state.rolled) else set()
            notes = [face for face in dict.fromkeys(state.rolled) if face in usable]
            hint = f"You can use {listed(notes)} now." if notes else "You have a free start."
            question = f"{state.color.capitalize()} rolled {listed(state.rolled)}. {hint} Keep:"
            return self._ask(state, question, {a: _described(state, a) for a in legal})
        while (action := self._choose_action(state)) is None:
            pass
        return action

    def show(self, state: GameState) -> None:
        self._shown = (state.turn, state.marbles, state.exchanged)
        self.dialogue.say()
        for line in position_lines(state, self.players, self.dialogue.console.width):
            self.dialogue.say(line)
        self.dialogue.say()

    def _choose_action(self, state: GameState) -> Action | None:
        """None if the person went back from the second question."""
        legal = state.legal_actions()
        dice = f"Dice left: {listed(state.dice)}." if state.dice else "No dice are left."
        menu = {_grouped(action): _described(state, action) for action in legal}
        chosen = self._ask(state, f"{dice} {state.color.capitalize()} may:", menu)
        members = [action for action in legal if _grouped(action) == chosen]
        if isinstance(chosen, Exchange):
            return self._choose_exchange(
                state, [a.ramps for a in members if isinstance(a, Exchange)]
            )
        if len(members) == 1:
            return members[0]
        lanes = {action: action.lane for action in members if isinstance(action, Launch)}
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
        return self._ask(state, question, dict(with_back))

    def _ask(self, state: GameState, question: str, menu: Mapping[_Choice, str]) -> _Choice:
        return self.dialogue.ask(question, menu, lambda: self.show(state))


def _grouped(action: Action) -> Action:
    if isinstance(action, Launch):
        return replace(action, lane=_ANY_LANE)
    return _ANY_EXCHANGE if isinstance(action, Exchange) else action


def _described(state: GameState, action: Action) -> str:
    match action:
        case Keep(faces):
            return listed(faces) if faces else "no dice"
        case Launch(special=special):
            marble = "the special marble (double points)" if special else "a regular marble"
            return f"launch {marble} {payment(state, action)}"
        case Open(ramp):
            return f"open {ramp} for {state.marble_of(action).name} {payment(state, action)}"
        case Exchange():
            return "exchange the colours of two empty ramps (once a game)"
    return "end the turn"
