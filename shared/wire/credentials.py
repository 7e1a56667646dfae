"""How a player is known to a server, which learns nothing that works on another.

A fingerprint is that of a server's certificate, in hex.
"""

import hashlib
import hmac

PROOFS_MAX = 64  # In one hello.


def secret_for(secret: bytes, fingerprint: str) -> bytes:
    """What a hello carries in place of the identity's own secret."""
    return hmac.digest(secret, b"zedcade secret " + fingerprint.encode(), "sha256")


def key_of(sent_secret: bytes) -> str:
    """All that a server stores of a secret."""
    return hashlib.sha256(sent_secret).hexdigest()


def proof(key: str, fingerprint: str) -> bytes:
    """Shows the server with this fingerprint, and no other, that an earlier key is the sender's."""
    return hmac.digest(bytes.fromhex(key), b"zedcade proof " + fingerprint.encode(), "sha256")
