"""`play`, `replay` and `balance`."""

import os
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from murmel_sim.common.arguments import seed_or_new, words
from murmel_sim.common.commands import terminal
from murmel_sim.common.commands.boards import BoardCommands, refuse_overwriting
from murmel_sim.common.commands.dialogue import Dialogue, Person, Quit
from murmel_sim.common.commands.options import Seating
from murmel_sim.common.commands.terminal import print_json, say, written
from murmel_sim.common.file_versions import ABSENT, ConflictError, version_of
from murmel_sim.common.games.players import HUMAN, check_room, colors_typed, seat_count
from murmel_sim.common.games.protocol import Chooser
from murmel_sim.common.games.record import begins_turn, continues, extended, standing
from murmel_sim.common.games.saves import summary
from murmel_sim.common.games.shared_save import SharedSave
from murmel_sim.common.games.tables import contest_title
from murmel_sim.common.outputs import ANIMATIONS, REPORT_FORMATS, check_output
from murmel_sim.common.pages import Table
from murmel_sim.common.problems import InputError, Problem, quote, unknown
from murmel_sim.common.safe_write import unused_path
from murmel_sim.common.tracks import PROGRAMS
from murmel_sim.common.wording import counted, listed, sentence

_SENTENCES_RECALLED = 4


@dataclass(frozen=True)
class GameCommands:
    """The fields are what the commands need of a game. ``begin`` takes a board, a seed, the
    players' names and their colours, and returns a game without any moves.
    """

    boards: BoardCommands[Any]
    bots: Mapping[str, Chooser[Any]]
    person: Callable[[Dialogue, Sequence[str]], Person[Any]]
    begin: Callable[[Any, int, tuple[str, ...], list[str]], Any]
    further_steps: Callable[[Any, Sequence[Chooser[Any]]], Iterator[tuple[Any, Any]]]
    aim: Callable[[Any], str]
    narrate: Callable[[Any, Any, Any], list[str]]
    result: Callable[[Any], str]
    load: Callable[[Path], Any]
    encode: Callable[[Any], bytes]
    save: Callable[..., None]
    contest: Callable[..., Any]
    tables: Callable[[Any], list[Table]]
    data: Callable[[Any], dict[str, Any]]

    @property
    def program(self) -> str:
        return PROGRAMS[self.boards.game]

    @property
    def default_save(self) -> Path:
        """The first of the numbered names that a save has if none is given."""
        return Path(f"{self.program}-game.json")

    def play(
        self, seating: Seating, resume: Path | None, output: Path | None, force: bool, as_json: bool
    ) -> None:
        target = output or resume or unused_path(self.default_save)
        # The version is taken before the game is read, so that no later write goes unnoticed.
        version = version_of(target) if os.path.isfile(target) else ABSENT  # noqa: PTH113
        save = SharedSave(target, self.load, self.encode, version)
        game = self._resumed(seating, resume) if resume else self._new_game(seating, target)
        is_own_save = resume is not None and target.exists() and target.samefile(resume)
        if not is_own_save:
            check_output(("json",), target)
        if os.path.lexists(target) and not (force or is_own_save):
            message = "already exists; go on with --resume, or replace it with --force"
            raise InputError(Problem(message, source=str(target)))
        if not (is_own_save and game.state.winners):
            try:
                save.write(game)
            except ConflictError as error:
                raise InputError(f"{error}; try again") from None

        dialogue = Dialogue(to_standard_error=as_json)
        seats = listed(map("{} ({})".format, game.state.colors, game.players))
        dialogue.say(f"{game.board.name}, seed {game.seed}: {seats}.")
        dialogue.say(f"{self.aim(game.board)}. Saving to {target}")
        with terminal.farewell(go_on := self._how_to_go_on(target)):
            game = self._played_on(game, save, dialogue)
        if game.state.winners:
            self.person(dialogue, game.players).show(game.state)
            again = f"Watch it again: {self.program} replay {shlex.quote(str(target))}"
            dialogue.say(f"{sentence(self.result(game.state))} {again}", "bold")
        else:
            dialogue.say(go_on)
        if as_json:
            print_json(summary(game) | written(target))

    def replay(self, source: Path, turns: str | None, output: Path | None, as_json: bool) -> None:
        game, target = self.load(source), output or unused_path(Path(f"{source.stem}.html"))
        check_output(ANIMATIONS, target)
        refuse_overwriting(source, target, "the saved game")
        with terminal.progress("Drawing frames") as report:
            self.save(game, target, turns=_span(turns, game.state.turn), progress=report)
        if as_json:
            print_json(summary(game) | {"commentary": game.commentary} | written(target))
            return
        verdict = self.result(game.state) if game.state.winners else "not yet over"
        say(f"{game.board.name}, {counted(game.state.turn, 'turn')}: {verdict}")
        terminal.show_page(target, open_it=output is None)

    def balance(
        self,
        seating: Seating,
        games: int,
        skill_games: int | None,
        jobs: int | None,
        output: Path | None,
        as_json: bool,
    ) -> None:
        board = self.boards.for_work(seating.board, seating.settings, output)
        if output:
            check_output(REPORT_FORMATS, output)
        typed = {"bots": seating.bots, "colors": seating.colors, "players": seating.players}
        given = {key: value for key, value in typed.items() if value is not None}
        with terminal.progress("Playing") as report:
            outcome = self.contest(
                board,
                games,
                skill_games=skill_games,
                seed=seating.seed,
                jobs=jobs,
                progress=report,
                **given,
            )
        with terminal.saved_after(self.save, outcome, output):
            if not as_json:
                heading = f"{board.name}: {contest_title(outcome)}"
                terminal.print_report(heading, self.tables(outcome), outcome.findings)
        if as_json:
            print_json(self.data(outcome) | written(output))
        else:
            terminal.say_written(output, "balance.html")

    def _new_game(self, seating: Seating, target: Path) -> Any:
        board = self.boards.for_work(seating.board, seating.settings, target)
        is_default = seating.bots is None and seating.players is None
        named = ["planner"] if is_default else self._names(seating.bots)
        colors = colors_typed(seating.colors)
        players = _seated(named, seat_count(seating.players, colors, named))
        return self.begin(board, seed_or_new(seating.seed), players, colors)

    def _resumed(self, seating: Seating, source: Path) -> Any:
        fixed = {
            "the board": None if seating.board == self.boards.game else seating.board,
            "--set": seating.settings or None,
            "--colors": seating.colors,
            "--players": seating.players,
            "--seed": seating.seed,
        }
        if given := [option for option, value in fixed.items() if value is not None]:
            raise InputError(f"--resume takes the game as it was saved; leave out {listed(given)}")
        game = self.load(source)
        if seating.bots is not None:
            return replace(game, players=_reseated(self._names(seating.bots), game.players))
        strangers = [name for name in game.players if name not in (*self.bots, HUMAN)]
        if strangers and not game.state.winners:
            message = f"{quote(strangers[0])} is no bundled bot; say who plays on with --bots"
            raise InputError(Problem(message, source=str(source)))
        return game

    def _names(self, bots: str | None) -> list[str]:
        names, known = [word.casefold() for word in words(bots)], [*self.bots, HUMAN]
        if strangers := [name for name in names if name not in known]:
            raise InputError(f"bots: {unknown('bot', strangers[0], known)}")
        return names

    def _played_on(self, game: Any, save: SharedSave[Any], dialogue: Dialogue) -> Any:
        """Returns the game once it is over, or the person has left."""
        while True:
            for text in game.commentary[-_SENTENCES_RECALLED:]:
                dialogue.say(text)
            person = self.person(dialogue, game.players)
            steps = self.further_steps(game, [self.bots.get(name, person) for name in game.players])
            try:
                with suppress(Quit):
                    for step in steps:
                        save.write(latest := extended(game, [step]))
                        self._tell_latest(game := latest, dialogue)
                return game
            except ConflictError:
                game = self._caught_up(game, save)
                news = f"Another program has played on in {save.path}, so no move was made here."
                dialogue.say(f"{news} It is now turn {game.state.turn}.", "bold")

    def _caught_up(self, game: Any, save: SharedSave[Any]) -> Any:
        """Returns the game as it was played on. If the save holds anything else, both are kept."""
        with suppress(InputError):
            if continues(theirs := save.news() or game, game):
                return theirs
        spare = unused_path(save.path)
        SharedSave(spare, self.load, self.encode).write(game)
        message = f"another program has replaced this save. {self._how_to_go_on(spare)}"
        raise InputError(Problem(message, source=str(save.path)))

    def _how_to_go_on(self, path: Path) -> str:
        command = f"{self.program} play --resume {shlex.quote(str(path))}"
        return f"The game is saved. Go on with: {command}"

    def _tell_latest(self, game: Any, dialogue: Dialogue) -> None:
        before, action, after = game.states[-2], game.actions[-1], game.state
        if begins_turn(game, len(game.actions) - 1):
            dialogue.say(f"Turn {before.turn} ({standing(before)})", "bold")
        for text in self.narrate(before, action, after)[: -1 if after.winners else None]:
            dialogue.say(f"  {text}")


def _seated(names: list[str], seats: int) -> tuple[str, ...]:
    """People take the seats that are left over, which are the first."""
    check_room(names, seats)
    return (HUMAN,) * (seats - len(names)) + tuple(names)


def _reseated(names: list[str], players: tuple[str, ...]) -> tuple[str, ...]:
    """People keep their seats, unless every seat is named."""
    if len(names) >= len(players):
        return _seated(names, len(players))
    if len(names) != len(players) - players.count(HUMAN):
        seats = f"the game has {listed(players)}"
        raise InputError(f"bots: {seats}; name one for each bot, or one for each seat")
    new = iter(names)
    return tuple(player if player == HUMAN else next(new) for player in players)


def _span(turns: str | None, latest: int) -> tuple[int, int] | None:
    if turns is None:
        return None
    first, dash, last = turns.replace("–", "-").partition("-")
    try:
        return int(first.strip() or 1), int((last.strip() or latest) if dash else first)
    except ValueError:
        raise InputError(f"--turns takes a turn or a span, as in 5-8, not {quote(turns)}") from None
