"""What the host can do to a lobby. Each action returns what to print."""

from collections.abc import Callable
from typing import NamedTuple

from lobby.hub import Hub
from lobby.people import Person
from shared.errors import Refused
from shared.wire.text import CHAT_MAX, checked, folded


def _list(hub: Hub, _: str, now: float) -> str:
    people, rooms = hub.directory.people.values(), hub.directory.rooms.values()
    sections = {
        "People": [
            f"{one.name}  ({one.peer.address if one.peer else 'dropped'}"
            + (")" if one.room is None else f", room {one.room})")
            for one in people
            if one.name
        ],
        "Rooms": [
            f"{room.id}  {room.name}  ({room.plan.title}, {room.state}, {len(room.members)} in it)"
            for room in rooms
        ],
        "Banned": sorted(hub.archive.bans.values()),
    }
    return "\n".join(
        "\n  ".join([f"{heading}:", *lines]) if lines else f"{heading}: none"
        for heading, lines in sections.items()
    )


def _player(hub: Hub, name: str) -> str:
    here = (one.player for one in hub.directory.people.values() if folded(one.name) == folded(name))
    if not (player := hub.archive.names.get(folded(name)) or (name and next(here, ""))):
        raise Refused(f"nobody has used the name {name!r} on this server")
    return player


def _people_of(hub: Hub, player: str) -> list[Person]:
    return [person for person in hub.directory.people.values() if person.player == player]


def _kick(hub: Hub, name: str, now: float) -> str:
    if not (people := _people_of(hub, _player(hub, name))):
        raise Refused(f"{name} is not here")
    for person in people:
        hub.expel(person, "kicked", "the host has removed you from the server", now)
    return f"Kicked {name}."


def _ban(hub: Hub, name: str, now: float) -> str:
    player = _player(hub, name)
    hub.archive.ban(player, name)
    for person in _people_of(hub, player):
        hub.expel(person, "banned", "the host has banned you from this server", now)
    return f"Banned {name}."


def _unban(hub: Hub, name: str, now: float) -> str:
    owner = hub.archive.names.get(folded(name))
    bans = hub.archive.bans.items()
    players = [player for player, was in bans if player == owner or folded(was) == folded(name)]
    if not players:
        raise Refused(f"{name} is not banned")
    for player in players:
        hub.archive.unban(player)
    return f"{name} may come back."


def _release(hub: Hub, name: str, now: float) -> str:
    if folded(name) not in hub.archive.names:
        raise Refused(f"the name {name!r} is nobody's")
    hub.archive.release(name)
    return f"The next to use the name {name} will own it."


def _announce(hub: Hub, text: str, now: float) -> str:
    hub.announce(checked(text, "an announcement", CHAT_MAX))
    return "Announced."


def _close(hub: Hub, room_id: str, now: float) -> str:
    rooms = {str(room.id): room for room in hub.directory.rooms.values()}
    if not (room := rooms.get(room_id)):
        raise Refused(f"there is no room {room_id!r}: `admin list` gives their ids")
    for person in reversed(list(room.members)):
        hub.desk.leave(person, now, "the host has closed the room")
    return f"Closed room {room.id}."


class Action(NamedTuple):
    run: Callable[[Hub, str, float], str]
    argument: str
    help: str
    when_stopped: bool  # Whether it also makes sense while no server runs.


ACTIONS = {
    "list": Action(_list, "", "show people, rooms and bans", True),
    "kick": Action(_kick, "NAME", "disconnect someone", False),
    "ban": Action(_ban, "NAME", "keep out the player who owns a name", True),
    "unban": Action(_unban, "NAME", "lift a ban", True),
    "announce": Action(_announce, "TEXT", "say something to everyone", False),
    "close": Action(_close, "ROOM", "close the room with this id", False),
    "release": Action(_release, "NAME", "let another player take a name", True),
}
