"""A server's rooms, people and chat."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from client.net.session import Notice
from client.window.graphics import look
from client.window.menus.host_controls import host_button
from client.window.menus.inviting import InviteDialog, knock_bar
from client.window.menus.match_form import with_mode
from client.window.online.adjourned import AdjournedPage
from client.window.online.chat_page import ChatPage
from client.window.online.host_panel import HostPanel
from client.window.online.joined_server import JoinedServer
from client.window.online.pairing import PairingDialog
from client.window.online.picker import RoomPicker
from client.window.online.records import record_buttons
from client.window.online.search import LobbySearch
from client.window.online.tournaments.listing import open_tournaments, tournament_bar
from client.window.shell.dialogs import Dialog
from client.window.shell.screen import MENU_KEYS, Shell
from client.window.widgets import (
    Button,
    ChatBox,
    Column,
    Item,
    Label,
    ListBox,
    Panel,
    Paragraph,
    Row,
    Scroll,
    Widget,
)
from client.window.widgets.chat import chat_line
from shared.text import CHAT_MAX
from shared.wire.records import Adjourned, Person, Room
from shared.wire.replies import AdjournedMatches
from shared.wire.requests import ListAdjourned, Say
from shared.words import counted

_ASK_GAP_S = 2.0
_FRAME_HEIGHT, _CHAT_HEIGHT, _PANEL_HEIGHT = 45, 54, 23  # Of the page; at least; of the people's.
_NO_ROOMS = "No rooms yet. Make one, or drop a VZ200 or Spectrum program on this window."
_STATES = {
    "waiting": ("waiting", look.GREEN),
    "playing": ("playing", look.ORANGE),
    "paused": ("paused", look.YELLOW),
    "finished": ("finished", look.CYAN),
}


def _room_row(room: Room) -> Item[int]:
    facts = [
        with_mode(room.setup.title, room.setup.mode),
        f"{room.players} of {counted(len(room.seats), 'seat')}",
        f"{room.spectators} watching" if room.spectators else "",
    ]
    state, colour = _STATES["paused" if room.paused else room.state]
    note = f"locked · {state}" if room.locked else state
    return Item(room.id, room.name, note, " · ".join(filter(None, facts)), look.WHITE, colour)


def _share(shown: int, total: int) -> str:
    return f"{shown} of {total:,}" if shown < total else str(shown)


class Lobby(ChatPage):
    keys = (*MENU_KEYS, ("Drop a file here", "make a room for a VZ200 or Spectrum program"))

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app)
        self.server, self.session = server, server.session
        self._host = HostPanel(app, self.session, server.hosted) if server.hosted else None
        self.rooms = ListBox[int](server.join, select=lambda _: None, empty=_NO_ROOMS)
        self.rooms.primary = True
        self.people = ListBox[int]()
        self._crowd = Scroll(gap=0)
        self._search = LobbySearch(self.session, self.refresh)
        self.chat = ChatBox(lambda text: server.send(Say(text)), "Say something", CHAT_MAX)
        self._adjourned: list[Adjourned] = []
        self._asked_for: object = None
        self._ask_at = app.now
        server.add_listener(self._hear)

    def update(self, now: float) -> None:
        """A room that comes or goes may be one of our matches, resumed or adjourned."""
        session = self.session
        self._search.update(now)
        if self._host and self is self.app.top:
            self._host.invitation.update(now)
        rooms = session.rooms.keys() if session.online and self is self.app.top else None
        if rooms is None:
            self._asked_for = None
        elif rooms != self._asked_for and now >= self._ask_at:
            self._asked_for, self._ask_at = set(rooms), now + _ASK_GAP_S
            session.send(ListAdjourned())

    def _hear(self, notice: Notice) -> bool:
        if isinstance(notice, AdjournedMatches):
            self._adjourned = notice.matches
            self.refresh()
        return False

    def watch(self) -> int:
        return self.session.revision

    def tools(self) -> Sequence[Widget | None]:
        waiting = len(self._adjourned)
        return [
            Button(
                f"Adjourned ({waiting})" if waiting else "Adjourned",
                lambda: self.app.push(AdjournedPage(self.app, self.server)),
                hint="Your matches that were put away for later.",
                name="Adjourned",
                primary=bool(waiting),
            ),
            *record_buttons(self.app, self.server),
            host_button(self.app, self.session),
        ]

    def body(self) -> Widget:
        session = self.session
        self.title = session.server
        found = self._search.among(room for _, room in sorted(session.rooms.items()))
        self.rooms.empty = "No room matches." if session.rooms else _NO_ROOMS
        rooms = self.rooms.show([_room_row(room) for room in found])
        chosen = session.rooms.get(rooms.value or 0)
        rooms.hint = "Enter, or a click on the chosen room, goes in." if chosen else ""
        actions = (
            Button("New room", self._new_room, primary=not chosen, hint="For any game or program."),
            Button(
                "Join",
                partial(self.server.join, rooms.value or 0),
                enabled=chosen is not None,
                primary=True,
                hint="Take a seat in the chosen room, or watch if there is none.",
            ),
            Button(
                "Watch",
                partial(self.server.join, rooms.value or 0, watch=True),
                enabled=chosen is not None and chosen.watchable,
                hint="Go into the chosen room without taking a seat.",
            ),
        )
        # Someone who has come back in a new window is not also away.
        here = {person.name for person in session.people.values() if person.connected}
        people = [it for it in session.people.values() if it.connected or it.name not in here]
        everyone = len(people) + max(0, session.counts[0] - len(session.people))
        people = self._search.among(sorted(people, key=lambda person: person.name.casefold()))
        lines = [chat_line(line) for line in session.chat if not line.in_room]
        cut_short = len(found) < session.counts[1]
        left = Panel(
            self._search.box(),
            rooms.sized(grow=1),
            self._reminder(),
            Row(*(each.sized(grow=1) for each in actions)),
            title=f"Rooms ({_share(len(found), session.counts[1])})" if cut_short else "Rooms",
        )
        above = [
            self._host.build() if self._host else None,
            tournament_bar(self.app, self.server, most=1 if self._host else 2),
        ]
        knocks, (width, height) = knock_bar(self.app, session), self.app.size
        bars = [bar.measure(width - 10)[1] + look.GAP for bar in (*above, knocks) if bar]
        right = Column(
            self._people(people, everyone, height - _FRAME_HEIGHT - sum(bars)),
            Panel(self.chat.show(lines).sized(grow=1), pad=3).sized(grow=1),
        )
        both = Row(
            Column(left.sized(grow=1), self._sharing()).sized(grow=4), right.sized(grow=3)
        ).sized(grow=1)
        return Column(*above, both, knocks)

    def _people(self, people: Sequence[Person], everyone: int, height: int) -> Widget:
        """The list takes room from the chat, and then goes into columns with only the names."""
        items = [self._person_row(person) for person in people]
        room = height - _CHAT_HEIGHT - _PANEL_HEIGHT
        listed: Widget = self.people.show(items)
        if listed.natural(0)[1] > room:
            columns = 2 if len(items) <= room // look.LINE * 2 else 3
            cells: list[Widget] = []
            for item in items:
                cells.append(Label(item.text, look.FAINT if item.note == "away" else item.colour))
                cells[-1].sized(grow=1).hint = ": ".join(filter(None, (item.text, item.note)))
            cells += [Label("").sized(grow=1) for _ in range(-len(cells) % columns)]
            rows = (Row(*cells[at : at + columns]) for at in range(0, len(cells), columns))
            listed = self._crowd.show(*rows)
        wanted = max(min(listed.natural(100)[1], room) + _PANEL_HEIGHT, height // 2 - look.GAP)
        panel = Panel(
            listed.sized(grow=1), title=f"People ({_share(len(people), everyone)})", pad=4
        )
        return panel.sized(height=wanted)

    def _sharing(self) -> Widget:
        app, session = self.app, self.session
        invite = Button(
            "Invite…",
            lambda: app.push(InviteDialog(app, session, None)),
            hint="A link to send to friends, and a code for their phones.",
        )
        pair = Button(
            "My phone…",
            lambda: app.push(PairingDialog(app, session)),
            hint="Be the same player on a phone or another computer.",
        )
        tournaments = Button(
            "Tournaments",
            partial(open_tournaments, app, self.server),
            hint="Make a league or a knockout, or look back at one.",
        )
        return Row(tournaments.sized(grow=5), invite.sized(grow=3), pair.sized(grow=4))

    def _reminder(self) -> Widget | None:
        if resumed := [match for match in self._adjourned if match.room is not None]:
            text = f"{resumed[0].title} has been resumed: your seat is waiting"
        elif self._adjourned:
            text = f"You have {counted(len(self._adjourned), 'match', 'matches')} to play on"
        else:
            return None
        return Paragraph(f"{text}, under Adjourned.", look.GREEN)

    def _person_row(self, person: Person) -> Item[int]:
        room = self.session.rooms.get(person.room or 0)
        doing = ""
        if not person.connected:
            doing = "away"
        elif room and room.state == "playing":
            doing = "watching" if room.seat_of(person.id) is None else "playing"
        elif room:
            doing = "in a room"
        note = "you" if person.id == self.session.me else doing
        return Item(person.id, person.name, note, colour=look.colour_of(person.name))

    def _new_room(self) -> RoomPicker:
        self.app.push(picker := RoomPicker(self.app, self.server))
        return picker

    def drop(self, path: Path, *others: Path) -> bool:
        return self._new_room().drop(path, *others)

    def back(self) -> None:
        if not self._ask_about_server(lambda: None):
            self.server.leave()

    def may_quit(self) -> bool:
        return not self._ask_about_server(self.app.quit)

    def closed(self) -> None:
        self.server.leave()

    def _ask_about_server(self, then: Callable[[], object]) -> bool:
        server = self.server
        if not server.running_here:
            return False

        def leave(stop_server: bool) -> None:
            server.leave(stop_server)
            then()

        guests = counted(server.guests, "other person", "other people")
        text = (
            f"{guests.capitalize() if server.guests else 'Nobody else'} "
            f"{'are' if server.guests > 1 else 'is'} on your server. If you leave it running, "
            'friends can play on without you, and "Host a server" leads back to it.'
        )
        answers = [("Stop it", partial(leave, True)), ("Leave it running", partial(leave, False))]
        buttons = {**dict(answers[::-1] if server.guests else answers), "Cancel": None}
        if isinstance(self.app.top, _KeepServerDialog):
            self.app.top.close()
        self.app.push(_KeepServerDialog(self.app, "Leave the server running?", text, buttons))
        return True


class _KeepServerDialog(Dialog):
    """Asked once, however often the window's close button is pressed."""
