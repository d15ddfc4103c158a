"""Every default of the built-in agents, in one place. They follow from the task alone."""

from rlkatas import Task


def gamma(task: Task) -> float:
    """The task's own. But where free steps can go on for ever, only a gamma below 1 ends them."""
    if task.gamma < 1 or task.max_step_reward < 0 or not task.can_loop:
        return task.gamma
    return 0.999 if task.deterministic else 0.99


def initial_q(task: Task, gamma: float) -> float:
    """Optimistic initial values: no return is higher, so whatever is untried looks best."""
    horizon = 1 / (1 - gamma) if gamma < 1 else task.max_steps or task.n_states
    return max(task.max_reward, 0.0) + max(task.max_step_reward, 0.0) * horizon


def keeps_overestimates(task: Task, gamma: float) -> bool:
    """With no discount and no step cost, nothing wears down a value that luck has raised.

    Values then start at 0, and rise by small steps.
    """
    return gamma == 1 and not (task.deterministic or task.can_loop or task.max_step_reward < 0)


CAUTIOUS_RATE = 0.02, 500.0  # alpha and its half-life, where overestimates last


def epsilon(is_optimistic: bool, on_policy: bool) -> tuple[float, float | None]:
    """Its first value, and the floor to which it decays."""
    if is_optimistic:  # on a deterministic task, optimism is exploration enough
        return 0.0, None
    return (0.3 if on_policy else 1.0), 0.1


def epsilon_decay(task: Task) -> float:
    """Exploration lasts for about 200 steps per state and action, and 2,000 episodes at least."""
    episodes = 200 * task.n_states * task.n_actions / max(task.max_steps or 0, 200)
    return 1 / max(2000, episodes)


ALPHA = 1.0
"""Right where targets have no noise. Where they have, it falls, to average the noise away."""

ALPHA_HALF_LIFE = 20.0
MONTE_CARLO_HALF_LIFE = 10.0  # returns do not depend on earlier estimates, so they age less
DOUBLE_Q_HALF_LIFE = 100.0  # each table gets half the updates, and learns from the other's errors


def known_after(task: Task) -> int:
    """The tries of an action after which R-max trusts its model of it."""
    return 1 if task.deterministic else 200


def reward_scale(task: Task) -> float:
    """The size of the rewards that are worth seeking. Penalties are often far larger."""
    return max(abs(task.max_reward), task.reward_noise) or abs(task.min_reward) or 1.0


def temperature(task: Task) -> float:
    """An action that is worse by a twentieth of the reward scale is e times less likely."""
    return reward_scale(task) / 20


def ucb_c(task: Task) -> float:
    """A first try's bonus is about one reward."""
    return reward_scale(task)


TD_LAMBDA = 0.0
SARSA_LAMBDA = 0.5
N_STEPS = 4


def longest_trajectory(task: Task) -> int:
    """The most steps that a Monte Carlo method holds before it learns from them."""
    return min(task.max_steps or 1000, 100_000)


def theta(task: Task) -> float:
    """Prioritized sweeping does not pass on changes that are this small."""
    return 1e-4 * reward_scale(task)


BETA = 5.0
"""MBIE's bonus. With much less, an action that began unluckily may never be tried again."""


def backups_per_step(task: Task) -> int:
    """The most outcomes that MBIE's sweeps back up per step. Bonuses that shift need more."""
    return 3 if task.deterministic else 16


def highest_plausible_value(task: Task, gamma: float) -> float:
    """With noisy rewards it is above the best mean, so that one unlucky try is not the last."""
    return initial_q(task, gamma) + 6 * task.reward_noise


def policy_alpha(task: Task) -> float:
    """Preferences move by alpha times a reward, so alpha is in inverse proportion to rewards."""
    return 0.1 / (max(task.max_reward, -task.min_reward, task.reward_noise) or 1.0)


REINFORCE_CAUTION = 0.1  # whole returns are far noisier than TD errors
VALUE_ALPHA = 0.1
