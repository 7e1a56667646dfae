"""The page that everyone looks at."""

import time

from shared.wire.records import Setup
from shared.wire.requests import Pause
from tests.lobby.web.page.device import LAPTOP
from tests.processes import eventually

_LOOK_AND_LISTEN = """
Object.assign(window, { heard: false, painted: 0 });
const paint = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (...what) {
  painted++;
  paint.apply(this, what);
};
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...when) {
  heard ||= this.buffer.getChannelData(0).some(Boolean);
  start.apply(this, when);
};
"""


def test_the_last_round_and_the_result_are_seen_though_the_players_leave(party):
    server = party.host()
    television = party.device(LAPTOP).open(f"{server.web}#follow")
    television.sees("Stand by", "Scan to play")
    television.browser.execute_script(_LOOK_AND_LISTEN)
    television.tap("Sound on")
    television.place_of("Mute")

    wendy = party.friend()
    options = {"tanks": 1, "armour": 1, "battles": 1, "obstacles": 0}
    wendy.open_room(Setup("percy", seats=4, options=options), bots=(1, 2, 3))
    television.sees("1 watching")
    wendy.plays = True
    wendy.start()
    outcome = eventually(lambda: wendy.room.outcome)
    wendy.close()
    television.until(lambda: television.texts(".verdict"), "the result")
    time.sleep(1)
    assert television.points() == [score.points for score in outcome.scores]
    assert television.texts(".verdict") and television.boxes(".screens canvas")
    assert television.ask("heard") and television.ask("painted") > 10


def test_it_leaves_a_paused_match_for_a_live_one(party):
    server = party.host()
    television = party.device(LAPTOP).open(f"{server.web}#follow")
    wendy, eve = party.friend(), party.friend("Eve")
    wendy.open_room(Setup("tally"), "Resting")
    wendy.start()
    wendy.send(Pause())
    television.sees("Resting", "Paused")
    eve.open_room(Setup("tally"), "Busy")
    eve.start()
    television.until(lambda: television.texts(".roster .tight") == ["Eve"])
    assert "Paused" not in television.text

    ann = party.device().arrive(server.web, "Ann")
    ann.until(lambda: ann.texts(".room .split") == ["Resting paused", "Busy live"])
