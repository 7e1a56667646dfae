"""The tickets in links, which open the server."""

import base64
import hmac

from lobby.storage.invitations import Invitation, Invitations


def ticket_by_way_of(room: Invitation, server: Invitation) -> str:
    """For a link to a room. It ends with either invitation, and gives neither's token away."""
    seal = hmac.digest(server.token.encode(), room.token.encode(), "sha256")
    return f"{room.room}-{base64.urlsafe_b64encode(seal[:12]).decode()}"


def invitation_behind(ticket: str, invitations: Invitations, lock: bytes) -> Invitation | None:
    """The server's, if the ticket is its token or was made from it."""
    live, number = invitations.live(), ticket.partition("-")[0]
    to_room = [one for one in live if one.room and str(one.room) == number]
    for server in (one for one in live if not one.room and one.lock == lock):
        valid = [server.token, *(ticket_by_way_of(room, server) for room in to_room)]
        if any(hmac.compare_digest(one.encode(), ticket.encode()) for one in valid):
            return server
    return None
