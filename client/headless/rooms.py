"""`zedcade rooms`: what is being played on a server."""

import json

from client.headless.connect import connect
from client.headless.table import print_table
from shared.text import one_line
from shared.wire.links import ServerAddress


def list_rooms(address: ServerAddress, as_json: bool, trust_new: bool) -> None:
    session = connect(address, "", trust_new)
    rooms = list(session.rooms.values())
    session.close()
    if as_json:
        print(json.dumps([room.summary() for room in rooms]))
        return
    if not rooms:
        print(f"{one_line(session.server)} has no rooms open.")
        return
    table = [("ID", "ROOM", "GAME", "STATE", "PLAYERS", "WATCHING", "")]
    table += [
        (
            str(room.id),
            one_line(room.name),
            one_line(room.setup.title),
            room.state,
            f"{room.players}/{len(room.seats)}",
            str(room.spectators),
            "locked" if room.locked else "",
        )
        for room in rooms
    ]
    print_table(table)
