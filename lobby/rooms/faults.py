"""A fault in one room ends only that room's match."""

import logging
from collections.abc import Callable

from lobby.rooms.room import Room

log = logging.getLogger(__name__)


def guard(room: Room, action: Callable[..., None], *arguments: object) -> None:
    try:
        action(*arguments)
    except Exception:
        fail(room)


def fail(room: Room) -> None:
    """While the exception is being handled."""
    log.exception("room %d: its match failed", room.id)
    room.members.say("The match has stopped because of a fault: the server's log has the details")
    room.finish(None)
