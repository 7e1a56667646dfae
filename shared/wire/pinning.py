"""What a server is known by: in its log, its announcements and its players' pins."""

import hashlib


def fingerprint(certificate_der: bytes) -> str:
    return hashlib.sha256(certificate_der).hexdigest()
