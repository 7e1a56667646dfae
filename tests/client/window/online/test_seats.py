"""One seat has one colour and mark on every screen."""

import pytest

from client.window.widgets import SeatLook
from shared import font
from shared.simulation import View
from tests.client.window.online.test_online import arrive, end_match, enter

NAMES = "Christopher Adams", "Christopher Brown"


@pytest.fixture
def colours(monkeypatch):
    """Gives those of the seats on a window's screen, by seat."""
    drawn, draw = {}, SeatLook.draw_mark

    def noting(looks, canvas, line):
        drawn[looks.seat] = looks.colour
        draw(looks, canvas, line)

    def of(window):
        drawn.clear()
        window.app.paint()
        return dict(drawn)

    monkeypatch.setattr(SeatLook, "draw_mark", noting)
    return of


@pytest.mark.parametrize("game", ["Percy", "Diamond Digger", "SPACER"])
def test_a_seat_keeps_its_colour_and_a_name_of_its_own_from_room_to_results(net, colours, game):
    ann, bob = (arrive(net, name) for name in NAMES)
    for text in "New room", game, "Make the room":
        ann.click(text)
    enter(bob)
    bob.click("Ready")
    ann.wait_for("✓ ready")
    wanted = [place.colour for place in ann.app.top.room.seats[:2]]

    def check(screen):
        bob.wait_for_screen(screen)
        assert [colours(bob)[seat] for seat in (0, 1)] == wanted
        names = [text for text in bob.texts if text.startswith("Ch")]
        assert len(set(names)) == len(names) >= 2

    check("RoomPage")
    ann.click("Start")
    check("MatchScreen")
    end_match(ann, "Nobody")
    check("RoomResults")


def test_eight_lanes_have_eight_colours(offline, colours):
    race = offline("digger", mode="race", seats=8, bots=range(1, 8))
    assert len(set(colours(race.window).values())) == 8


def test_percys_panel_numbers_its_generals_and_tells_long_names_apart(offline, monkeypatch):
    war, drawn = offline("percy", seats=4), set()
    monkeypatch.setattr(font, "draw", lambda pixels, text, *where: drawn.add(text))
    war.play.simulation.picture(View(None, (*NAMES, "Cy", "Di")))
    first, second, *rest = sorted(text for text in drawn if text[1:2] == " ")
    assert (first[:4], first[-1], second[:4], second[-1]) == ("1 Ch", "A", "2 Ch", "B")
    assert rest == ["3 Cy", "4 Di"]
