"""The settings that an agent uses unless it is given others. They follow from the task alone."""

from typing import Annotated

from rlkatas import Range, Task

Gamma = Annotated[float | None, Range(0, 1), "the discount"]


def gamma(task: Task) -> float:
    """The task's own. But with no step cost, only a gamma below 1 favours shorter episodes."""
    if task.gamma < 1 or task.max_step_reward < 0:
        return task.gamma
    return 0.999 if task.deterministic else 0.99


def highest_value(task: Task, gamma: float) -> float:
    """No return is higher. Starting there makes whatever is untried look best."""
    horizon = 1 / (1 - gamma) if gamma < 1 else task.max_steps or task.n_states
    return max(task.max_reward, 0.0) + max(task.max_step_reward, 0.0) * horizon


def epsilon_decay(task: Task) -> float:
    """Exploration lasts for about 200 steps per state and action, and 2,000 episodes at least."""
    episodes = 200 * task.n_states * task.n_actions / max(task.max_steps or 0, 200)
    return 1 / max(2000, episodes)
