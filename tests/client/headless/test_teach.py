"""`zedcade profile`, and `--profile`."""

import json

import pytest

from client import profiles
from shared.errors import BadData
from shared.profiles.profile import read_profile
from tests.processes import complaint, printed, start
from tests.shared.profiles.programs import BASIC, recipe_of, taps

HEAD = f'version = 1\nmachine = "vz200"\nprogram = "{"a" * 64}"\n'
SCORE = '[score]\nkind = "bcd"\naddress = 0x9000\n'


def test_a_taught_profile_keeps_the_score_of_another_game(tmp_path):
    game, keys, out = tmp_path / "game.bas", tmp_path / "keys.json", tmp_path / "game.toml"
    game.write_text(BASIC["vz200"])
    keys.write_text(json.dumps(taps("QQ")))
    teach = ("client", "profile", game, "--keys", keys, "--out", out, "--score", "128=35")
    one, wrong = start(*teach), start(*teach, "158=71")
    assert "another sample" in complaint(one) and "found nothing" in complaint(wrong)
    assert not out.exists()
    printed(start(*teach, "--score", "158=70"))
    keys.write_text(json.dumps(taps("QQQWWW")))
    flags = ("--headless", "--json", "--keys", keys, "--frames", 999, "--profile", out)
    result = printed(start("client", "run", game, *flags))
    assert (result["scores"], result["stopped"]) == ([105], "outcome")
    recipe = recipe_of(game.read_bytes(), "vz200")
    assert profiles.find(recipe) is None and profiles.find(recipe, game) == profiles.read(out)
    profiles.keep(profiles.read(out))
    assert profiles.find(recipe) == profiles.read(out)


def test_how_a_file_is_laid_out_changes_nothing():
    tidy = read_profile((HEAD + SCORE).encode()).written()
    typed = f"# Mine\n{HEAD}\n{SCORE.replace('0x9000', '36_864')}".replace("\n", "\r\n")
    assert read_profile(typed.encode("utf-16")).written() == tidy == read_profile(tidy).written()


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (HEAD.replace("= 1", "= 2"), "upgrade"),
        (HEAD + SCORE.replace("address", "adress"), "no key score.adress: the keys are kind, "),
        (HEAD + SCORE.replace("bcd", "hex"), "score.kind: expected bcd, binary"),
        (HEAD + '[score]\nkind = "variable"', "score: it needs the key name"),
        (HEAD + 'wins = "fastest"', "target"),
        (HEAD + "[[player]]\n[[player]]\nkeys = 5", "player 2.keys: expected a list"),
        (HEAD + "[score", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(text, why):
    with pytest.raises(BadData, match=why):
        read_profile(text.encode())
