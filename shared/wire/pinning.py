"""What a server is known by: in its log, its announcements and its players' pins."""

from typing import Protocol


class Certificate(Protocol):
    """Twisted's, which `shared` may not import."""

    def digest(self, method: str, /) -> bytes: ...


def fingerprint(certificate: Certificate) -> str:
    return certificate.digest("sha256").decode().replace(":", "").lower()
