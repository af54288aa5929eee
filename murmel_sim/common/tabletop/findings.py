"""Who wins, in plain sentences. They claim only differences that chance cannot explain."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from murmel_sim.common.files.wording import counted, listed, sentence
from murmel_sim.common.stats.intervals import Share, differs, percent
from murmel_sim.common.tabletop.contest import Contest

_SKILL_MATTERS = 0.7  # a judgement


def findings_around(result: Contest[Any, Any], own: Iterable[str]) -> list[str]:
    """Return a game's own findings, with those on fairness before and on skill after."""
    even = 1 / len(result.bots)
    seats = {f"seat {seat}": share for seat, share in enumerate(result.wins_by_seat, 1)}
    fairness = [_fairness("seat", seats, even), _fairness("colour", result.wins_by_color, even)]
    return list(map(sentence, [*fairness, *_bots(result), *own, *_skill(result.skill)]))


def _fairness(kind: str, wins: Mapping[str, Share], even: float) -> str:
    looks = len(wins) if len(wins) > 2 else 1  # Of two, one share gives the other.
    odd = {name: share for name, share in wins.items() if differs(share, even, looks)}
    fair = f"an even share is {percent(even)}%"
    if not odd:
        low, high = (percent(pick(s.value for s in wins.values())) for pick in (min, max))
        span = low if low == high else f"{low}–{high}"
        return f"no {kind} has an edge that these games can show: each wins {span}%, and {fair}"
    verdicts = (
        f"{name} is {'ahead' if share.value > even else 'behind'} with {share}"
        for name, share in odd.items()
    )
    return f"the {kind} matters: {listed(verdicts)}, where {fair} of the wins"


def _bots(result: Contest[Any, Any]) -> Iterator[str]:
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


def _skill(skill: Share) -> Iterator[str]:
    if skill.total:
        if not (differs(skill, 0.5) and skill.value > 0.5):
            verdict = "skill has no effect that so few games can show"
        else:
            verdict = "skill matters" + ("" if skill.value >= _SKILL_MATTERS else " a little")
        games = counted(skill.total, "game")
        yield f"{verdict}: the planner wins {skill} of {games} against the random bot"
