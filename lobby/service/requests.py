"""Who answers each request, once its sender has been let in."""

from lobby.people import People, Person, tell
from lobby.service.access_requests import AccessRequests
from lobby.service.adjourned_requests import AdjournedRequests
from lobby.service.attendance import Attendance
from lobby.service.challenges import Challenges
from lobby.service.file_requests import FileRequests
from lobby.service.picture_requests import PictureRequests
from lobby.service.record_requests import RecordRequests
from lobby.service.room_requests import RoomRequests
from lobby.service.throttle import Throttle
from lobby.service.tournament_requests import TournamentRequests
from lobby.service.transfers import ContentTransfers
from shared.errors import Refused
from shared.text import CHAT_MAX, checked
from shared.wire import requests as asks
from shared.wire.content import Chunk, Fetch
from shared.wire.pictures import PictureRequest
from shared.wire.replies import Chat, Pong
from shared.wire.tournaments import Export, Follow, Organise, TournamentRequest

# These build a machine or compress its memory.
_COSTLY = (
    asks.Create,
    asks.Configure,
    asks.Start,
    asks.Rematch,
    asks.Join,
    asks.Sit,
    asks.Repair,
    asks.Resume,
    asks.Beat,
    Organise,
)


def _only_looks(request: asks.AnyRequest) -> bool:
    """What a visitor with no name may ask."""
    watching = isinstance(request, asks.Join) and request.watch
    return watching or isinstance(
        request, asks.Leave | asks.Leaders | asks.History | asks.Invite | Follow | Export
    )


class RequestHandler:
    def __init__(
        self,
        people: People,
        attendance: Attendance,
        rooms: RoomRequests,
        records: RecordRequests,
        adjourned: AdjournedRequests,
        access: AccessRequests,
        files: FileRequests,
        pictures: PictureRequests,
        challenges: Challenges,
        tournaments: TournamentRequests,
        transfers: ContentTransfers,
        throttle: Throttle,
    ) -> None:
        self._people, self._attendance, self._throttle = people, attendance, throttle
        self._rooms, self._records, self._adjourned = rooms, records, adjourned
        self._access, self._files, self._transfers = access, files, transfers
        self._pictures = pictures
        self._tournaments = tournaments
        self._challenges, self._tournaments = challenges, tournaments

    def handle(self, person: Person, request: asks.AnyRequest, now: float) -> None:
        """Raises Refused or BadData, having changed nothing."""
        match request:
            case asks.Ping():
                self._ping(person, request, now)
            case asks.Bye():
                self._attendance.depart(person, now)
            case _ if isinstance(request, PictureRequest):
                self._pictures.handle(person, request, now)
            case _ if not (person.name or _only_looks(request)):
                raise Refused("say hello with a name to do more than look")
            case asks.Keys():
                self._rooms.press(person, request, now)
            case asks.Order():
                self._rooms.order(person, request)
            case Fetch():
                self._transfers.serve(person, request)
            case Chunk():
                with self._throttle.charged(person, now):
                    self._transfers.take(person, request, now)
            case asks.Part():
                self._files.handle(person, request, now)
            case asks.Say():
                self._say(person, request, now)
            case _:
                self._throttle.count_action(person, isinstance(request, _COSTLY), now)
                with self._throttle.charged(person, now):
                    self._act(person, request, now)

    def _act(self, person: Person, request: asks.AnyRequest, now: float) -> None:
        if isinstance(request, asks.RoomRequest):
            self._rooms.handle(person, request, now)
        elif isinstance(request, asks.RecordRequest):
            self._records.handle(person, request, now)
        elif isinstance(request, asks.AdjournedRequest):
            self._adjourned.handle(person, request, now)
        elif isinstance(request, asks.AccessRequest):
            self._access.handle(person, request, now)
        elif isinstance(request, asks.Beat):
            self._challenges.handle(person, request, now)
        elif isinstance(request, TournamentRequest):
            self._tournaments.handle(person, request, now)
        elif isinstance(request, asks.FileRequest):
            self._files.handle(person, request, now)
        else:
            raise Refused("you have said hello already")

    def _ping(self, person: Person, ping: asks.Ping, now: float) -> None:
        person.ping_ms = ping.round_trip_ms
        if ping.stamp is not None:
            person.send(Pong(ping.stamp))
        if ping.tick is not None:
            self._rooms.heartbeat(person, ping.tick, now)

    def _say(self, person: Person, say: asks.Say, now: float) -> None:
        text = checked(say.text, "a chat line", CHAT_MAX)
        hearers = self._rooms.room_of(person).members if say.in_room else self._people.named()
        self._throttle.count_chat(person, now)
        tell(hearers, Chat(person.name, text, say.in_room))
