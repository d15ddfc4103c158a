"""Q-learning: off-policy TD control (Watkins, 1989; Sutton and Barto, 2018, section 6.5).

A temporal-difference (TD) method moves each estimate towards a target that is made from the next
reward and the next estimate. The TD error is the target less the estimate.
"""

from rlkatas_agents.value_learner import ValueLearner


class QLearning(ValueLearner):
    """Learns from the best next action, whichever one it goes on to take."""

    compilable = True

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        future = 0.0 if terminated else max(self.q[next_state])
        td_error = reward + self.gamma * future - self.q[state][action]
        self.q[state][action] += self.learning_rate.step(state, action) * td_error
