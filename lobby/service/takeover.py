"""Giving up a server whose lease has run out, and taking up the rooms that no server has."""

import logging
from collections.abc import Callable
from functools import partial

from lobby.cluster.everyone import Everyone
from lobby.cluster.peers import Peers
from lobby.rooms.recovery import StoredRoom, read_rooms, restore_rooms
from lobby.rooms.room_service import RoomService
from lobby.storage.folder import Storage
from lobby.storage.roster import Claimed, Orphan, Roll
from lobby.storage.tournaments import StoredTournament
from lobby.tournaments.service import TournamentService

log = logging.getLogger(__name__)

LOOK_EVERY_S = 1.0
GRACE_S = 3.5  # After a restart of the broker, every server must have time to renew its lease.
CLAIMS_AT_ONCE = 4  # Each look takes two ticks, and a server may have had hundreds of rooms.
FULL_WAITS_S = 2.0  # A server that is full leaves the rooms to others first.

_Stored = tuple[list[StoredRoom], list[StoredTournament]]


class Takeover:
    def __init__(
        self,
        peers: Peers,
        storage: Storage,
        everyone: Everyone,
        rooms: RoomService,
        tournaments: TournamentService,
    ) -> None:
        self._peers, self._storage, self._roster = peers, storage, storage.roster
        self._everyone, self._rooms, self._tournaments = everyone, rooms, tournaments
        self._servers: frozenset[int] = frozenset()
        self._lapsed_at: dict[int, float] = {}
        self._looked_at = self._no_orphans_at = float("-inf")
        self._busy = self._stopped = False

    def start(self, now: float) -> None:
        """A lone server takes up everything at once."""
        if self._peers.alone:
            everything = Claimed(self._storage.rooms.all(), self._storage.tournaments.all())
            self._restore(self._read(everything), now)
        else:
            self._no_orphans_at = now
            self._peers.start(self._roster.join(), now)
            self._everyone.here.number_from(self._peers.id)

    def stop(self) -> None:
        self._stopped = True

    def advance(self, now: float) -> None:
        peers = self._peers
        # A broker that is out of memory still answers, but renews nobody's lease.
        judging = peers.in_touch and peers.id in peers.leases
        lapsed = self._servers - peers.leases if judging else ()
        self._lapsed_at = {server: self._lapsed_at.get(server, now) for server in lapsed}
        if lapsed:
            self._peers.unsettle()
        if not (self._busy or self._storage.trouble) and now - self._looked_at >= LOOK_EVERY_S:
            self._busy, self._looked_at = True, now
            self._storage.changes.catch_up()
            self._roster.read(self._review, lambda why: self._done(again=False))

    def _done(self, again: bool = True) -> None:
        self._busy = False
        if again:
            self._looked_at = float("-inf")

    def _review(self, roll: Roll) -> None:
        now = self._peers.now
        if self._stopped or self._roster.retired:
            return
        if roll.orphans or self._servers - roll.servers:
            self._peers.unsettle()
        if not roll.orphans:
            self._no_orphans_at = now
        self._servers = roll.servers
        self._peers.enrolled(roll.servers, roll.last_server)
        overdue = [one for one, at in self._lapsed_at.items() if now - at >= GRACE_S]
        willing = self._rooms.fill < 1 or now - self._no_orphans_at > FULL_WAITS_S
        if gone := roll.servers.intersection(overdue):
            log.warning("server %d has lost its lease: its rooms go to the others", min(gone))
            self._roster.retire(min(gone), self._done)
        elif roll.orphans and willing:
            self._take_up(partial(self._roster.claim, self._share_of(roll)))
        elif roll.finished_orphans:
            self._take_up(self._roster.claim_finished)
        else:
            self._done(again=False)

    def _share_of(self, roll: Roll) -> list[Orphan]:
        """Dealt in turn, so that few claims clash. Whoever is dealt none tries for the first."""
        turn = sorted(roll.servers).index(self._peers.id)
        return roll.orphans[turn :: len(roll.servers)][:CLAIMS_AT_ONCE] or roll.orphans[:1]

    def _take_up(self, claim: Callable[[], Claimed]) -> None:
        found: list[_Stored] = []
        open_rooms = {room.id for room in self._rooms}
        known = {director.saved.id for director in self._tournaments}

        def read() -> None:
            rooms, tournaments = claim()
            new = sorted(set(rooms) - open_rooms), sorted(set(tournaments) - known)
            found.append(self._read(Claimed(*new)))

        def restore() -> None:
            if found and not self._stopped:
                self._restore(found[-1], self._peers.now)
            self._done()

        self._storage.disk.write(read, restore)

    def _read(self, claimed: Claimed) -> _Stored:
        storage = self._storage
        rooms = read_rooms(claimed.rooms, storage.rooms, storage.replays)
        return rooms, storage.tournaments.read(claimed.tournaments)

    def _restore(self, stored: _Stored, now: float) -> None:
        restore_rooms(stored[0], self._rooms, self._everyone, now)
        self._tournaments.restore(stored[1], now)
