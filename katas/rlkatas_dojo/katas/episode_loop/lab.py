from rlkatas import Agent
from rlkatas_agents.td import Td
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import index


def your_driver(code: Code) -> type[Agent]:
    class YourDriver(Td):
        def act(self, state: int) -> int:
            count = self.legal.count(state)
            choice = index(code.random_action(count, self.rng), "random_action", count)
            return self.legal.nth(state, choice)

    return YourDriver


EXHIBIT = Exhibit(
    about="Your random_action() picks every action. The kit estimates what each state is worth "
    "with you driving, beside its exact value when all actions are equally likely.",
    env="gridworld",
    agent=your_driver,
    episodes=3000,
)
