"""One stay on a server: keeps the session going, and the screens in step with it."""

import os
from collections.abc import Callable
from functools import partial

from client.net.channel import Channel
from client.net.hosting import HostedServer
from client.net.session import Borrowed, Notice, Session
from client.play.online import OnlinePlay
from client.window.graphics import lettering, look
from client.window.match import notes
from client.window.match.screen import MatchScreen
from client.window.menus.programs import bring
from client.window.menus.settings import name_prompt
from client.window.online.lobby import Lobby
from client.window.online.picker import RoomPicker
from client.window.online.room import RoomPage, RoomResults
from client.window.shell.app import App
from client.window.shell.dialogs import Action, Choose, Dialog, Prompt
from client.window.shell.screen import Screen
from client.window.widgets import Item
from shared.errors import Refused
from shared.wire.address import Address
from shared.wire.records import Room
from shared.wire.replies import Library, Refusal
from shared.wire.requests import Borrow, Join, Leave, Request


class OnlineFlow:
    """Starts connecting at once. `arrived` is called when the lobby has opened."""

    def __init__(
        self,
        app: App,
        address: Address,
        name: str,
        password: str | None = None,
        *,
        hosted: HostedServer | None = None,
        arrived: Callable[[], object] = lambda: None,
        room: str | None = None,
        watch: bool = False,
    ) -> None:
        from client.net import (
            network,  # Twisted is slow to import, and offline play has no use for it.
        )

        password = os.environ.get("ZEDCADE_PASSWORD", "") if password is None else password
        self.app, self.hosted, self._arrived = app, hosted, arrived
        self.session = Session(Channel(address, name, password, network.dial, app.now))
        self.lobby: Lobby | None = None
        self.listeners: list[Callable[[Notice], object]] = []
        self._first_room, self._watch = room, watch
        self._question: Screen | None = None  # On the way in.
        self._room_page: RoomPage | None = None
        self._match: Screen | None = None
        self._play: OnlinePlay | None = None
        self._results_at: float | None = None
        self._joining: Join | None = None
        self._left: int | None = None  # A room that the server may not yet know we have left.
        self._was_online = False
        self._stopped: Screen | None = None  # Tells the host that their server is down.
        app.chores.append(self._poll)
        app.farewells.append(self.end)
        self._show_connecting()

    @property
    def room(self) -> Room | None:
        room = self.session.room
        return None if room and room.id == self._left else room

    @property
    def guests(self) -> int:
        return max(len(self.session.people) - 1, 0)

    def send(self, request: Request) -> None:
        """Unlike the session, this does not drop a request in silence."""
        if self.session.channel.state != "online":
            raise Refused("there is no connection just now: try again when it is back")
        self.session.send(request)

    def join(self, room: int, watch: bool = False, password: str = "") -> None:
        self._joining, self._left = Join(room, password, watch), None
        self.send(self._joining)

    def leave_room(self) -> None:
        if self.room:
            self._left = self.room.id
            self.session.send(Leave())

    def show_room(self) -> None:
        """From the results, back to the seats."""
        if self._room_page:
            self._match = None
            self.app.close_above(self._room_page)

    def end(self, stop_server: bool | None = None) -> None:
        """Unless told, a server started here stops only if nobody else is on it."""
        if self._poll not in self.app.chores:
            return
        self.app.chores.remove(self._poll)
        self.app.farewells.remove(self.end)
        self.app.set_banner("")
        if self.lobby and self.lobby in self.app.screens:
            self.app.close_above(self.lobby)
            self.lobby.close()
        if self._question:
            self._question.close()
        if stop_server is None:
            stop_server = bool(self.hosted and self.hosted.started_here and not self.guests)
        self.session.close()
        if self.hosted and stop_server:
            self.hosted.stop()

    def _poll(self, now: float) -> None:
        channel = self.session.channel
        notices = self.session.poll(now)
        self._mind_link()
        if channel.failure:
            failure, channel.failure = channel.failure, None
            self._failed(failure)
            return
        online = channel.state == "online"
        if online and not self._was_online and self._left is not None:
            self.session.send(Leave())
        self._was_online = online
        if online and self.session.people and not self.lobby:
            self._arrive()
        if self.lobby:
            self._follow_room(self.lobby)
            self._follow_match(now)
        for notice in notices:
            self._tell(notice)
            for listener in self.listeners[:]:
                listener(notice)

    def _mind_link(self) -> None:
        channel = self.session.channel
        lost = channel.state == "reconnecting"
        if lost and self.hosted and not self.hosted.running and not self._stopped:
            self._offer_restart(self.hosted)
        elif self._stopped and channel.state == "online":
            self._stopped.close()
            self._stopped = None
        # A match says it under its picture, where it hides nothing.
        unsaid = lost and self.app.top not in (self._match, self._stopped)
        self.app.set_banner(notes.reconnecting(channel) if unsaid else "")

    def _offer_restart(self, hosted: HostedServer, problem: str = "") -> None:
        """The session is kept, so the host is back in their seat as soon as the guests are."""

        def started(server: HostedServer) -> None:
            self.hosted = server
            if self._poll not in self.app.chores:
                server.stop()

        def restart() -> None:
            self._stopped = Dialog(self.app, "One moment", "Starting the server…", {})
            self._ask(self._stopped)
            self.app.work(
                partial(hosted.start_again, self.session.server, self.session.channel.password),
                started,
                lambda error: self._offer_restart(hosted, lettering.sentence(str(error))),
            )

        text = problem or (
            f"Start it again, and its matches go on from where they were. Its log is {hosted.log}"
        )
        buttons = {"Start it again": restart, "Leave": self.end}
        self._stopped = Dialog(self.app, "Your server has stopped", text, buttons, look.RED)
        self._ask(self._stopped)

    # Getting in.

    def _ask(self, question: Screen) -> None:
        if self._question:
            self._question.close()
        self._question = question
        self.app.push(question)

    def _show_connecting(self) -> None:
        text = f"Connecting to {self.session.channel.address}…"
        self._ask(Dialog(self.app, "One moment", text, {"Cancel": self.end}))

    def _retry(self) -> None:
        self.session.channel.connect(self.app.now)
        self._show_connecting()

    def _retry_as(self, name: str) -> None:
        self.session.channel.name = name
        self._retry()

    def _retry_with(self, password: str) -> None:
        self.session.channel.password = password
        self._retry()

    def _trust(self) -> None:
        self.session.channel.trust()
        self._retry()

    def _failed(self, failure: Refused) -> None:
        app, channel, text = self.app, self.session.channel, lettering.sentence(str(failure))
        if self.lobby:
            # Whatever was on screen is out of date, so trying again starts from the beginning.
            hosted = self.hosted if self.hosted and self.hosted.running else None
            again = partial(OnlineFlow, app, channel.address, channel.name, channel.password)
            self.end(stop_server=False)
            if failure.code in ("certificate", "password"):
                again(hosted=hosted)  # Which meets the same question, and can take an answer.
                return
            buttons: dict[str, Action] = {"Join again": partial(again, hosted=hosted), "OK": None}
            futile = failure.code == "banned" or (self.hosted and not hosted)
            app.push(Dialog(app, "Disconnected", text, None if futile else buttons, look.RED))
        elif failure.code == "certificate" and self.hosted:
            self._trust()  # Our own server has that port, whoever had it before.
        elif failure.code == "certificate":
            buttons = {"Stay away": self.end, "Trust the new one": self._trust}
            self._ask(_Warning(app, "This server has changed", text, buttons, look.ORANGE))
        elif failure.code == "password":
            text = "That password is wrong." if channel.password else "This server has a password."
            self._ask(
                Prompt(app, "Password", text, self._retry_with, password=True, cancel=self.end)
            )
        elif failure.code == "name":
            self._ask(name_prompt(app, self._retry_as, text, self.end, channel.name))
        else:
            buttons = {"Try again": self._retry, "Cancel": self.end}
            self._ask(Dialog(app, "Cannot join", text, buttons, look.RED))

    def _arrive(self) -> None:
        app, session = self.app, self.session
        self.lobby = Lobby(self)
        app.push(self.lobby)
        if self._question:
            self._question.close()
        self._arrived()
        if not self.hosted:
            app.settings.remember_server(str(session.channel.address))
            app.save_settings()
        playing = [room for room in session.rooms.values() if room.state == "playing"]
        if self._first_room is not None:
            self.join(session.find_room(self._first_room).id, self._watch)
        elif not self._watch and (held := self._held_seat()):
            self.join(held.id)
        elif self._watch and len(playing or session.rooms) == 1:
            self.join(next(iter(playing or session.rooms.values())).id, watch=True)

    def _held_seat(self) -> Room | None:
        """The match that we dropped out of in an earlier window, if it is still going."""
        session = self.session
        me = session.people.get(session.me)
        for person in session.people.values():
            room = session.rooms.get(person.room or 0)
            ours = me and person.name == me.name and not person.connected
            if ours and room and room.state == "playing" and room.seat_of(person.id) is not None:
                return room
        return None

    # Following the session.

    def _follow_room(self, lobby: Lobby) -> None:
        if self.session.room is None:
            self._left = None
        room = self.room
        if (room and room.id) == (self._room_page and self._room_page.room.id):
            return
        self.app.close_above(lobby)
        self._match = self._play = None
        self._room_page = RoomPage(self, room) if room else None
        if self._room_page:
            self.app.push(self._room_page)

    def _follow_match(self, now: float) -> None:
        app, room, play = self.app, self.room, self.session.play
        if not (room and self._room_page):
            return
        if self._match and self._match not in app.screens:
            self.leave_room()
        elif play is not self._play:
            self._play, self._results_at = play, None
            # Someone who comes in after the end has no need of the last picture.
            opening = play is not None and room.state == "playing"
            if self._match or opening:
                self.show_room()
            if play and opening:
                self._match = MatchScreen(app, play, self.session)
                app.push(self._match)
        elif self._match and play and room.state == "finished":
            if self._results_at is None and (play.outcome or not room.outcome):
                self._results_at = now + 2.0
            elif self._results_at is not None and now >= self._results_at:
                self._results_at = float("inf")
                if room.outcome:
                    app.push(RoomResults(self, room, room.outcome))
                else:
                    self.show_room()

    def _tell(self, notice: Notice) -> None:
        app = self.app
        picker = next((screen for screen in app.screens if isinstance(screen, RoomPicker)), None)
        match notice:
            case Refusal(request="join", code="password") if join := self._joining:
                text = "That password is wrong." if join.password else "This room has a password."
                retry = partial(self.join, join.room, join.watch)
                app.push(Prompt(app, "Password", text, retry, password=True))
            case Refusal(code="removed" | "unplayable"):
                app.complain(notice.text, "You are back in the lobby")
            case Refusal(request="create" | "configure" | "chunk" | "borrow") if picker:
                picker.waiting = False
                app.complain(notice.text)
            case Refusal():
                app.toast(lettering.sentence(notice.text), look.ORANGE)
            case Library() if picker:
                items = [Item(Borrow(name), name) for name in notice.names]
                empty = "It is empty. The host can put programs in the server's library folder."
                app.push(Choose(app, "The host's library", "", items, self.send, empty))
            case Borrowed() if picker:
                bring(app, notice.name, lambda: notice.data, picker.take)


class _Warning(Dialog):
    """Its first button is the safe one, so Esc takes that too."""

    def back(self) -> None:
        self.answer(next(iter(self.buttons.values())))
