"""Expected SARSA (van Seijen and others, 2009; Sutton and Barto, 2018, section 6.6)."""

from rlkatas import Floats
from rlkatas_agents.value_learner import ValueLearner


class ExpectedSarsa(ValueLearner):
    """Learns from the mean over the actions that it may take next."""

    compilable = runs_on_lists = True
    on_policy = True

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        future = 0.0 if terminated else self.expected(self.q[next_state])
        error = reward + self.gamma * future - self.q[state][action]
        self.q[state][action] += self.learning_rate(state, action) * error

    def expected(self, values: Floats) -> float:
        """The mean value of an epsilon-greedy choice."""
        total = 0.0
        for value in values:  # sum() rounds differently from one Python to the next
            total += value
        return float((1 - self.epsilon) * max(values) + self.epsilon * total / len(values))
