"""Making a tournament."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from client import plans
from client.net.session import Notice
from client.plans import PlanFile, Prepared, RoundFile
from client.window.graphics import look
from client.window.menus.file_browser import FileBrowser
from client.window.menus.match_form import MODES
from client.window.online.joined_server import JoinedServer
from client.window.online.tournaments.page import TournamentPage
from client.window.online.tournaments.round_picker import RoundPicker, title_of
from client.window.shell.dialogs import Choose, Dialog
from client.window.shell.page import Page
from client.window.shell.screen import Shell
from client.window.widgets import (
    Button,
    Item,
    Label,
    ListBox,
    Panel,
    ProgressBar,
    Row,
    Spacer,
    Stepper,
    TextField,
    Widget,
)
from shared.errors import Refused, ZedcadeError
from shared.text import TITLE_MAX
from shared.tournament.contest import ROUNDS_MAX, Format
from shared.wire.replies import Refusal
from shared.wire.tournaments import Organise

_FORMATS: tuple[Format, ...] = ("league", "knockout")
_FORMAT_HINT = "League: all play every round. Knockout: the last round is the final."


def _row(number: int, planned: RoundFile) -> Item[int]:
    facts = [
        MODES[planned.mode] if planned.mode == "race" else "",
        f"heats of up to {planned.seats}" if planned.seats else "",
        *(f"{key} {value}" for key, value in planned.options.items()),
    ]
    limit = f"up to {planned.minutes} min" if planned.minutes else ""
    detail = ", ".join(filter(None, facts)) or "the usual options"
    return Item(number, f"{number + 1}. {title_of(planned)}", limit, detail, look.WHITE)


class Planner(Page):
    """It starts with the ready-made evening, and stays until the server has agreed."""

    title = "New tournament"
    about = "Take the evening as it is, change its rounds, or load a plan that you have saved."

    def __init__(self, app: Shell, server: JoinedServer) -> None:
        super().__init__(app)
        self.server = server
        self.name = TextField("", placeholder="Its name", limit=TITLE_MAX)
        self.list = ListBox[int](self._change, select=lambda _: None, empty="Add a round.")
        self._preparing = False
        self._known: set[int] | None = None  # The tournaments that there were when we asked.
        self._take(plans.evening())
        server.add_listener(self._hear)

    def closed(self) -> None:
        self.server.remove_listener(self._hear)

    def _take(self, plan: PlanFile) -> None:
        self.name.set(plan.name)
        self.format, self.rounds = plan.format, list(plan.rounds)

    def _plan(self) -> PlanFile:
        if not self.name.text.strip():
            raise Refused("give the tournament a name")
        return PlanFile(name=self.name.text.strip(), format=self.format, rounds=self.rounds[:])

    def _hear(self, notice: Notice) -> bool:
        if isinstance(notice, Refusal) and notice.request in ("organise", "chunk"):
            self._known = None
            self.app.complain(notice.text)
            return True
        return False

    def update(self, now: float) -> None:
        session = self.server.session
        if not session.online:
            self._known = None
        if self._known is not None and (number := session.organised_since(self._known)):
            self.app.close_above(self)
            self.app.push(TournamentPage(self.app, self.server, number))
            self.close()

    def watch(self) -> object:
        return self.server.session.progress, self._preparing, self._known

    def tools(self) -> Sequence[Widget | None]:
        hint = "Keep this plan under its name, to use again."
        return (
            Button(
                "Load…", self._choose_plan, hint="A plan that you have saved, or any plan's file."
            ),
            Button("Save", self._save, enabled=bool(self.rounds), hint=hint),
        )

    def body(self) -> Widget:
        rounds, progress = self.rounds, self.server.session.progress
        self.list.show([_row(number, it) for number, it in enumerate(rounds)])
        at, busy = self.list.index, self._preparing or self._known is not None
        change = partial(setattr, self, "format")
        kind = Stepper("", _FORMATS, self.format, change, hint=_FORMAT_HINT).sized(84)
        editing = Row(
            Button("Add a round…", self._add, enabled=len(rounds) < ROUNDS_MAX),
            Button("Change…", partial(self._change, at), enabled=bool(rounds)),
            Button("Remove", partial(rounds.pop, at), enabled=bool(rounds)),
            Button("▲", partial(self._move, -1), enabled=at > 0, hint="Play it earlier."),
            Button("▼", partial(self._move, 1), enabled=at + 1 < len(rounds), hint="Or later."),
            Spacer(),
            None if progress is None else ProgressBar(progress).sized(60, 9),
        )
        text = "Getting ready…" if busy else "Open for entries"
        go = Button(text, self._open, primary=True, enabled=bool(rounds), name="go")
        return Panel(
            Row(Label("Name"), self.name.sized(grow=1), kind),
            self.list.sized(grow=1),
            editing,
            go.sized(height=look.CONTROL + 4),
        )

    def _pick(self, accept: Callable[[RoundFile], object], was: RoundFile | None) -> RoundPicker:
        self.app.push(picker := RoundPicker(self.app, self.server, accept, was))
        return picker

    def _add(self) -> RoundPicker:
        return self._pick(self.rounds.append, None)

    def _change(self, number: int) -> None:
        self._pick(partial(self.rounds.__setitem__, number), self.rounds[number])

    def _move(self, by: int) -> None:
        self.rounds.insert(self.list.index + by, self.rounds.pop(self.list.index))
        self.list.index += by

    def _choose_plan(self) -> None:
        def browse() -> None:
            self.app.push(FileBrowser(self.app, "Open a plan", self._load, (".toml",)))

        choice = Item[Callable[[], object]]
        items = [
            choice(lambda: self._take(plans.evening()), "The ready-made evening"),
            *(choice(partial(self._load, path), path.stem, "saved") for path in plans.saved()),
            choice(browse, "Open a file…", colour=look.CYAN),
        ]
        self.app.push(Choose(self.app, "Load a plan", "", items, lambda load: load()))

    def _load(self, path: Path) -> None:
        self._take(plans.read(path))
        self.app.close_above(self)

    def drop(self, path: Path, *others: Path) -> bool:
        if path.suffix.lower() == ".toml":
            self._load(path)
            return True
        return len(self.rounds) < ROUNDS_MAX and self._add().drop(path, *others)

    def _save(self) -> None:
        path = plans.path_for(plan := self._plan())

        def write() -> None:
            plans.write(plan, path)
            self.app.toast(f"Saved as {path}", look.GREEN)

        if path.exists():
            text = f"You have a plan called {path.stem} already."
            self.app.push(Dialog(self.app, "Replace it?", text, {"Replace": write, "Cancel": None}))
        else:
            write()

    def _open(self) -> None:
        if self._preparing or self._known is not None:
            return
        plan, session = self._plan(), self.server.session

        def send(prepared: Prepared) -> None:
            self._preparing = False
            if self in self.app.screens:
                session.offer(prepared.content)
                self.server.send(Organise(prepared.plan))
                self._known = {*session.news, *(one.id for one in session.tournaments)}

        def failed(error: ZedcadeError) -> None:
            self._preparing = False
            self.app.complain(error, "That plan cannot be played")

        self._preparing = True
        self.app.work(partial(plans.prepare, plan), send, failed)
