"""The host's own certificate for HTTPS, which is read again whenever it has been renewed."""

import logging
import ssl
from contextlib import suppress
from pathlib import Path

from cryptography import x509

from shared import files
from shared.errors import BadData, ZedcadeError, cause

log = logging.getLogger(__name__)


class Https:
    def __init__(self, certificate: Path, key: Path) -> None:
        """Raises ZedcadeError."""
        self._paths = certificate, key
        self._stamps = self._stamped()
        self._context, self.names = self._load()

    def context(self) -> ssl.SSLContext:
        """For a new connection."""
        if (stamps := self._stamped()) != self._stamps:
            self._stamps = stamps
            try:
                self._context, _ = self._load()
                log.info("HTTPS now uses the renewed %s", self._paths[0])
            except ZedcadeError as error:  # Perhaps only one of the two is new yet.
                log.warning("%s. The earlier certificate stays in use", error)
        return self._context

    def _stamped(self) -> list[tuple[int, ...]]:
        stamps: list[tuple[int, ...]] = []
        for path in self._paths:
            with suppress(OSError):
                found = path.stat()
                stamps.append((found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))
        return stamps

    def _load(self) -> tuple[ssl.SSLContext, list[str]]:
        certificate, key = self._paths
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.options |= ssl.OP_NO_RENEGOTIATION
        try:
            names = _names_in(x509.load_pem_x509_certificate(files.read(certificate)))
        except ValueError:
            raise BadData(f"{certificate} is not a certificate in PEM form") from None
        try:
            context.load_cert_chain(certificate, key, b"")  # Or a locked key would ask.
        except ssl.SSLError:
            raise BadData(
                f"{key} is not the key of {certificate}, in PEM form and with no passphrase"
            ) from None
        except OSError as error:
            raise ZedcadeError(f"cannot read {key}: {cause(error)}") from None
        return context, names


def _names_in(certificate: x509.Certificate) -> list[str]:
    try:
        listed = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return []
    names = listed.get_values_for_type(x509.DNSName)
    numbers = listed.get_values_for_type(x509.IPAddress)
    return [name for name in (*names, *map(str, numbers)) if "*" not in name]
