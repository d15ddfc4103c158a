"""Agents as people write them first, with no thought for a compiler."""

import math

import numpy as np

from rlkatas import Agent
from rlkatas_agents.q_learning import QLearning


class Tutorial(Agent):
    compilable = True

    def __init__(self, task, rng):
        self.rng, self.n_actions = rng, task.n_actions
        self.q = np.zeros((task.n_states, task.n_actions))
        self.alpha, self.gamma, self.epsilon = 0.1, 0.9, 1.0

    def act(self, state):
        if self.rng.random() < self.epsilon:
            return self.rng.integers(self.n_actions)
        return self.rng.choice(np.flatnonzero(self.q[state] == self.q[state].max()))

    def learn(self, state, action, reward, next_state, terminated):
        target = reward + self.gamma * np.max(self.q[next_state]) * (not terminated)
        self.q[state, action] += self.alpha * (target - self.q[state, action])

    def end_episode(self):
        self.epsilon = max(0.05, self.epsilon * 0.99)

    def policy(self):
        return np.argmax(self.q, axis=1)


class Boltzmann(Tutorial):
    compilable = True

    def probabilities(self, state):
        weights = np.exp(self.q[state] - self.q[state].max())
        return weights / weights.sum()

    def act(self, state):
        return self.rng.choice(self.n_actions, p=self.probabilities(state))

    def learn(self, state, action, reward, next_state, terminated):
        future = 0 if terminated else self.probabilities(next_state) @ self.q[next_state]
        self.q[state, action] += self.alpha * (reward + self.gamma * future - self.q[state, action])


class Traces(Tutorial):
    compilable = True

    def __init__(self, task, rng):
        super().__init__(task, rng)
        self.z = np.zeros_like(self.q)

    def start_episode(self, episode):
        self.z = np.zeros_like(self.q)

    def learn(self, state, action, reward, next_state, terminated):
        delta = reward + (0 if terminated else self.gamma * self.q[next_state].max())
        self.z[state, action] = 1
        self.q += self.alpha * (delta - self.q[state, action]) * self.z
        self.z *= self.gamma * 0.8


class Sarsa(Tutorial):
    compilable = True

    def __init__(self, task, rng):
        super().__init__(task, rng)
        self.next_action = None

    def act(self, state):
        return super().act(state) if self.next_action is None else self.next_action

    def learn(self, state, action, reward, next_state, terminated):
        next_action = self.next_action = super().act(next_state)
        target = reward + self.gamma * self.q[next_state, next_action] * (1 - terminated)
        self.q[state, action] += self.alpha * (target - self.q[state, action])

    def end_episode(self):
        super().end_episode()
        self.next_action = None


class Memory:
    def __init__(self, size):
        self.steps, self.count = np.zeros((size, 5)), 0

    def add(self, state, action, reward, next_state, terminated):
        self.steps[self.count % len(self.steps)] = state, action, reward, next_state, terminated
        self.count += 1

    @property
    def size(self):
        return min(self.count, len(self.steps))


class Replay(Tutorial):
    compilable = True

    def __init__(self, task, rng):
        super().__init__(task, rng)
        self.memory = Memory(100)

    def learn(self, state, action, reward, next_state, terminated):
        self.memory.add(state, action, reward, next_state, terminated)
        for _ in range(3):
            s, a, r, s2, done = self.memory.steps[self.rng.integers(0, self.memory.size)]
            Tutorial.learn(self, int(s), int(a), r, int(s2), bool(done))


class Ucb(Tutorial):
    compilable = True

    def __init__(self, task, rng):
        super().__init__(task, rng)
        self.n, self.t = np.zeros(self.q.shape, int), 0

    @staticmethod
    def bonus(t, n):
        return 2 * np.sqrt(math.log(t) / (n + 1))

    def act(self, state):
        self.t += 1
        action = int(np.argmax(self.q[state] + self.bonus(self.t, self.n[state])))
        self.n[state, action] += 1
        self.alpha = 1 / self.n[state, action] ** 0.7
        return action


class Shaped(QLearning):
    compilable = True

    def learn(self, state, action, reward, next_state, terminated):
        super().learn(state, action, reward - 0.1 * (state == next_state), next_state, terminated)


class Decaying(Tutorial):
    compilable = True

    def start_episode(self, episode):
        self.alpha, self.gamma = 0.9995**episode, 1 - (episode // 5 + 2) ** -1


class InLists(Tutorial):
    compilable = True

    def __init__(self, task, rng):
        super().__init__(task, rng)
        self.trajectory = []

    def learn(self, state, action, reward, next_state, terminated):
        self.trajectory.append((state, action, reward))


class InDicts(Tutorial):
    compilable = True

    def __init__(self, task, rng):
        super().__init__(task, rng)
        self.model = {}

    def learn(self, state, action, reward, next_state, terminated):
        self.model[state, action] = reward, next_state
