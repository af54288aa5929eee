from collections import Counter
from random import Random

import pytest
from rotar_helpers import board_with

import rotar
from murmel_sim.common.stats.intervals import mean_of

ODD = {"sectors": 3, "brown__c": 3, "blue__fields": 9, "blue__horseshoe": 7, "goal_fields": 2}
GENEROUS = {"stack_extra_rolls": True, "reroll_unplayable_six": True}


@pytest.mark.parametrize(
    ("policy", "rolls", "turns"),
    [("never", 19.810582964, 14.979829678), ("best", 19.589644571, 14.649095743)],
)
def test_the_reference_figures(policy, rolls, turns):
    solution = rotar.solve(board_with(), policy=policy)
    assert solution.expected_rolls[policy] == pytest.approx(rolls, abs=1e-8)
    assert solution.expected_turns[policy] == pytest.approx(turns, abs=1e-8)
    for chances, mean in ((solution.rolls_to_home, rolls), (solution.turns_to_home, turns)):
        assert sum(chances.values()) == pytest.approx(1, abs=1e-9)
        assert sum(n * chance for n, chance in chances.items()) == pytest.approx(mean, abs=1e-8)


def test_the_clover_pays_except_in_the_last_circle():
    solution = rotar.solve(board_with())
    assert solution.best_shortcuts == (0, 1, 2)
    assert "in sectors 0, 1 and 2; that saves 0.22 rolls" in solution.findings[1]


def journey(first, shortcuts, rng):
    """What a lone red piece does under the game's own rules, counted by name."""
    state, counts = first, Counter(turns=1)
    while True:
        (field,), turn = state.pieces[0], state.turn
        circle = field[0] if field[1:2] in ("b", "G", "R") else None
        counts.update(["rolls", f"rolls in {circle}"])
        state = state.apply(rotar.draw_chance(state, rng))
        if moves := state.legal_actions():
            move = moves[len(moves) > 1 and int(field[0]) in shortcuts]
            counts[move.end] += 1
            state = state.apply(move)
        if state.winners:
            return counts
        if state.turn > turn:
            state, (field,) = state._replace(seat=0), state.pieces[0]
            counts.update(["turns", f"turns in {field[0]}" * (field[1:2] in ("b", "G", "R"))])


@pytest.mark.parametrize(("values", "policy"), [({}, "best"), (GENEROUS, "always"), (ODD, "never")])
def test_simulation_agrees(values, policy):
    board, rng = board_with(pieces=1, **values), Random(1)
    solution, first = rotar.solve(board, policy=policy), rotar.new_game(board).apply(rotar.Lots(0))
    shortcuts = {"best": solution.best_shortcuts, "always": range(8), "never": ()}[policy]
    journeys = [journey(first, shortcuts, rng) for _ in range(4000)]
    expected = {"rolls": solution.expected_rolls[policy], "turns": solution.expected_turns[policy]}
    expected |= {f"rolls in {k}": n for k, n in enumerate(solution.circle_rolls)}
    expected |= {f"turns in {k}": n for k, n in enumerate(solution.circle_turns)}
    for name, value in (expected | solution.visits).items():
        mean = mean_of([counts[name] for counts in journeys])
        # Twice the interval is 3.9 standard errors, for some hundred comparisons.
        assert mean.value == pytest.approx(value, abs=2 * (mean.high - mean.value) + 1e-9), name
    early = sum(counts["turns"] <= 10 for counts in journeys) / len(journeys)
    assert early == pytest.approx(sum(solution.turns_to_home[n] for n in range(1, 11)), abs=0.025)


def test_an_unknown_policy_is_refused():
    with pytest.raises(rotar.InputError, match="did you mean 'always'"):
        rotar.solve(board_with(), policy="allways")
