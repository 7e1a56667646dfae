"""The server's own certificate, made on first start."""

import datetime
import ssl
from collections.abc import Callable
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from shared import files
from shared.errors import BadData
from shared.wire.pinning import fingerprint

FILE_NAME, SHARED_FILE_NAME = "server.pem", "shared.pem"


def share_certificate(folder: Path, agree: Callable[[str, bytes], bytes]) -> bytes:
    """The one that all of a lobby's servers show. `load_certificate` then finds it."""
    own = folder / FILE_NAME
    shared = agree(FILE_NAME, files.read(own) if own.exists() else _make())
    files.write(folder / SHARED_FILE_NAME, shared, private=True)
    return shared


def load_certificate(folder: Path, shared: bool = False) -> tuple[ssl.SSLContext, str]:
    """What to serve TLS with, and the fingerprint that players will see."""
    path = folder / (SHARED_FILE_NAME if shared else FILE_NAME)
    if not path.exists():
        files.write(path, _make(), private=True)
    files.make_private(path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.num_tickets = 0  # No client resumes a session.
    context.options |= ssl.OP_NO_RENEGOTIATION
    try:
        certificate = x509.load_pem_x509_certificate(files.read(path))
        context.load_cert_chain(path, password=b"")  # Or a locked key would ask at the terminal.
    except (ssl.SSLError, ValueError):
        raise BadData(
            f"{path} is damaged: restore it from a backup, or delete it to get a new certificate, "
            "which players will be asked to trust"
        ) from None
    return context, fingerprint(certificate.public_bytes(serialization.Encoding.DER))


def _make() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "zedcade")])
    # Clients pin the certificate itself, so its dates only need to stay out of the way.
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime.datetime(2020, 1, 1),
        not_valid_after=datetime.datetime(9999, 12, 31),
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)
