import numpy as np
import pytest

from shared.machines.spectrum import audio
from tests.shared.machines.spectrum.builders import basic, line, run, running, start, tap

AY_CLOCK = 1_773_400


def listen(spectrum, ticks=25):
    sound = []
    for _ in range(ticks):
        spectrum.step([0], shown=True)
        sound.append(spectrum.sound())
    assert {(part.shape, part.dtype.name) for part in sound} == {((882,), "float32")}
    return np.concatenate(sound)


def pitch(samples):
    return np.abs(np.fft.rfft(samples - samples.mean(), 44_100)).argmax()


def chip(registers, ticks=25):
    writes = (f"01fdff 3e{n:02x} ed79 06bf 3e{value:02x} ed79" for n, value in registers.items())
    return listen(running("".join(writes) + "18fe", "128"), ticks)


def test_beep_9_semitones_above_middle_c_is_concert_a():
    spectrum = run(start(tap(basic(line(10, "BEEP", 2, ",", 9)))), 20)
    samples = listen(spectrum)
    assert pitch(samples) == pytest.approx(440, abs=3)
    assert np.ptp(samples) > 0.3
    assert not run(spectrum, 1).sound().any()


@pytest.mark.parametrize("channel", range(3))
def test_a_tone_has_the_pitch_of_its_period(channel):
    samples = chip({2 * channel: 0x2C, 2 * channel + 1: 1, 7: 63 ^ 1 << channel, 8 + channel: 15})
    assert pitch(samples) == pytest.approx(AY_CLOCK / 16 / 300, abs=2)


def test_volumes_follow_the_chips_curve():
    levels = np.array([chip({7: 63, 8: volume}, 1)[-1] for volume in (0, 1, 7, 12, 15)])
    assert levels / levels[-1] == pytest.approx([0, 0.014, 0.137, 0.570, 1], abs=0.001)


def test_ultrasound_is_not_folded_down_into_a_whistle():
    assert np.ptp(chip({0: 1, 7: 62, 8: 15}, 2)[882:]) == 0


def test_noise_steps_at_its_period_through_the_shift_register():
    state, bits = 1, []
    for _ in range(2**17 - 1):
        bits.append(state & 1)
        state = state >> 1 | ((state ^ state >> 3) & 1) << 16
    assert audio._noise().tolist() == bits
    high = chip({6: 20, 7: 55, 8: 15}, 50) > 0.1
    changes = np.count_nonzero(high[1:] != high[:-1])
    assert changes == pytest.approx(AY_CLOCK / 16 / 20 / 2, rel=0.15)


@pytest.mark.parametrize(
    ("shape", "motion"),
    {
        **dict.fromkeys((0, 1, 2, 3, 9), "\\__"),
        **dict.fromkeys((4, 5, 6, 7, 15), "/__"),
        **{8: "\\\\\\", 10: "\\/\\", 11: "\\^^", 12: "///", 13: "/^^", 14: "/\\/"},
    }.items(),
)
def test_each_envelope_shape_moves_as_it_should(shape, motion):
    ramp = round(256 * 100 / AY_CLOCK * 44_100)
    samples = chip({7: 63, 8: 16, 11: 100, 13: shape}, 3)
    found = ""
    for begin in range(0, 3 * ramp, ramp):
        early, late = samples[begin + ramp // 8], samples[begin + ramp * 7 // 8]
        found += "/" if early < late else "\\" if early > late else "^" if early else "_"
    assert found == motion


def test_a_sample_played_through_the_volume_is_heard():
    # Switches between volumes 0 and 15 every 1,331 T.
    select = "01fdff 3e07 ed79 06bf 3e3f ed79 06ff 3e08 ed79 06bf af"
    samples = listen(running(select + "ee0f ed79 1e51 1d 20fd 18f5", "128"))
    assert pitch(samples) == pytest.approx(70_908 * 50 / 2 / 1331, rel=0.03)


def test_everything_at_once_stays_in_range():
    loud = "01fdff 3e07 ed79 06bf 3e3f ed79" + "".join(
        f"06ff 3e{n:02x} ed79 06bf 3e0f ed79" for n in (8, 9, 10)
    )
    samples = listen(running(loud + "3e18 d3fe 18fe", "128"), 2)
    assert samples.max() == pytest.approx(1)
