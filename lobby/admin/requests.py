"""The host's actions, asked for from a window or the page."""

import logging
from functools import partial

from lobby.admin.actions import ACTIONS, Lobby
from lobby.people import Person
from lobby.service.server import LobbyServer
from lobby.storage.folder import Storage
from shared.errors import Refused
from shared.wire.replies import Administered
from shared.wire.requests import Administer

log = logging.getLogger(__name__)


def serve_hosts(server: LobbyServer, storage: Storage) -> None:
    server.route(
        Administer, partial(_handle, Lobby(storage.players, storage.guests, server), storage)
    )


def _handle(lobby: Lobby, storage: Storage, host: Person, request: Administer, now: float) -> None:
    if not lobby.guests.is_host(host.player_id):
        raise Refused("only the host can do that", "owner")
    if not (action := ACTIONS.get(request.action)):
        raise Refused(f"the host's actions are {', '.join(ACTIONS)}")
    on_self = (
        request.action in ("kick", "ban") and lobby.player_id(request.argument) == host.player_id
    )
    if on_self:
        raise Refused("that is you")
    log.info("%r, as host: %s %r", host.name, request.action, request.argument[:100])
    done = Administered(request.action, action.run(lobby, request.argument, now))
    if action.stores:
        storage.when_stored(partial(host.send, done))
    else:
        host.send(done)
