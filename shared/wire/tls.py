"""One end of a TLS connection, apart from whatever carries its bytes.

It is the standard library's. For messages of a few bytes Twisted's own costs five times as much,
and a busy server sends thousands a second.
"""

import ssl
from contextlib import suppress

from shared.wire.pinning import fingerprint

RECORD_BYTES = 16 * 1024


class Tls:
    def __init__(self, context: ssl.SSLContext, name: str | None = None) -> None:
        """A client gives the `name` that the certificate must have, if it matters."""
        self.ready = False  # The handshake is over.
        self.ended = False  # The peer has said goodbye.
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        serving = context.protocol == ssl.PROTOCOL_TLS_SERVER
        self._tls = context.wrap_bio(self._incoming, self._outgoing, serving, name)

    def receive(self, data: bytes) -> bytes:
        """What the peer has said. A client begins with no data. Raises ssl.SSLError."""
        self._incoming.write(data)
        said = []
        try:
            if not self.ready:
                self._tls.do_handshake()
                self.ready = True
            while self._incoming.pending and not self.ended:
                said.append(self._tls.read(RECORD_BYTES))
                self.ended = not said[-1]
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLZeroReturnError:
            self.ended = True
        return b"".join(said)

    def send(self, data: bytes) -> None:
        """Once it is ready."""
        try:
            while data:
                data = data[self._tls.write(data) :]
        except ssl.SSLError:  # The stream is broken, which `receive` has said.
            pass

    def close(self) -> None:
        with suppress(ssl.SSLError):  # The peer has not answered yet.
            self._tls.unwrap()

    def outgoing(self) -> bytes:
        return self._outgoing.read()

    @property
    def fingerprint(self) -> str:
        """Of the peer's certificate."""
        return fingerprint(self._tls.getpeercert(binary_form=True) or b"")


def any_certificate() -> ssl.SSLContext:
    """For a client that compares the fingerprint before it says anything."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
