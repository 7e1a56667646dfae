"""What a hello tells a server of the player."""

import hashlib
import hmac
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import msgpack
import pytest

from client.net import identity
from client.net.channel import Channel, Opened
from shared.codec import unpack
from shared.errors import BadData
from shared.wire.address import Address
from shared.wire.credentials import key_of, proof, secret_for
from shared.wire.requests import Hello

RELEASE_HOME = Path(__file__).parents[2] / "lobby/storage/release1/homes/ada"
HERE, THERE = Address("server.test"), Address("other.test")
A, B, C, D = (digit * 64 for digit in "abcd")


def greet(address, fingerprint):
    """The bytes of a hello to a server, whose certificate the player trusts if asked."""
    sent = []

    def dial(address, report):
        report(Opened(fingerprint))
        return SimpleNamespace(write=sent.append, close=lambda: None)

    channel = Channel(address, "Ada", "", dial, 0)
    channel.poll(0, None, False)
    if channel.failure:
        channel.trust()
        channel.connect(0)
        channel.poll(0, None, False)
    (framed,) = sent
    return framed[4:]


def hello(address, fingerprint):
    return unpack(greet(address, fingerprint), Hello, "the hello")


def proofs_of(secrets, fingerprint):
    return [proof(key_of(secret), fingerprint) for secret in secrets]


def test_the_derivations_never_change():
    secret, key = bytes(range(32)), "0f" * 32
    assert secret_for(secret, A) == hmac.digest(secret, b"zedcade secret " + b"a" * 64, "sha256")
    assert proof(key, A) == hmac.digest(b"\x0f" * 32, b"zedcade proof " + b"a" * 64, "sha256")
    # FIPS 180's example.
    assert key_of(b"abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_a_server_is_sent_nothing_of_the_identity_or_of_what_another_is_sent():
    visits = [(HERE, A), (THERE, B), (HERE, C), (THERE, B), (HERE, A)]
    said = [(fingerprint, greet(address, fingerprint)) for address, fingerprint in visits]
    own = identity.own_secret()
    for fingerprint, data in said:
        private = [own]
        for other, theirs in said:
            if other != fingerprint:
                message = unpack(theirs, Hello, "the hello")
                private += [message.secret, *message.proofs, other.encode()]
        private += [hashlib.sha256(value).digest() for value in private]
        assert not [value for value in private if value in data or value.hex().encode() in data]


def test_a_server_is_sent_the_same_secret_at_any_address():
    assert hello(HERE, A).secret == hello(THERE, A).secret == secret_for(identity.own_secret(), A)


def test_earlier_keys_are_proved_those_of_this_address_first_and_then_the_latest():
    first, there, elsewhere = hello(HERE, A), hello(THERE, B), hello(Address("third.test"), C)
    earlier = [identity.own_secret(), first.secret, elsewhere.secret, there.secret]
    assert first.proofs == proofs_of(earlier[:1], A)
    assert hello(HERE, D).proofs == hello(HERE, D).proofs == proofs_of(earlier, D)


def test_the_files_of_the_release_open_and_its_pin_is_remembered_when_replaced(home):
    shutil.copytree(RELEASE_HOME, home)
    secret = hashlib.sha256(b"Ada").digest()
    assert identity.pinned(HERE) == A
    assert hello(HERE, A).proofs == proofs_of([secret], A)
    assert hello(HERE, B).proofs == proofs_of([secret, secret_for(secret, A)], B)
    assert (home / "identity.json").read_bytes() == (RELEASE_HOME / "identity.json").read_bytes()


def test_among_very_many_servers_no_pin_is_lost_and_the_oldest_can_be_replaced(home):
    pins = {str(HERE): A} | {f"host{n}.test:8048": f"{n:064x}" for n in range(300)}
    home.mkdir()
    path = home / "known-servers.json"
    path.write_text(json.dumps({"version": 1, "fingerprints": pins}))
    proofs, own = hello(HERE, B).proofs, identity.own_secret()
    assert len(proofs) == 64
    assert proofs[:3] == proofs_of([own, secret_for(own, A), secret_for(own, f"{299:064x}")], B)
    stored = json.loads(path.read_text())
    assert stored["fingerprints"] == pins | {str(HERE): B} and len(stored["history"]) == 256


@pytest.mark.parametrize("proofs", [[bytes(32)] * 65, [bytes(31)], [bytes(33)]])
def test_too_many_proofs_or_one_of_another_size_are_refused(proofs):
    with pytest.raises(BadData):
        unpack(msgpack.packb(["hello", 1, "", "Ada", bytes(32), "", b"", proofs]), Hello, "it")
