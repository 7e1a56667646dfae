"""Choosing what a room plays."""

from collections.abc import Sequence

from client.net.session import Borrowed, Notice
from client.window.graphics import look
from client.window.menus.match_form import MatchForm
from client.window.menus.programs import bring
from client.window.online.joined_server import JoinedServer
from client.window.online.library import library_button
from client.window.online.room_tape import tape_for
from client.window.shell.dialogs import Dialog
from client.window.shell.screen import Shell
from client.window.teaching.picker import ScoringPicker, known_profile
from client.window.widgets import (
    Button,
    Label,
    Paragraph,
    ProgressBar,
    Row,
    TextField,
    Toggle,
    Widget,
)
from shared import ghost
from shared.profiles.profile import ROLE, START_ROLE, fingerprint_of, profile_of, read_profile
from shared.programs import Program
from shared.simulation import OptionValue, Recipe
from shared.text import TITLE_MAX
from shared.wire.records import File, Room, Setup
from shared.wire.replies import Refusal
from shared.wire.requests import Configure, Create
from shared.wire.shelf import AskProfile, ShelfProfile


class RoomPicker(ScoringPicker):
    """Makes a room or, given one, changes its game. It stays until the server has agreed."""

    def __init__(self, app: Shell, server: JoinedServer, room: Room | None = None) -> None:
        self.title = "Change the game" if room else "New room"
        self.go_label = "Use this" if room else "Make the room"
        super().__init__(app, False, MatchForm.of_setup(room.setup) if room else None)
        self.server, self.room = server, room
        self.access = _RoomAccess(app)
        self.waiting = False
        server.add_listener(self._hear)
        for form in self.forms:
            if room and form is self.form:  # Its seats stay as they are, until its mode changes.
                form.people = self._people()
            else:
                form.seat(self._people())
        content = server.session.room_content() if room else None
        if content and "program" in content and ghost.ROLE not in content:
            self._adopt(content)

    def _people(self) -> int:
        """In this room or, for a new one, in none."""
        here, people = self.room and self.room.id, self.server.session.people.values()
        return sum(bool(it.name and it.connected and it.room == here) for it in people)

    def _adopt(self, content: dict[str, bytes]) -> None:
        """Make the room's program our own, so that its profile can be put on or taken off."""
        form, recipe = self.form, Recipe(self.form.game.id, content=content)
        form.content = {role: content[role] for role in ("program", "rom") if role in content}
        dropped = (*form.content, ROLE, START_ROLE)
        form.kept = {role: file for role, file in form.kept.items() if role not in dropped}
        form.profile = profile_of(recipe) or known_profile(self.app, recipe)
        form.scored = ROLE in content
        self._ask_for_profile()

    def take(self, program: Program) -> None:
        super().take(program)
        self.form.seat(self._people())
        self._ask_for_profile()

    def _ask_for_profile(self) -> None:
        if not self.form.profile:
            self.server.session.send(AskProfile(fingerprint_of(self.form.content)))

    def closed(self) -> None:
        self.server.remove_listener(self._hear)

    def _hear(self, notice: Notice) -> bool:
        app = self.app
        match notice:
            case Refusal(request="create" | "configure" | "chunk" | "borrow"):
                self.waiting = False
                app.complain(notice.text)
            case Borrowed():
                bring(app, notice.name, lambda: [(notice.name, notice.data)], self.take)
            case ShelfProfile(data):
                if not any(form.profile for form in self.forms):
                    self.offer(read_profile(data, "the library's profile"))
            case _:
                return False
        return True

    def watch(self) -> object:
        return self.server.session.progress, self.waiting

    def update(self, now: float) -> None:
        room = self.server.room
        if not self.server.session.online:
            self.waiting = False
        if self.room and room and room.setup != self.room.setup:
            self.app.close_above(self)
            self.close()

    def sources(self) -> Sequence[Widget]:
        return [*super().sources(), library_button(self.app, self.server)]

    def beside_go(self) -> Widget | None:
        if (progress := self.server.session.progress) is not None:
            label = Label("Sending" if self.waiting else "Fetching")
            return Row(label, ProgressBar(progress).sized(70, 9))
        if self.room:
            return None
        text = "Locked…" if self.access.password.text or self.access.locked else "Name, lock…"
        hint = "Name the room, lock it, or keep spectators out."
        return Button(text, lambda: self.app.push(self.access), hint=hint, name="access")

    def _with_tape(self, own: dict[str, bytes]) -> dict[str, bytes]:
        """With what this player has saved from the program before."""
        form, there = self.form, self.server.session.room_content() or {}
        if not form.kept.keys() <= there.keys():
            return own
        kept = {role: there[role] for role in form.kept}
        return own | tape_for(form.game.id, form.title, kept | own)

    def go(self) -> None:
        if self.waiting:
            return
        form, offer = self.form, self.server.session.offer
        if form.scored:
            self.prepared(lambda recipe: self._send(recipe.options, offer(recipe.content)))
        else:
            self._send(form.options, form.kept | offer(self._with_tape(form.own_content())))

    def _send(self, options: dict[str, OptionValue], files: dict[str, File]) -> None:
        form, access = self.form, self.access
        setup = Setup(form.game.id, form.mode, form.seats, options, files, form.title)
        if not self.room:
            name, password = access.room_name.text.strip(), access.password.text
            self.server.send(Create(setup, name, password, access.watchable, access.locked))
        elif setup == self.room.setup:
            self.close()
        else:
            self.server.send(Configure(setup))
        self.waiting = True


class _RoomAccess(Dialog):
    """Who may come in."""

    def __init__(self, app: Shell) -> None:
        super().__init__(app, "The new room", buttons={"Done": None})
        self.room_name = TextField("", self._done, placeholder="named after you", limit=TITLE_MAX)
        self.password = TextField("", self._done, placeholder="none", password=True, limit=64)
        self.room_name.primary = self.watchable = True
        self.locked = False

    def content(self) -> Sequence[Widget | None]:
        return (
            Row(Label("Name").sized(52), self.room_name.sized(grow=1)),
            Row(Label("Password").sized(52), self.password.sized(grow=1)),
            Toggle("Locked", True, None)
            if self.password.text
            else Toggle("Locked", self.locked, lambda on: setattr(self, "locked", on)),
            Toggle("Spectators", self.watchable, lambda on: setattr(self, "watchable", on)),
            Paragraph("Friends come into a locked room by its invitation, or knock.", look.DIM),
        )

    def _done(self, _: str) -> None:
        self.close()
