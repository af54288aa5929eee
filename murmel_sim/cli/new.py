"""`new`, for a piece of wood, from a drawing, over a photo, or with fitted materials."""

import shlex
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import typer

from murmel_sim.board.board import MURMEL7, Board, board_file, load_board
from murmel_sim.board.cell import BLANK
from murmel_sim.board.settings import MATERIALS
from murmel_sim.board.whole_game import read_size, size_text, whole_game
from murmel_sim.cli.boards import BOARDS
from murmel_sim.common.files.outputs import BOARD_FILES, check_output
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.safe_write import refuse_overwriting, replacing
from murmel_sim.common.files.text_files import TextFile, read_bytes, read_file
from murmel_sim.common.files.tracks import find_track, goals_beside
from murmel_sim.common.files.wording import listed
from murmel_sim.common.files.write_back import as_typed
from murmel_sim.common.files.yaml_document import fold, key_as_typed, parse_yaml
from murmel_sim.common.files.yaml_edit import edited
from murmel_sim.common.files.yaml_style import flow
from murmel_sim.common.stats.tables import Table
from murmel_sim.common.terminal.boards import check_new_file, refuse_existing
from murmel_sim.common.terminal.console import print_json, print_table, say
from murmel_sim.common.terminal.program import BAD_INPUT
from murmel_sim.workshop.pieces.wood import Wood


def new_game(
    size: str, fitted: str | None, output: Path | None, force: bool, as_json: bool
) -> None:
    game = whole_game(*(sides := read_size(size)))
    output = output or Path(f"murmel-{size_text(*sides)}.yaml")
    check_output(BOARD_FILES, output)
    board = Board._from_text(TextFile(game.board), str(output), output.stem)
    values, margins = _materials_of(fitted) if fitted else ({}, {})
    for path in (output, goals := goals_beside(output)):
        if fitted:
            _spare_fitted(fitted, path)
        refuse_existing(path, force)
    # Neither takes its place before both are written.
    with replacing(output) as new_board, replacing(goals) as new_goals:
        new_board.write_bytes(board_file(board.with_values(values)).to_bytes())
        new_goals.write_text(_with_tolerance(game.goals, "", margins), encoding="utf-8")
    wood = Wood(board)
    if as_json:
        files = {"output": str(output), "goals": str(goals)}
        needed = [round(length, 3) for length in wood.size]
        print_json(files | {"size": needed, "notes": game.notes, "values": values})
        return
    if values:
        _print_materials(board, values, margins)
    say(f"Wrote {output} ({BOARDS.parts(board)}) and {goals}.")
    for line in (f"It needs wood of {wood.size_text}.", *game.notes):
        say(line)
    say(f"To see where its marbles stop: murmel stops {shlex.quote(str(output))}")


def new_from_drawing(
    drawing: Path, width: str | None, output: Path | None, force: bool, as_json: bool
) -> None:
    """A board with errors is written all the same, as it is easier to mend than the drawing."""
    from murmel_sim.workshop.drawings import reading

    content = read_bytes(drawing, str(drawing), reading.MOST_MEGABYTES)
    check_output(BOARD_FILES, output := output or Path(f"{drawing.stem}.yaml"))
    check_new_file(drawing, output, force)
    try:
        drawn = reading.board_from_drawing(content, str(drawing), width)
    except reading.NoUnitsError as error:
        raise InputError(f"{error}, as in --width 300") from None
    with replacing(output) as temporary:
        temporary.write_text(drawn.text, encoding="utf-8")
    try:
        board, errors = load_board(output), []
    except InputError as error:
        board, errors = None, list(map(str, error.problems))
    warnings = list(map(str, board.warnings if board else ()))
    if as_json:
        print_json(
            {"output": str(output), "notes": drawn.notes, "errors": errors, "warnings": warnings}
        )
    else:
        for line in (
            *drawn.notes,
            *(f"error: {e}" for e in errors),
            *(f"warning: {w}" for w in warnings),
        ):
            say(line)
        contents = f" ({BOARDS.parts(board)})" if board else ", which has errors"
        say(f"Wrote {output}{contents}. To see it: murmel studio {shlex.quote(str(output))}")
    if errors:
        raise typer.Exit(BAD_INPUT)


def new_over_photo(photo: Path, size: str, output: Path | None, force: bool, as_json: bool) -> None:
    from murmel_sim.workshop.photo import corners_of, name_within, read_photo, with_photo

    check_output(BOARD_FILES, output := output or Path(f"{photo.stem}.yaml"))
    name = name_within(output.parent, photo)
    text = with_photo(
        BLANK, name, corners_of(*read_photo(output.parent, name).size), read_size(size)
    )
    check_new_file(photo, output, force)
    with replacing(output) as temporary:
        temporary.write_text(text, encoding="utf-8")
    if as_json:
        print_json({"output": str(output)})
    else:
        studio = f"murmel studio {shlex.quote(str(output))}"
        say(f"Wrote {output}. To set the photo's corners, and then trace it: {studio}")


def new_with_materials(
    name: str, fitted: str, output: Path | None, force: bool, as_json: bool
) -> None:
    board, (values, margins) = load_board(name), _materials_of(fitted)
    source = find_track(name, MURMEL7)[0]
    check_output(BOARD_FILES, output := output or Path(f"{source.stem}-calibrated.yaml"))
    check_new_file(source, output, force)
    _spare_fitted(fitted, output)
    files, goals = {output: board_file(board.with_values(values))}, goals_beside(output)
    if margins and (own := goals_beside(source)).exists():
        check_new_file(own, goals, force)
        file = read_file(own, str(own))
        files[goals] = replace(file, text=_with_tolerance(file.text, str(own), margins))
    with ExitStack() as stack:  # Neither takes its place before both are written.
        for path, file in files.items():
            stack.enter_context(replacing(path)).write_bytes(file.to_bytes())
    if as_json:
        written = {"output": str(output), "goals": str(goals) if goals in files else None}
        print_json(written | {"values": values, "margins": margins})
        return
    _print_materials(board, values, margins)
    say(f"Wrote {listed(map(str, files))}")
    if margins and goals not in files:
        say(f"It has no goals beside it. Add this to yours: tolerance: {flow(as_typed(margins))}")


def _materials_of(name: str) -> tuple[dict[str, float], dict[str, float]]:
    """Return those that the fitted file writes out, and their margins. Defaults are unmeasured."""
    fitted = load_board(name)
    written = fitted._file.model_dump(exclude_unset=True)
    keys = (path.split(".") for path in MATERIALS)
    values = {f"{of}.{key}": written[of][key] for of, key in keys if key in written.get(of, ())}
    if not values:
        message = "this board gives no materials; name the one that `murmel tune` wrote"
        raise InputError(Problem(message, source=name))
    return values, {path: by for path, by in fitted._file.margins.items() if path in values}


def _with_tolerance(goals: str, source: str, margins: dict[str, float]) -> str:
    """Return a goals file's text, with these margins in the place of any for the same values."""
    if not margins:
        return goals
    if not isinstance(data := parse_yaml(goals, source).root.data(), dict):
        raise InputError(Problem("this is not a goals file", source=source))
    key = key_as_typed(data, "tolerance")
    own = data[key] if isinstance(data.get(key), dict) else {}
    others = {path: by for path, by in own.items() if fold(path) not in margins}
    return edited(goals, data | {key: others | as_typed(margins)})


def _spare_fitted(fitted: str, output: Path) -> None:
    refuse_overwriting(find_track(fitted, MURMEL7)[0], output, "the fitted board")


def _print_materials(before: Board, values: dict[str, float], margins: dict[str, float]) -> None:
    told = {path: f" ± {margin:g}" for path, margin in margins.items()}
    rows = [
        (p, f"{before.value(p):g}", f"{value:g}{told.get(p, '')}") for p, value in values.items()
    ]
    print_table(Table(("Material", "before", "after"), rows))
