"""A step, and the end of a run, in words."""

from dataclasses import asdict
from typing import Any

import numpy as np

from rlkatas import Table, Training
from rlkatas.base.wording import count, number
from rlkatas_web.lab.comparison import Comparison
from rlkatas_web.lab.substitution import in_numbers
from rlkatas_web.lab.working import Working

CHANGES_SHOWN, MISTAKES_SHOWN = 3, 3


def step_in_words(
    table: Table, working: Working, before: Comparison, after: Comparison
) -> dict[str, Any]:
    state, action, reward, next_state, terminated = working.transition
    return {
        "state": table.describe(int(state)),
        "action": str(table.actions[action]),
        "reward": number(float(reward), 3),
        "next_state": table.describe(int(next_state)),
        "terminated": bool(terminated),
        "lines": [asdict(line) for line in working.lines],
        "is_cut": working.is_cut,
        "changes": _changes(table, before, after),
    }


def _changes(table: Table, before: Comparison, after: Comparison) -> list[str]:
    has_q = before.q is not None and after.q is not None
    old, new = (before.q, after.q) if has_q else (before.values, after.values)
    if old is None or new is None:
        return []
    places = np.argwhere((old != new) & ~(np.isnan(old) & np.isnan(new))).tolist()
    lines = []
    for place in places[:CHANGES_SHOWN]:
        state = table.states[place[0]]
        name = f"Q({state}, {table.actions[place[1]]})" if has_q else f"V({state})"
        lines.append(f"{name} went from {in_numbers(old[*place])} to {in_numbers(new[*place])}.")
    if (others := len(places) - CHANGES_SHOWN) > 0:
        lines.append(f"{count(others, 'more estimate')} changed.")
    return lines or ["No estimate changed."]


def ending_of(training: Training) -> dict[str, Any]:
    """The verdict on a run that has stopped, in the terminal's words."""
    predicts = training.agent.predicts
    mistakes = [] if predicts else training.mistakes[:MISTAKES_SHOWN]
    return {
        "stopped": training.stop_in_words(),
        "optimal": None if predicts else bool(training.optimal),
        "score": "\n".join(training.estimates_in_words())
        if predicts
        else _for_the_lab(str(training.score)),
        "mistakes": [str(mistake) for mistake in mistakes],
        "causes": training.causes,
        "advice": [] if predicts else list(map(_for_the_lab, training.advice)),
    }


def _for_the_lab(advice: str) -> str:
    """The terminal's options are fields here."""
    return advice.replace("--max-steps", "max_steps").replace("--gamma", "gamma (under Run)")
