"""Ask a person to choose by number."""

import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from murmel_sim.common.problems import printable, quote

_Choice = TypeVar("_Choice")

_WIDEST_TEXT = 88


class Quit(Exception):
    """The person has left."""


class Dialogue:
    def __init__(self, to_standard_error: bool) -> None:
        self.console = Console(highlight=False, stderr=to_standard_error, soft_wrap=True)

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
                width = max(min(self.console.width, _WIDEST_TEXT), 20)
                for rule in rules:
                    for line in textwrap.wrap(f"- {rule}", width, subsequent_indent="  "):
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
