import pytest

from client.play.offline import OfflinePlay
from shared.errors import ZedcadeError
from tests.toys import BIDS, TALLY

pytestmark = pytest.mark.usefixtures("toys")


class Player:
    def __init__(self, game, bots=(), **how):
        self.now = 0.0
        self.play = OfflinePlay(game.recipe(offline=True, **how), self.now, bots=bots)

    def run(self, seconds):
        sounds = []
        for _ in range(round(seconds * 60)):
            self.now += 1 / 60
            sounds += self.play.advance(self.now)
        return sounds


def test_a_60_hz_display_gets_50_ticks_and_their_sound_each_second():
    player = Player(TALLY)
    assert [sound[0] for sound in player.run(2)] == list(range(1, 101))


def test_pause_and_fast_forward():
    player = Player(TALLY)
    player.play.pause(True)
    assert player.run(1) == [] and player.play.tick == 0
    player.play.pause(False)
    player.run(1 / 60)
    player.play.speed = 4
    assert len(player.run(1)) == 50 and player.play.tick == 200


def test_rewinding_goes_back_to_the_start_and_forgets_the_keys_of_then():
    player = Player(TALLY)
    play = player.play
    play.press(0, 1)
    player.run(2)
    play.press(0, 0)
    assert play.rewind() and play.tick == 75
    player.run(0.1)
    assert play.simulation.totals == [75]
    assert [play.tick for _ in iter(play.rewind, False)] == [50, 25, 0]


def test_generals_at_one_keyboard_and_a_bot():
    player = Player(BIDS, seats=3, bots=[2])
    play = player.play
    play.order(0, b"5", sealed=True)
    player.run(100)  # There is no deadline offline.
    assert play.awaited == (0, 1) and play.status.ready == (0, 2)
    play.order(1, b"7", sealed=True)
    player.run(0.1)
    assert play.simulation.totals == [5, 7, 2] and play.awaited == ()
    assert play.rewind() and play.simulation.totals == [0, 0, 0]


def test_a_saved_game_goes_on_from_the_same_state(tmp_path):
    player = Player(TALLY, seats=2, bots=[1], content={"program": b"mine"})
    player.run(1)
    player.play.save(tmp_path / "save.zcr")
    loaded = OfflinePlay.load(tmp_path / "save.zcr", 0)
    assert loaded.timeline.digest() == player.play.timeline.digest()
    assert (loaded.tick, loaded.seats, loaded.status.phase) == (50, (0,), "paused")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"PK" + data, "not a Zedcade"),
        (lambda data: data[:5] + b"\x09" + data[6:], "format 9"),
        (lambda data: data[:-3], "no saved moment"),
        (lambda data: data[:20], "malformed"),
    ],
)
def test_a_damaged_save_is_refused_with_the_cause(tmp_path, damage, cause):
    path = tmp_path / "save.zcr"
    Player(TALLY).play.save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ZedcadeError, match=cause):
        OfflinePlay.load(path, 0)
