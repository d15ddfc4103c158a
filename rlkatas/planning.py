"""The parts of dynamic programming, for agents that plan. docs/contracts.md describes them."""

from rlkatas.solver.graph import reachable
from rlkatas.solver.improvement import evaluate, rounding
from rlkatas.solver.optimal import optimise
from rlkatas.solver.proper import proper_policy, without_endless_gains
from rlkatas.solver.scores import stand_in_gammas
from rlkatas.solver.ties import greedy_policy

__all__ = [
    "evaluate",
    "greedy_policy",
    "optimise",
    "proper_policy",
    "reachable",
    "rounding",
    "stand_in_gammas",
    "without_endless_gains",
]
