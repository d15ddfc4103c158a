"""Expected SARSA (van Seijen and others, 2009; Sutton and Barto, 2018, section 6.6)."""

from rlkatas_agents.value_learner import ValueLearner


class ExpectedSarsa(ValueLearner):
    """Learns from the mean value of the actions that it may take next."""

    compilable = True
    on_policy = True

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        future = 0.0 if terminated else self.exploration.expected(next_state, self.q[next_state])
        td_error = reward + self.gamma * future - self.q[state][action]
        self.q[state][action] += self.learning_rate.step(state, action) * td_error
