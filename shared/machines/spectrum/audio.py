"""A frame's writes to the speaker and the AY sound chip, as samples."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from shared.machines.spectrum.machine import Outputs
from shared.sound import SILENCE, TICK_SAMPLES, Samples, speaker

# By bits 4 (speaker) and 3 (MIC, which is faint) of port FE. With the chip's, they add up to 1.
_SPEAKER = (0.0, 0.03, 0.37, 0.4)
_VOLUMES = np.float32(0.2 / 1000) * np.array(
    [0, 14, 20, 29, 42, 62, 85, 137, 169, 265, 353, 450, 570, 687, 848, 1000], dtype=np.float32
)

_OVERSAMPLING = 4
_STEPS = TICK_SAMPLES * _OVERSAMPLING
_CLOCKS_PER_STEP = 1_773_400 / 50 / _STEPS
_AUDIBLE_PERIOD = 6  # A shorter tone is ultrasound, heard only as its mean level.
_NOISE_LENGTH = 2**17 - 1
_SHAPE = 13  # Any write to this register restarts the envelope.


def _envelope(shape: int) -> list[int]:
    """A first ramp of 16 levels, then 32 that repeat."""
    fall = list(range(15, -1, -1))
    first = fall[::-1] if shape & 4 else fall
    second = first[::-1] if shape & 2 else first
    if not shape & 8:
        return first + [0] * 32
    return first + ([second[-1]] * 32 if shape & 1 else second + first)


_ENVELOPES = np.array([_envelope(shape) for shape in range(16)])


@cache
def _noise() -> NDArray[np.bool_]:
    """The output of a 17-bit shift register fed with bit 0 XOR bit 3."""
    bits = np.zeros(_NOISE_LENGTH, dtype=np.bool_)
    bits[0] = True
    # The rule holds at twice the distances too, so ever longer stretches come at once.
    done, scale = 17, 1
    while done < _NOISE_LENGTH:
        scale *= 2 if done >= 34 * scale else 1
        count = min(14 * scale, _NOISE_LENGTH - done)
        bits[done : done + count] = (
            bits[done - 17 * scale :][:count] ^ bits[done - 14 * scale :][:count]
        )
        done += count
    return bits


class Audio:
    """Holds the phases of the chip's generators, which no program can read."""

    def __init__(self) -> None:
        self._phases = np.zeros(5)  # Three tones in half waves, then noise and envelope in steps.

    def render(self, outputs: Outputs, length: int) -> Samples:
        """One tick of sound from a frame that was `length` T-states long."""
        changes = [(time, _SPEAKER[value >> 3 & 3]) for time, value in outputs.fe_writes]
        beeper = speaker(_SPEAKER[outputs.port_fe >> 3 & 3], changes, length)
        return beeper + self._chip(outputs, length) if outputs.ay else beeper

    def _chip(self, outputs: Outputs, length: int) -> Samples:
        registers = bytearray(outputs.ay)
        history = bytearray(registers)
        starts, restarts = [0], []
        for time, register, value in outputs.ay_writes:
            step = min(time * _STEPS // length, _STEPS - 1)
            if register == _SHAPE:
                restarts.append(step)
            if registers[register] != value:
                registers[register] = value
                history += registers
                starts.append(step)
        # A column for each stretch of the frame in which no register changed.
        states = np.frombuffer(history, dtype=np.uint8).reshape(-1, 16).T.astype(np.int32)
        if not restarts and not states[8:11].any():
            self._phases[4] += _STEPS * _CLOCKS_PER_STEP / 16 / _envelope_period(states)[-1]
            return SILENCE
        spans = np.diff([*starts, _STEPS])

        tone_periods = states[0:6:2] | (states[1:6:2] & 15) << 8
        periods = np.vstack((tone_periods, 2 * (states[6] & 31), 2 * _envelope_period(states)))
        phases = (_CLOCKS_PER_STEP / 8 / periods.clip(2)).repeat(spans, axis=1).cumsum(axis=1)
        phases += self._phases[:, None]
        for step in restarts[-16:]:
            phases[4, step:] -= phases[4, step]
        self._phases = phases[:, -1] % (2, 2, 2, _NOISE_LENGTH, np.inf)
        counts = phases.astype(np.int64)

        noise = _noise().take(counts[3], mode="wrap")
        ramp = np.where(counts[4] < 16, counts[4], (counts[4] - 16 & 31) + 16)
        envelope = _VOLUMES[_ENVELOPES[(states[_SHAPE] & 15).repeat(spans), ramp]]
        mix = np.zeros(_STEPS, dtype=np.float32)
        for channel in range(3):
            volume, mixer = states[8 + channel], states[7] >> channel
            if not volume.any():
                continue
            level = np.where(
                (volume & 16).repeat(spans), envelope, _VOLUMES[volume & 15].repeat(spans)
            )
            tone_on = mixer & 1 == 0
            ultrasound = tone_on & (tone_periods[channel] < _AUDIBLE_PERIOD)
            high = (counts[channel] & 1 == 1) | (ultrasound | ~tone_on).repeat(spans)
            high &= noise | (mixer & 8 != 0).repeat(spans)
            mix += level * high * np.where(ultrasound, 0.5, 1).repeat(spans)
        samples: Samples = mix.reshape(-1, _OVERSAMPLING).mean(axis=1)
        return samples


def _envelope_period(states: NDArray[np.int32]) -> NDArray[np.int32]:
    period: NDArray[np.int32] = states[11] | states[12] << 8
    return period.clip(1)
