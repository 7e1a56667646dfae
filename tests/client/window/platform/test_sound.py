import subprocess
import sys

import numpy as np
import pytest

from client.settings import Settings
from client.window.platform.sound_stream import Stream
from client.window.platform.speaker import Speaker
from shared.sound import SAMPLE_RATE, TICK_SAMPLES
from tests.reference import ROOT

TONE = (0.5 * np.sin(np.arange(TICK_SAMPLES) * 2 * np.pi * 200 / SAMPLE_RATE)).astype(np.float32)
SMOOTH = 0.02  # That tone moves by at most 0.0143 from one sample to the next.
DEVICE_BUFFER_S = 0.05


@pytest.mark.parametrize(("skew", "minutes"), [(0.995, 10), (1.005, 2)])
def test_clock_skew_gives_no_gap_and_no_growing_delay(skew, minutes):
    """A 50 Hz machine is shown at 60 Hz, and the device takes 1/60 s at its own pace."""
    stream, ticks, taken, delays, last, jump = Stream(), 0, 0, [], 0.0, 0.0
    block = SAMPLE_RATE // 60
    for frame in range(minutes * 60 * 60):
        due = frame * 50 // 60 - ticks
        if due:
            delays.append(stream.backlog / SAMPLE_RATE)
        stream.put([TONE] * due)
        ticks += due
        while taken < frame * skew:
            taken += 1
            samples = stream.take(block)
            jump = max(jump, abs(samples[0] - last))
            last = samples[-1]
    assert stream.starved == 0
    assert jump < SMOOTH
    assert max(delays[100:]) + DEVICE_BUFFER_S <= 0.1


def test_a_speaker_left_pushed_out_falls_silent():
    stream = Stream()
    for _ in range(25):
        stream.put([np.full(TICK_SAMPLES, 0.8, np.float32)])
        samples = stream.take(TICK_SAMPLES)
    assert abs(samples).max() < 0.001


def test_running_out_and_muting_make_no_click():
    stream, heard = Stream(), []
    for tick in range(40):
        stream.put([np.roll(TONE, -55)] * (tick < 30))  # It stops at its peak.
        stream.gain = 0.0 if 10 <= tick < 15 else 1.0
        heard.append(stream.take(TICK_SAMPLES))
    assert abs(heard[8]).max() > 0.45 and not heard[12].any() and abs(heard[-1]).max() < 0.001
    assert stream.starved == 1
    assert abs(np.diff(np.concatenate(heard[4:]))).max() < SMOOTH


def test_a_device_that_stops_taking_leaves_no_backlog():
    stream = Stream()
    for _ in range(500):
        stream.put([TONE])
    assert stream.backlog <= 0.12 * SAMPLE_RATE


@pytest.mark.parametrize("count", [0, 1, 5000, 100_000])
def test_any_amount_can_be_taken(count):
    stream = Stream()
    stream.put([TONE] * 5)
    samples = stream.take(count)
    assert len(samples) == count and np.isfinite(samples).all()


def test_volume_and_mute_set_the_gain_and_a_failed_device_is_silent(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "client.window.platform.sound_device", None)
    settings = Settings(volume=50)
    speaker = Speaker(settings)
    speaker.play([TONE])
    assert (speaker.stream.gain, speaker.stream.backlog) == (0.25, 0)
    assert "there will be no sound" in caplog.text
    settings.muted = True
    speaker.play([])
    assert speaker.stream.gain == 0


def test_a_games_sound_reaches_the_speaker(offline):
    vz, heard = offline("vz200"), []
    vz.app.use_speaker(heard.extend)
    vz.until(lambda: vz.match.input.typing)
    vz.window.type("sound 16,9")
    vz.window.press("RETURN")
    vz.settle()
    assert [np.ptp(tick) > 0.1 for tick in heard[-10:]] == [True] * 10


_ASK_PYGLET = """
import time, pyglet
pyglet.options.shadow_window, pyglet.options.audio = False, ("silent",)
from client.window.platform import sound_device as device
from client.window.platform.sound_stream import Stream
assert not device.present() and device.PlayerWorkerThread._nap_time == 0.02
stream, asked = Stream(), []
take = stream.take
stream.take = lambda count: asked.append(count) or take(count)
player = device.play(stream)
while len(asked) < 6:
    time.sleep(0.01)
player.pause()
print(max(asked), sum(asked) - player.time * 44100)
"""


def test_the_pinned_pyglet_keeps_only_our_short_buffer():
    """The sizes are private to pyglet. Its own would read 0.9 s ahead."""
    command = [sys.executable, "-c", _ASK_PYGLET]
    largest, ahead = map(float, subprocess.check_output(command, cwd=ROOT, timeout=100).split())
    assert largest == DEVICE_BUFFER_S * SAMPLE_RATE
    assert ahead <= largest
