"""The web port with a certificate of the host's."""

import http.client
import ssl
import sys

import pytest

from lobby.web.https import Https
from shared.errors import ZedcadeError
from shared.wire.links import Site
from tests.authority import Authority
from tests.processes import Server, printed, start


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


def test_it_serves_https_and_takes_a_renewed_pair_without_a_restart(tmp_path, authority):
    def fetch(path="/lobby/lobby.js"):
        context = ssl.create_default_context(cafile=authority.file)
        link = http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=60)
        link.request("GET", path)
        shown = link.sock.getpeercert(binary_form=True)
        assert b"import" in link.getresponse().read()
        return ssl.DER_cert_to_PEM_cert(shown).encode()

    (folder := tmp_path / "data").mkdir()
    (folder / "server.toml").write_text('https_certificate = "site.crt"\nhttps_key = "site.key"')
    first, second = authority.issue("127.0.0.1"), authority.issue("127.0.0.1")
    (folder / "site.crt").write_bytes(first[0]), (folder / "site.key").write_bytes(first[1])
    with Server(folder) as server:
        port = Site.parse(server.web).port
        assert fetch() == first[0]
        (folder / "site.crt").write_bytes(second[0])
        assert fetch() == first[0] and "stays in use" in server.log
        (folder / "site.key").write_bytes(second[1])
        assert fetch() == second[0]
        url, trust = f"https://127.0.0.1:{port}/", {"SSL_CERT_FILE": str(authority.file)}
        assert f"links lead to {url}" in server.log
        if sys.platform == "linux":  # Elsewhere a client trusts only the system's authorities.
            assert printed(start("client", "rooms", url, "--json", **trust)) == []


def test_a_bad_pair_is_refused_with_its_cause(tmp_path, authority):
    (certificate, _), (_, other_key) = authority.issue("a.example"), authority.issue("b.example")
    (tmp_path / "crt").write_bytes(certificate), (tmp_path / "key").write_bytes(other_key)
    for pair, cause in [
        (("crt", "key"), "is not the key of"),
        (("key", "crt"), "is not a certificate"),
        (("crt", "gone"), "cannot read .*gone"),
        (("gone", "key"), "gone"),
    ]:
        with pytest.raises(ZedcadeError, match=cause):
            Https(*(tmp_path / name for name in pair))
