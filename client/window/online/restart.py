"""Telling a host that their server has stopped, and starting it again."""

from functools import partial

from client.net.hosting import HostedServer
from client.window.graphics import lettering, look
from client.window.online.joined_server import JoinedServer
from client.window.shell.dialogs import Action, Dialog, DialogSlot, Prompt
from client.window.shell.screen import Shell


class RestartOffer:
    """The session is kept, so the host is back in their seat as soon as the guests are."""

    def __init__(self, app: Shell, server: JoinedServer, dialogs: DialogSlot) -> None:
        self._app, self._server, self._dialogs = app, server, dialogs
        self.dialog: Dialog | None = None  # While the server is down.

    def update(self) -> None:
        session, hosted = self._server.session, self._server.hosted
        if session.reconnecting and hosted and not hosted.running and not self.dialog:
            self._offer(hosted)
        elif self.dialog and session.online:
            self.dialog.close()
            self.dialog = None

    def _show(self, dialog: Dialog) -> None:
        self.dialog = dialog
        self._dialogs.show(dialog)

    def _offer(self, hosted: HostedServer, problem: str = "") -> None:
        text = problem or (
            f"Start it again, and its matches go on from where they were. Its log is {hosted.log}"
        )
        restart = partial(self._ask_for_password, hosted)
        buttons: dict[str, Action] = {"Start it again": restart, "Leave": self._server.leave}
        self._show(Dialog(self._app, "Your server has stopped", text, buttons, look.RED))

    def _ask_for_password(self, hosted: HostedServer) -> None:
        """If it has not been kept, or else a locked server would come back open."""
        restart, cancel = partial(self._restart, hosted), partial(self._offer, hosted)
        if hosted.password is not None:
            restart(hosted.password)
            return
        text = "Type the server's password again. With none, anyone may join."
        self._show(Prompt(self._app, "Password", text, restart, password=True, cancel=cancel))

    def _restart(self, hosted: HostedServer, password: str) -> None:
        session = self._server.session
        self._show(Dialog(self._app, "One moment", "Starting the server…", {}))
        self._app.work(
            partial(hosted.start_again, session.server, password, session.internet),
            self._server.restarted,
            lambda error: self._offer(hosted, lettering.sentence(str(error))),
        )
