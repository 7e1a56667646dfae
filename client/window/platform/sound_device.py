"""A stream, played by pyglet with buffers short enough for a game.

Importing this opens the system's audio driver. pyglet keeps 0.9 s in hand and has no public way
to go below 0.37 s, so this sets private attributes. That is why its version is pinned.
"""

import sys
from functools import cache
from typing import Any

import numpy as np
from pyglet import media
from pyglet.media.codecs.base import AudioData, AudioFormat
from pyglet.media.drivers.base import AbstractAudioPlayer
from pyglet.media.player_worker_thread import PlayerWorkerThread

from client.window.platform.sound_stream import Stream
from shared.sound import SAMPLE_RATE

BUFFER_S, REFILL_BELOW_S, NAP_S = 0.050, 0.042, 0.005
# PulseAudio's share of BUFFER_S is kept by its server. pyglet keeps half of the last figure.
_PULSE_SERVER_S, _PULSE_REQUEST_S, _PULSE_OWN_S = 0.044, 0.007, 0.012

_FORMAT = AudioFormat(channels=1, sample_size=16, sample_rate=SAMPLE_RATE)
_NEVER_S = 1e9
_SWITCH_S = 0.0005
_usual_start: Any = AbstractAudioPlayer.__init__


class _Source(media.StreamingSource):
    def __init__(self, stream: Stream) -> None:
        self.audio_format = _FORMAT  # type: ignore[assignment]
        self._stream = stream

    def is_precise(self) -> bool:
        return True  # Or pyglet would read far ahead.

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData:
        samples = self._stream.take(num_bytes // _FORMAT.bytes_per_frame)
        data = (samples * 32767).astype(np.int16).tobytes()
        return AudioData(data, len(data))


def _start_short(self: Any, source: media.Source, player: media.Player) -> None:
    # The stream follows the device's clock. pyglet would drop and pad to follow the computer's.
    self.audio_desync_time_critical = self.audio_desync_time_minor = _NEVER_S
    _usual_start(self, source, player)
    pulse = type(self).__name__ == "PulseAudioPlayer"
    self._buffered_data_ideal_size = _bytes(_PULSE_OWN_S if pulse else BUFFER_S)
    self._buffered_data_comfortable_limit = _bytes(_PULSE_OWN_S if pulse else REFILL_BELOW_S)
    if pulse:
        _size_pulse_server_buffer()


def _bytes(seconds: float) -> int:
    return _FORMAT.timestamp_to_bytes_aligned(seconds)


@cache
def _size_pulse_server_buffer() -> None:
    """pyglet lets the server's buffer drain by two thirds, and so short a one then runs dry."""
    from pyglet.media.drivers.pulse.interface import PulseAudioStream

    connect = PulseAudioStream.connect_playback

    def connect_playback(self: PulseAudioStream, tlength: int = 0, minreq: int = 0) -> None:
        connect(self, _bytes(_PULSE_SERVER_S), _bytes(_PULSE_REQUEST_S))

    PulseAudioStream.connect_playback = connect_playback  # type: ignore[method-assign]


def present() -> bool:
    driver = media.get_audio_driver()  # type: ignore[no-untyped-call]
    return type(driver).__name__ not in ("SilentDriver", "NoneType")


def play(stream: Stream) -> media.Player:
    """It plays for as long as the result is kept."""
    # Drivers size their buffers inside their own constructors, so afterwards is too late.
    AbstractAudioPlayer.__init__ = _start_short  # type: ignore[method-assign]
    PlayerWorkerThread._nap_time = NAP_S
    # A refill waits for the interpreter after each of its dozens of calls into C.
    sys.setswitchinterval(_SWITCH_S)
    player = media.Player()
    player.queue(_Source(stream))
    player.play()
    return player
