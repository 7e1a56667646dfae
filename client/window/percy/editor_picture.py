"""The editor's picture: the two yellow boxes and the bar above, and the arena below."""

from collections.abc import Mapping

import numpy as np

from client.window.percy.drawing import TOOLS, Tool
from client.window.widgets.base import MouseButton
from shared import font
from shared.games.percy import art, field, layout, paint
from shared.games.percy.arena import WALL, Level
from shared.games.percy.layout import FIELD, WALLS, Box
from shared.picture import WIDTH, Picture, Pixels

BAR = {tool: Box(70 + index * 18, 2, 18, 18) for index, tool in enumerate(TOOLS)}
BUTTON_BOXES: dict[MouseButton, Box] = {"left": Box(36, 1, 20, 20), "right": Box(264, 1, 20, 20)}


def _swatch(pixels: Pixels, tool: Tool, x: int, y: int) -> None:
    if tool.tank is None:
        art.stamp(pixels, art.BLOCK if tool.block else art.ground(art.TILE, art.TILE), x, y)
    else:
        field.stand(pixels, art.tank(*tool.tank, (tool.facing or 0) * art.TURN_STEPS), x, y)


def _unaimed(pixels: Pixels, x: int, y: int) -> None:
    art.stamp(pixels, art.outlined(art.inked(font.mask("?"), art.WHITE)), x + 4, y - 2)


def picture(level: Level, tools: Mapping[MouseButton, Tool], cursor: int) -> Picture:
    pixels = field.backdrop(level.blocks)[: WALLS.y + WALLS.height]
    paint.plate(pixels, Box(0, 0, WIDTH, FIELD.y - 1), art.NAVY + 3)
    for tool, box in BAR.items():
        paint.plate(pixels, box, art.EARTH + 8 if tool.tank else art.NAVY + 6)
        _swatch(pixels, tool, *box.centre)
        if any((start.seat, start.shade) == tool.tank for start in level.starts):
            tick = art.outlined(art.inked(font.mask("✓"), art.WHITE))
            art.stamp(pixels, tick, box.x + 13, box.y + 14)
    for button, box in BUTTON_BOXES.items():
        paint.plate(pixels, box, art.GOLD)
        Box(box.x + 2, box.y + 2, 16, 16).of(pixels)[:] = art.EARTH + 8
        _swatch(pixels, tools[button], *box.centre)
        if tools[button].tank and tools[button].facing is None:
            _unaimed(pixels, *box.centre)
    paint.text(pixels, "Left", BUTTON_BOXES["left"].x - 4, 6, art.GOLD, "right")
    paint.text(pixels, "Right", BUTTON_BOXES["right"].x + 24, 6, art.GOLD)
    for start in level.starts:
        centre = layout.cell_box(start.cell).centre
        _swatch(pixels, Tool(tank=(start.seat, start.shade), facing=start.facing), *centre)
        if start.facing is None:
            _unaimed(pixels, *centre)
    if cursor != WALL:
        field.brackets(pixels, *layout.cell_box(cursor).centre)
    return Picture(np.ascontiguousarray(pixels), art.PALETTE)
