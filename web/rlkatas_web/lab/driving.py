"""A person takes the actions, and is told what each one cost."""

from typing import Any

from rlkatas import Simulator, Table
from rlkatas.base.wording import count, number
from rlkatas.solver.optimal import optimum
from rlkatas.solver.scores import best_policy, optimal_value
from rlkatas_web.lab.comparison import losses
from rlkatas_web.lab.world import scene_of


class Drive:
    def __init__(self, table: Table, seed: int) -> None:
        self._table = table
        self._game = Simulator(table.rules, max_steps=table.max_steps, seed=seed)

    def restart(self) -> dict[str, Any]:
        self._start, self._earned, self._lost = self._game.reset(), 0.0, 0
        return self._report("")

    def take(self, action: int) -> dict[str, Any]:
        table, game, state = self._table, self._game, self._game.state
        if game.over:
            return self._report("The episode is over.")
        if not table.is_legal(state, action):
            return self._report(f"{table.actions[action]} is not legal here.")
        step = game.step(action)
        self._earned += table.gamma ** (game.steps - 1) * step.reward
        remark = f"{table.actions[action]}: reward {number(step.reward, 3)}."
        if loss := losses(table)[state, action]:
            self._lost += 1
            better = table.actions[best_policy(table)[state]]
            remark += f" {better} was better, by {number(loss, 3)} in value."
        elif optimal_value(table) is not None:
            remark += " No action had a higher value."
        if game.over:
            remark += " The step limit ended it." if step.truncated else " The episode is over."
        return self._report(remark, was_wrong=bool(loss))

    def _report(self, remark: str, was_wrong: bool = False) -> dict[str, Any]:
        table, game = self._table, self._game
        discounted = f" at gamma {number(table.gamma)}" * (table.gamma < 1)
        summary = f"After {count(game.steps, 'step')}, your return is {number(self._earned, 3)}"
        summary += discounted
        if optimal_value(table) is not None:
            best = number(optimum(table, table.gamma).values[self._start], 3)
            how = " on average" * table.is_stochastic + " with no step limit" * bool(
                table.max_steps
            )
            summary += f", with {count(self._lost, 'wrong action')}."
            summary += f" From your start, the best play earns {best}{how}"
        legal = [not game.over and table.is_legal(game.state, a) for a in range(table.n_actions)]
        return {
            "scene": scene_of(table, game.state),
            "legal": legal,
            "is_over": bool(game.over),
            "was_wrong": was_wrong,
            "remark": remark,
            "summary": f"{summary}.",
        }
