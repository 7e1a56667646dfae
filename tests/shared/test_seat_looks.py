import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared import catalogue
from shared.seat_looks import seat_colours, short_names


@pytest.mark.parametrize("game", catalogue.GAMES, ids=lambda game: game.id)
def test_every_seat_has_a_colour_of_its_own(game):
    for mode, seats in game.seats.items():
        assert len(set(seat_colours(game, mode))) == seats[-1]


def test_short_names_keep_what_tells_them_apart():
    names = ["Christopher Adams", "Christopher Brown", "Ada", "Bot 1a2b3-1", "Bot 1a2b3-2"]
    assert short_names(names) == ["Christo… A", "Christo… B", "Ada", "Bot 1…b3-1", "Bot 1…b3-2"]


@given(
    st.lists(st.text("ab ", min_size=1, max_size=20).map(lambda s: f"Christoph{s}."), max_size=8)
)
def test_names_that_differ_still_do(names):
    short = short_names(names)
    assert len(set(short)) == len(set(names)) and all(len(name) <= 10 for name in short)
