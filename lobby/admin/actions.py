"""What the host can do to a lobby. Each action returns what to print."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from lobby.admin.inviting import allow, internet, invitations, invite, listed_room, withdraw
from lobby.people import Person
from lobby.service.server import LobbyServer
from lobby.storage.guests import Guests
from lobby.storage.players import PlayerRegister
from shared.errors import Refused
from shared.text import CHAT_MAX, checked, folded
from shared.words import counted


@dataclass(frozen=True)
class Lobby:
    """What the actions act on."""

    players: PlayerRegister
    guests: Guests
    server: LobbyServer | None = None  # If it is running.

    def running(self) -> LobbyServer:
        assert self.server
        return self.server

    def people(self) -> list[Person]:
        return self.server.people() if self.server else []

    def player_id(self, name: str) -> str:
        here = (one.player_id for one in self.people() if folded(one.name) == folded(name))
        if not (player_id := self.players.owner_of(name) or next(here, "")):
            raise Refused(f"nobody has used the name {name!r} on this server")
        return player_id

    def expel(self, player_id: str, code: str, text: str, now: float) -> bool:
        """Whether the player was here."""
        people = [person for person in self.people() if person.player_id == player_id]
        for person in people:
            self.running().removals.expel(person, code, text, now)
        return bool(people)


def _list(lobby: Lobby, _: str, now: float) -> str:
    rooms = lobby.server.listings() if lobby.server else []
    inside = Counter(one.room for one in lobby.server.everyone) if lobby.server else Counter()
    sections = {
        "People": [
            f"{one.name}  ({one.connection.address if one.connection else 'dropped'}"
            + (")" if one.room is None else f", room {one.room})")
            for one in lobby.people()
        ],
        "Rooms": [
            f"{room.id}  {room.name}  ({room.setup.title}, {room.state}, {inside[room.id]} in it)"
            for room in rooms
        ],
        "Knocking": [knock.name for knock in lobby.server.access.knocking()]
        if lobby.server
        else [],
        "Banned": sorted(lobby.players.bans().values()),
    }
    if lobby.server and not lobby.server.peers.alone:
        sections["Other servers"] = [
            f"{one.reached.address or one.reached.page}  ({counted(one.rooms, 'room')})"
            for one in lobby.server.peers.answering().values()
        ]
    return "\n".join(
        "\n  ".join([f"{heading}:", *lines]) if lines else f"{heading}: none"
        for heading, lines in sections.items()
    )


def _kick(lobby: Lobby, name: str, now: float) -> str:
    text = "the host has removed you from the server"
    player_id = lobby.player_id(name)
    if not lobby.expel(player_id, "kicked", text, now):
        raise Refused(f"{name} is not here")
    lobby.guests.forget(player_id)
    return f"Kicked {name}."


def _ban(lobby: Lobby, name: str, now: float) -> str:
    lobby.players.ban(lobby.player_id(name), name)
    return f"Banned {name}."


def _unban(lobby: Lobby, name: str, now: float) -> str:
    owner, bans = lobby.players.owner_of(name), lobby.players.bans().items()
    banned = [one for one, was in bans if one == owner or folded(was) == folded(name)]
    if not banned:
        raise Refused(f"{name} is not banned")
    for player_id in banned:
        lobby.players.unban(player_id)
    return f"{name} may come back."


def _bans(lobby: Lobby, _: str, now: float) -> str:
    return "\n".join(sorted(lobby.players.bans().values()))


def _host(lobby: Lobby, name: str, now: float) -> str:
    lobby.guests.make_host(lobby.player_id(name))
    return f"{name} is a host, from their next connection until they are kicked."


def _release(lobby: Lobby, name: str, now: float) -> str:
    if not lobby.players.owner_of(name):
        raise Refused(f"the name {name!r} is nobody's")
    lobby.players.release(name)
    return f"The next to use the name {name} will own it."


def _announce(lobby: Lobby, text: str, now: float) -> str:
    lobby.running().announce(checked(text, "an announcement", CHAT_MAX))
    return "Announced."


def _close(lobby: Lobby, room_id: str, now: float) -> str:
    number = listed_room(lobby.running(), room_id)
    lobby.running().removals.close_room(number, "the host has closed the room", now)
    return f"Closed room {number}."


def _drain(lobby: Lobby, _: str, now: float) -> str:
    rooms = counted(len(lobby.running().rooms()), "room")
    lobby.running().drain(now)
    return f"Handed {rooms} to the other servers. This one stops now."


def _on_server(action: Callable[[LobbyServer, str], str]) -> Callable[[Lobby, str, float], str]:
    return lambda lobby, argument, now: action(lobby.running(), argument.strip())


def _admit(lobby: Lobby, name: str, now: float) -> str:
    access = lobby.running().access
    theirs = [knock for knock in access.knocking() if folded(knock.name) == folded(name)]
    if not theirs:
        raise Refused(f"{name} is not knocking: `admin list` shows who is")
    if len(theirs) > 1:
        raise Refused(f"{len(theirs)} people are knocking as {name}: ask yours to use another name")
    access.let_in(theirs[0], now)
    return f"{theirs[0].name} may come in."


class Action(NamedTuple):
    run: Callable[[Lobby, str, float], str]
    argument: str
    help: str
    when_stopped: bool  # Whether it also makes sense while no server runs.
    stores: bool = False  # It is not done until it is safe on the disk.


ACTIONS = {
    "list": Action(_list, "", "show people, rooms, knocks and bans", True),
    "kick": Action(_kick, "NAME", "disconnect someone", False),
    "ban": Action(_ban, "NAME", "keep out the player who owns a name", True, stores=True),
    "unban": Action(_unban, "NAME", "lift a ban", True, stores=True),
    "bans": Action(_bans, "", "list those who are banned, one to a line", True),
    "host": Action(_host, "NAME", "give a player the host's powers", True, stores=True),
    "announce": Action(_announce, "TEXT", "say something to everyone", False),
    "close": Action(_close, "ROOM", "close the room with this id", False, stores=True),
    "invite": Action(_on_server(invite), "[ROOM]", "print a link that lets guests in", False, True),
    "invitations": Action(_on_server(invitations), "", "list the links that work", False),
    "withdraw": Action(_on_server(withdraw), "[ROOM]", "stop links from working", False, True),
    "internet": Action(_on_server(internet), "[on|off|URL]", "open to the internet", False),
    "allow": Action(_on_server(allow), "invited|anyone", "say who may come in", False),
    "admit": Action(_admit, "NAME", "let in someone who is knocking", False),
    "drain": Action(_drain, "", "move the rooms to the other servers, and stop", False, True),
    "release": Action(_release, "NAME", "let another player take a name", True, stores=True),
}
