"""A room between matches: its seats, its game and its chat."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from client import profiles
from client.window.graphics import look
from client.window.match.hints import Flow, KeyHint
from client.window.menus.host_controls import host_button
from client.window.menus.inviting import InviteDialog, knock_bar
from client.window.menus.match_form import MODES, shown
from client.window.menus.previews import Preview
from client.window.online.chat_page import ChatPage
from client.window.online.joined_server import JoinedServer
from client.window.online.picker import RoomPicker
from client.window.online.records import record_buttons
from client.window.online.room_program import program_offers
from client.window.online.room_results import rotation_advice
from client.window.online.room_settings import RoomSettings
from client.window.online.room_tape import NextMatch
from client.window.online.seat_list import SeatList
from client.window.shell.page import BODY_WIDTH_MAX
from client.window.shell.screen import MENU_KEYS, Shell
from client.window.teaching.finish import keep
from client.window.widgets import (
    Button,
    ChatBox,
    Column,
    KeyTable,
    Label,
    Panel,
    Paragraph,
    ProgressBar,
    Row,
    Scroll,
    Spacer,
    Stepper,
    Widget,
)
from client.window.widgets.chat import chat_line
from shared import catalogue
from shared.game import ClockGame
from shared.input.bindings import Bindings
from shared.profiles.profile import ROLE
from shared.standings import headline
from shared.text import CHAT_MAX
from shared.wire.records import Room, Rotation
from shared.wire.requests import (
    Queue,
    Ready,
    Request,
    Reseat,
    Say,
    SetBot,
    Settings,
    Start,
)
from shared.words import few_of

_ROTATIONS: dict[Rotation, str] = {
    "off": "Seats stay as they are, and the owner starts each match.",
    "winner stays": "After each match, the last placed give way to the queue.",
    "in turn": "After each match, those who have played longest give way to the queue.",
}


def _not_ready(room: Room) -> list[str]:
    return [p.name for p in room.seats if p.person not in (None, room.owner) and not p.ready]


def _summary(room: Room) -> str:
    game, setup = catalogue.find(room.setup.game), room.setup
    mode = setup.mode or game.default_mode
    facts = [game.title] if setup.title != game.title else []
    facts += [MODES[mode].capitalize()] if len(game.seats) > 1 else []
    facts += ["Keeps score"] if ROLE in setup.files else []
    facts += [
        f"{option.label} {shown(option, value)}".replace(" ", "\N{NO-BREAK SPACE}")
        for option in game.options_in(mode)
        if (value := setup.options.get(option.key, "")) != ""
    ]
    return ", ".join([*facts, "own ROM"] if "rom" in setup.files else facts) or game.blurb


class RoomPage(ChatPage):
    keys = (*MENU_KEYS, ("Drop a file here", "as the owner, change to that program"))

    def __init__(self, app: Shell, server: JoinedServer, room: Room) -> None:
        super().__init__(app)
        self.server, self.session, self.room = server, server.session, room
        self.rows = Scroll(gap=1)
        self.preview = Preview(self.app)
        self.chat = ChatBox(lambda text: server.send(Say(text, True)), "Say to the room", CHAT_MAX)
        self._old_chat = [line for line in self.session.chat if not line.in_room]
        self.next_match = NextMatch(app, server)

    def update(self, now: float) -> None:
        self.next_match.update(in_front=self is self.app.top)

    def watch(self) -> object:
        return self.session.revision, self.session.progress

    def tools(self) -> Sequence[Widget | None]:
        return (
            Label("locked", look.ORANGE) if self.room.locked else None,
            Button("Name, lock…", self._edit_access) if self.session.owner else None,
            host_button(self.app, self.session),
            Button("Invite…", self._invite, hint="A code that friends scan, to come to this room."),
        )

    def body(self) -> Widget:
        room = self.room = self.server.room or self.room
        self.title = room.name
        self.rows.show(*SeatList(self.app, self.server, room).rows())
        progress = self.session.progress
        game = catalogue.find(room.setup.game)
        reserved = game.controls.own_keys if isinstance(game, ClockGame) else ()
        keys = Bindings(self.app.settings.keys, reserved).reword(game.keys)
        table, (width, height) = KeyTable(keys), self.app.size
        needed = self.rows.natural(0)[1] + table.natural(min(width, BODY_WIDTH_MAX) // 2)[1]
        fits = needed < height - 145  # Otherwise the keys run along the foot of the page.
        left = Panel(
            self.rows.sized(grow=1),
            Column(table, Spacer(2)) if fits else None,
            Paragraph(self._advice(), look.DIM),
            None if progress is None else ProgressBar(progress),
            self._main_button(),
            title="Seats",
        )
        chat = Panel(self.chat.show(self._chat_lines(), room.seats).sized(grow=1), pad=3)
        records = Row(*(it.sized(grow=1) for it in record_buttons(self.app, self.server)))
        right = Column(self._game(), chat.sized(grow=1), records)
        both = Row(left.sized(grow=5), right.sized(grow=4))
        strip = None if fits else Flow([KeyHint(*row) for row in keys])
        return Column(both.sized(grow=1), strip, knock_bar(self.app, self.session))

    def _chat_lines(self) -> list[tuple[str, str]]:
        """With the lobby's since we came in, or a friend who is locked out would go unheard."""
        old = set(map(id, self._old_chat))
        return [
            chat_line(line)
            if line.in_room or not line.name
            else ("", f"{line.name}, in the lobby: {line.text}")
            for line in self.session.chat
            if id(line) not in old
        ]

    def _game(self) -> Widget:
        room = self.room
        change = Button("Change game…", self._change, hint="Or its options. Everyone stays.")
        offers = program_offers(self.app, self.server, self._teach)
        words = Column(
            Paragraph(_summary(room), look.DIM).sized(grow=1),
            change if self.session.owner and room.state != "playing" else None,
            *(Button(it.label, it.action, hint=it.hint) for it in offers),
        )
        picture = None
        if (
            self.app.size[0] >= 600
            and self.app.canvas.scale > 2
            and "program" not in room.setup.files
        ):
            picture = self.preview.of(catalogue.find(room.setup.game)).within(110, 84)
        return Panel(
            Row(picture, words.sized(grow=1), gap=6), self._rotation(), title=room.setup.title
        )

    def _rotation(self) -> Widget | None:
        room, owner = self.room, self.session.owner
        if room.tournament or not room.watchable or (room.rotation == "off" and not owner):
            return None

        def change(rotation: Rotation) -> None:
            self.server.send(Settings(rotation=rotation))

        hint = _ROTATIONS[room.rotation]
        return Stepper(
            "Rotation", list(_ROTATIONS), room.rotation, change if owner else None, hint=hint
        )

    def _advice(self) -> str:
        room, session = self.room, self.session
        if session.progress is not None:
            return "The program is on its way."
        if room.state == "playing":
            return "Joining the match…"
        last = f"Last match: {headline(room.outcome, room.played_by)}\n" if room.outcome else ""
        if room.starting:
            return rotation_advice(room, session.me)
        game = catalogue.find(room.setup.game)
        missing = game.seats[room.setup.mode or game.default_mode][0] - room.players
        missing += any(place.ghost for place in room.seats)
        if session.seat is not None and not (session.owner or room.seats[session.seat].ready):
            return f"{last}Say when you are ready."
        if missing > 0:
            ways = "add a bot, or wait for a friend" if session.owner else "wait for a friend"
            ways = "take a seat" if session.seat is None else ways
            return f"{last}Too few players so far: {ways}."
        if waiting := _not_ready(room):
            return f"{last}Waiting for {few_of(waiting)} to be ready."
        owner = session.people.get(room.owner)
        if session.owner or not owner:
            return f"{last}Start whenever you like."
        return f"{last}Waiting for {owner.name} to start."

    def _main_button(self) -> Widget | None:
        room, session, seat = self.room, self.session, self.session.seat
        if room.state == "playing":
            return None
        free = [number for number, place in enumerate(room.seats) if place.free]
        request: Request
        if session.owner and not (room.starting and seat is not None):
            text, request = "Start", Start()
        elif seat is not None:
            ready = room.seats[seat].ready
            text, request = "Not ready after all" if ready else "Ready", Ready(not ready)
        elif session.me in room.queue:
            text, request = "Leave the queue", Queue(False)
        else:
            text, request = "Take a seat" if free else "Queue for a seat", Queue()
        main = Button(text, partial(self.server.send, request), primary=True, name="main")
        return Row(self._filler(free), main.sized(grow=1)).sized(height=look.CONTROL + 4)

    def _filler(self, free: Sequence[int]) -> Widget | None:
        """The owner's way to fill many seats at once."""
        people = [it.id for it in self.session.watchers() if it.name and it.connected]
        requests: list[Request] = [*map(Reseat, people, free)] or [*map(SetBot, free)]

        def send() -> None:
            for request in requests:
                self.server.send(request)

        if not self.session.owner or len(requests) < (2 if people else 4):
            return None
        return Button("Seat watchers" if people else "Fill with bots", send)

    def _invite(self) -> None:
        self.app.push(InviteDialog(self.app, self.session, self.room.id))

    def _edit_access(self) -> None:
        self.app.push(RoomSettings(self.app, self.server, self.room))

    def _change(self) -> RoomPicker:
        self.app.push(picker := RoomPicker(self.app, self.server, self.room))
        return picker

    def drop(self, path: Path, *others: Path) -> bool:
        if not self.session.owner and path.suffix.lower() == ".toml":
            keep(self.app, profiles.read(path))
            return True
        return self.session.owner and self._change().drop(path, *others)

    def _teach(self) -> None:
        picker = self._change()
        picker.teach(then=picker.go)

    def back(self) -> None:
        self.server.leave_room()
