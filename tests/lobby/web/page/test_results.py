"""Results, replays, leaders and adjourned matches."""

from selenium.webdriver import Keys

from shared.wire.records import Setup
from shared.wire.requests import Leave, Pause, Propose
from tests.lobby.web.page.device import LAPTOP, SIDEWAYS, UPRIGHT
from tests.lobby.web.page.test_controls import overlap
from tests.processes import eventually, printed

_COLOURS = """[...document.querySelectorAll(".seated")].map((it) =>
  [it.querySelector(".mark").innerText, getComputedStyle(it).color])"""


def test_a_result_is_seen_beside_the_picture_and_its_link_leads_to_the_replay(party):
    party.host()
    wendy = party.friend()
    link = wendy.open_room(Setup("tally", seats=2, options={"length": 100}))
    ann = party.device().arrive(link, "Ann")
    ann.tap("Ready")
    wendy.start()
    ann.sees("Honours shared", "Level on points")
    for size in UPRIGHT, SIDEWAYS:
        ann.resize(size)
        ann.until(lambda: not overlap(*ann.boxes("canvas, .verdict")))
        assert ann.boxes(".verdict")[0][3] <= size.height

    ann.tap("To the room", "◀ Leave")
    wendy.send(Leave())
    ann.sees("No rooms yet")
    ann.open(link).sees("Honours shared", "0:02 / 0:02")
    ann.tap("Again", "Pause", "Position")
    ann.sees("0:01 / 0:02")
    ann.tap("Keep")
    ann.place_of("★ Kept")
    ann.tap("◀ Back")
    ann.sees("Past matches", "Honours shared", "1st Wendy", "1st Ann")


def test_a_match_is_adjourned_resumed_won_and_rated(party):
    party.host()
    wendy = party.friend()
    link = wendy.open_room(Setup("bids", seats=2, options={"length": 2}))
    ann = party.device(LAPTOP).arrive(link, "Ann")
    ann.tap("Ready")
    wendy.start()
    wendy.plays = True
    ann.sees("Your move")
    ann.press("99" + Keys.ENTER)
    eventually(lambda: wendy.session.play.tick == 1)
    wendy.send(Propose("adjourn"))
    ann.sees("Wendy would adjourn")
    ann.tap("Agree", "◀ Leave")
    wendy.send(Leave())
    ann.tap("Resume")
    ann.place_of("Menu")
    wendy.join(eventually(lambda: [it.name for it in wendy.rooms() if it.state == "playing"])[0])
    ann.sees("Your move")
    ann.press("1" + Keys.ENTER)
    ann.sees("Ann wins!")
    ann.tap("To the room", "◀ Leave")
    ann.sees("New room")  # The room has a Leaders button too, until the server lets her out.
    ann.tap("Leaders")
    ann.until(lambda: ann.texts(".leaders bdi") == ["Ann", "Wendy"])


def test_each_seat_has_one_colour_and_mark_and_a_name_of_its_own(party):
    server = party.host()
    adams, brown = party.friend("Christopher Adams"), party.friend("Christopher Brown")
    adams.open_room(Setup("tally", "race", 8), "Eight", bots=range(2, 8))
    brown.join("Eight")
    ann = party.device().arrive(server.web, "Ann")
    ann.until(lambda: len(set(ann.texts(".room .seated bdi"))) == 8)
    listed = sorted(ann.ask(_COLOURS))
    assert len({colour for _, colour in listed}) == 8

    ann.tap("Watch")
    ann.sees("Watching:")
    assert sorted(ann.ask(_COLOURS)) == listed
    adams.start()
    ann.until(lambda: len(set(ann.texts(".roster .tight"))) == 8)
    assert sorted(map(list, set(map(tuple, ann.ask(_COLOURS))))) == listed

    adams.send(Pause())
    ann.sees("Paused")
    printed(server.admin("close", adams.room.id))
    ann.sees("No rooms yet")
    assert "Paused" not in ann.text
