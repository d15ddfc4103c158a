import hashlib

import numpy as np
import pytest

import rlkatas


def test_the_table_is_that_of_taxi_v3(cli):
    """The digest is of all 3,000 rows of gym 0.26.2's Taxi-v3, as CSV."""
    assert hashlib.sha256(cli("table Taxi-v3").out.encode()).hexdigest()[:16] == "a1dadb2f1bfcfb46"


def test_it_starts_with_a_passenger_waiting_away_from_the_destination():
    taxi = rlkatas.make("taxi")
    chances, states = zip(*taxi.starts(), strict=True)
    assert set(chances) == {1 / 300} and len(set(states)) == 300
    assert all(taxi.decode(state)[2] not in (4, taxi.decode(state)[3]) for state in states)


def test_decode_undoes_encode():
    taxi = rlkatas.make("taxi")
    assert [taxi.encode(*taxi.decode(state)) for state in range(500)] == list(range(500))
    assert taxi.decode(328) == (3, 1, 2, 0)


def test_it_can_be_stepped_by_hand_from_a_chosen_state():
    game = rlkatas.Simulator("taxi", max_steps=2)
    assert game.reset(123) == 123
    assert game.step("south") == (223, -1, False, False)
    assert game.step(4) == (223, -10, False, True)
    with pytest.raises(rlkatas.RlkatasError, match="episode is over"):
        game.step(0)
    assert game.reset(0) == 0
    assert len(rlkatas.replay("taxi", start=123).actions) == 11


def test_every_state_is_drawn_differently():
    taxi = rlkatas.make("taxi")
    assert len({taxi.render(state) for state in range(500)}) == 500
    assert taxi.render(123).splitlines()[1:3] == ["| R*:   |   :   : G |", "|   :[ ]|   :   :   |"]


def test_the_random_driver_matches_its_exact_expectation():
    result = rlkatas.evaluate("taxi", "random", episodes=400, max_steps=None)
    steps, penalties = 2479.127, 802.630
    assert result.greedy_return == pytest.approx(21 - steps - 9 * penalties, abs=0.01)
    for sample, mean in ((result.history.steps, steps), (result.history.penalties, penalties)):
        assert abs(sample.mean() - mean) < 4 * sample.std() / np.sqrt(400)
