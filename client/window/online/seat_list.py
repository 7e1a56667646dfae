"""A room's seats and watchers, with what can be done to each."""

from functools import partial
from typing import NamedTuple

from client.window.graphics import look
from client.window.graphics.canvas import Canvas
from client.window.online.joined_server import JoinedServer
from client.window.shell.dialogs import Action, Choose, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Button, Item, Label, Row, SeatLabel, SeatLook, Spacer, Widget
from shared.wire.records import Person, Place, Room
from shared.wire.requests import Queue, Remove, Request, Reseat, SetBot, Sit, Stand
from shared.words import ordinal

_ABREAST_FROM = 7  # With so many rows, they stand in pairs.
_BUTTON_WIDTH = 48


class _State(NamedTuple):
    words: str = ""
    mark: str = ""  # Where there is no room for those.
    colour: int = look.DIM


class _Entry(NamedTuple):
    key: str  # The focus stays on a row's last button as that changes.
    title: str
    label: Widget
    state: _State
    actions: dict[str, Action]
    folded: bool = False  # Its actions are behind one button.


class _PersonRow(Row):
    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.rect, look.WELL)
        super().draw(canvas)


class SeatList:
    def __init__(self, app: Shell, server: JoinedServer, room: Room) -> None:
        self._app, self._server, self._session, self._room = app, server, server.session, room

    def rows(self) -> list[Widget]:
        room = self._room
        seats = [self._seat(number, place) for number, place in enumerate(room.seats)]
        line = {person: place for place, person in enumerate(room.queue)}
        people = sorted(self._session.watchers(), key=lambda it: line.get(it.id, len(line)))
        watchers = [self._watcher(person) for person in people]
        lay_out = self._pairs if len(seats) + len(watchers) >= _ABREAST_FROM else self._singles
        heading = Label("Waiting and watching" if room.queue else "Watching", look.CYAN)
        return [*lay_out(seats), *[heading] * bool(watchers), *lay_out(watchers)]

    def _singles(self, entries: list[_Entry]) -> list[Widget]:
        rows: list[Widget] = []
        for entry in entries:
            actions = {"Manage": partial(self._ask, entry)} if entry.folded else entry.actions
            last = list(actions)[-1:]
            buttons: list[Widget] = [
                Button(
                    text, action, name=entry.key if [text] == last else f"{entry.key} {text}"
                ).sized(_BUTTON_WIDTH if [text] == last else None)
                for text, action in actions.items()
                if action
            ]
            state = Label(entry.state.words, entry.state.colour)
            row = _PersonRow(Spacer(1), entry.label, state, *buttons or [Spacer(1)], pad=1)
            rows.append(row.sized(height=look.CONTROL + 2))
        return rows

    def _pairs(self, entries: list[_Entry]) -> list[Widget]:
        cells: list[Widget] = []
        for entry in entries:
            hint = ", ".join(entry.actions)
            more = Button("…", partial(self._ask, entry), name=entry.key, hint=hint).sized(13)
            mark = Label(entry.state.mark, entry.state.colour)
            cell = _PersonRow(Spacer(1), entry.label, mark, more if hint else Spacer(1), gap=2)
            cell.hint = ": ".join(filter(None, (entry.title, entry.state.words)))
            cells.append(cell.sized(grow=1))
        cells += [Spacer()] * (len(cells) % 2)
        return [
            Row(*pair, gap=2).sized(height=12) for pair in zip(cells[::2], cells[1::2], strict=True)
        ]

    def _ask(self, entry: _Entry) -> None:
        self._app.push(Dialog(self._app, entry.title, buttons={**entry.actions, "Cancel": None}))

    def _send(self, request: Request) -> Action:
        return partial(self._server.send, request)

    def _entry(
        self,
        key: str,
        title: str,
        label: Widget,
        state: _State,
        actions: dict[str, Action],
        folded: bool,
    ) -> _Entry:
        if self._room.state == "playing" or self._room.tournament:
            return _Entry(key, title, label, state, {})
        return _Entry(key, title, label, state, actions, folded and bool(actions))

    def _seat(self, number: int, place: Place) -> _Entry:
        room, session = self._room, self._session
        names = tuple(
            it.name if room.tournament else "free" if it.free else it.name or "Bot"
            for it in room.seats
        )
        label = SeatLabel(SeatLook(number, place.colour, names, faint=place.free))
        state, folded = _State(), False
        actions: dict[str, Action] = {}
        if place.person is not None:
            person = session.people.get(place.person, Person(place.person, place.name))
            state, folded = self._state(person, place), person.id != session.me
            if not folded:
                actions = {"Stand": self._send(Stand())}
            elif session.owner:
                actions = {"Stand down": self._send(Reseat(person.id)), **self._removal(person)}
        elif room.tournament:
            state = _State("not here yet", "?", look.ORANGE)
        elif place.free:
            actions = {"Sit": self._send(Sit(number))}
            actions |= {"Add bot": self._send(SetBot(number))} if session.owner else {}
        elif place.ghost:
            state = _State("a recording")
        elif session.owner:
            actions = {"Remove": self._send(SetBot(number, False))}
        title = f"Seat {number + 1}" if place.free else names[number]
        return self._entry(f"seat {number}", title, label, state, actions, folded)

    def _watcher(self, person: Person) -> _Entry:
        session, queued = self._session, person.id in self._room.queue
        actions: dict[str, Action] = {}
        if person.id == session.me:
            if session.owner:  # Anyone else has it as their main button.
                actions = {"Unqueue" if queued else "Queue": self._send(Queue(not queued))}
        elif session.owner:
            seat = {"Give a seat": partial(self._give_seat, person)} if person.name else {}
            actions = {**seat, **self._removal(person)}
        name = person.name or "A visitor"
        label, folded = Label(name).sized(grow=1), person.id != session.me
        return self._entry(
            f"watcher {person.id}", name, label, self._state(person), actions, folded
        )

    def _state(self, person: Person, place: Place | None = None) -> _State:
        room = self._room
        if not person.connected:
            return _State("away", "away", look.RED)
        if person.id in room.queue:
            turn = room.queue.index(person.id) + 1
            return _State(f"{ordinal(turn)} in line", str(turn), look.CYAN)
        if person.id == room.owner and not (place and room.starting):
            return _State("★ owner", "★", look.YELLOW)
        if place is None:
            return _State()
        return _State("✓ ready", "✓", look.GREEN) if place.ready else _State("not ready")

    def _give_seat(self, person: Person) -> None:
        seats = list(enumerate((self._server.room or self._room).seats))
        if free := [number for number, place in seats if place.free]:
            self._server.send(Reseat(person.id, free[0]))
            return
        items = [
            Item(Reseat(person.id, number), place.name or "Bot", f"seat {number + 1}")
            for number, place in seats
            if not place.ghost
        ]
        title = f"Give {person.name} a seat"
        self._app.push(Choose(self._app, title, "In whose place?", items, self._server.send))

    def _removal(self, person: Person) -> dict[str, Action]:
        text = f"{person.name or 'They'} will be put out of this room, and cannot come back to it."
        buttons = {"Remove": self._send(Remove(person.id)), "Cancel": None}
        ask = Dialog(self._app, f"Remove {person.name or 'this visitor'}?", text, buttons)
        return {"Remove…": partial(self._app.push, ask)}
