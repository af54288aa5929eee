"""A balance result of Murmel7 in plain sentences."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from murmel_sim.board.board import Board
from murmel_sim.common.files.wording import counted
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.tabletop.contest import Contest
from murmel_sim.common.tabletop.findings import findings_around
from murmel_sim.study.game_tally import Tally

_Games = Contest[Board, Tally]

PUBLISHED_MINUTES = (15, 25)

# Where a figure becomes worth a designer's notice. These are judgements.
_MANY_IDLE_TURNS = 1 / 3
_OFTEN_STRANDED = 0.1


def findings_of(result: _Games, chains: Mapping[int, Share], stranded: Share) -> list[str]:
    return findings_around(
        result, [_length(result), *_liveliness(result, chains), *_mishaps(result, stranded)]
    )


def _length(result: _Games) -> str:
    """Say how long a game takes, counting only those that are won on points."""
    won = [tally for tally in result._tallies if not tally.timed_out]
    if not won:
        return "no game was won on points"
    minutes, turns = round(fmean(t.minutes for t in won)), fmean(t.turns for t in won)
    low, high = PUBLISHED_MINUTES
    verdict = "shorter than" if minutes < low else "longer than" if minutes > high else "within"
    return (
        f"a game{' that is won on points' * (len(won) < result.games)} takes {turns:.0f} turns, "
        f"{turns / len(result.bots):.0f} for each player, or an estimated "
        f"{counted(minutes, 'minute')}: {verdict} Murmel7's published {low}–{high}"
    )


def _liveliness(result: _Games, chains: Mapping[int, Share]) -> Iterator[str]:
    means = result.means
    idle, no_start = means["idle_share"].value, means["no_start_share"].value
    verdict = "there is much waiting: " if no_start > _MANY_IDLE_TURNS else ""
    yield (
        f"{verdict}in {no_start:.0%} of turns no marble can start, "
        f"and in {idle:.0%} the player can do nothing at all"
    )
    if chains:
        longer = 1 - chains[1].value
        longest = counted(max(chains), "start")
        yield f"{longer:.0%} of chains go on past their first start, and the longest had {longest}"
    yield (
        f"a game has on average {means['pushes']:.1f} pushes, {means['black_hole_visits']:.1f} "
        f"visits to the Black Hole and {means['lead_changes']:.1f} changes of the lead"
    )
    if means["exchanges"].value:
        yield f"ramps are exchanged {means['exchanges']:.2f} times a game"
    else:
        yield "no ramps were exchanged"


def _mishaps(result: _Games, stranded: Share) -> Iterator[str]:
    means = result.means
    if stranded.count:
        verdict = "stranding is common: " if stranded.value > _OFTEN_STRANDED else ""
        yield f"{verdict}in {stranded} of games a player is left with no marble that can start"
    else:
        yield "no player was stranded"
    if result.timed_out.count:
        rounds = counted(result.board.rules.idle_rounds, "round")
        yield f"{result.timed_out} of games die out, and end after {rounds} without a point"
    if lost := round(means["lost_marbles"].value * result.games):
        yield f"{counted(lost, 'time')} in all, a marble stuck or left the board, and went to base"
