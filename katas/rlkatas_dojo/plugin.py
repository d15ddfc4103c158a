"""Offer the built-in katas, the `dojo` commands, and the template for `rlkatas new kata`."""

from collections.abc import Callable
from pathlib import Path

from rlkatas import Exercise, hookimpl
from rlkatas_dojo.kata import Kata

HERE = Path(__file__).parent
# In order, each with its time limit in seconds.
KATAS = {
    "encode-state": 3,
    "taxi-rules": 3,
    "hanoi-rules": 3,
    "episode-loop": 3,
    "epsilon-greedy": 3,
    "q-learning": 3,
    "epsilon-decay": 3,
    "tuning": 15,
    "sarsa-cliff": 4,
    "value-iteration": 8,
    "seven-disks": 30,
    "any-disks": 20,
    "ship-a-plugin": 20,
    "returns": 3,
    "bandit": 4,
    "policy-evaluation": 4,
    "policy-iteration": 4,
    "monte-carlo": 3,
    "td-prediction": 3,
    "train-and-evaluate": 5,
    "double-q": 5,
    "n-step": 5,
    "dyna": 5,
    "traces": 5,
    "reinforce": 5,
    "find-the-bug": 5,
}
OPEN_ENDED = ("any-disks", "ship-a-plugin")
NEED_PROCESSES = ("tuning",)


@hookimpl
def rlkatas_katas() -> dict[str, Exercise]:
    folders = {name: HERE / "katas" / name.replace("-", "_") for name in KATAS}
    return {
        name: Kata(folder, KATAS[name], name in OPEN_ENDED, name in NEED_PROCESSES)
        for name, folder in folders.items()
    }


@hookimpl
def rlkatas_commands() -> dict[str, Callable[..., object]]:
    from rlkatas_dojo.commands import dojo

    return {"dojo": dojo}


@hookimpl
def rlkatas_templates() -> dict[str, Path]:
    return {"kata": HERE / "template"}
