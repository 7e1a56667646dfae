"""Opening to the internet and closing again, on a thread of its own, since routers are slow."""

import asyncio
import logging
import queue
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from twisted.internet import threads

from lobby.access.reach import ASKING, CLOSED, Finding, Reach
from shared.errors import Refused
from shared.wire.address import Address, local_only

log = logging.getLogger(__name__)

NOTE_FILE = "router.json"
RENEW_S = 120.0
RETRY_S = 30.0
STOP_S = 8.0

_LOCAL = Finding("refused", "ZEDCADE_LOCAL keeps the server on this computer: no router is asked.")


class Internet:
    def __init__(self, reactor: Any, reach: Reach, web: Address, folder: Path) -> None:
        self._reactor, self._reach, self._web, self._note = reactor, reach, web, folder / NOTE_FILE
        self._wishes: queue.SimpleQueue[bool | None] = queue.SimpleQueue()  # None is to stop.
        self._wanted = False
        self._thread = threading.Thread(target=self._run, name="router", daemon=True)
        self._lease: Any = None
        reach.ask_router = self._ask
        reactor.addSystemEventTrigger("before", "shutdown", self._stop)

    def begin(self, wanted: bool) -> None:
        """Before the reactor runs, so that the very first link is right."""
        if wanted and self._needs_router():
            self._wanted = True
            self._found(True, self._try(True))
            self._thread.start()
        elif self._note.exists() and not local_only():  # The last run crashed with its port open.
            self._try(False)
            self._lease.forget()

    def _needs_router(self) -> bool:
        """A public address at another port is a proxy's or a tunnel's."""
        return not self._reach.public or self._reach.public.port == self._web.port

    def _ask(self, wanted: bool) -> None:
        wanted = wanted and self._needs_router()
        if wanted or self._thread.is_alive():
            self._wanted = wanted
            self._wishes.put(wanted)
            if wanted:
                self._reach.found(ASKING)
            if not self._thread.is_alive():
                self._thread.start()

    def _stop(self) -> Any:
        self._wishes.put(None)
        return self._thread.is_alive() and threads.deferToThread(self._thread.join, STOP_S)

    def _found(self, wanted: bool, finding: Finding) -> None:
        if wanted == self._wanted and finding != self._reach.router:
            failed = finding.state in ("refused", "nat")
            recipe = " See docs/internet.md." if failed else ""
            log.log(logging.WARNING if failed else logging.INFO, "%s%s", finding.text, recipe)
            self._reach.found(finding)

    def _run(self) -> None:
        wanted: bool | None = True
        wait_s: float | None = RETRY_S
        while wanted is not None:
            with suppress(queue.Empty):
                wanted = self._wishes.get(timeout=wait_s)
            finding = self._try(bool(wanted))
            wait_s = None if finding == CLOSED else RENEW_S if finding.state == "open" else RETRY_S
            self._reactor.callFromThread(self._found, bool(wanted), finding)

    def _try(self, wanted: bool) -> Finding:
        if local_only():
            return _LOCAL if wanted else CLOSED
        from lobby.net.lease import Lease  # Its libraries are large, and most servers never ask.

        self._lease = self._lease or Lease(self._web, self._note)
        try:
            if wanted:
                found: Finding = asyncio.run(self._lease.renew(not self._reach.public))
                return found
            asyncio.run(self._lease.give_back())
        except Refused as refusal:
            return Finding("refused", f"The router has not taken the port back: {refusal}.")
        except Exception:
            log.exception("asking the router failed")
            return Finding("refused", "Asking the router failed: see the server's log.")
        return CLOSED
