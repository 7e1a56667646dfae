import itertools

import numpy as np
import pytest

from shared.games.percy import art, layout
from shared.games.percy.arena import cell_at
from shared.games.percy.layout import FIELD, MESSAGE, PANEL, WALLS, Box
from shared.games.percy.panel import WindowView
from shared.picture import CLEAR
from shared.simulation import View
from shared.sound import TICK_SAMPLES
from tests.shared.games.percy.wars import answer, battle, new_war, play

TOP_WALL = Box(0, WALLS.y, WALLS.width, FIELD.y - WALLS.y)


def part(box, percy, **view):
    return box.of(percy.picture(View(**view)).pixels)


def test_ones_own_plan_shows_on_the_field_and_in_the_slots():
    percy = battle((5, 5, "E"), (20, 9, "N"))
    for box in (layout.cell_box(cell_at(7, 5)), PANEL):
        assert (part(box, percy, seat=0, draft=b"FFF") != part(box, percy, seat=0)).any()


def test_onlookers_see_who_is_ready_and_no_draft():
    percy = battle((5, 5, "E"), (20, 9, "N"))
    plain = percy.picture(View()).pixels
    assert np.array_equal(percy.picture(View(draft=b"FFF")).pixels, plain)
    assert (part(PANEL, percy, ready=frozenset({1})) != PANEL.of(plain)).any()
    assert np.array_equal(
        FIELD.of(percy.picture(WindowView(entered=(3, 1))).pixels), FIELD.of(plain)
    )


def test_armour_in_the_wall_drops_when_the_shell_lands():
    percy = battle((0, 5, "E"), (20, 5, "N"))
    play(percy, b"X")
    impact = percy.animation.timed_acts[0].impact
    green = [
        (part(TOP_WALL, percy, frame=frame) == art.team_colour(1, 0)).sum()
        for frame in (0, impact - 1, impact, None)
    ]
    assert green[0] == green[1] > green[2] == green[3]


def test_the_initiative_is_shown_top_right():
    percy = new_war(4)
    answer(percy)
    initiative = play(percy, entropy=5).initiative
    corner = part(MESSAGE, percy, frame=0)[:, 260:]
    lefts = [np.flatnonzero((corner == art.TEAMS[seat] + 10).any(axis=0))[0] for seat in initiative]
    assert lefts == sorted(lefts)


def test_orders_are_animated_one_at_a_time():
    percy = battle((5, 2, "E"), (5, 9, "E"))
    first, second = play(percy, b"F", b"F").initiative
    rows = [Box(FIELD.x, FIELD.y + y * art.TILE, FIELD.width, art.TILE) for y in (2, 9)]
    frame = percy.animation.timed_acts[0].start + 3
    moved = [(part(row, percy, frame=frame) != part(row, percy, frame=0)).any() for row in rows]
    assert (moved[first], moved[second]) == (True, False)


def test_every_frame_of_a_battles_end_draws_and_sounds_even_at_the_edges():
    percy = battle((0, 0, "W"), (23, 13, "E"), (0, 13, "S"), (23, 0, "N"), each=2, armour=1)
    play(percy, b"XFLXWXFLXW", b"XFWWWXFWWW")
    frames = range(0, percy.animation.table_at + 2)
    for frame in frames:
        picture = percy.picture(View(frame % 2, ("W" * 20, "漢"), frame))
        assert picture.rgb().shape == (240, 320, 3)
    sounds = np.array([percy.sound(frame) for frame in frames])
    assert (sounds.shape[1], sounds.dtype) == (TICK_SAMPLES, np.float32)
    assert 0.2 < np.abs(sounds).max() <= 1
    assert not percy.sound(percy.animation_ticks()).any()


@pytest.mark.parametrize("frame", [None, -1, 0, 10_000])
def test_every_phase_draws_for_every_viewer_also_after_a_restore(frame):
    percy, phases = new_war(4, armour=10, battles=1), set()
    while "over" not in phases:  # Rounds without a hit end it.
        phases.add(percy.war.phase)
        percy.restore(percy.snapshot())
        assert percy.animation_ticks() == 0
        for seat in (None, 0, 3, 7):
            view = View(seat, (), frame, b"FX?" * 9, frozenset({1}), seat == 0)
            assert percy.picture(view).rgb().shape == (240, 320, 3)
        percy.step([b""] * 5)
    assert phases == {"proposal", "orders", "over"}


def test_the_busiest_round_of_moves_is_over_in_five_seconds():
    percy = new_war(4)
    answer(percy)
    play(percy, *[b"FLFRB" * 2] * 4)
    assert 40 <= percy.animation_ticks() <= 250  # Each of the 40 orders is seen.


def test_tanks_differ_in_outline_by_colour_and_in_brightness_by_shade():
    outlines = [art.tank(seat, 0, 0) == CLEAR for seat in range(4)]
    assert all((one != other).any() for one, other in itertools.combinations(outlines, 2))
    assert len({emblem.tobytes() for emblem in art.EMBLEMS}) == 4
    grey = art.PALETTE @ np.array([0.3, 0.59, 0.11])
    for seat in range(4):
        assert grey[art.team_colour(seat, 1)] > grey[art.team_colour(seat, 0)] + 60


def test_a_name_that_the_font_lacks_gives_way_to_the_colour():
    percy = new_war()
    assert (
        part(PANEL, percy, names=("名前", "Zoë")) == part(PANEL, percy, names=("Red", "Zoë"))
    ).all()
    assert (part(PANEL, percy, names=("Red", "Zoë")) != part(PANEL, percy)).any()
