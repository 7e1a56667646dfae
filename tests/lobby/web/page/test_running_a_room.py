"""Seats, the queue, rotation and the host's controls."""

from shared.wire.records import Setup
from shared.wire.requests import Leave, Queue, Ready
from tests.processes import eventually


def test_an_owner_reseats_people_and_a_rotating_room_calls_the_next(party):
    party.host()
    wendy, eve = party.friend(), party.friend("Eve")
    link = wendy.open_room(Setup("tally", seats=2, options={"length": 50}), "Club")
    ann = party.device().arrive(link, "Ann")
    ann.place_of("Ready")
    assert not ann.find("Host…")
    eve.join("Club")
    wendy.send(Leave())
    ann.until(lambda: ann.texts(".seat bdi") == ["Free", "Ann", "Eve"])

    ann.tap("Give Eve a seat")
    eventually(lambda: [it.name for it in eve.room.seats] == ["Eve", "Ann"])
    ann.tap("Manage Eve", "Stand down")
    ann.sees("Watching: Eve")
    ann.tap("Add bot")
    ann.sees("Bot 1")
    ann.tap("Stand")
    eventually(lambda: eve.room.seats[1].free)
    eve.send(Queue())
    eventually(lambda: eve.room.seats[1].name == "Eve")
    eve.send(Ready())
    ann.sees("Eve ✓ ready")
    ann.tap("Queue")
    ann.sees("1st in line")
    ann.tap("Rotation: next")
    ann.sees("winner stays", "1st in line")
    ann.tap("Start")
    ann.sees("You play next!")
    ann.tap("To the room", "Past matches")
    ann.until(lambda: sorted(ann.texts(".places bdi"))[-1:] == ["Eve"])
    assert ann.texts(".places .note")[0] == "1st"
    ann.tap("Close")
    ann.tap_on(".due")
    eventually(lambda: [it.name for it in eve.room.seats if it.ready] == ["Ann"])


def test_the_host_announces_over_a_match_bans_and_closes(party):
    server = party.host()
    ann, wendy = party.device().arrive(party.hosts_link(), "Ann"), party.friend()
    wendy.open_room(Setup("tally", seats=1, options={"length": 1000}), "Club")
    wendy.start()
    television = party.device().open(f"{server.web}#follow")
    television.until(lambda: television.boxes("canvas"))

    ann.tap("Host…")
    ann.enter("Say to everyone", "<b>Pizza</b>")
    television.until(lambda: television.texts(".announcement") == ["Host <b>Pizza</b>"])
    ann.tap_on(".announcement")
    ann.tap("Close Club")
    ann.tap_on(".danger")
    eventually(lambda: not wendy.room)
    ann.tap("Ban Wendy", "Ban", "Unban Wendy")
    ann.sees("Wendy may come back", "Nobody is banned")
