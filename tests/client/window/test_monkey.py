"""Whatever is clicked and pressed, in whatever order, the window neither crashes nor goes blank."""

import random

import pytest

from client.window import title
from client.window.menus import file_browser
from client.window.online.flow import OnlineFlow
from shared.wire.address import Address

KEYS = ["UP", "DOWN", "LEFT", "RIGHT", "TAB", "RETURN", "RETURN", "SPACE", "PAGEDOWN", "END"]
KEYS += ["ESCAPE", "BACKSPACE", "A", "Y", "F1", "PAD_A", "PAD_DOWN"]
SIZES = [(800, 600), (1920, 1080), (801, 1999), (300, 200)]


@pytest.mark.parametrize("seed", range(2))
def test_two_monkeys_share_a_server(net, monkeypatch, tmp_path, seed):
    (folder := tmp_path / "folder").mkdir()
    (folder / "hello.bas").write_text('10 PRINT "HELLO"\n')
    listing = file_browser.listing
    monkeypatch.setattr(file_browser, "listing", lambda _, endings: listing(folder, endings))
    monkeypatch.setattr(title, "host", lambda app: None)
    dice, monkeys = random.Random(seed), [net.user(), net.user()]
    for _ in range(150):
        app = (monkey := dice.choice(monkeys)).app
        if not app.screens:
            app.push(title.Title(app))
            OnlineFlow(app, Address("127.0.0.1"), f"Monkey {monkeys.index(monkey)}")
        net.idle()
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
            monkey.drop(folder / "hello.bas")
        else:
            net.cut_off()
            net.reachable = True
