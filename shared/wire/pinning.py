"""What a server is known by: in its log, its announcements, its links and its players' pins."""

import base64
import hashlib


def fingerprint(certificate_der: bytes) -> str:
    return hashlib.sha256(certificate_der).hexdigest()


def short_form(fingerprint: str) -> str:
    """The first 16 bytes, for a link whose QR code must stay easy to scan."""
    return base64.urlsafe_b64encode(bytes.fromhex(fingerprint)[:16]).decode().rstrip("=")
