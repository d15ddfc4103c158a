from rlkatas import Agent, Floats, Step
from rlkatas_agents.sarsa import Sarsa
from rlkatas_dojo import Code, Exhibit, Wrong


class OneStep:
    """A step that really happened, as a simulator whose episode is over after it."""

    def __init__(self, q: Floats, state: int, action: int, result: Step, next_action: int) -> None:
        self.n_states, self.n_actions = q.shape
        self.state, self.action, self.result, self.next_action = state, action, result, next_action
        self.over = False

    def reset(self) -> int:
        return self.state

    def choose(self, state: int) -> int:
        if state != self.state:
            raise Wrong(f"The state is {self.state}, but choose() got {state}.")
        return self.next_action if self.over else self.action

    def step(self, action: int) -> Step:
        if self.over:
            raise Wrong(f"You called env.step() again after {self.result}.")
        if action != self.action:
            raise Wrong(f"You took the action {action}, but choose() gave {self.action}.")
        self.state, self.over = self.result.state, True
        return self.result


def your_sarsa(code: Code) -> type[Agent]:
    class YourSarsa(Sarsa):
        """The runner owns the loop, so the learner's gets each step as an episode cut short."""

        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            self.next_action = self.exploration.choose(next_state, self.q[next_state])
            result = Step(int(next_state), float(reward), bool(terminated), not terminated)
            env = OneStep(self.q, int(state), action, result, self.next_action)
            alpha = self.learning_rate.step(state, action)
            code.sarsa_episode(env, self.q, env.choose, alpha, self.gamma)

    return YourSarsa


EXHIBIT = Exhibit(
    about="Your sarsa_episode() learns from every step, which it gets as an episode of one step. "
    "SARSA allows for its own random actions, so its values lie below the optimal ones until "
    "epsilon is 0.",
    env="cliff-walking",
    agent=your_sarsa,
    agent_params={"epsilon": 0.1, "alpha": 0.5, "alpha_half_life": 100},
    episodes=2000,
)
