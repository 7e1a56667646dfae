"""A lobby too large to list."""

from shared.wire.records import Setup
from shared.wire.requests import Create
from tests.client.window.online.test_online import arrive


def test_a_room_that_is_not_listed_is_found_by_its_player_and_joined(net, world):
    world.server.directory.rooms._front_max = 5
    for number in range(14):
        world.connect(f"Guest {chr(65 + number)}{number}").ask(
            Create(Setup("bids"), f"Den {number}")
        )
    ann = arrive(net, "Ann")
    ann.wait_for("Rooms (5 of 14)")
    ann.click("Find a room or a person")
    ann.type("n13")
    ann.wait_for("Rooms (1 of 14)")
    assert ann.sees("Den 13") and ann.sees("People (1 of 15)")
    ann.click("Join")
    ann.wait_for("Ready")
