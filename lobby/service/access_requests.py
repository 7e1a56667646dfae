"""Requests that let others in: invitations, answers to knocks, and pairing codes."""

import time
from dataclasses import replace
from functools import partial
from typing import assert_never

from lobby.access import pairing
from lobby.access.admission import Admission
from lobby.access.locks import INVITED
from lobby.access.tickets import invitation_behind, ticket_by_way_of
from lobby.people import Connection, People, Person
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.storage.folder import Storage
from lobby.storage.invitations import Invitation
from shared.errors import Refused
from shared.wire import replies
from shared.wire import requests as asks
from shared.wire.links import PageLink
from shared.wire.pinning import short_form
from shared.wire.records import Knock, Way


class AccessRequests:
    def __init__(
        self, people: People, rooms: RoomService, admission: Admission, storage: Storage
    ) -> None:
        self.reach = admission.reach
        self.reach.changed = self._reach_changed
        self._cert = short_form(admission.fingerprint)
        self._people, self._rooms, self._admission = people, rooms, admission
        self._storage, self._guests = storage, storage.guests
        self._invitations = storage.invitations
        self._told: dict[Connection, list[Knock]] = {}

    def handle(self, person: Person, request: asks.AccessRequest, now: float) -> None:
        match request:
            case asks.Invite(room_id):
                self._invite(person, room_id)
            case asks.Withdraw(room_id):
                if not self.is_host(person):
                    self._check_in_charge(person, room_id)
                self.withdraw(room_id)
                self._storage.when_stored(partial(self._invite, person, room_id))
            case asks.Admit(knock_id, admitted):
                self._answer(person, knock_id, admitted, now)
            case asks.Pair():
                code = self._admission.pairings.offer(person.player_id, person.name, now)
                link = PageLink(self._ways_for(person)[0].page, pair=code, cert=self._cert)
                person.send(replies.Pairing(code, pairing.LASTS_S, str(link), link.qr_rows()))
            case _:
                assert_never(request)

    def is_host(self, person: Person) -> bool:
        return bool(person.name) and self._guests.is_host(person.player_id)

    def greet(self, person: Person) -> None:
        if self.is_host(person):
            person.send(self.internet())

    def internet(self) -> replies.Internet:
        reach, password = self.reach, bool(self._admission.password)
        (state, text, _), page = reach.finding, reach.ways()[0].page
        return replies.Internet(state, text, page, reach.nearby, reach.invited_only, password)

    def _reach_changed(self) -> None:
        for person in self._people:
            if self._admission.lock == INVITED:  # Whoever is here need not be invited back.
                self._guests.admit(person.player_id, INVITED)
            self.greet(person)

    def host_link(self, room: Room | None = None) -> PageLink:
        """A locked room's owner must still let them in."""
        lock = self._admission.lock
        link, _ = self._link(self._invitations.current(None, lock) if lock else None, room, False)
        return link

    def invitations(self) -> dict[int | None, float]:
        """By room, the seconds until the last of its links expires."""
        lock, now = self._admission.lock, time.time()
        live = sorted(self._invitations.live(), key=lambda one: (one.room, one.expires))
        return {one.room or None: one.expires - now for one in live if one.room or one.lock == lock}

    def withdraw(self, room_id: int | None) -> None:
        self._invitations.withdraw(room_id)

    def knocking(self) -> list[Knock]:
        """At the server itself."""
        return self._admission.knocks.waiting(None)

    def let_in(self, knock: Knock, now: float) -> None:
        self._admission.knocks.answer(knock.id, True, now)

    def tell_of_knocks(self) -> None:
        """Tell whoever can answer them, whenever their list changes."""
        knocks = self._admission.knocks.unanswered()
        if not (knocks or self._told):
            return
        before, self._told = self._told, {}
        for person in self._people:
            if connection := person.connection:
                theirs = [knock for knock in knocks if self._in_charge(person, knock.room)]
                if theirs != before.get(connection, []):
                    person.send(replies.Knocks(theirs))
                if theirs:
                    self._told[connection] = theirs

    def _answer(self, person: Person, knock_id: int, admitted: bool, now: float) -> None:
        knocks = self._admission.knocks
        if not (knock := next((k for k in knocks.unanswered() if k.id == knock_id), None)):
            raise Refused("they are no longer waiting")
        self._check_in_charge(person, knock.room)
        knocks.answer(knock_id, admitted, now)
        self.tell_of_knocks()

    def _invite(self, person: Person, room_id: int | None) -> None:
        """Whoever has no token to give gets a plain link, which leads to a knock."""
        room = None if room_id is None else self._room(room_id)
        lock, own = self._admission.lock, self._guests.ticket_of(person.player_id)
        if lock and self._in_charge(person, None):
            to_server: Invitation | None = self._invitations.current(None, lock)
        else:
            to_server = invitation_behind(own, self._invitations, lock)
        link, seconds = self._link(to_server, room, self._in_charge(person, room_id))
        if to_server and not (room or self.is_host(person)):
            link = replace(link, invite=own)  # It may end with a room's invitation.
        ways = self._ways_for(person)
        link = replace(link, page=ways[0].page)
        qr = link.qr_rows()
        person.send(replies.Invitation(room_id, str(link), link.address, qr, seconds, ways))

    def _link(
        self, to_server: Invitation | None, room: Room | None, with_key: bool
    ) -> tuple[PageLink, int | None]:
        """And the seconds that it has to run."""
        link, to_room = PageLink(self.reach.ways()[0].page, cert=self._cert), None
        if room:
            with_key = with_key and bool(room.settings.lock)
            if to_server or with_key:
                to_room = self._invitations.current(room.id, room.settings.lock)
            link = replace(link, room=room.id, key=to_room.token if to_room and with_key else "")
        if to_server:
            ticket = ticket_by_way_of(to_room, to_server) if to_room else to_server.token
            link = replace(link, invite=ticket)
        left = [round(one.expires - time.time()) for one in (to_server, to_room) if one]
        return link, min(left, default=None)

    def _ways_for(self, person: Person) -> list[Way]:
        *outer, nearby = self.reach.ways()
        theirs = person.connection.page if person.connection else ""
        from_outside = [way for way in outer if way.page == theirs]
        if theirs and not from_outside:
            nearby = Way(nearby.label, theirs)
        if theirs and not person.name:  # A television's viewers come the way that it did.
            return from_outside or [nearby]
        return outer if from_outside and not self.is_host(person) else [*outer, nearby]

    def _room(self, room_id: int) -> Room:
        if not (room := self._rooms.get(room_id)):
            raise Refused(f"there is no room {room_id} here: it may have closed")
        return room

    def _in_charge(self, person: Person, room_id: int | None) -> bool:
        if room_id is None:
            return self.is_host(person)
        room = self._rooms.get(room_id)
        return room is not None and room.members.owner is person and room.members.owned

    def _check_in_charge(self, person: Person, room_id: int | None) -> None:
        if not self._in_charge(person, room_id):
            who = "the host" if room_id is None else "the room's owner"
            raise Refused(f"only {who} can do that", "owner")
