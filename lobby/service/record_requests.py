"""Requests for what the server keeps: the library, the leaderboards and past matches."""

from functools import partial
from typing import assert_never

from lobby.people import Person
from lobby.service.transfers import ContentTransfers
from lobby.storage.archive import Archive
from lobby.storage.library import Library
from shared.wire import replies
from shared.wire import requests as asks
from shared.wire.records import File


class RecordRequests:
    def __init__(self, archive: Archive, library: Library, transfers: ContentTransfers) -> None:
        self._archive, self._library, self._transfers = archive, library, transfers

    def handle(self, person: Person, request: asks.RecordRequest, now: float) -> None:
        match request:
            case asks.Browse():
                person.send(replies.Library(self._library.names(now)))
            case asks.Borrow(name):
                self._transfers.lend(person, name, self._library.read(name, now))
            case asks.Leaders():
                person.send(replies.Boards(self._archive.boards))
            case asks.History():
                person.send(replies.Matches(self._archive.finished(person.player_id)))
            case asks.Recall(match):
                lend = partial(self._lend_replay, person, match)
                self._archive.read_replay(match, person.player_id, lend)
            case _:
                assert_never(request)

    def _lend_replay(self, person: Person, match: str, found: tuple[File, bytes] | None) -> None:
        if found:
            self._transfers.lend(person, f"{match}.zcr", found[1], found[0])
        else:
            person.send(replies.Refusal("recall", "refused", "that replay is gone from the server"))
