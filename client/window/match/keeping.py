"""Brings what a match must keep to the disk as it goes, and says when that fails."""

from concurrent.futures import Future, ThreadPoolExecutor

from client.play.base import Play
from client.play.keepers import keepers_of
from client.window.graphics import lettering, look
from client.window.shell.dialogs import Action, Dialog, DialogSlot
from client.window.shell.screen import Shell
from shared.errors import ZedcadeError

WRITE_EVERY_S = 0.5
RETRY_EVERY_S = 3.0

_disk = ThreadPoolExecutor(1, "disk")


class Keeping:
    """It outlives its match for as long as something is unwritten."""

    def __init__(self, app: Shell, play: Play) -> None:
        self._app, self._keepers = app, keepers_of(play)
        self.problem = ""
        self._writing: Future[tuple[list[str], str]] | None = None
        self._due = app.now
        self._playing = True
        self._dialogs = DialogSlot()
        self._cancels = [
            app.every_frame(self._update),
            app.before_quit(self._may_quit),
            app.at_exit(self._settle),
        ]
        play.before_closing.append(self.finish)

    def _update(self, now: float) -> None:
        if self._writing and not self._writing.done():
            return
        self._report()
        if not (self._playing or self.problem):
            self._stop()
        elif now >= self._due:
            self._due = now + (RETRY_EVERY_S if self.problem else WRITE_EVERY_S)
            self._start(leaving=False)

    def _start(self, leaving: bool) -> None:
        for keeper in self._keepers if self._playing else ():
            keeper.collect(leaving)
        self._writing = _disk.submit(self._write)

    def _write(self) -> tuple[list[str], str]:
        """The news, and what went wrong."""
        news, problem = [], ""
        for keeper in self._keepers:
            try:
                news += keeper.write()
            except ZedcadeError as error:
                problem = problem or lettering.sentence(f"{keeper.what} is not saved: {error}")
        return news, problem

    def _report(self) -> None:
        """Waits for the write that is under way, if there is one."""
        writing, self._writing = self._writing, None
        if not writing:
            return
        news, problem = writing.result()
        if self.problem and not problem:
            self._dialogs.close()
            news.insert(0, "The disk works again, and everything is saved.")
        elif problem and not self.problem and self._playing:
            self._app.toast(problem, look.RED)
        self.problem = problem
        for line in news:
            self._app.toast(line, look.GREEN)

    def _settle(self) -> None:
        self._report()
        self._start(leaving=True)
        self._report()

    def finish(self) -> None:
        """The match is being left. Its simulation is not looked at again."""
        if not self._playing:
            return
        self._report()
        self._start(leaving=True)
        self._playing = False
        self._report()
        for keeper in self._keepers:
            keeper.close()
        self._warn()

    def _warn(self) -> None:
        if not self.problem:
            self._stop()
        elif self._app.screens:
            self._app.toast(f"{self.problem} Zedcade keeps trying while it is open.", look.RED)
        else:
            self._ask_before_closing(self._retry)

    def _retry(self) -> None:
        self._settle()
        self._warn()

    def _may_quit(self) -> bool:
        self._settle()
        if self.problem:
            self._ask_before_closing(self._app.quit)
        return not self.problem

    def _ask_before_closing(self, again: Action) -> None:
        stay = None if self._app.screens else again
        buttons = {"Try again": again, "Close anyway": self._give_up, "Cancel": stay}
        text = f"{self.problem} If the window closes now, it is lost."
        self._dialogs.show(Dialog(self._app, "Not saved", text, buttons, look.RED))

    def _give_up(self) -> None:
        self._playing = False
        self._stop()
        self._app.quit()

    def _stop(self) -> None:
        while self._cancels:
            self._cancels.pop()()
