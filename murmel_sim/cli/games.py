"""`play`, `replay` and `balance`."""

import os
import shlex
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from murmel_sim.cli.boards import board_for_work, refuse_overwriting
from murmel_sim.cli.dialogue import Dialogue, Quit
from murmel_sim.cli.flights import print_and_save, save_animation, written
from murmel_sim.cli.human import Human
from murmel_sim.cli.terminal import farewell, print_json, print_table, progress, say, show_page
from murmel_sim.common.arguments import seed_or_new, words
from murmel_sim.common.problems import InputError, Problem, quote, unknown
from murmel_sim.common.safe_write import unused_path
from murmel_sim.common.wording import counted, listed, sentence
from murmel_sim.game.actions import Roll
from murmel_sim.game.bots import BOTS, HUMAN
from murmel_sim.game.commentary import narrate, result
from murmel_sim.game.record import Game, played_on
from murmel_sim.game.saves import load_game, summary, write_game
from murmel_sim.game.state import new_game
from murmel_sim.render.game_tables import balance_data, balance_tables
from murmel_sim.render.saving import ANIMATIONS, FORMATS, check_output
from murmel_sim.render.wording import balance_title
from murmel_sim.study.balance import Balance, balance

_SENTENCES_RECALLED = 4


@dataclass(frozen=True)
class Seating:
    """The options that say who plays what."""

    board: str
    settings: list[str] | None
    players: int | None
    bots: str | None
    seed: int | None


def play_game(
    seating: Seating,
    colors: str | None,
    resume: Path | None,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    target = output or resume or unused_path(Path("murmel-game.json"))
    game = _resumed(seating, colors, resume) if resume else _new_game(seating, colors, target)
    if target != resume:
        check_output(("json",), target)
    is_own_save = resume is not None and target.exists() and target.samefile(resume)
    if os.path.lexists(target) and not (force or is_own_save):
        message = "already exists; go on with --resume, or replace it with --force"
        raise InputError(Problem(message, source=str(target)))
    if not (is_own_save and game.state.winners):
        write_game(game, target)

    dialogue, name = Dialogue(to_standard_error=as_json), shlex.quote(str(target))
    seats = listed(map("{} ({})".format, game.state.colors, game.players))
    dialogue.say(f"{game.board.name}, seed {game.seed}: {seats}.")
    dialogue.say(f"{counted(game.board.rules.points_to_win, 'point')} to win. Saving to {target}")
    for text in game.commentary[-_SENTENCES_RECALLED:]:
        dialogue.say(text)
    human = Human(dialogue, game.players)
    go_on = f"The game is saved. Go on with: murmel play --resume {name}"
    with suppress(Quit), farewell(go_on):
        for game in played_on(game, [BOTS.get(player, human) for player in game.players]):  # noqa: B020
            write_game(game, target)
            _tell_latest(game, dialogue)
    if game.state.winners:
        human.show(game.state)
        dialogue.say(f"{sentence(result(game.state))} Watch it again: murmel replay {name}", "bold")
    else:
        dialogue.say(go_on)
    if as_json:
        print_json(summary(game) | written(target))


def replay_game(source: Path, turns: str | None, output: Path | None, as_json: bool) -> None:
    game, target = load_game(source), output or unused_path(Path(f"{source.stem}.html"))
    check_output(ANIMATIONS, target)
    refuse_overwriting(source, target, "the saved game")
    save_animation(game, target, _span(turns, game))
    if as_json:
        print_json(summary(game) | {"commentary": game.commentary} | written(target))
        return
    state = game.state
    standing = result(state) if state.winners else "not yet over"
    say(f"{game.board.name}, {counted(state.turn, 'turn')}: {standing}")
    show_page(target, open_it=output is None)


def report_balance(
    seating: Seating,
    games: int,
    skill_games: int | None,
    jobs: int | None,
    output: Path | None,
    as_json: bool,
) -> None:
    board = board_for_work(seating.board, seating.settings, output)
    if output:
        check_output(FORMATS[Balance], output)
    with progress("Playing") as report:
        outcome = balance(
            board,
            games,
            bots=words(seating.bots) if seating.bots is not None else "greedy",
            players=seating.players,
            skill_games=skill_games,
            seed=seating.seed,
            jobs=jobs,
            progress=report,
        )
    print_and_save(outcome, output, None if as_json else _print_balance)
    if as_json:
        print_json(balance_data(outcome) | written(output))
    else:
        say()
        say(f"Wrote {output}" if output else "For a page with plots, add: -o balance.html")


def _print_balance(outcome: Balance) -> None:
    say(f"{outcome.board.name}: {balance_title(outcome)}")
    for table in balance_tables(outcome):
        print_table(table)
    say()
    for finding in outcome.findings:
        say(f"- {finding}")


def _new_game(seating: Seating, colors: str | None, target: Path) -> Game:
    board = board_for_work(seating.board, seating.settings, target)
    chosen = words(colors)
    named = (
        ["planner"] if seating.bots is None and seating.players is None else _names(seating.bots)
    )
    seats = max(len(named), len(chosen), 2) if seating.players is None else seating.players
    state = new_game(board, seats, colors=chosen)
    return Game(seed_or_new(seating.seed), _seated(named, seats), (state,))


def _resumed(seating: Seating, colors: str | None, source: Path) -> Game:
    fixed = {
        "the board": None if seating.board == "murmel7" else seating.board,
        "--set": seating.settings or None,
        "--colors": colors,
        "--players": seating.players,
        "--seed": seating.seed,
    }
    if given := [option for option, value in fixed.items() if value is not None]:
        raise InputError(f"--resume takes the game as it was saved; leave out {listed(given)}")
    game = load_game(source)
    if seating.bots is not None:
        return replace(game, players=_seated(_names(seating.bots), len(game.players)))
    strangers = [name for name in game.players if name not in (*BOTS, HUMAN)]
    if strangers and not game.state.winners:
        message = f"{quote(strangers[0])} is no bundled bot; say who plays on with --bots"
        raise InputError(Problem(message, source=str(source)))
    return game


def _names(bots: str | None) -> list[str]:
    names = [word.casefold() for word in words(bots)]
    if strangers := [name for name in names if name not in (*BOTS, HUMAN)]:
        raise InputError(f"bots: {unknown('bot', strangers[0], [*BOTS, HUMAN])}")
    return names


def _seated(names: list[str], seats: int) -> tuple[str, ...]:
    """People take the seats that are left over, which are the first."""
    if len(names) > seats:
        raise InputError(f"bots: {len(names)} are given for {seats} players")
    return (HUMAN,) * (seats - len(names)) + tuple(names)


def _span(turns: str | None, game: Game) -> tuple[int, int] | None:
    if turns is None:
        return None
    first, dash, last = turns.replace("–", "-").partition("-")
    try:
        return int(first.strip() or 1), int((last.strip() or game.state.turn) if dash else first)
    except ValueError:
        raise InputError(f"--turns takes a turn or a span, as in 5-8, not {quote(turns)}") from None


def _tell_latest(game: Game, dialogue: Dialogue) -> None:
    before, action, after = game.states[-2], game.actions[-1], game.state
    if isinstance(action, Roll):
        scores = ", ".join(map("{} {}".format, after.colors, after.scores))
        dialogue.say(f"Turn {after.turn} ({scores})", "bold")
    for text in narrate(before, action, after)[: -1 if after.winners else None]:
        dialogue.say(f"  {text}")
