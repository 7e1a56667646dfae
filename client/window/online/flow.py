"""From connecting to leaving: polls the session, opens the lobby, and passes on what it hears."""

import os
from collections.abc import Callable
from functools import partial

from client.net.channel import Channel
from client.net.hosting import HostedServer
from client.net.session import Notice, Session
from client.window.graphics import lettering, look
from client.window.match import notes
from client.window.match.screen import MatchScreen
from client.window.menus.inviting import knocking
from client.window.online.chat_page import ChatPage
from client.window.online.joined_server import JoinedServer
from client.window.online.knocking import Knocking
from client.window.online.lobby import Lobby
from client.window.online.restart import RestartOffer
from client.window.online.room_flow import RoomFlow
from client.window.online.sign_in import SignIn
from client.window.online.tournaments.page import TournamentPage
from client.window.shell.dialogs import Action, Dialog, DialogSlot, Prompt
from client.window.shell.screen import Shell
from client.window.widgets.chat import chat_line
from shared.errors import Refused
from shared.wire.links import ServerAddress, link_in, server_address
from shared.wire.replies import Administered, Chat, Refusal
from shared.wire.requests import WORDS_MAX, Join
from shared.wire.shelf import Shelved


class OnlineFlow:
    """Starts connecting at once. `arrived` is called when the lobby has opened."""

    def __init__(
        self,
        app: Shell,
        address: ServerAddress,
        name: str,
        password: str | None = None,
        *,
        hosted: HostedServer | None = None,
        arrived: Callable[[], object] = lambda: None,
        room: str | None = None,
        watch: bool = False,
        code: str = "",
    ) -> None:
        from client.net import network  # Twisted is slow to import, and of no use offline.

        password = os.environ.get("ZEDCADE_PASSWORD", "") if password is None else password
        self._app, self._arrived, self._first_room, self._watch = app, arrived, room, watch
        ticket = hosted.key if hosted else code
        wanted = (room or str(link_in(address).room or ""))[:WORDS_MAX]  # Even in a crowd.
        self._session = Session(
            Channel(address, name, password, network.dial, app.now, ticket=ticket, find=wanted)
        )
        self._server = JoinedServer(self._session, hosted, self._close_screens)
        self._dialogs = DialogSlot()
        self._sign_in = SignIn(app, self._server, self._dialogs)
        self._restart = RestartOffer(app, self._server, self._dialogs)
        self._lobby: Lobby | None = None
        self._rooms: RoomFlow | None = None
        self._knocks_told: set[int] = set()
        self._cancels = app.every_frame(self._poll), app.at_exit(self._server.leave)
        self._sign_in.show_connecting()

    def _close_screens(self) -> None:
        for cancel in self._cancels:
            cancel()
        self._app.set_banner("")
        if self._lobby and self._lobby in self._app.screens:
            self._app.close_above(self._lobby)
            self._lobby.close()
        self._dialogs.close()

    def _poll(self, now: float) -> None:
        session, notices = self._session, self._server.poll(now)
        self._restart.update()
        self._show_banner()
        if failure := session.take_failure():
            (self._disconnected if self._lobby else self._sign_in.failed)(failure)
            return
        if session.online and session.people and not self._lobby:
            self._open_lobby()
        if self._rooms:
            self._rooms.update(now)
        for notice in notices:
            if not self._server.tell_listeners(notice):
                self._tell(notice)
        self._tell_of_knocks()

    def _tell_of_knocks(self) -> None:
        """The lobby, a room and a match show them themselves."""
        knocks = self._session.knocks
        new = [knock for knock in knocks if knock.id not in self._knocks_told]
        self._knocks_told = {knock.id for knock in knocks}
        if new and not isinstance(self._app.top, ChatPage | MatchScreen):
            self._app.toast(knocking(new), look.YELLOW)

    def _show_banner(self) -> None:
        # A match says it under its picture, where it hides nothing.
        said = self._app.top in (self._rooms and self._rooms.match, self._restart.dialog)
        self._app.set_banner("" if said else notes.reconnecting(self._session))

    def _disconnected(self, failure: Refused) -> None:
        """Whatever was on screen is out of date, so trying again starts from the beginning."""
        app, server = self._app, self._server
        hosted = server.hosted if server.running_here else None
        address, name, password = self._session.login
        address = server_address(str(address))  # What a link carried has been used.
        again = partial(OnlineFlow, app, address, name, password, hosted=hosted)
        server.leave(stop_server=False)
        if failure.code in ("certificate", "password", "uninvited"):
            again()  # Which meets the same question, and can take an answer.
            return
        buttons: dict[str, Action] = {"Join again": again, "OK": None}
        futile = failure.code in ("banned", "link") or (server.hosted and not hosted)
        text = lettering.sentence(str(failure))
        app.push(Dialog(app, "Disconnected", text, None if futile else buttons, look.RED))

    def _open_lobby(self) -> None:
        app, server = self._app, self._server
        self._lobby = Lobby(app, server)
        self._rooms = RoomFlow(self._lobby, server)
        app.push(self._lobby)
        self._dialogs.close()
        self._arrived()
        if not server.hosted:
            app.settings.remember_server(str(self._session.login.address))
            app.save_settings()
        self._enter_first_room()

    def _enter_first_room(self) -> None:
        session, join = self._session, self._server.join
        linked = link_in(session.login.address).room
        playing = [room for room in session.rooms.values() if room.state == "playing"]
        if self._first_room is not None:
            join(session.find_room(self._first_room).id, self._watch)
        elif linked in session.rooms:
            join(linked, self._watch)
        elif linked:
            self._app.toast("The room that the link is for has closed.", look.ORANGE)
        elif not self._watch and (held := session.room_with_held_seat()):
            join(held.id)
        elif self._watch and len(playing or session.rooms) == 1:
            join(next(iter(playing or session.rooms.values())).id, watch=True)

    def _tell(self, notice: Notice) -> None:
        app = self._app
        match notice:
            case Refusal(request="join", code="password" | "ticket") if (
                join := self._server.last_join
            ):
                self._ask_for_way_in(join)
            case Refusal(request="join", code="knock"):
                pass
            case Refusal(request="join") if self._server.last_join and self._server.last_join.knock:
                self._dialogs.close()
                app.complain(notice.text, "Cannot join")
            case Refusal(code="removed") if any(isinstance(s, TournamentPage) for s in app.screens):
                app.toast(lettering.sentence(notice.text), look.ORANGE)
            case Refusal(code="removed" | "unplayable"):
                app.complain(notice.text, "You are back in the lobby")
            case Refusal():
                app.toast(lettering.sentence(notice.text), look.ORANGE)
            case Chat(by_host=True):
                app.toast(chat_line(notice)[1], look.YELLOW)
            case Administered(action, text) if action not in ("announce", "internet", "allow"):
                app.toast(text, look.GREEN)
            case Shelved(name):
                app.toast(f"It is on the shelf as {name}", look.GREEN)

    def _ask_for_way_in(self, join: Join) -> None:
        app, server = self._app, self._server

        def knock() -> None:
            if self._session.online:
                server.join(join.room, join.watch, knock=True)

        text = "This room is locked."
        if join.password:
            text = "That password is wrong."
        elif join.ticket:
            text = "The invitation to this room has expired or been withdrawn."
        text += " Type its password if it has one, or knock, and its owner can let you in."
        others = {"Knock": lambda: self._dialogs.show(Knocking(app, "the room's owner", knock))}
        retry = partial(server.join, join.room, join.watch)
        app.push(Prompt(app, "Password", text, retry, password=True, others=others))
