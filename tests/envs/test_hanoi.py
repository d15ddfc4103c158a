import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlkatas
from rlkatas_envs.hanoi import MOVES, Hanoi


def test_four_disks_behave_as_gym_hanoi_does(cli):
    """The digest is of RobertTLange/gym-hanoi's behaviour, without the goal state's rows."""
    lines = cli("table hanoi -e disks=4 -e step_reward=0 -e illegal_reward=-1").out.splitlines(True)
    assert hashlib.sha256("".join(lines[:-6]).encode()).hexdigest()[:16] == "c5d205f1d1b79e10"


@pytest.mark.parametrize("disks", range(1, 9))
def test_it_obeys_its_mathematics(disks):
    table = rlkatas.build_table("hanoi", {"disks": disks})
    assert table.n_states == 3**disks
    after, states = table.next_state.reshape(-1, 6), np.arange(3**disks)
    for action, (source, target) in enumerate(MOVES):
        moved = (after[:, action] != states) & (after[:, action] != states[-1])
        assert (after[after[moved, action], MOVES.index((target, source))] == states[moved]).all()
    assert len(rlkatas.replay(table).actions) == 2**disks - 1
    assert rlkatas.solve(table).optimal_return == 102 - 2**disks
    assert table.max_steps > 4 * 2**disks


@given(st.lists(st.integers(0, 2), min_size=1, max_size=16), st.integers(0, 5))
def test_a_move_takes_a_top_disk_onto_a_larger_one_or_changes_nothing(pegs, action):
    hanoi, (source, target) = Hanoi(len(pegs)), MOVES[action]
    towers = hanoi.towers(state := hanoi.encode(pegs))
    assert hanoi.decode(state) == tuple(pegs)
    if towers[source] and (not towers[target] or towers[source][-1] < towers[target][-1]):
        towers[target].append(towers[source].pop())
    assert hanoi.towers(hanoi.move(state, action)) == towers


def test_each_reward_has_its_parameter():
    rewards = {"step_reward": -2, "illegal_reward": -7, "goal_reward": 9}
    table = rlkatas.build_table("hanoi", {"disks": 1, **rewards})
    assert [table.row(0, action)[0][1:] for action in range(3)] == [
        (1, -2, False), (2, 9, True), (0, -7, False),
    ]  # fmt: skip
    assert table.penalty[:3].tolist() == [False, False, True]
    assert rlkatas.make("hanoi", step_reward=-3).outcomes(0, 5)[0].reward == -3


def test_noise_replaces_the_action_with_any_of_the_six():
    row = rlkatas.build_table("hanoi", {"disks": 1, "noise": 0.6}).row(0, 0)
    chances = np.bincount([o.next_state for o in row], [o.probability for o in row])
    assert chances == pytest.approx([0.4, 0.5, 0.1])
