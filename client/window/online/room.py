"""A room between matches: its seats, its game and its chat."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from client import profiles
from client.window.graphics import look
from client.window.graphics.canvas import Canvas
from client.window.menus.inviting import InviteDialog, knock_bar
from client.window.menus.match_form import MODES, shown
from client.window.menus.previews import Preview
from client.window.menus.results import Results
from client.window.online.chat_page import ChatPage
from client.window.online.joined_server import JoinedServer
from client.window.online.picker import RoomPicker
from client.window.online.room_program import program_offers
from client.window.online.room_settings import RoomSettings
from client.window.online.room_tape import NextMatch
from client.window.shell.dialogs import Action, Dialog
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
    SeatLabel,
    SeatLook,
    Spacer,
    Widget,
)
from shared import catalogue
from shared.input.bindings import Bindings
from shared.profiles.profile import ROLE
from shared.seat_looks import seat_colours
from shared.simulation import Outcome
from shared.standings import headline
from shared.text import CHAT_MAX
from shared.wire.records import Person, Place, Room
from shared.wire.requests import (
    Ready,
    Remove,
    Request,
    Say,
    SetBot,
    Sit,
    Stand,
    Start,
)

_BUTTON_WIDTH = 48


class PersonRow(Row):
    """One seat or spectator."""

    def __init__(self, *children: Widget | None) -> None:
        super().__init__(Spacer(1), *children, pad=1)
        self.height = look.CONTROL + 2

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.rect, look.WELL)
        super().draw(canvas)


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
        self.rows = Scroll()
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
            Button("Invite…", self._invite, hint="A code that friends scan, to come to this room."),
        )

    def body(self) -> Widget:
        room = self.room = self.server.room or self.room
        self.title = room.name
        watchers = [
            person
            for person in self.session.people.values()
            if person.room == room.id and room.seat_of(person.id) is None
        ]
        self.rows.show(
            *(self._seat(number, place) for number, place in enumerate(room.seats)),
            Label("Watching", look.CYAN).sized(height=look.CONTROL) if watchers else None,
            *map(self._watcher, watchers),
        )
        progress = self.session.progress
        # The keys are for reading while others get ready, but give way to the seats.
        game = catalogue.find(room.setup.game)
        keys = KeyTable(Bindings(self.app.settings.keys).reword(game.keys))
        width, height = self.app.size
        needed = self.rows.natural(0)[1] + keys.natural(min(width, BODY_WIDTH_MAX) // 2)[1]
        left = Panel(
            self.rows.sized(grow=1),
            Column(keys, Spacer(2)) if needed < height - 145 else None,
            Paragraph(self._advice(), look.DIM),
            None if progress is None else ProgressBar(progress),
            self._main_button(),
            title="Seats",
        )
        chat = Panel(self.chat.show(self._chat_lines(), room.seats).sized(grow=1))
        right = Column(self._game(), chat.sized(grow=1))
        both = Row(left.sized(grow=5), right.sized(grow=4))
        return Column(both.sized(grow=1), knock_bar(self.app, self.session))

    def _chat_lines(self) -> list[tuple[str, str]]:
        """With the lobby's since we came in, or a friend who is locked out would go unheard."""
        old = set(map(id, self._old_chat))
        return [
            (line.name, line.text)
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
        return Panel(Row(picture, words.sized(grow=1), gap=6), title=room.setup.title)

    def _button(self, text: str, request: Request, name: str, hint: str = "") -> Button:
        button = Button(text, partial(self.server.send, request), name=name, hint=hint)
        return button.sized(None if text == "Sit" else _BUTTON_WIDTH)

    def _seat(self, number: int, place: Place) -> Widget:
        room, session = self.room, self.session
        last = f"seat {number}"  # The focus stays on a row's last button as that changes.
        buttons: list[Widget | None]
        if place.free:
            state = Label("")
            buttons = [
                self._button("Sit", Sit(number), f"sit {number}" if session.owner else last),
                self._button("Add bot", SetBot(number), last) if session.owner else None,
            ]
        elif place.ghost:
            state, buttons = Label("a recording", look.DIM), [Spacer(1)]
        elif place.person is None:
            state = Label("")
            buttons = [self._button("Remove", SetBot(number, False), last)] if session.owner else []
        else:
            person = session.people.get(place.person, Person(place.person, place.name))
            state = self._state(person, place)
            stand = self._button("Stand", Stand(), last, "Give up your seat, and watch.")
            buttons = [stand if person.id == session.me else self._remover(person)]
        if room.state == "playing":
            buttons = []
        return PersonRow(self._seat_label(number, place), state, *buttons)

    def _seat_names(self) -> Sequence[str]:
        return ["free" if it.free else it.name or "Bot" for it in self.room.seats]

    def _seat_label(self, number: int, place: Place) -> Widget:
        names = tuple(self._seat_names())
        return SeatLabel(SeatLook(number, place.colour, names, faint=place.free))

    def _state(self, person: Person, place: Place | None = None) -> Label:
        if not person.connected:
            return Label("away", look.RED)
        if person.id == self.room.owner:
            return Label("★ owner", look.YELLOW)
        if place is None:
            return Label("")
        return Label("✓ ready", look.GREEN) if place.ready else Label("not ready", look.DIM)

    def _watcher(self, person: Person) -> Widget:
        name = Label(person.name).sized(grow=1)
        return PersonRow(name, self._state(person), self._remover(person))

    def _remover(self, person: Person) -> Widget:
        if not self.session.owner or person.id == self.session.me:
            return Widget().sized(_BUTTON_WIDTH)
        text = f"{person.name} will be put out of this room, and cannot come back to it."
        buttons = {"Remove": partial(self.server.send, Remove(person.id)), "Cancel": None}
        ask = Dialog(self.app, f"Remove {person.name}?", text, buttons)
        return Button("Remove", partial(self.app.push, ask), name=f"remove {person.id}").sized(
            _BUTTON_WIDTH
        )

    def _advice(self) -> str:
        room, session = self.room, self.session
        if session.progress is not None:
            return "The program is on its way."
        if room.state == "playing":
            return "Joining the match…"
        last = f"Last match: {headline(room.outcome, room.played_by)}\n" if room.outcome else ""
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
            return f"{last}Waiting for {', '.join(waiting)} to be ready."
        owner = session.people.get(room.owner)
        if session.owner or not owner:
            return f"{last}Start whenever you like."
        return f"{last}Waiting for {owner.name} to start."

    def _main_button(self) -> Widget | None:
        seat = self.session.seat
        if self.room.state == "playing" or (seat is None and not self.session.owner):
            return None
        request: Request
        text, request = "Start", Start()
        if seat is not None and not self.session.owner:
            ready = self.room.seats[seat].ready
            text, request = "Not ready after all" if ready else "Ready", Ready(not ready)
        button = Button(text, partial(self.server.send, request), primary=True, name="main")
        return button.sized(height=look.CONTROL + 4)

    def _invite(self) -> None:
        self.app.push(InviteDialog(self.app, self.session, self.room.id))

    def _edit_access(self) -> None:
        self.app.push(RoomSettings(self.app, self.server, self.room))

    def _change(self) -> RoomPicker:
        self.app.push(picker := RoomPicker(self.app, self.server, self.room))
        return picker

    def drop(self, path: Path) -> bool:
        if not self.session.owner and path.suffix.lower() == ".toml":
            keep(self.app, profiles.read(path))
            return True
        return self.session.owner and self._change().drop(path)

    def _teach(self) -> None:
        picker = self._change()
        picker.teach(then=picker.go)

    def back(self) -> None:
        self.server.leave_room()


class RoomResults(Results):
    """Stays up while people agree to a rematch."""

    def __init__(
        self,
        app: Shell,
        server: JoinedServer,
        room: Room,
        outcome: Outcome,
        rematch: Action,
        show_room: Action,
    ) -> None:
        game = catalogue.find(room.setup.game)
        colours = seat_colours(game, room.setup.mode or game.default_mode)
        super().__init__(app, room.setup.title, outcome, room.played_by, colours, {})
        self.server, self.session, self._show_room = server, server.session, show_room
        self._rematch, self._heat = rematch, bool(room.tournament)

    def watch(self) -> int:
        return self.session.revision

    def content(self) -> Sequence[Widget | None]:
        room = self.server.room
        seats = room.seats if room and not room.tournament else ()
        keen = [place.name for place in seats if place.person is not None and place.ready]
        text = f"Ready for a rematch: {', '.join(keen)}."
        if awaited := [it.name for it in seats if it.person is not None and not it.ready]:
            text += f" Waiting for {', '.join(awaited)}."
        return *super().content(), Paragraph(text, look.GREEN) if keen else None

    def build(self) -> Widget:
        plays = self.session.owner or self.session.seat is not None
        self.buttons = {
            **({"Rematch": self._rematch} if plays else {}),
            "Back to the room": self._show_room,
        }
        if self._heat:
            self.buttons = {"Back to the tournament": self.server.leave_room}
        return super().build()

    def answer(self, action: Action) -> None:
        if action:
            action()
