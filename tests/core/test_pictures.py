import io
import os
import sys

import numpy as np
import pytest
from PIL import Image

import rlkatas
from rlkatas_envs.hanoi import Hanoi
from support import CORRIDOR, RLKATAS, SMALL_ENVIRONMENTS, posix_only, run


def test_curves_are_labelled_show_the_optimum_and_stay_few_points():
    training = rlkatas.train("hanoi", "q-learning", {"disks": 1}, episodes=50_000, engine="python")
    *_, returns = panels = training.plot().axes
    assert [axes.get_ylabel().split()[0] for axes in panels] == ["steps", "penalties", "return"]
    lines = {line.get_label(): line for line in returns.lines}
    assert list(lines["optimum, 100"].get_ydata()) == [100, 100]
    assert len(lines["mean in training"].get_xdata()) <= 300


def test_a_sweep_draws_a_band_for_each_setting():
    found = rlkatas.sweep("hanoi", "q-learning", {}, {"alpha": [0.5, 1]}, runs=2)
    figure = found.plot()
    assert [len(axes.collections) for axes in figure.axes] == [2, 2, 2]
    assert {text.get_text() for text in figure.legends[0].texts} == {
        "alpha=1",
        "alpha=0.5",
        "optimum, 94",
    }


@pytest.mark.parametrize(
    "name", [*SMALL_ENVIRONMENTS, pytest.param("car-rental", marks=pytest.mark.slow), "corridor"]
)
def test_values_are_drawn_to_a_file(cli, name):
    assert cli(f"solve {name} --plot v.png --plugin", CORRIDOR).status == 0
    assert len(Image.open("v.png").getcolors(1 << 20)) > 100


def test_arrows_point_the_way_that_the_policy_goes():
    solution = rlkatas.solve("cliff-walking")
    [arrows] = solution.plot().axes[0].collections
    by_cell = {
        (y, x): (v, u) for x, y, u, v in zip(arrows.X, arrows.Y, arrows.U, arrows.V, strict=True)
    }
    assert (by_cell[3, 0], by_cell[2, 5], by_cell[2, 11]) == ((-1, 0), (0, 1), (1, 0))


@pytest.mark.parametrize("disks", [1, 2, 5])
def test_in_the_triangle_states_one_move_apart_are_neighbours(disks):
    hanoi = Hanoi(disks)
    points = np.array([hanoi.place(state)[:2] for state in range(3**disks)])
    moves = [(s, t) for s in range(3**disks) for a in range(6) if (t := hanoi.move(s, a)) != s]
    assert np.linalg.norm(np.diff(points[moves], axis=1), axis=2) == pytest.approx(
        1 / (2**disks - 1)
    )


def test_a_replay_becomes_a_gif_with_a_frame_per_step(cli):
    assert cli("replay taxi --start 0 --out ride.gif --json").json["states"] == [0, 16, 0]
    assert Image.open("ride.gif").n_frames == 3


def test_a_plugin_with_no_drawing_code_gets_curves_and_a_text_replay(cli, here):
    cli("train corridor greedy --save a.npz --plot c.svg --plugin", CORRIDOR)
    shown = cli("replay corridor --load a.npz --plugin", CORRIDOR).out
    assert "state 3\nstep 3: right, reward -1, total -3" in shown
    assert (here / "c.svg").read_text().startswith("<?xml")


def test_a_replay_of_a_policy_that_loops_ends():
    assert "loop for ever" in str(rlkatas.replay("cliff-walking", [0] * 48))


def test_play_shows_the_score_beside_the_optimum(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("what 0>1 5 1 3"))
    shown = cli("play hanoi -e disks=2").out
    assert "'what' is not one of the keys" in shown
    assert "4 steps with a return of 97. The optimum from that start is 98." in shown
    assert rlkatas.play("taxi", start=123, keys=["\x1b[B", "q", "up"]).states == [123, 223]


@posix_only
def test_progress_appears_on_a_terminal_and_stays_out_of_pipes():
    import pty
    import subprocess

    line = ["sweep", "hanoi", "q-learning", "--runs", "3"]
    ours, theirs = pty.openpty()
    subprocess.run(
        [*RLKATAS, *line], stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    )
    assert b"3 of 3 runs" in os.read(ours, 1 << 16)
    os.close(ours), os.close(theirs)
    piped = run(*line)
    assert piped.stderr == "" and "\x1b" not in piped.stdout
