"""`zedcade bot` in a tournament, as real processes."""

from collections import Counter
from fractions import Fraction
from math import floor

from client.headless.replay import verify
from shared.profiles.profile import Number, Profile, fingerprint
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from tests.client.test_plans import scoring_program
from tests.processes import Server, complaint, eventually, printed, start
from tests.shared.profiles.programs import recipe_of

WAR = "[[round]]\ngame = 'percy'\nseats = 3\noptions = {tanks=1, battles=1, armour=1}\n"
# A bot's random keys give it a score of its own.
KEYS = """\
10 SC=0:FOR I=1 TO 300:A$=INKEY$
20 SC=SC+1:IF A$<>"" THEN SC=SC+ASC(A$)
30 NEXT
"""


def bot(address, *flags):
    return start("client", "bot", address, *flags, "--fast", "--json")


def league_points(merits, drawn):
    """By docs/games-night.md: from `drawn` down to 1, with a tie at the middle of its places."""
    for name, own in merits.items():
        rivals = [merit for other, merit in merits.items() if other != name]
        beaten = sum(Fraction((own > it) + (own >= it), 2) for it in rivals)
        yield name, 1 + floor((drawn - 1) * beaten / len(rivals) + Fraction(1, 2))


def test_a_league_outlasts_a_kill_and_its_table_is_what_its_replays_give(tmp_path):
    (tmp_path / "keys.bas").write_text(KEYS)
    program = fingerprint(recipe_of(KEYS.encode(), "vz200"))
    profile = Profile(1, "vz200", program, score=Number("variable", name="SC"))
    (tmp_path / "keys.toml").write_bytes(profile.written())
    race = "[[round]]\nfile = 'keys.bas'\nprofile = 'keys.toml'\nseats = 3\nminutes = 1"
    (plan := tmp_path / "plan.toml").write_text(WAR + race)
    with Server(tmp_path / "data") as server:
        bots = bot(server.address, "--tournament", plan, "--seats", 5)
        eventually(lambda: "round 2 is drawn" in server.log or bots.poll())
    with Server(server.folder, port=server.port):
        result = printed(bots)
    totals = Counter()
    for played in result["rounds"]:
        fields = []
        for heat in played["heats"]:
            index = ReplayIndex(Replay.read(next(server.folder.rglob(f"{heat['match']}.zcr"))))
            verify(index, timeline := index.timeline())
            outcome = timeline.outcome()
            merits = [-place for place in outcome.ranking()]
            if played["game"] == "vz200":
                runs = zip(outcome.scores, timeline.simulation.finish_ticks(), strict=True)
                merits = [(score.points, -ticks) for score, ticks in runs]
            fields.append(dict(zip(index.names, merits, strict=True)))
        assert sorted(map(len, fields)) == [2, 3]
        if played["game"] == "vz200":  # By score, so its heats are ranked together.
            fields = [fields[0] | fields[1]]
            assert len(set(fields[0].values())) > 1
        for field in fields:
            totals.update(dict(league_points(field, 5)))
    standings = result["standings"]
    assert len(result["rounds"]) == 2 and len(standings) == 5
    assert {row["name"]: row["points"] for row in standings} == totals
    assert [row["points"] for row in standings] == sorted(totals.values(), reverse=True)


def test_a_knockout_over_the_websocket_and_what_is_refused(tmp_path):
    (tmp_path / "scores.toml").write_bytes(scoring_program(tmp_path)[1].written())
    plan = tmp_path / "plan.toml"
    plan.write_text("format = 'knockout'\n[[round]]\nfile = 'scores.vz'\nseats = 2")
    with Server(tmp_path / "data") as server:
        result = printed(bot(server.web, "--tournament", plan, "--seats", 4))
        assert "2 to 64" in complaint(bot(server.address, "--tournament", plan, "--seats", 65))
        assert "no tournament 'cup'" in complaint(bot(server.address, "--enter", "cup"))
    assert [len(played["heats"]) for played in result["rounds"]] == [2, 1]
    assert result["standings"][0]["name"] in result["winners"]
