"""Q-learning (Watkins, 1989; Sutton and Barto, 2018, section 6.5)."""

from rlkatas_agents.value_learner import ValueLearner


class QLearning(ValueLearner):
    """Learns from the best next action, whichever one it goes on to take."""

    compilable = runs_on_lists = True

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        future = 0.0 if terminated else max(self.q[next_state])
        error = reward + self.gamma * future - self.q[state][action]
        self.q[state][action] += self.learning_rate(state, action) * error
