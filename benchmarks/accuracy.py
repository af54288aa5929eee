"""Our engine against MuJoCo's stored results, and against itself in plain steps:
python -m benchmarks.accuracy

Prints the tables of docs/physics.md. Exits with status 1 if a target is missed.
"""

import json
import sys
from collections import Counter

import murmel_sim as ms
from benchmarks.measuring import report
from benchmarks.scenes import SCENES, our_engine
from benchmarks.stop_scene import (
    BOARDS,
    LAUNCHES,
    RESULTS,
    STOP_BOARDS,
    our_endings,
    our_pushes,
    our_stops,
    total_variation,
)
from murmel_sim.physics.model.board_arrays import STEP

CONVERGENCE_FLIGHTS, SHORTCUT_FLIGHTS = 20_000, 40_000


def compare_speeds(stored):
    print("| Scene | | Ours | MuJoCo | At twice its step | Gap |\n|---|---|---|---|---|---|")
    misses = total = 0
    for name, scene in SCENES.items():
        coarse, fine = stored["scenes"][name]
        for label, ours in scene.run(our_engine).items():
            agrees = scene.agrees(ours, fine[label])
            misses, total = misses + (not agrees), total + 1
            gap = f"{ours - fine[label]:+.1f} mm/s"
            gap += f", {ours / fine[label] - 1:+.1%}" if fine[label] else ""
            what = ", ".join(filter(None, (scene.name, label)))
            print(f"| {scene.group} | {what} | {ours} | {fine[label]} | {coarse[label]} | {gap} |")
    return report("Speeds that agree", f"{total - misses} of {total}", "all", misses == 0)


def compare_stops(stored, name):
    coarse, fine = (run.split() for run in stored[name])
    ours = our_stops(ms.load_board(STOP_BOARDS[name]), LAUNCHES)
    for label, stops in [("Ours", ours), ("MuJoCo at twice its step", coarse)]:
        same = sum(a == b for a, b in zip(stops, fine, strict=True))
        print(f"{label}: {total_variation(stops, fine):.3f} apart, {same} of {LAUNCHES} the same")
    apart = total_variation(ours, fine)
    return report(f"Total variation on {name}", f"{apart:.3f}", "0.08", apart <= 0.08)


def compare_pushes(stored):
    coarse, fine = stored["pushes"]
    for label, digits in [("Ours", our_pushes()), ("MuJoCo", fine), ("At twice its step", coarse)]:
        same = sum(a == b for a, b in zip(digits, fine, strict=True))
        print(f"{label}: {digits.count('1')} of {len(digits)} push a marble on, {same} the same")


def convergence():
    board = ms.load_board(STOP_BOARDS["murmel7"])
    steps = [STEP * factor for factor in (2, 1, 1 / 2, 1 / 4)]
    runs = [our_stops(board, CONVERGENCE_FLIGHTS, step=step, is_plain=True) for step in steps]
    print("| Step | Stop in the first row | Largest move on halving | Total variation |")
    print("|---|---|---|---|")
    moves = {}
    for step, stops, finer in zip(steps, runs, [*runs[1:], None], strict=True):
        row = sum(place.startswith("a") for place in stops) / len(stops)
        cells = "| |"
        if finer:
            a, b = Counter(stops), Counter(finer)
            moves[step] = 100 * max(abs(a[place] - b[place]) for place in a | b) / len(stops)
            cells = f"{moves[step]:.2f} points | {total_variation(stops, finer):.3f} |"
        print(f"| {step * 1000:g} ms | {row:.1%} | {cells}")
    return report("Halving the step", f"{moves[STEP]:.2f} points", "2 points", moves[STEP] <= 2)


def shortcuts():
    murmel7, largest = ms.load_board("murmel7"), 0.0
    steered = ms.load_board(BOARDS / "steered.yaml").with_values({"lift.play": 2.4})
    cases = {
        "`murmel7`, a lone marble": (murmel7, {}),
        "The first row full": (murmel7, {"resting": list(murmel7.ramps)[:5]}),
        "Journeys from `c3` past a full Black Hole": (
            murmel7,
            {"start": "c3", "resting": ["d3", "d4"], "journey": True},
        ),
        "`tests/boards/steered.yaml`, from `a2`": (steered, {"start": "a2"}),
        "`tests/boards/starter.yaml`": (ms.load_board(STOP_BOARDS["starter"]), {}),
    }
    print("| Flights | Total variation | End alike | Push a marble out, and in plain steps |")
    print("|---|---|---|---|")
    for name, (board, options) in cases.items():
        short, plain = (
            our_endings(board, SHORTCUT_FLIGHTS, is_plain=is_plain, **options)
            for is_plain in (False, True)
        )
        apart = total_variation(short["place"].tolist(), plain["place"].tolist())
        alike, largest = (short["place"] == plain["place"]).mean(), max(largest, apart)
        pushes = f"{short['pushed_out'].mean():.1%}, {plain['pushed_out'].mean():.1%}"
        print(f"| {name} | {apart:.4f} | {alike:.1%} | {pushes * ('resting' in options)} |")
    return report("Shortcuts against plain steps", f"{largest:.4f}", "0.01", largest <= 0.01)


def main():
    stored = json.loads(RESULTS.read_text())
    print(f"MuJoCo {stored['mujoco']}; bounce wanted and measured: {stored['restitution']}")
    results = [compare_speeds(stored), *(compare_stops(stored, name) for name in STOP_BOARDS)]
    compare_pushes(stored)
    return 0 if all([*results, convergence(), shortcuts()]) else 1


if __name__ == "__main__":
    sys.exit(main())
