"""A balance result in plain sentences. They claim only differences that chance cannot explain."""

import math
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import TYPE_CHECKING

from murmel_sim.common.intervals import Share, differs, percent
from murmel_sim.common.wording import counted, listed, sentence

if TYPE_CHECKING:
    from murmel_sim.study.balance import Balance

PUBLISHED_MINUTES = (15, 25)

# Where a figure becomes worth a designer's notice. These are judgements.
_MANY_IDLE_TURNS = 1 / 3
_OFTEN_STRANDED = 0.1
_SKILL_MATTERS = 0.7


def findings_of(result: "Balance") -> list[str]:
    even = 1 / len(result.bots)
    seats = {f"seat {seat}": share for seat, share in enumerate(result.wins_by_seat, 1)}
    findings = [
        _fairness("seat", seats, even),
        _fairness("colour", result.wins_by_color, even),
        *_bots(result),
        _length(result),
        *_liveliness(result),
        *_mishaps(result),
        *_skill(result.skill),
    ]
    return list(map(sentence, findings))


def _fairness(kind: str, wins: Mapping[str, Share], even: float) -> str:
    looks = len(wins) if len(wins) > 2 else 1  # Of two, one share gives the other.
    odd = {name: share for name, share in wins.items() if differs(share, even, looks)}
    fair = f"an even share is {percent(even)}%"
    if not odd:
        low, high = (percent(pick(s.value for s in wins.values())) for pick in (min, max))
        return (
            f"no {kind} has an edge that these games can show: each wins {low}–{high}%, and {fair}"
        )
    verdicts = (
        f"{name} is {'ahead' if share.value > even else 'behind'} with {share}"
        for name, share in odd.items()
    )
    return f"the {kind} matters: {listed(verdicts)}, where {fair} of the wins"


def _bots(result: "Balance") -> Iterator[str]:
    wins, seats = result.wins_by_bot, result.bots.count
    ranked = sorted(wins, key=lambda name: -wins[name].value / seats(name))

    def are_apart(one: str, other: str) -> bool:
        duel = Share(wins[one].count, round(wins[one].count + wins[other].count))
        return differs(duel, seats(one) / (seats(one) + seats(other)), math.comb(len(wins), 2))

    if len(ranked) > 1:
        best, *others = ranked
        behind = [name for name in others if are_apart(best, name)]
        if behind == others:
            yield f"the strongest bot is {best}, which wins {wins[best]} of the games"
        elif behind:
            level = listed(name for name in ranked if name not in behind)
            yield f"these games cannot tell {level} apart, but {best} beats {listed(behind)}"
        else:
            yield "these games cannot tell the bots apart"


def _length(result: "Balance") -> str:
    """Nobody would sit through the idle rounds of a game that dies out."""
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


def _liveliness(result: "Balance") -> Iterator[str]:
    means = result.means
    idle, no_start = means["idle_share"].value, means["no_start_share"].value
    verdict = "there is much waiting: " if no_start > _MANY_IDLE_TURNS else ""
    yield (
        f"{verdict}in {no_start:.0%} of turns no marble can start, "
        f"and in {idle:.0%} the player can do nothing at all"
    )
    if chains := result.chains:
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


def _mishaps(result: "Balance") -> Iterator[str]:
    stranded, means = result.stranded, result.means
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


def _skill(skill: Share) -> Iterator[str]:
    if skill.total:
        if not (differs(skill, 0.5) and skill.value > 0.5):
            verdict = "skill has no effect that so few games can show"
        else:
            verdict = "skill matters" + ("" if skill.value >= _SKILL_MATTERS else " a little")
        games = counted(skill.total, "game")
        yield f"{verdict}: the planner wins {skill} of {games} against the random bot"
