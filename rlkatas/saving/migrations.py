"""Go on training from a file of format 1, which knew no task's gamma."""

import math
from typing import Any

from rlkatas.plugins.recipes import Recipe
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas.tables.table import Table
from rlkatas_registry import parameters_of


def params_of_format_1(saved: dict[str, Any], recipe: Recipe, table: Table) -> dict[str, Any]:
    """Parameters that mean today what the saved ones meant then."""
    params, known = dict(saved), parameters_of(recipe.plugin)
    if 0.9 <= (params.get("epsilon_decay") or 0) < 1 and "epsilon_factor" in known:
        params["epsilon_factor"] = math.exp(-params.pop("epsilon_decay"))
    if table.gamma < 1 and "gamma" in known and not recipe.plugin.planner:
        as_then = Recipe.checked("agent", recipe.name, recipe.plugin, params | recipe.params)
        params["gamma"] = seeded_agent(as_then, table.variant(gamma=1.0), 0).settings().get("gamma")
    return params
