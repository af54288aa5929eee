"""Ask a person to choose by number."""

import sys
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, Generic, TypeVar

from rich.console import Console
from rich.text import Text

from murmel_sim.common.files.problems import printable, quote
from murmel_sim.common.tabletop.players import PLAYER_COLORS

_Choice = TypeVar("_Choice")
_State = TypeVar("_State")

STYLES = {color: f"bright_{color}" for color in PLAYER_COLORS}

_WIDEST_TEXT = 88


class Quit(Exception):
    """The person has left."""


class Dialogue:
    def __init__(self, to_standard_error: bool) -> None:
        self.console = Console(highlight=False, stderr=to_standard_error, soft_wrap=True)

    @property
    def width(self) -> int:
        return max(min(self.console.width, _WIDEST_TEXT), 20)

    def say(self, text: str | Text = "", style: str = "") -> None:
        self.console.print(Text(printable(text), style) if isinstance(text, str) else text)

    def ask(
        self,
        question: str,
        choices: Mapping[_Choice, str],
        show_board: Callable[[], None],
        rules: Sequence[str],
    ) -> _Choice:
        """Asks until the answer is one of the numbers. Raises Quit on q, or at the input's end."""
        numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
        span = f"1 to {len(numbered)}" if len(numbered) > 1 else "1"

        def offer() -> None:
            self.say(question, "bold")
            for number, choice in numbered.items():
                self.say(f"{number:>4}  {choices[choice]}")

        offer()
        while True:
            self.console.print(Text(f"Choose {span} (b: board, h: help, q: quit): "), end="")
            typed = self._read_line()
            answer = typed.casefold().rstrip(".)").lstrip("0")
            if answer in numbered:
                return numbered[answer]
            if answer in ("q", "quit", "exit"):
                raise Quit
            if answer in ("b", "board"):
                show_board()
                offer()
            elif answer in ("h", "help", "?", "rules"):
                for rule in rules:
                    for line in textwrap.wrap(f"- {rule}", self.width, subsequent_indent="  "):
                        self.say(line)
                offer()
            elif typed:
                self.say(f"{quote(typed)} is not one of the choices. Type a number, {span}.")

    def _read_line(self) -> str:
        line = sys.stdin.readline() if sys.stdin else ""
        if not (line and sys.stdin.isatty()):
            self.say(line.strip())  # No terminal has echoed it.
        if not line:
            raise Quit
        return line.strip()


class Person(ABC, Generic[_State]):
    """Someone at the terminal, as a player."""

    def __init__(self, dialogue: Dialogue, players: Sequence[str]) -> None:
        self.dialogue, self.players = dialogue, players

    @abstractmethod
    def __call__(self, state: _State, rng: Random) -> Any: ...

    @abstractmethod
    def position(self, state: _State) -> Iterable[Text]: ...

    @abstractmethod
    def rules(self, state: _State) -> list[str]: ...

    def show(self, state: _State) -> None:
        for line in (Text(), *self.position(state), Text()):
            self.dialogue.say(line)

    def ask(self, state: _State, question: str, menu: Mapping[_Choice, str]) -> _Choice:
        return self.dialogue.ask(question, menu, lambda: self.show(state), self.rules(state))
