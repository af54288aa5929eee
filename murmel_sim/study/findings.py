"""A balance result of Murmel7 in plain sentences, with its faults first."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import fmean

from murmel_sim.board.board import Board
from murmel_sim.common.files.wording import counted, sentence
from murmel_sim.common.stats.intervals import Share
from murmel_sim.common.tabletop.contest import Contest
from murmel_sim.common.tabletop.findings import Finding, of_bots, of_colors, of_seats, of_skill
from murmel_sim.study.faults import Diagnosis
from murmel_sim.study.game_stops import GameStops
from murmel_sim.study.game_tally import Tally

_Games = Contest[Board, Tally]

PUBLISHED_MINUTES = (15, 25)

# Where a figure becomes worth a designer's notice. These are judgements.
_MANY_IDLE_TURNS = 1 / 3
_OFTEN = 0.1  # of games
_SEATS_MATTER = 1 / 4  # of what colours do, as players can take turns at beginning
_MOST_IN_A_VERDICT = 3


def findings_of(
    result: _Games, stops: GameStops, chains: Mapping[int, Share], stranded: Share
) -> list[Finding]:
    diagnosis = Diagnosis(stops)
    found = [
        *diagnosis.of_the_track(),
        _seats(result, diagnosis),
        _colors(result, diagnosis),
        *map(Finding, of_bots(result)),
        _length(result, diagnosis),
        *_waiting(result, stranded, diagnosis),
        *map(Finding, (*_liveliness(result, chains), *of_skill(result.skill))),
    ]
    return sorted((replace(f, text=sentence(f.text)) for f in found), key=lambda f: -f.weight)


def verdict_of(findings: list[Finding], games: int) -> str:
    faults = [finding.fault for finding in findings if finding.weight]
    if not faults:
        return f"No fault shows in {counted(games, 'game')}."
    worst = "; ".join(faults[:_MOST_IN_A_VERDICT])
    lead = ", of which these are the worst:" if len(faults) > _MOST_IN_A_VERDICT else ":"
    return f"The game has {counted(len(faults), 'fault')}{lead} {worst}."


def _seats(result: _Games, diagnosis: Diagnosis) -> Finding:
    found = of_seats(result)
    if not found.weight:
        return found
    points = result.board.rules.points_to_win
    advice = (
        f"The likely cause is that a race to {counted(points, 'point')} is too short to even out "
        f"the order of play. {diagnosis.to_lengthen(2)}. Players can also take turns at beginning"
    )
    return replace(found, text=f"{found.text}. {advice}", weight=_SEATS_MATTER * found.weight)


def _colors(result: _Games, diagnosis: Diagnosis) -> Finding:
    found, wins = of_colors(result), result.wins_by_color
    if not found.weight:
        return found
    worst, *_, best = sorted(wins, key=lambda color: wins[color].value)
    advice, places = diagnosis.of_colors(best, worst)
    return replace(found, text=f"{found.text}. {advice}", places=places)


def _length(result: _Games, diagnosis: Diagnosis) -> Finding:
    """Say how long a game takes, counting only those that are won on points."""
    won = [tally for tally in result._tallies if not tally.timed_out]
    if not won:
        return Finding("no game was won on points")
    minutes, turns = round(fmean(t.minutes for t in won)), fmean(t.turns for t in won)
    low, high = PUBLISHED_MINUTES
    verdict = "shorter than" if minutes < low else "longer than" if minutes > high else "within"
    text = (
        f"a game{' that is won on points' * (len(won) < result.games)} takes {turns:.0f} turns, "
        f"{turns / len(result.bots):.0f} for each player, or an estimated "
        f"{counted(minutes, 'minute')}: {verdict} Murmel7's published {low}–{high}"
    )
    if low <= minutes <= high:
        return Finding(text)
    advice = diagnosis.of_length(min(max(minutes, low), high) / max(minutes, 1))
    return Finding(f"{text}. {advice}", f"it is {'short' if minutes < low else 'long'}", 0.1)


def _waiting(result: _Games, stranded: Share, diagnosis: Diagnosis) -> Iterator[Finding]:
    advice, places = diagnosis.of_waiting()

    def finding(text: str, fault: str, share: float, is_fault: bool) -> Finding:
        if not is_fault:
            return Finding(text)
        return Finding(f"{fault}: {text}. {advice}", fault, share, places)

    idle, no_start = (result.means[key].value for key in ("idle_share", "no_start_share"))
    text = (
        f"in {no_start:.0%} of turns no marble can start, "
        f"and in {idle:.0%} the player can do nothing at all"
    )
    yield finding(text, "there is much waiting", no_start / 2, no_start > _MANY_IDLE_TURNS)
    text = f"in {stranded} of games a player is left with no marble that can start"
    text = text if stranded.count else "no player was stranded"
    yield finding(text, "stranding is common", stranded.value / 2, stranded.value > _OFTEN)
    if (ended := result.timed_out).count:
        rounds = counted(result.board.rules.idle_rounds, "round")
        text = f"{ended} of games die out, and end after {rounds} without a point"
        yield finding(text, "scoring often stops", ended.value / 2, ended.value > _OFTEN)


def _liveliness(result: _Games, chains: Mapping[int, Share]) -> Iterator[str]:
    means = result.means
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
