"""The host's actions on who can reach the server, and who may come in."""

from lobby.rooms.room import Room
from lobby.service.server import LobbyServer
from shared.errors import Refused
from shared.wire.links import public_site
from shared.words import lasting

SERVER = "server"  # In place of a room's id.


def listed_room(server: LobbyServer, typed: str) -> int:
    if typed not in (str(room.id) for room in server.listings()):
        raise Refused(f"there is no room {typed!r}: `admin list` gives their ids")
    return int(typed)


def room_with_id(server: LobbyServer, typed: str) -> Room:
    if not (room := server.room(number := listed_room(server, typed))):
        page = server.page_of(server.directory.server_of(number))
        raise Refused(f"room {number} is on another server: ask the one at {page}")
    return room


def _check_alone(server: LobbyServer) -> None:
    if not server.peers.alone:
        raise Refused("this lobby has several servers: set that alike in the configuration of each")


def invite(server: LobbyServer, room_id: str) -> str:
    if server.access.reach.finding.state == "asking":
        raise Refused("the server is asking the router for its address: try again in a moment")
    return str(server.access.host_link(room_with_id(server, room_id) if room_id else None))


def invitations(server: LobbyServer, _: str) -> str:
    """Each line starts with what `withdraw` takes."""
    lines = []
    for room_id, seconds in server.access.invitations().items():
        room = server.directory.rooms.all.get(room_id or 0)
        what = room.name if room else "A closed room" if room_id else "The whole server"
        lines.append(f"{room_id or SERVER}: {what}, for {lasting(seconds)}")
    return "\n".join(lines)


def withdraw(server: LobbyServer, which: str) -> str:
    if which in ("", SERVER):
        if not server.locked:
            raise Refused("anyone can come in to this server without an invitation")
        server.access.withdraw(None)
    elif room_id := next((one for one in server.access.invitations() if str(one) == which), None):
        server.access.withdraw(room_id)
    else:
        raise Refused(f"there is no invitation to room {which!r}: `admin invitations` lists them")
    return "Withdrawn. Those who have come in by it may stay."


def internet(server: LobbyServer, wish: str) -> str:
    reach = server.access.reach
    if wish:
        _check_alone(server)
    if wish.lower() in ("on", "off"):
        reach.open(wish.lower() == "on")
    elif "." in wish or "/" in wish:
        reach.open_at(public_site(wish))
    elif wish:
        raise Refused(f"give on, off, or a tunnel's address, not {wish[:60]!r}")
    if wish.lower() == "off" and reach.finding.state not in ("closed", "proxy"):
        return "Giving the port back to the router."
    return reach.finding.text


def allow(server: LobbyServer, who: str) -> str:
    if who not in ("invited", "anyone"):
        raise Refused(f"give invited or anyone, not {who[:60]!r}")
    _check_alone(server)
    if server.access.internet().password:
        raise Refused("this server has a password, so guests need that or an invitation")
    server.access.reach.let_in("anyone" if who == "anyone" else "invited")
    return "Anyone may come in." if who == "anyone" else "Only the invited may come in."
