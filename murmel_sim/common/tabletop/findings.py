"""Who wins, in plain sentences. They claim only differences that chance cannot explain."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from murmel_sim.common.files.wording import counted, listed, sentence
from murmel_sim.common.stats.differences import cases_to_show
from murmel_sim.common.stats.intervals import Share, differs, percent
from murmel_sim.common.tabletop.contest import Contest

# These are judgements.
_SKILL_MATTERS = 0.7
_LEAST_GAP = 0.02  # in a share of wins, that is worth a designer's notice
_WORST_GAP = 1 / 3  # of an even share; it spoils a game as much as anything


@dataclass(frozen=True)
class Finding:
    """If it is of a ``fault``, that has a few words, a ``weight`` of up to about 1, and places."""

    text: str
    fault: str = ""
    weight: float = 0.0
    places: tuple[str, ...] = ()


def findings_around(result: Contest[Any, Any], own: Iterable[str]) -> list[str]:
    """Return a game's own findings, with those on fairness before and on skill after."""
    fairness = [of_seats(result).text, of_colors(result).text]
    return list(map(sentence, [*fairness, *of_bots(result), *own, *of_skill(result.skill)]))


def of_seats(result: Contest[Any, Any]) -> Finding:
    seats = {f"seat {seat}": share for seat, share in enumerate(result.wins_by_seat, 1)}
    return _fairness("seat", seats, result)


def of_colors(result: Contest[Any, Any]) -> Finding:
    return _fairness("colour", result.wins_by_color, result)


def games_that_decide(games: float) -> str:
    """
    >>> games_that_decide(3411.2), games_that_decide(7.5)
    ('about 3,500 games', 'about 8 games')
    """
    step = 10 ** max(math.floor(math.log10(games)) - 1, 0)
    return f"about {counted(math.ceil(games / step) * step, 'game')}"


def _fairness(kind: str, wins: Mapping[str, Share], result: Contest[Any, Any]) -> Finding:
    even = 1 / len(result.bots)
    looks = len(wins) if len(wins) > 2 else 1  # Of two, one share gives the other.
    odd = {name: share for name, share in wins.items() if differs(share, even, looks)}
    fair = f"an even share is {percent(even)}%"
    name, furthest = max((odd or wins).items(), key=lambda each: abs(each[1].value - even))
    if not odd:
        low, high = (percent(pick(s.value for s in wins.values())) for pick in (min, max))
        span = low if low == high else f"{low}–{high}"
        text = f"no {kind} has an edge that these games can show: each wins {span}%, and {fair}"
        gap = max(abs(furthest.value - even), _LEAST_GAP)
        needed = cases_to_show(gap, even, looks) * result.games / furthest.total
        if needed > result.games:
            games = games_that_decide(needed)
            text += f". A gap of {100 * gap:.0f} points may be chance; {games} would decide"
        return Finding(text)
    verdicts = (
        f"{name} is {'ahead' if share.value > even else 'behind'} with {share}"
        for name, share in odd.items()
    )
    text = f"the {kind} matters: {listed(verdicts)}, where {fair} of the wins"
    if abs(furthest.value - even) < _LEAST_GAP:
        return Finding(f"{text}. That is within {100 * _LEAST_GAP:.0f} points")
    surely = max(furthest.low - even, even - furthest.high, _LEAST_GAP / 10)
    fault = f"{name} wins too {'often' if furthest.value > even else 'seldom'}"
    return Finding(text, fault, surely / even / _WORST_GAP)


def of_bots(result: Contest[Any, Any]) -> Iterator[str]:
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


def of_skill(skill: Share) -> Iterator[str]:
    if skill.total:
        if not (differs(skill, 0.5) and skill.value > 0.5):
            verdict = "skill has no effect that so few games can show"
        else:
            verdict = "skill matters" + ("" if skill.value >= _SKILL_MATTERS else " a little")
        games = counted(skill.total, "game")
        yield f"{verdict}: the planner wins {skill} of {games} against the random bot"
