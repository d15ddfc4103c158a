import numpy as np
from numpy.typing import NDArray

from rlkatas import Simulator

Table = NDArray[np.float64]
Rng = np.random.Generator


def worst_entry(q: Table, expected: Table) -> tuple[int, int]:
    """The state and action at which the two tables are furthest apart."""
    return divmod(int(abs(q - expected).argmax()), len(q[0]))


def lake_walker(
    env: Simulator, episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Table:
    """Task 2: the table stays at zero."""
    q = np.full((env.n_states, env.n_actions), 0.0)
    for _ in range(episodes):
        state, done = env.reset(), False
        while not done:
            if rng.random() < epsilon:
                action = int(rng.integers(env.n_actions))
            else:
                action = int(rng.choice(np.flatnonzero(q[state] == q[state].max())))
            next_state, reward, terminated, truncated = env.step(action)
            target = reward if terminated else reward + gamma * q[next_state].max()
            q[state, action] = (1 - alpha) * q[state, action] + alpha * target
            state, done = next_state, terminated or truncated
    return q


def trail_finder(
    env: Simulator, episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Table:
    """Task 3: it knows the way, and keeps falling in."""
    q = np.zeros((env.n_states, env.n_actions))
    for _ in range(episodes):
        state = env.reset()
        while True:
            choices = np.arange(env.n_actions)
            if rng.random() >= epsilon:
                choices = choices[q[state] == max(q[state])]
            action = int(choices[rng.integers(len(choices))])
            step = env.step(action)
            future = max(q[step.state]) * (not step.terminated)
            q[state, action] += alpha * (step.reward + gamma * future - q[state, action])
            if step.terminated or step.truncated:
                break
            state = step.state
    return q


def maze_runner(
    env: Simulator, episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Table:
    """Task 4: it hardly leaves the start."""
    q = np.zeros((env.n_states, env.n_actions))
    for _ in range(episodes):
        state, terminated, truncated = env.reset(), False, False
        while not (terminated or truncated):
            row = q[state]
            greedy = rng.choice(np.flatnonzero(row == row.max()))
            action = int(greedy if epsilon <= rng.random() else rng.integers(len(row)))
            state, reward, terminated, truncated = env.step(action)
            td_error = reward - row[action]
            if not terminated:
                td_error += gamma * q[state].max()
            row[action] += alpha * td_error
    return q


def courier(
    env: Simulator, episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Table:
    """Task 5: its values are more than a round can pay."""
    q = np.zeros((env.n_states, env.n_actions))
    for _ in range(episodes):
        here, done = env.reset(), False
        while not done:
            explores = rng.random() < epsilon
            options = np.flatnonzero(explores | (q[here] == q[here].max()))
            move = int(options[rng.integers(len(options))])
            there, pay, terminated, truncated = env.step(move)
            onward = 0.0 if terminated else q[there].max()
            q[here, move] += alpha * (pay + gamma * onward - q[here, move])
            here, done = there, terminated or truncated
    return q


def patroller(
    env: Simulator, episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> Table:
    """Task 6: its values are too low."""
    q = np.zeros((env.n_states, env.n_actions))
    for _ in range(episodes):
        state, done = env.reset(), False
        while not done:
            order = rng.permutation(env.n_actions)
            action = int(order[0 if rng.random() < epsilon else q[state, order].argmax()])
            next_state, reward, terminated, truncated = env.step(action)
            done = terminated or truncated
            target = reward + gamma * (1 - terminated) * q[next_state].max()
            q[state, action] -= alpha * (q[state, action] - target)
            state = next_state
    return q
