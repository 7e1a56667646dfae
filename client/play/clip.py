"""A stretch of a replay as an animated GIF."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np
from PIL import GifImagePlugin

from client.play.replay import ReplayPlay
from shared.errors import Refused
from shared.picture import WIDTH, Picture
from shared.simulation import TICKS_PER_SECOND

CLIP_S = 20
STRIDE = 2  # Frames to a picture: browsers do not keep time at fifty a second.
PICTURE_MS = 1000 * STRIDE // TICKS_PER_SECOND
LAST_MS = 1500  # How long the last picture stays before the clip starts again.


def skip(play: ReplayPlay, seconds: float) -> None:
    """Go to `seconds` from the start. Raises Refused if the replay is over by then."""
    frames = round(seconds * TICKS_PER_SECOND)
    if play.timeline.on_clock:
        length = play.index.last - play.index.first
        if frames <= length:
            play.seek(play.index.first + frames)
            while play.goal is not None:
                play.advance(0.0)
    else:
        length = 0
        while length < frames and not play.ended:
            play.next_frame(shown=False)
            length += 1
    if frames > length:
        lasts = length / TICKS_PER_SECOND
        raise Refused(f"the clip cannot start at {seconds:g} s: the replay lasts {lasts:g} s")


def film(play: ReplayPlay, seconds: float, progress: Callable[[float], None]) -> bytes:
    """The GIF of the next `seconds`, or of as many as are left."""
    count = max(1, round(seconds * TICKS_PER_SECOND / STRIDE))

    def pictures() -> Iterator[Picture]:
        for done in range(count):
            yield play.picture(None)
            progress(done / count)
            if play.ended:
                break
            for left in range(STRIDE, 0, -1):
                play.next_frame(shown=left == 1)

    gif = b"".join(_encode(pictures()))
    progress(1.0)
    return gif


def _encode(pictures: Iterable[Picture]) -> Iterator[bytes]:
    """Picture by picture, since Pillow's `save` would hold every one of them in memory."""
    rest = iter(pictures)
    first = next(rest)
    scale = 2 if first.pixels.shape[1] == WIDTH else 1  # A race's grid is large enough.
    yield from GifImagePlugin.getheader(first.image(scale), info={"loop": 0})[0]
    held, at, held_ms, before = first, (0, 0), 0, first.rgb()
    for picture in chain(rest, [None]):
        held_ms += PICTURE_MS if picture else LAST_MS
        if picture and np.array_equal(dots := picture.rgb(), before):
            continue
        yield from GifImagePlugin.getdata(
            held.image(scale), at, duration=held_ms, disposal=1, include_color_table=True
        )
        if picture:
            rows, columns, _ = np.nonzero(dots != before)
            top, left = int(rows[0]), int(columns.min())
            changed = picture.pixels[top : rows[-1] + 1, left : columns.max() + 1]
            held, at = Picture(changed.copy(), picture.palette), (left * scale, top * scale)
            held_ms, before = 0, dots
    yield b";"
