"""`solve`."""

from pathlib import Path

from murmel_sim.common.commands import terminal
from murmel_sim.common.outputs import REPORT_FORMATS, check_output
from rotar.cli.boards import BOARDS
from rotar.render.saving import save
from rotar.render.tables import solution_data, solution_tables, solution_title
from rotar.study.solution import solve


def report_solution(
    name: str, settings: list[str] | None, policy: str, output: Path | None, as_json: bool
) -> None:
    board = BOARDS.for_work(name, settings, output)
    if output:
        check_output(REPORT_FORMATS, output)
    solution = solve(board, policy=policy)
    with terminal.saved_after(save, solution, output):
        if not as_json:
            heading = f"{board.name}: {solution_title(solution)}"
            terminal.print_report(heading, solution_tables(solution), solution.findings)
    if as_json:
        terminal.print_json(solution_data(solution) | terminal.written(output))
    else:
        terminal.say_written(output, "solution.html")
