"""A certificate authority that only a test trusts."""

import ipaddress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


class Authority:
    def __init__(self, folder):
        self.file = folder / "authority.pem"
        self._key = ec.generate_private_key(ec.SECP256R1())
        signs = x509.KeyUsage(*[False] * 5, True, True, False, False)
        own = self._sign("Tests", self._key, x509.BasicConstraints(True, None), signs)
        self.file.write_bytes(own.public_bytes(PEM))

    def issue(self, host):
        """A certificate and its key, both as PEM."""
        key = ec.generate_private_key(ec.SECP256R1())
        name = (
            x509.IPAddress(ipaddress.ip_address(host)) if host[0].isdigit() else x509.DNSName(host)
        )
        certificate = self._sign(host, key, x509.SubjectAlternativeName([name]))
        plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        return certificate.public_bytes(PEM), key.private_bytes(PEM, *plain)

    def _sign(self, subject, key, *extensions):
        now, day, public = datetime.now(UTC), timedelta(1), key.public_key()
        names = (x509.Name.from_rfc4514_string(f"CN={name}") for name in ("Tests", subject))
        builder = x509.CertificateBuilder(
            *names, public, x509.random_serial_number(), now - day, now + day
        )
        ours = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
        for extension in (*extensions, ours, x509.SubjectKeyIdentifier.from_public_key(public)):
            builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
        return builder.sign(self._key, hashes.SHA256())
