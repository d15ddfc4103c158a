"""Explain how the simulator differs from Gymnasium, to a learner who has met that first."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rlkatas_dojo import Pitfall, Wrong, items

RESET = (
    "Gymnasium's reset() returns the pair (state, info). Here it returns the state alone: "
    "state = env.reset()."
)
STEP = (
    "Gymnasium's step() returns five values, the last of them info. Here there are four: "
    "next_state, reward, terminated, truncated = env.step(action)."
)
OLD_STEP = (
    "The four values are not the old Gym's (state, reward, done, info). The third is `terminated` "
    "and the fourth is `truncated`, and either ends the episode."
)
ATTRIBUTES = {
    "action_space": "Gymnasium has env.action_space. Here env.n_actions is the number of actions, "
    "and the actions count from 0.",
    "observation_space": "Gymnasium has env.observation_space. Here env.n_states is the number of "
    "states.",
    "seed": "The old Gym had env.seed(). Here a seed goes to env.reset(seed=...).",
    "close": "Gymnasium has env.close(). Here there is nothing to close.",
}

RESET_PAIR = Pitfall(
    "gymnasium-reset",
    "You take apart what reset() returns, as you would in Gymnasium. Here it is just the state.",
    "env.reset(),",
    "env.reset()[0],",
)
FIVE_VALUES = Pitfall(
    "gymnasium-step",
    "You unpack five values from step(), as you would in Gymnasium. Leave out the last, `info`.",
    "truncated = env.step",
    "truncated, info = env.step",
)


@contextmanager
def explaining_gymnasium(
    reset: Pitfall, step: Pitfall, space: Pitfall | None = None
) -> Iterator[None]:
    """Add the difference to the message of a crash that a Gymnasium habit caused.

    The arguments are the kata's pitfalls for each habit.
    """
    try:
        yield
    except (AttributeError, TypeError, ValueError, IndexError) as error:
        if difference := _difference(error):
            error.add_note(difference)
            pitfalls = {RESET: reset, STEP: step, ATTRIBUTES["action_space"]: space}
            vars(error)["pitfall"] = pitfalls.get(difference)
        raise


def _difference(error: Exception) -> str | None:
    line, text = traceback.extract_tb(error.__traceback__)[-1].line or "", str(error)
    if isinstance(error, AttributeError):
        return ATTRIBUTES.get(error.name or "") if hasattr(error.obj, "n_actions") else None
    if ".reset(" in line and ("non-iterable int" in text or "not subscriptable" in text):
        return RESET
    return STEP if "expected 5, got 4" in text else None


def three_values(returned: Any) -> list[Any]:
    """What a learner's own step() returns in the katas about rules."""
    if isinstance(returned, tuple | list) and len(returned) in (4, 5):
        raise Wrong(
            f"step() must return 3 values, but it returns {len(returned)}. Gymnasium's step() adds "
            "`truncated` and `info`. These rules do not count steps, so they give only what comes "
            "next, the reward and `terminated`."
        )
    return items(returned, "What step() returns", 3)
