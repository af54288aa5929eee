"""`solve`."""

from pathlib import Path

from murmel_sim.common.files.outputs import REPORT_FORMATS, check_output
from murmel_sim.common.terminal import console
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
    heading, findings = f"{board.name}: {solution_title(solution)}", solution.findings
    text = console.Report(
        heading, solution_tables(solution), [f"- {f}" for f in findings], "solution.html"
    )
    console.tell(solution, solution_data(solution) if as_json else text, save, output)
