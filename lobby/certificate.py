"""The server's own certificate, made on first start."""

import datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from OpenSSL import crypto
from twisted.internet import ssl
from twisted.internet.error import CertificateError

from shared import files
from shared.errors import BadData

FILE_NAME = "server.pem"


def load_certificate(folder: Path) -> ssl.PrivateCertificate:
    path = folder / FILE_NAME
    if not path.exists():
        files.write(path, _make(), private=True)
    try:
        certificate: ssl.PrivateCertificate = ssl.PrivateCertificate.loadPEM(files.read(path))
    except (crypto.Error, ValueError, CertificateError):
        raise BadData(
            f"{path} is damaged: restore it from a backup, or delete it to get a new certificate, "
            "which players will be asked to trust"
        ) from None
    return certificate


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
