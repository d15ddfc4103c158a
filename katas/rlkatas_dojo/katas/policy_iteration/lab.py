import numpy as np

from rlkatas import Agent, Ints
from rlkatas.planning import proper_policy
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import ListPlanner, floats, require_settling


def your_rounds(code: Code) -> type[Agent]:
    class YourRounds(ListPlanner):
        is_stable = False

        def start_episode(self, episode: int) -> None:
            if episode == 0:  # at gamma 1, a policy that never ends may have no values
                self.adopt(self.legal.enforce(proper_policy(self.table, self.gamma)))
            elif not self.is_stable:
                found = code.improve(self.lists, self.actions.tolist(), self.v.tolist(), self.gamma)
                improved = self.checked_policy(found, "improve")
                self.is_stable = np.array_equal(improved, self.actions)
                if not self.is_stable:
                    self.adopt(improved)

        def adopt(self, policy: Ints) -> None:
            require_settling(self.table.following(policy), self.gamma, "this policy's values")
            values = code.evaluate(self.lists, policy.tolist(), self.gamma)
            self.actions, self.v = policy, floats(values, "evaluate", len(policy))

    return YourRounds


EXHIBIT = Exhibit(
    about="Each episode is one round: your improve() makes the next policy and your evaluate() "
    "values it, until it is stable. The first policy just heads for the goal.",
    env="frozen-lake",
    agent=your_rounds,
    episodes=10,
)
