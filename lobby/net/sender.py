"""Writing to a Twisted TCP transport at once, with a bound on what a peer may leave unread."""

from typing import Any

from twisted.internet.interfaces import IPullProducer
from zope.interface import implementer

UNSENT_BYTES_MAX = 2 * 1024 * 1024


@implementer(IPullProducer)
class Sender:
    """As the transport's producer it hears whenever all has been sent."""

    def __init__(self, transport: Any, drained: bool = True) -> None:
        """Unless it is `drained`, the transport may still hold someone else's bytes."""
        self._transport = transport
        transport.registerProducer(self, False)
        self._unsent = 0 if drained else 1  # Bytes left to the transport since it was last empty.

    def send(self, data: bytes) -> bool:
        """False if the peer has stopped reading, and has been dropped."""
        if not self._unsent:
            # `write` would wait for the reactor, and make two more system calls.
            sent = self._transport.writeSomeData(data)
            if isinstance(sent, int):  # Or the link is broken, which `write` will find too.
                data = data[sent:]
        elif self._unsent > UNSENT_BYTES_MAX:
            self._transport.abortConnection()
            return False
        if data:
            # One large sync must not look like a peer that has stopped reading.
            self._unsent += min(len(data), UNSENT_BYTES_MAX // 2)
            self._transport.write(data)
        return True

    def resumeProducing(self) -> None:
        self._unsent = 0

    def stopProducing(self) -> None:
        pass
