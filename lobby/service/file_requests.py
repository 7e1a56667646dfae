"""Files from clients that cannot recognise one themselves."""

from dataclasses import dataclass, field
from functools import partial
from typing import assert_never

from lobby.limits import MIB, Limits
from lobby.people import Person
from lobby.programs.jobs import Answer, Found, Recognise, Unsure
from lobby.programs.sandbox import Sandbox
from lobby.service.pending import PendingRequests
from lobby.service.transfers import ContentTransfers
from lobby.storage.library import Library
from shared import catalogue
from shared.errors import Refused
from shared.files import PROGRAM_BYTES_MAX
from shared.text import TITLE_MAX, one_line
from shared.wire import replies
from shared.wire import requests as asks
from shared.wire.records import File


@dataclass
class _Brought:
    request: asks.Bring
    size: int
    asked_at: float
    data: bytearray = field(default_factory=bytearray)


class FileRequests:
    def __init__(
        self,
        sandbox: Sandbox,
        library: Library,
        transfers: ContentTransfers,
        pending: PendingRequests,
        limits: Limits,
    ) -> None:
        self._sandbox, self._library, self._transfers = sandbox, library, transfers
        self._pending, self._limits = pending, limits
        self._brought: dict[Person, _Brought] = {}  # Kept a while, in case it raises a question.
        self._reading: set[Person] = set()

    def handle(self, person: Person, request: asks.FileRequest, now: float) -> None:
        match request:
            case asks.Bring():
                self._begin(person, request, now)
            case asks.Part(data):
                self._take(person, data)
            case asks.Open(name):
                found = partial(self._found_in_library, person, request)
                self._library.read(name, now, *self._pending.begin(person, request, found))
            case _:
                assert_never(request)

    def expire(self, now: float) -> None:
        for person, brought in list(self._brought.items()):
            if not person.connection or now - brought.asked_at > self._limits.upload_s:
                del self._brought[person]
                if len(brought.data) < brought.size:
                    person.send(replies.Refusal("bring", "timeout", "the upload took too long"))

    def _begin(self, person: Person, request: asks.Bring, now: float) -> None:
        earlier = self._brought.pop(person, None)
        if not request.size:
            if not earlier or len(earlier.data) < earlier.size:
                raise Refused("that file is empty, or the server no longer has it: bring it again")
            self._brought[person] = _Brought(request, earlier.size, now, earlier.data)
            self._finish(person, request, bytes(earlier.data))
            return
        if request.size > PROGRAM_BYTES_MAX:
            raise Refused(f"a program can be at most {PROGRAM_BYTES_MAX // MIB} MiB")
        held = sum(brought.size for brought in self._brought.values())
        if held + request.size > self._limits.content_mib * MIB:
            raise Refused("the server holds as many programs as it may: try again later", "full")
        self._brought[person] = _Brought(request, request.size, now)

    def _take(self, person: Person, data: bytes) -> None:
        if not (brought := self._brought.get(person)):
            return  # The rest of a file that has been refused.
        if not 0 < len(data) <= brought.size - len(brought.data):
            del self._brought[person]
            raise Refused("that is not the size of file that was announced")
        brought.data += data
        if len(brought.data) == brought.size:
            self._finish(person, brought.request, bytes(brought.data))

    def _finish(self, person: Person, request: asks.Bring, data: bytes) -> None:
        if request.role is None:
            self._recognise(person, request, data)
            return
        games = [game.id for game in catalogue.GAMES if request.role in game.roles]
        if not games or request.role == "program":
            raise Refused(f"no game takes a {request.role[:20]!r} file as it is")
        self._offer(person, Found(games[0], request.name, {request.role: data}, ()))

    def _found_in_library(
        self, person: Person, request: asks.Open, found: tuple[File, bytes]
    ) -> None:
        self._recognise(person, request, found[1])

    def _recognise(self, person: Person, request: asks.Bring | asks.Open, data: bytes) -> None:
        if person in self._reading:
            raise Refused("the server is still reading your last file", "rate")
        done, failed = self._pending.begin(person, request, partial(self._offer, person))
        self._reading.add(person)

        def answered(answer: Answer) -> None:
            self._reading.discard(person)
            done(answer)

        def refused(why: str) -> None:
            self._reading.discard(person)
            failed(why)

        name = one_line(request.name.rpartition("/")[2])
        self._sandbox.run(Recognise(data, name, request.machine, request.member), answered, refused)

    def _offer(self, person: Person, answer: Answer) -> None:
        if isinstance(answer, Unsure):
            person.send(replies.Question(answer.about, answer.text, answer.choices))
        elif isinstance(answer, Found):
            self._brought.pop(person, None)
            files = {role: self._transfers.hold(data) for role, data in answer.content.items()}
            title = one_line(answer.title[:TITLE_MAX])
            person.send(replies.Program(answer.game, title, files, answer.notes))
