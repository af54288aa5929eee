"""A balance result as tables for people and as JSON-ready data."""

from typing import Any

from murmel_sim.common.files.wording import counted
from murmel_sim.common.stats.tables import Table, share_table
from murmel_sim.common.tabletop.tables import contest_data, contest_tables, mean_table
from murmel_sim.study.balance import Balance

_MEANS = {
    "turns": "Turns",
    "minutes": "Minutes, estimated",
    "idle_share": "Turns with nothing to do",
    "no_start_share": "Turns with no marble to start",
    "flights": "Flights",
    "pushes": "Pushes",
    "black_hole_visits": "Visits to the Black Hole",
    "exchanges": "Exchanges",
    "lead_changes": "Lead changes",
    "taps": "Flights that need a tap",
    "lost_marbles": "Marbles stuck or off the board",
}


def balance_tables(result: Balance) -> list[Table]:
    endings = [("A player is stranded", result.stranded), ("Scoring dies out", result.timed_out)]
    chains = ((counted(n, "start"), share) for n, share in result.chains.items())
    return contest_tables(
        result, endings, mean_table(result.means, _MEANS), share_table("Chains of", chains)
    )


def balance_data(result: Balance) -> dict[str, Any]:
    chains = {str(n): share for n, share in result.chains.items()}
    data = contest_data(result, result.means, {"stranded": result.stranded}, {"chains": chains})
    return data | {"verdict": result.verdict, "findings": result.findings}
