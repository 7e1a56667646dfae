"""The owner puts another tape or disk in the machine of a running match."""

from functools import partial
from pathlib import Path

from client import programs, tapes
from client.net.session import Session
from client.play.base import Play
from client.play.offline import OfflinePlay
from client.window.graphics import look
from client.window.match import notes
from client.window.menus.file_browser import FileBrowser
from client.window.menus.programs import bring, name_of
from client.window.shell.screen import Screen
from shared.inserting import check_insertion
from shared.programs import Program, read_files
from shared.simulation import INSERT
from shared.wire.requests import Insert


def is_possible(play: Play, session: Session | None) -> bool:
    """A replay, a lesson and a tournament's heat stay as they are."""
    ours = play.kept if isinstance(play, OfflinePlay) else session and not notes.in_heat(session)
    return bool(ours and play.owner and play.game.check_insert and not play.outcome)


def browse(screen: Screen, play: Play, session: Session | None) -> None:
    accept = partial(put_in, screen, play, session)
    screen.app.push(FileBrowser(screen.app, "Put in a tape or disk", accept))


def put_in(screen: Screen, play: Play, session: Session | None, *paths: Path) -> None:
    """Raises Refused."""
    app, machine = screen.app, play.game.id
    check_insertion(play.game, play.recipe, 0)

    def recognise(named: programs.Named, _: str | None, member: str | None) -> Program:
        return programs.to_insert(named, machine, member, tapes.folder())

    def insert(program: Program) -> None:
        content = program.content["program"]
        if screen not in app.screens:
            return
        if isinstance(play, OfflinePlay):
            play.insert(content)
            app.toast(f"{program.title} is in.", look.GREEN)
        elif session and session.play is play:
            session.send(Insert(session.offer({INSERT: content})[INSERT], program.title))
        app.close_above(screen)

    bring(app, name_of(paths), partial(read_files, paths), insert, recognise=recognise)
