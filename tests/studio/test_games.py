"""Playing: whole games in a real browser, and the saves that the terminal shares."""

import os
import re
from pathlib import Path

import pytest
from helpers import PLAYTHROUGHS, STARTER
from playwright.sync_api import expect
from scripted import Script

import murmel_sim as ms
import rotar
from rotar.game.bots import BOTS as ROTAR_BOTS


@pytest.fixture
def short_rotar(board_path):
    Path("short.yaml").write_text("game: rotar\nsectors: 2\npieces: 2\n")
    return "short.yaml"


def sit_down(page, game, opponent):
    page.get_by_role("button", name=game).click()
    page.get_by_label("Seat 2").select_option(opponent)
    page.get_by_role("button", name="Start").dblclick()  # One game, and no question about it.


def play_to_the_end(page):
    """Takes a ring on the board where there is one, and else presses Enter. Counts the rings."""
    rings = 0
    while True:
        page.wait_for_function(
            "() => document.querySelector('#choices button, #question.result')", polling=5
        )
        if page.locator("#question.result").count():
            return rings
        ring = page.locator("#moves .ring")
        if rings < 3 and ring.count() and "Back" not in page.inner_text("#choices"):
            ring.last.click()
            rings += 1
        else:
            page.keyboard.press("Enter")


def test_two_people_finish_murmel7(visit):
    page = visit("play", settings=["rules.points_to_win=1"])
    sit_down(page, "Murmel7", "human")
    page.get_by_role("button", name="Roll").click()
    expect(page.locator("#dice .die")).to_have_count(3)
    page.select_option("#pace", "0")
    page.locator("#choices button").first.focus()
    assert play_to_the_end(page) > 0
    game = ms.load_game("murmel-game.json")
    assert game.players == ("human", "human")
    assert max(game.state.scores) >= 1
    expect(page.locator("#question")).to_have_text(game.commentary[-1])
    expect(page.locator("#log li")).to_contain_text(game.commentary)


def test_a_person_finishes_rotar_against_a_bot(visit, short_rotar):
    page = visit("play", rotar_board=short_rotar, rotar_save=Path("race.json"))
    page.evaluate("document.getElementById('pace').value = '0'")
    sit_down(page, "Rotar", "greedy")
    assert play_to_the_end(page) > 0
    game = rotar.load_game("race.json")
    assert max(game.state.scores) == 2
    expect(page.locator("#question")).to_have_text(game.commentary[-1])


def test_an_exchange_is_picked_on_the_board_and_redraws_it(visit, board_path):
    third = "ramps:\n  lower: {at: [40, 140], color: green}"
    board_path.write_text(board_path.read_text().replace("ramps:", third))
    page = visit("play", settings=["rules.dice=[[exchange]]"])
    page.evaluate("document.getElementById('pace').value = '0'")
    sit_down(page, "Murmel7", "human")
    for name in ("Roll", "Keep exchange"):
        page.get_by_role("button", name=name).click()
    exchange = page.get_by_role("button", name="Exchange the colours")
    exchange.dblclick(position={"x": 20, "y": 20})  # The second click lands on a ramp's button.
    expect(page.locator("#question")).to_contain_text("where?")
    page.locator("#choices button").first.focus()
    page.keyboard.down("Enter")
    page.keyboard.down("Enter")  # A held key takes one choice.
    page.keyboard.up("Enter")
    expect(page.locator("#question")).to_contain_text("and which?")
    page.keyboard.press("Escape")
    exchange.click()
    picture = page.locator("#board").get_attribute("src")
    for ramp in ("right", "lower"):
        page.locator("#moves .ring", has_text=ramp).click()
    expect(page.locator("#log")).to_contain_text("lower is now blue, and right green")
    expect(page.locator("#board")).not_to_have_attribute("src", picture)


def test_a_terminal_save_goes_on_in_mid_flight(visit):
    save = Path("old.json")
    save.write_bytes((PLAYTHROUGHS / "in-flight.json").read_bytes())
    before = ms.load_game(save)
    page = visit(murmel_save=save)
    expect(page.locator("#log")).to_contain_text(before.commentary[-1])
    expect(page.locator("#trails polyline").last).to_have_attribute("points", re.compile(r"\d"))
    expect(page.locator("#log li").nth(len(before.commentary))).to_be_attached()
    after = ms.load_game(save)
    assert after.actions[: len(before.actions)] == before.actions
    assert isinstance(after.actions[len(before.actions)], ms.Landing)

    page.get_by_role("button", name="Design").click()
    expect(page.locator("#run")).to_contain_text("flights from top")


def begin(studio, game, players):
    text = studio.post("api/open").json()["firstEdit"] or ""
    return studio.post(f"api/{game}/begin", json={"text": text, "players": players})


def advance(studio, game, report, choice=None):
    return studio.post(
        f"api/{game}/advance", json={"position": report["position"], "choice": choice}
    )


def test_a_game_is_launched_from_a_start_that_lifts(start):
    studio = start(settings=["earth.top.release=lift", "rules.dice=[[joker]]"])
    report = begin(studio, "murmel7", ["greedy", "greedy"]).json()
    while not (risers := (report["happened"] or {}).get("risers")):
        assert not report["result"]
        report = advance(studio, "murmel7", report).json()
    assert risers[0]["at"] == [0, 0]


@pytest.mark.parametrize(("name", "package"), [("murmel7", ms), ("rotar", rotar)])
def test_bots_play_the_game_that_they_would_in_the_terminal(start, short_rotar, name, package):
    studio = start(str(STARTER), settings=["rules.points_to_win=1"], rotar_board=short_rotar)
    report = begin(studio, name, ["greedy", "random"]).json()
    while not report["result"]:
        report = advance(studio, name, report).json()
    path = studio.workspace.matches[name].path
    game = package.play(package.load_game(path).board, ["greedy", "random"], seed=7)
    package.save(game, "terminal.json")
    assert path.read_text() == Path("terminal.json").read_text()


def test_only_legal_moves_are_taken_and_only_once(start):
    studio = start(settings=["rules.launch_cost=free"])
    first = begin(studio, "murmel7", ["human", "human"]).json()
    report = advance(studio, "murmel7", first).json()
    saved = Path("murmel-game.json").read_text()
    assert advance(studio, "murmel7", first).json()["position"] == report["position"]
    for choice in (None, -1, 99):
        assert "not among the legal" in advance(studio, "murmel7", report, choice).text
    assert Path("murmel-game.json").read_text() == saved


def test_a_save_that_the_terminal_wrote_is_followed_and_outlasts_a_rematch(start, short_rotar):
    studio = start()
    report = begin(studio, "rotar", ["greedy", "greedy"]).json()
    theirs = rotar.play(rotar.load_board(short_rotar), seed=1)
    rotar.save(theirs, "rotar-game.json")
    assert advance(studio, "rotar", report).json()["result"] == theirs.commentary[-1]
    assert begin(studio, "rotar", ["human", "human"]).json()["nextSave"] == "rotar-game-3.json"
    assert rotar.load_game("rotar-game.json").actions == theirs.actions
    assert rotar.load_game("rotar-game-2.json").actions == ()


@pytest.mark.parametrize(("width", "height"), [(390, 844), (740, 340)])
def test_on_a_phone_a_game_shows_its_moves_and_what_happened(visit, board_path, width, height):
    rules = {"rules.launch_cost": "free", "rules.dice": [["red"], ["black"], ["joker"]]}
    ms.save(ms.load_board(board_path).with_values(rules), board_path)
    page = visit("play")
    page.set_viewport_size({"width": width, "height": height})
    page.reload()
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Roll").click()
    best = page.locator("#choices button").first
    expect(best).to_contain_text("Keep red and joker")
    expect(best).to_contain_text("red: launches a marble")
    expect(page.locator("#latest")).to_contain_text("Red rolls red, black and joker")
    for part in (best, *map(page.locator, ("#latest", "#scores", "#stage", "#fold-right"))):
        expect(part).to_be_in_viewport(ratio=0.95)
    assert page.locator("#stage").bounding_box()["width"] > 300


def test_the_view_follows_a_flight_and_is_whole_again_for_a_choice(visit):
    page = visit("play", settings=["rules.launch_cost=free", "rules.dice=[[joker]]"])
    page.get_by_label("Seat 1").select_option("greedy")
    page.get_by_label("Seat 2").select_option("human")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#follow")).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Pace").select_option("0")
    expect(page.get_by_role("button", name="Roll")).to_be_visible(timeout=20_000)
    expect(page.locator("#whole")).to_have_attribute("aria-pressed", "true")


def test_a_tab_says_that_its_studio_is_gone_and_goes_on_when_it_is_back(visit):
    page = visit("play")
    page.get_by_role("button", name="Start").click()
    roll = page.get_by_role("button", name="Roll")
    expect(roll).to_be_visible()
    page.route("**/api/**", lambda route: route.abort())
    roll.click()
    expect(page.locator("#gone")).to_contain_text("does not answer")
    page.unroute("**/api/**")
    expect(roll).to_be_visible(timeout=10_000)
    expect(page.locator(":is(#gone, #notice):visible")).to_have_count(0)


def rotar_until(is_reached, path):
    """Saves two people's game at the first such position."""
    games = (rotar.play(rotar.load_board(), "random", seed=seed) for seed in range(20))
    game, step = next((g, i) for g in games for i, s in enumerate(g.states) if is_reached(s))
    game = rotar.Game(game.seed, ("human",) * 2, game.states[: step + 1], game.actions[:step])
    rotar.save(game, path)
    return game


def test_a_save_that_is_written_while_a_bot_thinks_does_not_go_back(start, monkeypatch):
    theirs, greedy = rotar.play(rotar.load_board(), "greedy", seed=7), ROTAR_BOTS["greedy"]

    def slow_bot(state, rng):
        rotar.save(theirs, "rotar-game.json")
        return greedy(state, rng)

    monkeypatch.setitem(ROTAR_BOTS, "greedy", slow_bot)
    studio = start()
    report = begin(studio, "rotar", ["greedy", "greedy"]).json()
    while "moves" not in str(report["log"]):
        report = advance(studio, "rotar", report).json()
    assert rotar.load_game("rotar-game.json").actions == theirs.actions
    assert "played on in rotar-game.json" in report["notice"]


def test_the_page_tells_when_another_game_has_replaced_its_own(visit):
    rotar_until(lambda state: state.turn == 9, "race.json")
    page = visit(rotar_save=Path("race.json"))
    roll = page.get_by_role("button", name="Roll")
    roll.wait_for()
    theirs = rotar_until(lambda state: state.turn == 2, "race.json")
    roll.click()
    expect(page.locator("#notice")).to_contain_text("has put this game into race.json")
    assert rotar.load_game("race.json").actions == theirs.actions


def test_the_same_command_offers_the_unfinished_game(visit):
    left = rotar_until(lambda state: state.turn == 9, "rotar-game.json")
    page = visit()
    expect(page.locator("#question")).to_contain_text("left unfinished in rotar-game.json")
    expect(page.locator("#log li")).to_contain_text(left.commentary)
    expect(page.locator("#seats")).to_contain_text("saved in rotar-game-2.json")
    page.get_by_role("button", name="Go on with it").click()
    page.get_by_role("button", name="Roll").click()
    expect(page.locator("#log li")).to_have_count(len(left.commentary) + 1)
    assert rotar.load_game("rotar-game.json").actions[: len(left.actions) + 1][:-1] == left.actions
    assert not Path("rotar-game-2.json").exists()


def test_the_game_last_played_is_offered_and_a_new_one_leaves_it_alone(start):
    saves = [Path(f"murmel-game{number}.json") for number in ("-2", "", "-3")]
    contents = [(PLAYTHROUGHS / f"{n}.json").read_bytes() for n in ("four-greedy", "in-flight")]
    for age, (save, content) in enumerate(zip(saves, [*contents, b"damaged"], strict=True)):
        save.write_bytes(content)
        os.utime(save, (age, age))
    studio = start(settings=["tilt=3"])
    assert "unfinished game of Murmel7 in murmel-game.json" in str([*studio.workspace.notices()])
    begin(studio, "murmel7", ["human", "human"]).raise_for_status()
    assert saves[1].read_bytes() == contents[1]
    assert ms.load_game("murmel-game-4.json").actions == ()

    os.utime(saves[0], (2**32, 2**32))  # The last one played is now over.
    assert start().post("api/murmel7/report").json() is None


def test_a_ring_that_two_pieces_can_reach_asks_which(visit):
    def ends(state):
        return [move.end for move in state.moves]

    game = rotar_until(lambda s: len(ends(s)) == 3 and len(set(ends(s))) == 2, "race.json")
    shared = max(ends(game.state), key=ends(game.state).count)
    moves = [move for move in game.state.moves if move.end == shared]
    page = visit(rotar_save=Path("race.json"))
    page.locator("#moves .destination", has_text=shared).last.click()
    expect(page.locator("#question")).to_contain_text(f"which move at {shared}?")
    expect(page.locator("#choices button")).to_contain_text([*(m.start for m in moves), "Back"])
    assert rotar.load_game("race.json").actions == game.actions
    page.locator("#moves .ring", has_text=moves[0].start).click()
    expect(page.locator("#log li")).to_have_count(len(game.commentary) + 1)
    assert rotar.load_game("race.json").actions[len(game.actions)] == moves[0]


def test_a_reload_stays_with_the_game(visit):
    ms.save(Script().game, "first.json")
    rotar_until(lambda state: state.turn == 2, "race.json")
    page = visit(murmel_save=Path("first.json"), rotar_save=Path("race.json"))
    page.get_by_role("button", name="Rotar").click()
    page.reload()
    expect(page.locator("#games [aria-pressed=true]")).to_have_text("Rotar")
    expect(page.locator("#aim")).to_contain_text("home to win")


def test_buttons_tell_what_the_terminal_tells(start):
    ms.save(Script().keep("red", "exchange").game, "first.json")
    rotar_until(lambda s: len(s.moves) > 1 and s.moves[0].end.endswith("G"), "race.json")
    studio = start(murmel_save=Path("first.json"), rotar_save=Path("race.json"))
    murmel7, race = (studio.post(f"api/{name}/report").text for name in ("murmel7", "rotar"))
    assert "Launch the special marble (double points)" in murmel7
    assert "it traps marbles there" in murmel7
    assert "and earns a roll" in race
