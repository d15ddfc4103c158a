"""SARSA: on-policy TD control (Rummery and Niranjan, 1994; Sutton and Barto, 2018, section 6.4)."""

from rlkatas_agents.value_learner import ValueLearner

UNDECIDED = -1


class Sarsa(ValueLearner):
    """Learns from the action that it really takes next, random or not."""

    compilable = True
    on_policy = True
    next_action = UNDECIDED

    def act(self, state: int) -> int:
        if self.next_action == UNDECIDED:
            return self.exploration.choose(state, self.q[state])
        return self.next_action

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        future = 0.0
        if not terminated:
            self.next_action = self.exploration.choose(next_state, self.q[next_state])
            future = self.q[next_state][self.next_action]
        td_error = reward + self.gamma * future - self.q[state][action]
        self.q[state][action] += self.learning_rate.step(state, action) * td_error

    def end_episode(self) -> None:
        self.next_action = UNDECIDED
