"""Names, invitations, knocks, passwords and pairing codes."""

import re

from shared.wire.links import PageLink
from shared.wire.records import Setup
from tests.processes import Stranger, printed

PASSWORD, ROOM_PASSWORD = "open sesame", "swordfish"


def asks_for_a_password(device):
    return device.ask("!!document.querySelector('input[type=password]')")


def code_on(device):
    """The rows of the QR code on the screen, read from a screenshot."""
    ((left, top, right, _),) = device.until(lambda: device.boxes(".qr canvas"))
    dots = device.ask("document.querySelector('.qr canvas').width")
    shot = device.screenshot().convert("L")
    middles = [(n + 0.5) * (right - left) / dots for n in range(4, dots - 4)]
    return [
        "".join("01"[shot.getpixel((int(left + x), int(top + y))) < 128] for x in middles)
        for y in middles
    ]


def test_a_locked_server_is_entered_over_plain_http_with_no_password(party):
    server = party.host(password=PASSWORD)
    relay, wendy = party.relay(), party.friend()
    wendy.open_room(Setup("tally", seats=2), "Den", password=ROOM_PASSWORD)
    token = PageLink.parse(printed(server.admin("invite")).split()[0]).invite

    ann = party.device().open(relay.page)
    ann.enter("Your name", "Ann")
    ann.sees("This server is locked")
    assert not asks_for_a_password(ann)
    ann.open(f"{relay.page}#invite={token}").sees("Den")
    assert not ann.ask("isSecureContext") and token not in ann.browser.current_url
    ann.tap("Join")
    ann.sees("This room is locked")
    assert not asks_for_a_password(ann)
    ann.tap("Close", "New room", "Tally", "Locked: by invitation", "Open the room", "Settings")
    assert not asks_for_a_password(ann)

    printed(server.admin("withdraw"))
    bob = party.device().open(f"{relay.page}#invite={token}")
    bob.enter("Your name", "Bob")
    bob.sees("expired or been withdrawn")
    assert not asks_for_a_password(bob)
    bob.tap("Knock")
    bob.sees("Waiting for the host")
    printed(server.admin("admit", "Bob"))
    bob.sees("Den")
    bob.reload()
    bob.sees("Den")

    capture = relay.capture()
    assert token.encode() in capture, "the capture does hold what a browser sends"
    assert PASSWORD.encode() not in capture and ROOM_PASSWORD.encode() not in capture


def test_passwords_are_asked_for_over_https(party):
    server = party.host(password=PASSWORD)
    relay, wendy = party.relay(certificate=server.folder / "server.pem"), party.friend()
    wendy.open_room(Setup("tally", seats=2), "Den", password=ROOM_PASSWORD)
    ann = party.device().open(relay.page)
    ann.enter("Your name", "Ann")
    ann.enter("Password", "a guess")
    ann.sees("That is not the password of this server")
    ann.enter("Password", PASSWORD)
    ann.tap("Join")
    ann.enter("Password", "a guess")
    ann.sees("That is not the password of that room")
    ann.enter("Password", ROOM_PASSWORD)
    ann.place_of("Ready")
    assert PASSWORD not in ann.ask("JSON.stringify([localStorage, history.state, location])")


def test_a_locked_room_opens_to_its_code_or_to_a_knock(party):
    server = party.host()
    ann = party.device().arrive(server.web, "Ann")
    ann.tap("New room", "Tally", "Locked: by invitation", "Open the room")
    ann.sees("Ann's room", "Free")
    ann.tap("Invite")
    link = ann.link()
    assert code_on(ann) == PageLink.parse(link).qr_rows()

    bob = party.device().arrive(link, "Bob")
    bob.place_of("Ready")
    ann.tap("Withdraw it")
    ann.until(lambda: ann.link() != link)
    ann.tap("Close")

    cy = party.device().arrive(link, "Cy")
    cy.sees("expired or been withdrawn")
    cy.tap("Knock")
    ann.sees("Cy knocks")
    ann.tap("Let in")
    cy.place_of("Ready")
    assert ann.texts(".seat bdi") == ["Ann", "Bob", "Cy", "Free"]


def test_a_name_lasts_and_goes_to_another_device_by_its_code(party):
    server = party.host()
    ann = party.device().arrive(server.web, "Ann")
    other = party.device().open(server.web)
    other.enter("Your name", "Ann")
    other.sees("someone else's")

    ann.reload()
    ann.tap("You", "Play on another device")
    (code,) = ann.until(lambda: ann.texts(".address"))
    other.tap("I have a code")
    other.enter("Its code", "2222-2222")
    other.sees("That code is wrong")
    other.enter("Its code", code.lower())
    other.until(lambda: other.texts(".me") == ["Ann"])
    other.reload()
    other.until(lambda: other.texts(".me") == ["Ann"])

    other.tap("You", "Change my name")
    other.enter("Your name", "Annie")
    other.until(lambda: other.texts(".me") == ["Annie"])
    printed(server.admin("ban", "Annie"))
    other.sees("banned")
    ann.reload()
    ann.sees("banned")


def test_wrong_guesses_from_its_address_do_not_shut_out_a_television(party):
    server = party.host(password=PASSWORD)
    link = printed(server.admin("invite")).split()[0]
    television = party.device().open(link)
    television.tap("Just watch")
    television.sees("Scan to play")
    assert (
        code_on(television) == PageLink.parse(re.sub("127.0.0.1", television.host, link)).qr_rows()
    )

    for _ in range(11):
        guesser = Stranger(server, hello=False)
        guesser.send("hello", 1, "mine", "Eve", bytes(16), "a guess")
        refusal = guesser.until("goodbye")[1]
    assert refusal == "rate"
    television.reload()
    television.sees("Scan to play")


def test_the_game_port_leads_to_the_page(party):
    server = party.host()
    party.device().open(f"http://{server.address}/").sees("What shall we call you?")
