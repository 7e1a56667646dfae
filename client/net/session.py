"""What a client knows of one server: its lobby, the room it is in, and that room's match."""

from collections import deque
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct, structs

from client.net.channel import Channel
from client.net.pictures import Pictures
from client.play.online import REPAIR_RETRY_S, OnlinePlay
from shared.errors import BadData, Refused, ZedcadeError
from shared.simulation import SEATS_MAX
from shared.system import work_clock
from shared.text import one_line
from shared.timeline import Log, Timeline, playable
from shared.wire.content import Cache, Chunk, Fetch, Transfer
from shared.wire.links import ServerAddress
from shared.wire.pictures import Frame, Look, Mark, SetScene, Sound
from shared.wire.records import File, Knock, Person, Room
from shared.wire.replies import (
    Accepted,
    AdjournedMatches,
    Administered,
    AnyReply,
    Boards,
    Chat,
    Directory,
    Inside,
    Internet,
    Invitation,
    Kept,
    Knocks,
    Lent,
    Library,
    Matches,
    Pairing,
    Refusal,
    Status,
    Sync,
    Welcome,
)
from shared.wire.requests import WORDS_MAX, Find, Leave, Repair
from shared.wire.shelf import Seen, Shelf, ShelfProfile, ShelfReply, Shelved
from shared.wire.tournaments import (
    Exported,
    Follow,
    Listing,
    News,
    OpenHeat,
    Tournament,
    Tournaments,
)

CHAT_LINES_KEPT = 200

_cache = Cache(64 * 1024 * 1024)


@dataclass(frozen=True)
class Borrowed:
    """A file of the host's library, or a replay, has arrived."""

    name: str
    data: bytes


Notice = (
    Refusal
    | Chat
    | Library
    | Boards
    | Matches
    | Kept
    | AdjournedMatches
    | Borrowed
    | Exported
    | Administered
    | ShelfReply
)


class Login(NamedTuple):
    address: ServerAddress
    name: str
    password: str


class Session:
    """Send it the messages of `shared.wire.requests`, and `poll` it often."""

    def __init__(self, channel: Channel, cache: Cache = _cache) -> None:
        self.channel = channel
        self.server = ""
        self.me = 0
        self.host = False
        self.bans: list[str] = []  # Once the host has asked for them.
        self.links_out: list[str] = []  # Likewise: the lines of `admin invitations`.
        self.internet: Internet | None = None  # Only a host is told.
        self.knocks: list[Knock] = []  # Who waits for us to let them in.
        self.invitations: dict[int | None, Invitation] = {}  # By room, once asked for.
        self.pairing: Pairing | None = None
        self.people: dict[int, Person] = {}
        self.rooms: dict[int, Room] = {}
        self.counts = (0, 0)  # People and rooms in all, if those lists may be cut short.
        self.tournaments: list[Listing] = []
        self.news: dict[int, Tournament] = {}  # Of our own tournaments, and those followed.
        self.listed = False  # Whether the lists have come.
        self.room: Room | None = None
        self.play: OnlinePlay | None = None  # The room's running or last match.
        self.pictures = Pictures()  # In place of that, if the channel asks for them.
        self.chat: deque[Chat] = deque(maxlen=CHAT_LINES_KEPT)
        self.revision = 0  # Goes up whenever any of the above, or the channel's state, changes.
        self.stopwatch = work_clock  # Shows whether this computer is quick enough to predict.
        self._cache = cache
        self._now = 0.0
        self._news_at: dict[int, float] = {}
        self._followed: int | None = None
        self._called_off: set[int] = set()
        self._state = channel.state
        self._notices: list[Notice] = []
        self._offered: dict[bytes, bytes] = {}
        self._uploaded: float | None = None
        self._download: Transfer | None = None  # The room's files.
        self._loan: tuple[Lent, Transfer] | None = None
        self._token = b""
        self._resync_at: float | None = None  # When to ask, after a Sync came before its files.

    @property
    def login(self) -> Login:
        return Login(self.channel.address, self.channel.name, self.channel.password)

    @property
    def online(self) -> bool:
        return self.channel.state == "online"

    @property
    def reconnecting(self) -> bool:
        return self.channel.state == "reconnecting"

    @property
    def lost_because(self) -> str:
        """While reconnecting."""
        return self.channel.lost_because

    @property
    def owner(self) -> bool:
        return self.room is not None and self.room.owner == self.me

    @property
    def seat(self) -> int | None:
        return self.room.seat_of(self.me) if self.room else None

    @property
    def progress(self) -> float | None:
        """From 0 to 1, while content is on its way up or down."""
        for transfer in self._download, self._loan and self._loan[1]:
            if transfer and transfer.wanted():
                return transfer.progress
        return self._uploaded

    def send(self, request: Struct) -> None:
        self.channel.send(request)

    def offer(self, content: Mapping[str, bytes]) -> dict[str, File]:
        """The `files` of a Setup. The server fetches those it lacks once it has the Setup."""
        files = {role: self._cache.put(data) for role, data in content.items()}
        self._offered = {files[role].hash: data for role, data in content.items()}
        return files

    def room_content(self) -> dict[str, bytes] | None:
        """The room's files by role, once they have all arrived."""
        if not (self.room and self._download) or self._download.wanted():
            return None
        return {role: self._download.whole[file] for role, file in self.room.setup.files.items()}

    def watchers(self) -> list[Person]:
        """Those in our room who have no seat."""
        room, people = self.room, self.people.values()
        return [it for it in people if room and it.room == room.id and room.seat_of(it.id) is None]

    def find(self, words: str) -> None:
        """Have those that match added to lists that are cut short, also after a reconnect."""
        self.channel.find = words[:WORDS_MAX]
        self.send(Find(self.channel.find))

    def find_room(self, wanted: str) -> Room:
        """By id, or else by name. Raises Refused."""
        rooms = list(self.rooms.values())
        found = [room for room in rooms if str(room.id) == wanted] or [
            room for room in rooms if room.name.casefold() == wanted.casefold()
        ]
        if len(found) == 1:
            return found[0]
        listed = ", ".join(f"{room.id} ({one_line(room.name)})" for room in (found or rooms)[:10])
        if found:
            raise Refused(f"several rooms are named {wanted!r}: give the id of one of {listed}")
        raise Refused(f"there is no room {wanted!r}: the server has {listed or 'none'}")

    def room_with_held_seat(self) -> Room | None:
        """That of a match which we dropped out of in an earlier session, if it is still going."""
        me = self.people.get(self.me)
        for person in self.people.values():
            room = self.rooms.get(person.room or 0)
            ours = me and person.name == me.name and not person.connected
            if ours and room and room.state == "playing" and room.seat_of(person.id) is not None:
                return room
        return None

    def organised_since(self, known: Container[int]) -> int | None:
        """A tournament of ours that has opened, other than those `known`."""
        for number, news in self.news.items():
            if number not in known and news.organiser == self.me and news.listing.state == "open":
                return number
        return None

    def follow(self, tournament: int | None) -> None:
        """Hear its news, in place of the last that was followed, and after a reconnect too."""
        self._followed = tournament
        self.send(Follow(tournament))

    def in_charge_of(self, tournament: Tournament) -> bool:
        return self.host or tournament.organiser == self.me

    def called_off(self, tournament: int) -> bool:
        return tournament in self._called_off

    def counted_down(self, tournament: Tournament, seconds: int) -> int:
        """What is left by now of a time that its news gave."""
        if tournament.listing.paused:
            return seconds
        return max(0, seconds - int(self._now - self._news_at[tournament.listing.id]))

    def heat(self) -> tuple[Tournament, OpenHeat] | None:
        """The one that our room is for, until it is over."""
        if not (self.room and (news := self.news.get(self.room.tournament or 0))):
            return None
        return next(((news, one) for one in news.open_heats if one.room == self.room.id), None)

    def take_failure(self) -> Refused | None:
        """Why the connection has closed, told once. See `Channel.failure` for its codes."""
        return self.channel.take_failure()

    def trust_certificate(self) -> None:
        """Accept the changed certificate that the server last showed."""
        self.channel.trust()

    def retry(self, now: float, name: str | None = None, password: str | None = None) -> None:
        """Connect again after a failure, perhaps with another name or password."""
        self.channel.connect(now, name, password)

    def close(self) -> None:
        self.channel.close()
        self._enter(None)

    def poll(self, now: float) -> list[Notice]:
        """Take in what has arrived. Returns what the user should hear of."""
        self._now = now
        tick = self.play.confirmed_tick if self.play and self.play.timeline.on_clock else None
        # A second of silence would release our keys.
        steering = bool(self.play and self.play.seats and tick is not None)
        steering |= self.channel.pictures and self.seat is not None
        for message, arrived in self.channel.poll(now, tick, steering):
            try:
                self._handle(message, arrived, now)
            except ZedcadeError as error:
                self.abandon(error)
        if self._resync_at is not None and now >= self._resync_at and self.progress is None:
            # The match has moved on meanwhile, so a new checkpoint beats catching up.
            playing = self.room and self.room.state == "playing"
            self._resync_at = now + REPAIR_RETRY_S if playing else None
            self.send(Repair())
        if self.play and self.room:
            playing = self.room.state == "playing"
            names = (place.name for place in self.room.seats)
            named = (*(names if playing else self.room.played_by), *[""] * SEATS_MAX)
            self.play.update(named[: self.play.recipe.seats], self.owner, self.channel.round_trip_s)
        if self.channel.state != self._state:
            self._state = self.channel.state
            self.revision += 1
        notices, self._notices = self._notices, []
        return notices

    def abandon(self, error: ZedcadeError) -> None:
        """Leave a room whose match cannot be followed here, and say why."""
        self._notices.append(Refusal("", "unplayable", str(error)))
        self.send(Leave())
        self._enter(None)
        self._loan = None

    def _handle(self, message: AnyReply, arrived: float, now: float) -> None:
        match message:
            case Log() | Status() | Accepted():
                if self.play:
                    self.play.receive(message, arrived)
                return
            case SetScene() | Frame() | Sound():
                self.pictures.receive(message, arrived)
                return
            case Mark():
                self.send(message)
                return
            case Welcome():
                if self.channel.pictures:
                    self.pictures.restart()
                    self.send(Look(sound=True))
                if self._followed:
                    self.follow(self._followed)
                if self.room and message.token != self._token:
                    self._notices.append(Refusal("", "removed", "your place in the room is gone"))
                self.server, self.me, self._token = message.server, message.person, message.token
                self.host, self.knocks, self.internet = message.host, [], None
                self.people, self.rooms, self.tournaments = {}, {}, []
                self._download = self._loan = self._uploaded = None
            case Directory():
                self._list(message)
            case Inside():
                if message.reason:
                    self._notices.append(Refusal("", "removed", message.reason))
                self._enter(message.room)
            case Sync():
                self._sync(message, now)
            case Chat():
                self.chat.append(message)
                self._notices.append(message)
            case Refusal(request="follow", code="missing") if self._followed:
                self._called_off.add(self._followed)
            case Refusal(request="k" | "repair"):
                if message.request == "k" and self.play:
                    self.play.keys_refused()
            case Refusal() | Library() | Boards() | Matches() | Kept() | AdjournedMatches():
                self._uploaded = None
                self._notices.append(message)
            case Administered("bans", names):
                self.bans = names.splitlines()
            case Administered("invitations", lines):
                self.links_out = lines.splitlines()
            case Internet():
                self.internet = message
            case Administered():
                self._notices.append(message)
            case Knocks():
                self.knocks = message.knocks
            case Invitation():
                self.invitations[message.room] = message
            case Pairing():
                self.pairing = message
            case Tournaments():
                # Only a finished one can drop off the list otherwise.
                unfinished = {one.id for one in self.tournaments if one.state != "finished"}
                self._called_off |= unfinished - {one.id for one in message.listings}
                self.tournaments = message.listings
            case News():
                self.news[message.tournament.listing.id] = message.tournament
                self._news_at[message.tournament.listing.id] = now
            case Exported() | Shelf() | Seen() | ShelfProfile() | Shelved():
                self._notices.append(message)
            case Fetch():
                self._upload(message)
            case Lent():
                self._loan = (message, Transfer([message.file], self._cache))
                self._borrow()
            case Chunk():
                self._take(message)
            case _:
                return
        self.revision += 1

    def _list(self, news: Directory) -> None:
        self.listed, self.counts = True, news.totals or self.counts
        self.people.update((person.id, person) for person in news.people)
        self.rooms.update((room.id, room) for room in news.rooms)
        for person_id in news.people_gone:
            self.people.pop(person_id, None)
        for room_id in news.rooms_gone:
            self.rooms.pop(room_id, None)

    def _enter(self, room: Room | None) -> None:
        before, self.room = self.room, room
        self.revision += 1
        if not (room and before and room.id == before.id):
            lobby_lines = [line for line in self.chat if not line.in_room]
            self.chat = deque(lobby_lines, CHAT_LINES_KEPT)
            self._download = self._resync_at = None
        if not (room and before and room.id == before.id) or room.state == "waiting":
            self._end_play()
        if room and not self.channel.pictures:
            setup = room.setup
            game = playable(setup.game, room.rules, room.engine)
            if game.recipe(mode=setup.mode, options=setup.options).options != setup.options:
                raise BadData("the server has left out some of the room's options")
            if not (self._download and before and room.setup.files == before.setup.files):
                self._download = Transfer(room.setup.files.values(), self._cache)
                self._fetch()

    def _end_play(self) -> None:
        if self.play:
            self.play.close()
        self.play = None

    def _sync(self, sync: Sync, now: float) -> None:
        if not self.room:
            return
        seats = self.play.recipe.seats if self.play and self.play.match == sync.match else 0
        if not 0 <= (sync.seat or 0) < (seats or sync.recipe.seats):
            raise BadData("the server has given you a seat that does not exist")
        if self.play and seats:
            self.play.sync(sync, now)
            return
        self._end_play()
        self._resync_at = None
        if (content := self.room_content()) is None:
            self._resync_at = now
            return
        playable(sync.recipe.game, sync.recipe.rules, sync.engine)
        if sync.files != self.room.setup.files:
            raise BadData("the server's match is not the one that its room describes")
        timeline = Timeline(structs.replace(sync.recipe, content=content))
        self.play = OnlinePlay(
            timeline, self.room.setup.title, sync, self.send, now, self.stopwatch
        )

    def _upload(self, fetch: Fetch) -> None:
        if data := self._offered.get(fetch.hash):
            chunk = fetch.answer(data)
            self.send(chunk)
            sent = (chunk.offset + len(chunk.data)) / len(data)
            self._uploaded = sent if sent < 1 else None

    def _take(self, chunk: Chunk) -> None:
        if self._download and self._download.take(chunk):
            self._fetch()
        elif self._loan and self._loan[1].take(chunk):
            self._borrow()

    def _fetch(self) -> None:
        assert self._download
        if fetch := self._download.wanted():
            self.send(fetch)

    def _borrow(self) -> None:
        assert self._loan
        lent, transfer = self._loan
        if fetch := transfer.wanted():
            self.send(fetch)
        else:
            self._loan = None
            self._notices.append(Borrowed(lent.name, transfer.whole[lent.file]))
