from rlkatas import Agent
from rlkatas_agents.value_learner import ValueLearner
from rlkatas_dojo import Code, Exhibit


def your_update(code: Code) -> type[Agent]:
    class YourUpdate(ValueLearner):
        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            alpha = self.learning_rate.step(state, action)
            code.update(self.q, state, action, reward, next_state, terminated, alpha, self.gamma)

    return YourUpdate


EXHIBIT = Exhibit(about="Your update() learns from every step.", env="taxi", agent=your_update)
