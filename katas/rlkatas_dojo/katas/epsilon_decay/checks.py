from itertools import product
from math import exp
from typing import Any

import rlkatas
from rlkatas_dojo import Code, Pitfall, Wrong, agree, expect, real, task
from rlkatas_dojo.katas.epsilon_decay.lab import your_schedule

WRONG_SIGN = Pitfall(
    "decay-with-the-wrong-sign",
    "Epsilon grows, and soon passes 1. The exponent needs a minus sign: exp(-decay x episode).",
    "-decay",
    "decay",
)
FLOOR_ON_TOP = Pitfall(
    "floor-added-on-top",
    "You add the floor to the whole of start, so epsilon begins too high. Only the gap, start - "
    "floor, decays.",
    "(start - floor) * math",
    "start * math",
)
DECAYS_TO_ZERO = Pitfall(
    "decays-toward-0",
    "Your curve heads for 0, not for the floor. Decay the gap, start - floor, and add the floor.",
    "floor + (start - floor) * math",
    "start * math",
)
MIN_FOR_MAX = Pitfall(
    "min-as-the-floor",
    "min(floor, ...) makes the floor a ceiling: epsilon starts at it and falls below it. To keep a "
    "number from getting too small, use max.",
    "max(floor",
    "min(floor",
)
NO_FLOOR = Pitfall(
    "falls-through-the-floor",
    "The line goes on below the floor. After `length` episodes it must stay there.",
    "max(floor, ",
    "(",
)
PER_STEP = Pitfall(
    "decays-per-step",
    "Epsilon falls with every action, so it would be gone within the first few episodes. Only "
    "end_episode() should move it on.",
    "        return exponential(self.episode,",
    "        self.episode += 1\n        return exponential(self.episode - 1,",
)
STUCK = Pitfall(
    "never-decays",
    "Epsilon is still at its start. end_episode() has to change something that epsilon() reads.",
    "self.episode += 1",
    "pass",
)
OTHER_FACTOR = Pitfall(
    "factor-is-1-minus-decay",
    "You shrink the gap by (1 - decay) each episode. That is close, but the factor is exp(-decay).",
    "math.exp(-decay * episode)",
    "(1 - decay) ** episode",
)
FROM_ONE = Pitfall(
    "episodes-count-from-1",
    "Your schedule is one episode ahead. The first episode is number 0, and has epsilon `start`.",
    "self.episode = 0",
    "self.episode = 1",
)
CLIPPED = Pitfall(
    "clips-at-the-floor",
    "Your curve heads for 0, and is cut off at the floor. Decay only the gap, start - floor, and "
    "add the floor: then nothing needs cutting off.",
    "floor + (start - floor) * math.exp(-decay * episode)",
    "max(floor, start * math.exp(-decay * episode))",
)
TOO_STEEP = Pitfall(
    "line-too-steep",
    "Your line falls by more than the gap, so it reaches the floor early. In `length` episodes it "
    "should fall by start - floor.",
    "(start - floor) * episode / length",
    "start * episode / length",
)
SHARED = Pitfall(
    "schedules-share-a-counter",
    "A new schedule goes on from where another has got to, so they share their count. Keep it on "
    "`self`, and set it in __init__.",
    "        self.episode = 0\n",
    "        pass\n\n    count = [0]\n"
    "    episode = property(lambda s: s.count[0], lambda s, n: s.count.__setitem__(0, n))\n",
)
COMPOUNDS = Pitfall(
    "decays-twice",
    "The decay is applied twice: you store the decayed epsilon as the start, and also count the "
    "episodes. Do one or the other.",
    "self.episode += 1",
    "self.episode += 1\n        self.start = self.epsilon()",
)
SHADOWED = Pitfall(
    "attribute-hides-the-method",
    "`self.epsilon = ...` puts a number in the place of the method epsilon(). Give the number "
    "another name.",
    "self.episode = 0",
    "self.episode, self.epsilon = 0, start",
)

RANGES = ((1.0, 0.1), (0.6, 0.02), (0.35, 0.0), (0.2, 0.2))
EPISODES = (50, 0, 1, 7, 199, 200, 201, 3000)


def check(code: Code) -> None:
    with task(1):
        for (start, floor), decay, episode in product(RANGES, (0.01, 0.003, 0.0, 0.2), EPISODES):
            found = real(code.exponential(episode, start, floor, decay), code.last_call)
            gap, kept = start - floor, exp(-decay * episode)
            if agree(found, floor + gap * kept):
                continue
            call = code.last_call
            suspects = {
                WRONG_SIGN: floor + gap / kept,
                FLOOR_ON_TOP: floor + start * kept,
                (CLIPPED if _is_clipped(code) else DECAYS_TO_ZERO): start * kept,
                MIN_FOR_MAX: min(floor, start * kept),
                OTHER_FACTOR: floor + gap * (1 - decay) ** episode,
            }
            working = f"= {floor:g} + {gap:g} x exp(-{decay:g} x {episode})"
            expect(call, found, floor + gap * kept, working, suspects)
    with task(2):
        for (start, floor), length, episode in product(RANGES, (200, 1, 70), EPISODES):
            found = real(code.linear(episode, start, floor, length), code.last_call)
            line = start - (start - floor) * episode / length
            suspects = {
                NO_FLOOR: line,
                MIN_FOR_MAX: min(floor, line),
                WRONG_SIGN: 2 * start - line,
                TOO_STEEP: max(floor, start - start * episode / length),
            }
            working = (
                f"= {start:g} - {start - floor:g} x {episode} / {length}"
                if line > floor
                else "the floor"
            )
            expect(code.last_call, found, max(floor, line), working, suspects)
    with task(3):
        for (start, floor), decay in product(RANGES, (0.05, 0.0137)):
            _check_schedule(code, start, floor, decay)


def _is_clipped(code: Code) -> bool:
    return agree(code.exponential(3000, 1.0, 0.1, 0.01), 0.1)


def _check_schedule(code: Code, start: float, floor: float, decay: float) -> None:
    def after(episodes: int) -> float:
        return floor + (start - floor) * exp(-decay * episodes)

    schedule, made = code.Schedule(start, floor, decay), code.last_call
    # Some episodes never ask for epsilon, and they count all the same.
    for episode, length in enumerate((3, 1, 5, 0, 2, *[0] * 300, 4)):
        found = [_epsilon(schedule, made) for _ in range(length)]
        suspects = {PER_STEP: found} if found[1:] and found[1] < found[0] else {}
        if episode == 0:
            suspects[FROM_ONE] = [after(1)] * length
        if episode == 1:
            suspects |= {STUCK: [start], COMPOUNDS: [after(2)]}
        situation = f"{made}: epsilon() before each action of episode {episode}"
        expect(situation, found, [after(episode)] * length, "", suspects)
        if episode == 2:
            second = _epsilon(code.Schedule(start, floor, decay), made)
            situation = f"A second {made}, made while the first is in episode 2: epsilon()"
            expect(situation, second, start, "", {SHARED: after(2)})
            code.Schedule(0.9, 0.3, 0.5)  # which must not disturb the first
        schedule.end_episode()


def _epsilon(schedule: Any, made: str) -> float:
    if isinstance(getattr(schedule, "__dict__", {}).get("epsilon"), float):
        raise Wrong(f"{made}.epsilon is {schedule.epsilon:g}, which cannot be called.", SHADOWED)
    return real(schedule.epsilon(), "What epsilon() returns")


def pay_off(code: Code) -> list[str]:
    run = rlkatas.train("taxi", your_schedule(code), episodes=800)
    falling, epsilons = run.history.returns, vars(run.agent)["epsilons"]
    fixed = rlkatas.train("taxi", "q-learning", {}, {"epsilon": 0.3}, episodes=800).history.returns
    rows = [
        f"  {first:>3} to {first + 99}   {epsilons[first]:12.3f}"
        f"   {falling[first : first + 100].mean():11.1f}"
        f"   {fixed[first : first + 100].mean():19.1f}"
        for first in range(0, 800, 100)
    ]
    return [
        "One taxi learned with your schedule, and another with a fixed epsilon.",
        "    episodes   your epsilon   mean return   with epsilon at 0.3",
        *rows,
        "Exploring costs fares. A schedule pays that price early, and then stops paying it.",
    ]
