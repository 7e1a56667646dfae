"""Whatever is clicked and pressed, in whatever order, the window neither crashes nor goes blank."""

import random

import pytest

from client.window import title
from client.window.menus import browser
from client.window.online.visit import Visit
from shared.wire.address import Address

KEYS = ["UP", "DOWN", "LEFT", "RIGHT", "TAB", "RETURN", "RETURN", "SPACE", "PAGEDOWN", "END"]
KEYS += ["ESCAPE", "BACKSPACE", "A", "Y", "F1", "PAD_A", "PAD_DOWN"]
SIZES = [(800, 600), (1920, 1080), (801, 1999), (300, 200)]


@pytest.mark.parametrize("seed", range(2))
def test_two_monkeys_share_a_server(town, monkeypatch, tmp_path, seed):
    (shelf := tmp_path / "shelf").mkdir()
    (shelf / "hello.bas").write_text('10 PRINT "HELLO"\n')
    listing = browser.listing
    monkeypatch.setattr(browser, "listing", lambda _, endings: listing(shelf, endings))
    monkeypatch.setattr(title, "host", lambda app: None)
    dice, monkeys = random.Random(seed), [town.user(), town.user()]
    for _ in range(150):
        app = (monkey := dice.choice(monkeys)).app
        if not app.screens:
            app.push(title.Title(app))
            Visit(app, Address("127.0.0.1"), f"Monkey {monkeys.index(monkey)}")
        town.idle()
        texts, luck = monkey.seen()["texts"], dice.random()
        assert texts
        if luck < 0.6:
            x, y, w, h = dice.choice(texts)[1]
            monkey.click_at(x + w // 2, y + h // 2)
        elif luck < 0.95:
            monkey.press(dice.choice(KEYS))
        elif luck < 0.97:
            app.resize(*dice.choice(SIZES))
        elif luck < 0.99:
            monkey.drop(shelf / "hello.bas")
        else:
            town.cut_off()
            town.reachable = True
