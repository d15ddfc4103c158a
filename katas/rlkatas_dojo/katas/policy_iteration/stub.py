Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated
Table = list[list[Outcomes]]  # table[state][action]

TOLERANCE = 1e-10  # values have settled when a sweep moves none by more than this
MARGIN = 1e-6  # an action must be better by more than this to replace another


def evaluate(table: Table, policy: list[int], gamma: float) -> list[float]:
    """Each state's value under the policy."""
    raise NotImplementedError


def improve(table: Table, policy: list[int], values: list[float], gamma: float) -> list[int]:
    """A new policy that is greedy for these values, and keeps an action that is as good as any."""
    raise NotImplementedError


def policy_iteration(table: Table, policy: list[int], gamma: float) -> list[list[int]]:
    """Every policy on the way from this one to a stable one."""
    raise NotImplementedError
