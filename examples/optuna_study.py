"""Let Optuna look for the settings with which Q-learning drives best after 400 episodes."""

from statistics import mean

import optuna

import rlkatas

TAXI = rlkatas.build_table("taxi")  # built once, so that its optimum is solved once


def objective(trial: optuna.Trial) -> float:
    """The exact score has no sampling noise, so a few seeds are enough."""
    settings = {
        "alpha": trial.suggest_float("alpha", 0.05, 1),
        "gamma": trial.suggest_float("gamma", 0.5, 1),
        "epsilon": trial.suggest_float("epsilon", 0, 0.6),
        "initial_q": 0,
    }
    runs = (rlkatas.train(TAXI, "q-learning", {}, settings, episodes=400, seed=s) for s in range(3))
    return mean(run.score.earned for run in runs)


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(objective, n_trials=25)
    print(
        f"The first trial scored {study.trials[0].value:.1f}, and the best {study.best_value:.1f}:"
    )
    print(", ".join(f"{name} {value:.2f}" for name, value in study.best_params.items()))
