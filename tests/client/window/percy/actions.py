"""What a person does to Percy's picture, in a real window or a headless one."""

import numpy as np

from client.window.percy import editor_picture
from client.window.percy.drawing import Tool
from shared.games.percy import art, layout
from shared.games.percy.arena import cell_at
from shared.picture import CLEAR, WIDTH


def spot(window, x, y):
    """Where a pixel of the picture is in the window. The editor's picture is not 240 high."""
    left, top, width, _ = window.until(lambda: window.seen()["pictures"], "picture")[0]
    return left + x * width // WIDTH, top + y * width // WIDTH


def cell_spot(window, x, y):
    return spot(window, *layout.cell_box(cell_at(x, y)).centre)


def click_box(window, box, button="left"):
    window.click_at(*spot(window, *box.centre), button)


def click_cell(window, x, y, button="left"):
    window.click_at(*cell_spot(window, x, y), button)


def place_tank(window, tank, direction, x, y, button="left"):
    click_box(window, editor_picture.BAR[Tool(tank=tank)], button)
    window.press(direction)
    click_cell(window, x, y, button)


def wait_to_see(window, sprite, x, y):
    """Until a real window's own pixels show a sprite in a cell."""

    def shown():
        (left, top), zoom = cell_spot(window, x, y), window.seen()["pictures"][0][2] // WIDTH
        reach = len(sprite) // 2 * zoom
        screen = np.array(window.screenshot())
        dots = screen[top - reach : top + reach + 1 : zoom, left - reach : left + reach + 1 : zoom]
        ink = (sprite != CLEAR) & (sprite != art.BLACK)
        return (dots[ink] == art.PALETTE[sprite[ink]]).all(axis=1).mean() > 0.9

    window.until(shown, f"such sprite at {x}, {y}")
