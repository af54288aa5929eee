"""A balance result in plain sentences. They claim only differences that chance cannot explain."""

from collections.abc import Iterator, Mapping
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
    odd = {name: share for name, share in wins.items() if differs(share, even, len(wins))}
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
    wins, seats = result.wins_by_bot, len(result.bots)
    if len(wins) > 1:
        even = {name: result.bots.count(name) / seats for name in wins}
        best = max(wins, key=lambda name: wins[name].value / even[name])
        if differs(wins[best], even[best], len(wins) - 1):
            yield f"the strongest bot is {best}, which wins {wins[best]} of the games"
        else:
            yield "these games cannot tell the bots apart"


def _length(result: "Balance") -> str:
    means, (low, high) = result.means, PUBLISHED_MINUTES
    minutes, turns = round(means["minutes"].value), means["turns"].value
    verdict = "shorter than" if minutes < low else "longer than" if minutes > high else "within"
    return (
        f"a game takes {turns:.0f} turns, {turns / len(result.bots):.0f} for each player, or an "
        f"estimated {counted(minutes, 'minute')}: {verdict} Murmel7's published {low}–{high}"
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
