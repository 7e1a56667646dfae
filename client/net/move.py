"""Being sent to another of a lobby's servers, which may turn out to be beyond reach."""

from shared.wire.framing import body_of, framed, tag_of
from shared.wire.links import ServerAddress
from shared.wire.replies import Moved, Refusal

TRIES = 2  # If that server has just died, the request may be sent somewhere else.


class Move:
    def __init__(self) -> None:
        self.ticket = b""  # The pass, until it has been tried.
        self.unsent: list[bytes] = []  # Frames, for whichever server welcomes us next.
        self._failures: list[ServerAddress] = []

    def begin(self, moved: Moved) -> None:
        self.ticket = moved.ticket
        if moved.again:
            self.unsent.append(framed(moved.again))

    def fail(self, where: ServerAddress) -> None:
        if self.ticket:
            self.ticket = b""
            self._failures.append(where)

    def finish(self) -> list[bytes] | Refusal:
        """At a welcome: what to send, unless that would only lead to the same failure again."""
        unsent, self.unsent = self.unsent, []
        if self.ticket:
            self.ticket, self._failures = b"", []
        if len(self._failures) < TRIES:
            return unsent
        where, self._failures = self._failures[-1], []
        text = f"that is on another server, but {where} does not answer: try again in 15 s"
        return Refusal(tag_of(body_of(unsent[0])) if unsent else "", "unreachable", text)
