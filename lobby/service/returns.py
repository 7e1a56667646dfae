"""Someone comes back to a server that does not have their room: finding the one that does."""

from collections.abc import Callable
from dataclasses import dataclass

from lobby.cluster.everyone import Everyone
from lobby.cluster.peers import Peers
from lobby.people import Connection
from lobby.service.moves import TAKEOVER_S, Moves
from shared.wire.framing import frame
from shared.wire.replies import Moved
from shared.wire.requests import Hello

REASSURE_EVERY_S = 1.0


@dataclass
class _Held:
    player_id: str
    hello: Hello
    since: float
    reassured_at: float = float("-inf")


class Returns:
    def __init__(
        self,
        everyone: Everyone,
        peers: Peers,
        moves: Moves,
        admit: Callable[[Connection, Hello, float], None],
    ) -> None:
        self._everyone, self._peers, self._moves, self._admit = everyone, peers, moves, admit
        self._held: dict[Connection, _Held] = {}

    def holds(self, connection: Connection) -> bool:
        return connection in self._held

    def greet(self, connection: Connection, hello: Hello, player_id: str, now: float) -> None:
        """Admit them, send them on, or hold them until their room has been taken up."""
        self._decide(connection, _Held(player_id, hello, now), now)

    def advance(self, now: float) -> None:
        held, self._held = self._held, {}
        for connection, one in held.items():
            self._decide(connection, one, now)

    def forget(self, connection: Connection) -> None:
        self._held.pop(connection, None)

    def _decide(self, connection: Connection, held: _Held, now: float) -> None:
        hello, peers = held.hello, self._peers
        here = self._everyone.here.with_token(held.player_id, hello.token)
        if here or not (hello.token and hello.follows) or peers.alone:
            self._admit(connection, hello, now)
            return
        away = self._everyone.elsewhere_with(held.player_id, hello.token)
        if away and away.room is not None and peers.answers(away.server):
            entry = peers.servers.get(away.server)
            assert entry
            connection.send(frame(Moved(entry.reached)))
            connection.close()
        elif away.room is not None if away else self._in_doubt(held, now):
            self._hold(connection, held, now)
        else:
            self._admit(connection, hello, now)

    def _in_doubt(self, held: _Held, now: float) -> bool:
        """Whether a room that no server lists just now may be theirs."""
        return not self._peers.settled and now - held.since < TAKEOVER_S

    def _hold(self, connection: Connection, held: _Held, now: float) -> None:
        self._held[connection] = held
        if now - held.reassured_at >= REASSURE_EVERY_S and now - held.since < TAKEOVER_S + 1:
            held.reassured_at = connection.opened_at = connection.heard_at = now
            self._moves.tell_of_servers(connection)
