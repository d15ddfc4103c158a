from rlkatas import Environment
from rlkatas_dojo import Code, Exhibit, Wrong, show


def your_game(code: Code) -> type[Environment]:
    offers = code.rlkatas_environments()
    game = next(iter(offers.values()), None) if isinstance(offers, dict) else None
    if not (isinstance(game, type) and issubclass(game, Environment)):
        raise Wrong(
            "rlkatas_environments() must return a dict from a name to a subclass of Environment, "
            f"not {show(offers)}."
        )
    return game


EXHIBIT = Exhibit(
    about="The first game that your rlkatas_environments() offers is the environment. The kit's "
    "Q-learning plays it, and the exact values come from your outcomes().",
    env=your_game,
    agent="q-learning",
)
