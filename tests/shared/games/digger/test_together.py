"""Several diggers in one cave."""

from shared.games.digger import looks
from shared.games.digger.game import GAME
from shared.games.digger.state import Phase
from shared.simulation import AWAY, BACK, LEFT
from tests.shared.games.digger.caves import Pit


def each(pit, field):
    return [getattr(digger, field) for digger in pit.state.diggers]


def test_treasure_is_common_and_scores_are_their_own():
    pit = Pit("*@ ", "rR*", seats=2).walk("<v").walk("<v", seat=1)
    assert (pit.at(1), each(pit, "score")) == ((1, 1), [60, 0])


def test_diggers_pass_through_each_other():
    pit = Pit("@ ..", seats=2).walk(">>").walk("<", seat=1)
    assert (pit.at(0), pit.at(1)) == ((2, 0), (0, 0))


def test_two_who_reach_a_diamond_together_take_it_once():
    pit = Pit("@**", seats=2)
    pit.game.step([8, 8])
    assert sum(each(pit, "score")) == 10


def test_one_diggers_hourglass_stops_the_common_timer():
    pit = Pit("@ ", seats=2, carried="H").use("H", seat=1)
    assert pit.state.time == pit.wait(100).state.time
    assert each(pit, "carried") == ["H", ""]


def test_a_dead_digger_comes_back_safely_while_the_cave_goes_on():
    pit = Pit("@1======....*", "...^.........", seats=2).stand(1, 11, 1).walk("v>>>")
    assert (each(pit, "lives"), pit.state.phase) == ([2, 3], Phase.PLAY)
    pit.until(lambda: pit.digger.alive)
    (x, y), (far_x, far_y) = pit.at(), pit.where(pit.state.monsters[0])
    assert abs(x - far_x) + abs(y - far_y) > 3
    assert "^" not in pit.rows()[1] and pit.state.seconds < 200


def test_a_digger_comes_back_beside_a_friend_if_the_start_is_cut_off():
    pit = Pit("@#...*", seats=2).stand(1, 3, 0).tap("G")
    pit.until(lambda: pit.digger.alive)
    assert pit.at()[0] > 1


def test_an_away_digger_cannot_be_hurt():
    pit = Pit("O  #.", "   #.", "@S #.", seats=2, seconds=5).stand(1, 4, 0).tell(AWAY, 0)
    assert each(pit.wait(260), "lives") == [3, 2]


def test_one_who_is_back_can_be_hurt_again():
    pit = Pit("@S#.", seats=2).stand(1, 3, 0).tell(AWAY, 0).wait(100).tell(BACK, 0)
    assert pit.until(lambda: pit.digger.lives == 2) >= 99


def test_time_costs_everyone_a_life_and_restores_the_cave():
    pit = Pit("@ ..", seats=2, seconds=2).walk(">>", seat=1)
    pit.until(lambda: pit.state.phase is Phase.READY)
    assert (each(pit, "lives"), pit.rows()) == ([2, 2], ["  .."])


def test_the_cave_is_restored_only_when_all_give_up():
    pit = Pit("@  ..*", seats=3).tell(AWAY, 2).walk(">>>>").tap("G").wait(300)
    assert pit.rows() == ["     *"]
    pit.tap("G", seat=1).until(lambda: pit.state.phase is Phase.READY)
    assert (each(pit, "lives"), pit.rows()) == ([2, 2, 3], ["   ..*"])


def test_one_at_the_exit_takes_everyone_on_and_revives_them():
    pit = Pit("X@ ^", seats=2, levels=2)
    pit.state.diggers[1].lives = 1
    pit.stand(0, 1, 0).walk(">", seat=1).wait(200)
    assert each(pit, "lives") == [3, 0]
    pit.walk("<").until(lambda: pit.state.phase is Phase.PLAY)
    assert (each(pit, "lives"), [score.stage for score in pit.game.scores()]) == ([3, 1], [1, 1])


def test_an_empty_seat_is_neither_shown_nor_waited_for():
    pit = Pit("@ *", seats=2, seconds=1).tell(AWAY, 1).tell(LEFT, 1)
    assert pit.text(None).count("@") == 1
    pit.until(pit.game.outcome)
    assert each(pit, "lives") == [0, 3]


def test_a_newcomer_takes_an_empty_seat():
    pit = Pit("@.*", seats=2).tell(AWAY, 1).tell(LEFT, 1).wait(50).tell(BACK, 1)
    assert each(pit.walk(">>", seat=1), "score") == [0, 10]


def test_a_deserted_game_ends():
    pit = Pit("@ *", seats=2, seconds=1).tell(AWAY, 0).tell(AWAY, 1)
    pit.until(pit.game.outcome)
    assert pit.game.outcome().winners == ()


def test_each_sees_their_own_status_and_a_spectator_everyones():
    pit = Pit("*@ r*", seats=2).walk("<").walk(">", seat=1)
    own = [pit.canvas(seat).rows()[21] for seat in (0, 1)]
    assert "←" in own[0] and own[0].endswith("000010")
    assert "→" in own[1] and own[1].endswith("000050")
    assert pit.canvas(None).rows()[22].split() == ["1♥3", "000010", "2♥3", "000050"]


def test_a_bot_leaves_the_starting_screen_up_for_its_friend_but_not_for_ever():
    game, bot = GAME.create(GAME.recipe(seats=2)), GAME.bot(0)
    phases = []
    for _ in range(550):
        game.step([0, bot(game, 1)])
        phases.append(game.cave.state.phase)
    assert (phases[400], phases[-1]) == (Phase.TITLE, Phase.READY)


def test_diggers_differ_in_shape_as_well_as_colour():
    for heading in (None, 0, 1, 2, 3):
        glyphs, inks = zip(*(looks.digger(seat, heading) for seat in range(4)), strict=True)
        assert len(set(inks)) == len(set(glyphs)) == 4
