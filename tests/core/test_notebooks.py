"""Results as tables, for notebooks."""

from html import escape

import numpy as np
import pytest

import rlkatas

SWEEP = {"agent_params": {"alpha": [0.1, 0.5]}, "episodes": 20, "runs": 3}


def test_results_display_as_tables():
    wrong = rlkatas.evaluate("hanoi", np.zeros(27, int), episodes=1)
    for result in (wrong, wrong.mistakes):
        assert f"<td>{escape(wrong.mistakes[0].better)}</td>" in result._repr_html_()
    assert "<td>alpha=0.5</td>" in rlkatas.sweep("hanoi", "sarsa", **SWEEP)._repr_html_()
    assert "<td>27</td>" in rlkatas.solve("hanoi")._repr_html_()


def test_names_stay_text():
    named = {"<b>": {"<i>": [(1, "<b>", 0, True)], "<u>": [(1, "<b>", 1, True)]}}
    page = rlkatas.evaluate(named, [0], episodes=1)._repr_html_()
    assert "&lt;u&gt;" in page
    assert not any(tag in page for tag in ("<b>", "<i>", "<u>"))


def test_results_become_data_frames():
    pytest.importorskip("pandas")
    trained = rlkatas.train("hanoi", "q-learning", episodes=2)
    assert trained.history.to_frame()["return"].tolist() == trained.history.returns.tolist()
    assert trained.mistakes.to_frame()["state"].tolist() == trained.mistakes.states.tolist() != []
    runs = rlkatas.sweep("hanoi", "sarsa", **SWEEP).to_frame()
    assert runs.groupby("alpha")["seed"].nunique().to_dict() == {0.1: 3, 0.5: 3}
    solved = rlkatas.solve("hanoi")
    assert solved.to_frame()["value"].tolist() == solved.values.tolist()
