"""Plan files."""

import pytest

from client import plans, profiles
from shared.errors import ZedcadeError
from shared.profiles.profile import GameOver, Number, Profile, fingerprint
from shared.wire.tournaments import EVENING
from tests.shared.profiles.programs import AT, encoded, recipe_of, showing


def scoring_program(folder):
    """It scores 10, 20 and 30, and is then over. Returns its file and its profile."""
    data = showing("vz200", [encoded(n, "binary", 1) for n in (0, 10, 20, 30)])
    folder.mkdir(exist_ok=True)
    (path := folder / "scores.vz").write_bytes(data)
    where = {"score": Number("binary", AT), "over": GameOver(memory=((AT, 30),))}
    return path, Profile(1, "vz200", fingerprint(recipe_of(data, "vz200")), **where)


def prepared(folder, text):
    (path := folder / "Friday.toml").write_text(text)
    return plans.prepare(plans.read(path))


def test_what_is_left_out_is_filled_in(tmp_path):
    text = (
        '[[round]]\ngame="Spacer"\n[[round]]\ngame="percy"\nseats=3\noptions={tanks="1",battles=2}'
    )
    plan = prepared(tmp_path, text).plan
    race, war = (one.setup for one in plan.rounds)
    assert (plan.name, plan.format) == ("Friday", "league")
    assert (race.game, race.mode, race.seats) == ("spacer", "race", None)
    assert (war.seats, war.options["tanks"], war.options["battles"]) == (3, 1, 2)


@pytest.mark.parametrize("where", ["named", "beside", "kept", "nowhere"])
def test_a_program_is_found_from_the_plans_folder_with_its_profile(tmp_path, where):
    program, profile = scoring_program(tmp_path / "tapes")
    text = "[[round]]\nfile = 'tapes\\scores.vz'\n"
    if where == "named":
        (tmp_path / "mine.toml").write_bytes(profile.written())
        text += "profile = 'mine.toml'"
    elif where == "beside":
        program.with_suffix(".toml").write_bytes(profile.written())
    elif where == "kept":
        profiles.keep(profile)
    plan, content = prepared(tmp_path, text)
    assert ("profile" in plan.rounds[0].setup.files) == (where != "nowhere")
    assert (profile.written() in content.values()) == (where != "nowhere")


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("", "give a game or a file"),
        ("game='percy'\nfile='a.tap'", "not both"),
        ("game='chess'", "no game 'chess'"),
        ("file='gone.tap'", "gone.tap"),
        ("game='percy'\nmode='race'", "no race mode"),
        ("game='percy'\nseats=9", "not 9"),
        ("game='percy'\noptions={tanks=7}", "tanks"),
        ("game='percy'\noptions={tanks=1.5}", "a whole number or text"),
        ("game='percy'\nminutes=999", "120"),
        ("gaem='percy'", "gaem"),
    ],
)
def test_a_fault_names_its_round(tmp_path, second, cause):
    with pytest.raises(ZedcadeError, match="round 2") as raised:
        prepared(tmp_path, f"[[round]]\ngame='spacer'\n[[round]]\n{second}")
    assert cause in str(raised.value)


def test_a_saved_plan_has_its_version_and_reads_back(tmp_path):
    kept = plans.keep_program("../../Odd: name.VZ", scoring_program(tmp_path)[0].read_bytes())
    plan = plans.evening()
    plan.rounds.append(plans.RoundFile(file=str(kept)))
    plans.write(plan, path := plans.path_for(plan))
    text = path.read_text()
    assert text.startswith("version = 1\n") and 'file = "programs/' in text
    assert plans.saved() == [path] and plans.read(path) == plan
    minutes = [one.minutes for one in plans.prepare(plan).plan.rounds]
    assert minutes == [*(one.minutes for one in EVENING.rounds), 0]
