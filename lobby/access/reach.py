"""From where the server can be reached, and so whether it needs an invitation."""

from collections.abc import Callable
from typing import NamedTuple

from lobby.addresses import is_private
from lobby.config import Allow
from shared.wire.links import Site
from shared.wire.records import InternetState, Way

NEARBY, ANYWHERE, BY_IPV6 = "On this network", "From anywhere", "By IPv6"


class Finding(NamedTuple):
    """What came of asking the router."""

    state: InternetState
    text: str
    ways: tuple[Way, ...] = ()


CLOSED = Finding("closed", "The server asks the router for nothing.")
ASKING = Finding("asking", "Asking the router for the port…")


class Reach:
    def __init__(self) -> None:
        self.nearby = "http://localhost/"  # The page, on the LAN.
        self.configured: Site | None = None  # A proxy's or a tunnel's address, or its own name.
        self.ask_router: Callable[[bool], None] = lambda wanted: None  # It answers by `found`.
        self.changed: Callable[[], None] = lambda: None
        self.router = CLOSED
        self._tunnel: Site | None = None  # One that the host has told of since the start.
        self.allow: Allow | None = None  # With none, it depends on being on the internet.
        self._chosen: Allow | None = None  # By the host, since the start.
        self._given_out = False  # An address has been, which may still work after it is closed.

    @property
    def public(self) -> Site | None:
        return self._tunnel or self.configured

    def open(self, wanted: bool) -> None:
        if wanted:
            self._begin_opening()
        self._tunnel = None
        self.ask_router(wanted)
        self.changed()

    def open_at(self, tunnel: Site) -> None:
        self._begin_opening()
        self._tunnel, self._given_out = tunnel, True
        self.ask_router(False)
        self.changed()

    def _begin_opening(self) -> None:
        if self.finding == CLOSED:  # To let in anyone on the LAN was not to let in the world.
            self._chosen = None

    def let_in(self, allow: Allow) -> None:
        self._chosen = allow
        self.changed()

    def found(self, finding: Finding) -> None:
        self.router = finding
        self._given_out |= bool(finding.ways)
        self.changed()

    @property
    def finding(self) -> Finding:
        if self._tunnel or (self.configured and self.router == CLOSED):
            return Finding("proxy", f"Links lead to {self.public}")
        if self.configured and self.router.state == "open":
            return Finding("open", f"The router lets friends in to {self.configured}")
        return self.router

    @property
    def exposed(self) -> bool:
        return self._given_out or self.finding != CLOSED

    @property
    def invited_only(self) -> bool:
        if allow := self._chosen or self.allow:
            return allow == "invited"
        public = self.configured is not None and not is_private(self.configured.host)
        return public or self._given_out or self.router != CLOSED

    def ways(self) -> list[Way]:
        """The one that works for most people is first."""
        outer = [Way(ANYWHERE, str(self.public))] if self.public else self.router.ways
        return [*outer, Way(NEARBY, self.nearby)]
