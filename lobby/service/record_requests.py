"""Requests for what the server keeps: the library, the leaderboards and past matches."""

from functools import partial
from typing import assert_never

from lobby.people import Person
from lobby.service.pending import PendingRequests
from lobby.service.transfers import ContentTransfers
from lobby.storage.folder import Storage
from lobby.storage.library import Library
from shared.wire import replies
from shared.wire import requests as asks
from shared.wire.records import File


class RecordRequests:
    def __init__(
        self,
        storage: Storage,
        library: Library,
        transfers: ContentTransfers,
        pending: PendingRequests,
    ) -> None:
        self._archive, self._leaders, self._library = storage.archive, storage.leaders, library
        self._transfers, self._pending = transfers, pending

    def handle(self, person: Person, request: asks.RecordRequest, now: float) -> None:
        archive, player_id = self._archive, person.player_id
        answer = partial(self._pending.begin, person, request)
        match request:
            case asks.Browse(after):
                self._library.page(after, now, *answer(person.send))
            case asks.Borrow(name):
                self._library.read(name, now, *answer(partial(self._lend, person, name)))
            case asks.Leaders():
                person.send(replies.Boards(self._leaders.all()))
            case asks.History():
                archive.history(player_id, request, *answer(person.send))
            case asks.Recall(match):
                lend = partial(self._lend, person, f"{match}.zcr")
                archive.read_replay(match, player_id, lambda it: (File.of(it), it), *answer(lend))
            case asks.Keep(match, keep):
                kept = replies.Kept(match, keep)
                archive.keep(match, player_id, keep, *answer(lambda _: person.send(kept)))
            case _:
                assert_never(request)

    def _lend(self, person: Person, name: str, found: tuple[File, bytes]) -> None:
        self._transfers.lend(person, name, *found)
