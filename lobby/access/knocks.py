"""People who ask to be let in. They ask again every few seconds, and so hear the answer."""

import logging
from dataclasses import dataclass
from itertools import count

from lobby.addresses import source_of
from lobby.cluster.messages import KnockAnswered
from lobby.cluster.peers import Peers
from lobby.people import ID_BITS
from shared.errors import Refused
from shared.wire import records

log = logging.getLogger(__name__)

GONE_AFTER_S = 15.0
ANSWER_KEPT_S = 120.0  # So a phone that has gone to sleep still gets in, and a no is not pestered.
WAITING_MAX = 30  # At one door.
PER_ADDRESS_MAX = 10


@dataclass
class _Knock:
    record: records.Knock
    source: str
    expires_at: float
    admitted: bool | None = None


class Knocks:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._elsewhere = peers.listing("knock", records.Knock)  # A room's are where it is.
        self._knocks: dict[tuple[str, int | None], _Knock] = {}  # By player id and room.
        self._ids = count(1)
        peers.on(KnockAnswered, lambda _, said: self.answer(said.knock, said.admitted, peers.now))

    def ask(self, player_id: str, name: str, address: str, room: int | None, now: float) -> None:
        """At a room or, with none, the server. Raises Refused until the answer is yes."""
        who = "the host" if room is None else "the room's owner"
        knock = self._knocks.get((player_id, room))
        if knock and knock.admitted is False:
            raise Refused(f"{who} has not let you in", "declined")
        if not knock or knock.record.name != name:
            self._check_room_for(source := source_of(address), room)
            if knock:
                self._elsewhere.put(knock.record.id, None)
            number = self._peers.id << ID_BITS | next(self._ids)
            knock = _Knock(records.Knock(number, name, room), source, now)
            self._knocks[player_id, room] = knock
            if room is None:
                self._elsewhere.put(number, knock.record)
                log.info("%r knocks, from %s: `admin admit` lets them in", name, address)
        if knock.admitted:
            del self._knocks[player_id, room]
            return
        knock.expires_at = now + GONE_AFTER_S
        raise Refused(f"waiting for {who} to let you in", "knock")

    def _check_room_for(self, source: str, room: int | None) -> None:
        theirs = [k for k in self._knocks.values() if (k.source, k.record.room) == (source, room)]
        if len(self.waiting(room)) >= WAITING_MAX or len(theirs) >= PER_ADDRESS_MAX:
            raise Refused("too many are asking to be let in: try again in a while", "rate")

    def unanswered(self) -> list[records.Knock]:
        here = [knock.record for knock in self._knocks.values() if knock.admitted is None]
        return [*here, *self._elsewhere]

    def waiting(self, room: int | None) -> list[records.Knock]:
        return [knock for knock in self.unanswered() if knock.room == room]

    def answer(self, knock_id: int, admitted: bool, now: float) -> None:
        if server := self._elsewhere.server_of(knock_id):
            self._peers.send(server, KnockAnswered(knock_id, admitted))
        for knock in self._knocks.values():
            if knock.record.id == knock_id:
                self._elsewhere.put(knock_id, None)
                knock.admitted, knock.expires_at = admitted, now + ANSWER_KEPT_S

    def forget_old(self, now: float) -> None:
        for key in [key for key, knock in self._knocks.items() if knock.expires_at <= now]:
            self._elsewhere.put(self._knocks.pop(key).record.id, None)
