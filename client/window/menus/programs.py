"""From a file that someone brings to a program, asking whatever the file leaves open."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from client.programs import Named, opened
from client.window.graphics import lettering, look
from client.window.shell.dialogs import Choose, Dialog
from client.window.shell.screen import Shell
from client.window.widgets import Item
from shared.errors import ZedcadeError
from shared.programs import MACHINES, SEVERAL_FILES, Program, SeveralPrograms, WhichMachine


def name_of(paths: Sequence[Path]) -> str:
    return paths[0].name if len(paths) == 1 else SEVERAL_FILES


def bring(
    app: Shell,
    name: str,
    read: Callable[[], Named],
    accept: Callable[[Program], object],
    machine: str | None = None,
    member: str | None = None,
    other_use: Callable[[], bool] = lambda: False,
    recognise: Callable[[Named, str | None, str | None], Program] = opened,
) -> None:
    """`read` runs on another thread. `accept` is called unless it fails or the user cancels.

    `other_use` may take a file that is no program, and says whether it has.
    """
    waiting = Dialog(app, "Opening", f"Reading {name}…", {"Cancel": None})
    again = partial(bring, app, name, read, accept, recognise=recognise)

    def still_wanted() -> bool:
        wanted = waiting in app.screens
        waiting.close()
        return wanted

    def done(program: Program) -> None:
        if program.members:
            failed(SeveralPrograms(program.members, name))
        elif still_wanted():
            accept(replace(program, member=member or ""))
            if program.notes:
                app.toast(" ".join(map(lettering.sentence, program.notes)), look.ORANGE)

    def failed(error: ZedcadeError) -> None:
        if not still_wanted():
            return
        if isinstance(error, SeveralPrograms):
            members = [Item(each, each) for each in error.members]
            text = f"There are several in {error.name}."
            app.push(Choose(app, "Which program?", text, members, partial(again, machine)))
        elif isinstance(error, WhichMachine):
            machines = [Item(each, title) for each, title in MACHINES.items()]
            text = f"The BASIC in {error.name} would suit either."
            app.push(Choose(app, "Which computer?", text, machines, lambda m: again(m, member)))
        elif not other_use():
            app.complain(error, "That file cannot be played")

    app.push(waiting)
    app.work(lambda: recognise(read(), machine, member), done, failed)
