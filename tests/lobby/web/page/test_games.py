"""From the code's link to a result: a phone's Chromium, Firefox and a window in each match."""

import pytest
from selenium.webdriver import Keys

from shared.games.percy import layout
from shared.picture import WIDTH
from shared.simulation import END
from shared.wire.records import Setup
from shared.wire.requests import Command
from tests.bench.programs import assemble
from tests.processes import eventually
from tests.shared.machines.spectrum.builders import machine_code, tap

BLUE, RED = [False, False, True], [True, False, False]
# The border is blue, or red while any key or the Kempston's fire is down.
BORDER_GAME = """
    scan: XOR A / IN A,($FE) / CPL / AND 31 / LD B,A / IN A,($1F) / AND 16 / OR B
          LD A,1 / JR Z,show / INC A
    show: OUT ($FE),A / JR scan
"""


@pytest.fixture
def players(party):
    party.host()
    return party.friend(), party.device(), party.device(browser="firefox")


def start(players, setup):
    """A name and one tap after the link, each is ready."""
    wendy, *browsers = players
    link = wendy.open_room(setup)
    for browser, name in zip(browsers, ("Ann", "Fox"), strict=True):
        browser.arrive(link, name).tap("Ready")
        assert not browser.ask("isSecureContext")
    wendy.start()
    return players


def agreed_result(wendy, *browsers):
    outcome = eventually(lambda: wendy.room.outcome)
    for browser in browsers:
        browser.until(lambda it=browser: it.texts(".verdict"), "the result")
        assert browser.points() == [score.points for score in outcome.scores]
    return outcome


def plan_a_move(general):
    general.until(lambda: general.find("Fire") and any(general.colour_at(160, 120)))
    unplanned = general.picture()
    general.tap_on("[data-key=LEFT]")
    general.until(lambda: general.picture() != unplanned, "the plan")
    general.reload()
    general.until(lambda: general.texts(".entered li") == ["◀"], "the plan")
    general.sees_picture_sized()
    ((left, top, right, _),) = general.boxes("canvas")
    x, y = (at * (right - left) / WIDTH for at in layout.UNDO_BUTTON.centre)
    general.tap_at(left + x, top + y)
    general.until(lambda: not general.texts(".entered li"), "the picture's own Undo")


def test_percy(players):
    options = {"tanks": 1, "armour": 1, "battles": 1, "obstacles": 0}
    wendy, ann, fox = start(players, Setup("percy", seats=3, options=options))
    wendy.plays = True
    plan_a_move(ann)
    plan_a_move(fox)

    def over():
        for general in ann, fox:
            if send := general.find("Send"):
                general.tap_at(*send)
        return wendy.room.outcome

    eventually(over)
    assert agreed_result(wendy, ann, fox).winners == (0,)
    fox.sees("Wendy wins!")


def test_digger(players):
    wendy, ann, fox = start(players, Setup("digger", "shared", 3, {"levels": 1}))
    for seat, digger in (1, ann), (2, fox):
        digger.reload()
        digger.sees_motion()
        with digger.holding(Keys.RIGHT, ".pad .RIGHT"):
            wendy.sees_held(seat, "right")

    def over():
        wendy.holds ^= wendy.session.play.game.controls.keys["G"]
        fox.press("g")
        if key := ann.find("Give up"):
            ann.tap_at(*key)
        return wendy.room.outcome

    eventually(over)
    agreed_result(wendy, ann, fox)


def test_spacer(players):
    wendy, ann, fox = start(players, Setup("spacer", "race", 3))
    for seat, pilot in (1, ann), (2, fox):
        pilot.sees_motion()
        with pilot.holding(Keys.DOWN, ".pad .DOWN"):
            wendy.sees_held(seat, "down")
    wendy.send(Command(END, 2))  # Its ten lives cannot be lost in less than a minute.
    assert agreed_result(wendy, ann, fox).winners == (2,)
    ann.sees("Fox wins!")


def sees_border(browser, colour):
    browser.until(lambda: [level > 100 for level in browser.colour_at(2, 2)] == colour, colour)


def test_a_tape_from_the_phone(party, players, tmp_path):
    (tape := tmp_path / "Border.tap").write_bytes(tap(machine_code(assemble(BORDER_GAME))))
    wendy, ann, fox = players
    ann.arrive(party.server.web, "Ann").tap("New room")
    ann.choose_file(tape)
    ann.tap("Open the room")
    wendy.join("Ann's room")
    ann.tap("Invite")
    fox.arrive(ann.link(), "Fox").tap("Ready")
    ann.tap("Close", "Start")

    for player, watcher in (ann, fox), (fox, ann):
        sees_border(watcher, BLUE)
        sees_border(player, BLUE)
        with player.holding(Keys.NUMPAD0, ".fire"):
            sees_border(watcher, RED)
    ann.tap("Menu", "End the match…", "1\nAnn")
    fox.sees("Ann wins!")
    assert eventually(lambda: wendy.room.outcome).winners == (0,)
