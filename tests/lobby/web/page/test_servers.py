"""A lobby of several servers, and one too large to list."""

from contextlib import closing

from shared.wire.records import Setup
from shared.wire.requests import Start
from tests.lobby.cluster.test_processes import hears
from tests.lobby.web.page.friend import Friend
from tests.processes import Server, Stranger, eventually, printed

# The page's own Link, whose server sends each request to one that takes no connection.
SENT_BEYOND_REACH = """new Promise(async (done) => {
  const [{ Link }, { pack }] = [await import("./net/link.js"), await import("./net/msgpack.js")];
  window.WebSocket = class extends EventTarget {
    constructor(url) {
      super();
      const fail = () => this.dispatchEvent(new Event("close"));
      setTimeout(url.host === "far.test" ? fail : () => this.say("welcome"));
    }
    say(...message) {
      this.dispatchEvent(new MessageEvent("message", { data: pack(message).slice().buffer }));
    }
    send(data) {
      const moved = () => this.say("moved", { page: "http://far.test/" }, Uint8Array.of(1), data);
      if (`${data}` === `${pack(["join", 7])}`) setTimeout(moved);
    }
    close() {}
  };
  let asked = false;
  const hear = (message) => (message[0] === "refused" ? done(message) : (asked ||= ask()));
  const [link, ask] = [new Link(() => [], hear, () => {}), () => link.send(["join", 7])];
  link.open();
})"""


def test_a_phone_goes_to_its_rooms_server_and_follows_the_room(party, postgres, redis, tmp_path):
    flags = "--redis", redis.url, "--database", postgres.fresh()
    home, toys = party.host(*flags), "tests.lobby.web.page.toy_server"
    with (
        Server(tmp_path / "other", *flags, package=toys) as other,
        closing(Friend(other, "Wendy", "")) as wendy,
    ):
        wendy.open_room(Setup("tally", seats=2), "Far away")
        eventually(lambda: hears(other, 1))
        ann = party.device().arrive(home.web, "Ann")
        ann.tap("Join", "Ready")
        eventually(lambda: wendy.room.seats[1].ready)
        assert "'Ann' is here" in other.log
        wendy.send(Start(fast=True))
        eventually(lambda: wendy.room.state == "playing")
        printed(other.admin("drain"))
        eventually(lambda: home.log.count("'Ann' is here") == 2 and "'Wendy'" in home.log)
        eventually(lambda: wendy.session.online and not wendy.room.paused)
        # The page's own server may be the next to go.
        fetched = "performance.getEntriesByType('resource').map((it) => it.name).join()"
        parts = "lobby/codes.js", "lobby/host.js", "programs/shelf.js", "tournaments/screens.js"
        ann.until(lambda: all(part in ann.ask(fetched) for part in parts), "every part")
        text = "that is on another server, but http://far.test/ does not answer: try again in 15 s"
        assert ann.ask(SENT_BEYOND_REACH) == ["refused", "join", "unreachable", text]


def test_a_room_that_is_not_listed_is_found_and_joined(party):
    server = party.host()
    owners = [Stranger(server, hello=False) for _ in range(40)]
    for number, owner in enumerate(owners):
        owner.send("hello", 1, "", f"Guest {number}", b"%016d" % number)
        owner.send("create", {"game": "bids"}, f"Den {number}")
        owner.until("room")
    ann = party.device().arrive(server.web, "Ann")
    ann.sees("Rooms (36 of 40)")
    ann.fill("Find a room or a person", "den 39")
    ann.sees("Rooms (1 of 40)", "Den 39")
    ann.tap("Join", "Ready")
