from itertools import product
from math import exp

import rlkatas
from rlkatas_agents.q_learning import QLearning
from rlkatas_dojo import Code, Pitfall, expect, real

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

RANGES = ((1.0, 0.1), (0.6, 0.02), (0.35, 0.0), (0.2, 0.2))
EPISODES = (50, 0, 1, 7, 199, 200, 201, 3000)


def check(code: Code) -> None:
    for (start, floor), decay, episode in product(RANGES, (0.01, 0.003, 0.0), EPISODES):
        found = real(code.exponential(episode, start, floor, decay), code.last_call)
        gap, kept = start - floor, exp(-decay * episode)
        suspects = {
            WRONG_SIGN: floor + gap / kept,
            FLOOR_ON_TOP: floor + start * kept,
            DECAYS_TO_ZERO: start * kept,
            MIN_FOR_MAX: min(floor, start * kept),
            OTHER_FACTOR: floor + gap * (1 - decay) ** episode,
        }
        working = f"= {floor:g} + {gap:g} x exp(-{decay:g} x {episode})"
        expect(code.last_call, found, floor + gap * kept, working, suspects)
    for (start, floor), length, episode in product(RANGES, (200, 1, 70), EPISODES):
        found = real(code.linear(episode, start, floor, length), code.last_call)
        line = start - (start - floor) * episode / length
        suspects = {
            NO_FLOOR: line,
            MIN_FOR_MAX: min(floor, line),
            WRONG_SIGN: 2 * start - line,
            DECAYS_TO_ZERO: start - start * episode / length,
        }
        working = (
            f"= {start:g} - {start - floor:g} x {episode} / {length}"
            if line > floor
            else "the floor"
        )
        expect(code.last_call, found, max(floor, line), working, suspects)
    for start, floor in RANGES:
        _check_schedule(code, start, floor, 0.05)


def _check_schedule(code: Code, start: float, floor: float, decay: float) -> None:
    schedule, made = code.Schedule(start, floor, decay), code.last_call
    for episode, length in enumerate((3, 1, 5, 2, 4)):
        found = [real(schedule.epsilon(), "What epsilon() returns") for _ in range(length)]
        right = floor + (start - floor) * exp(-decay * episode)
        suspects = {PER_STEP: found} if len(set(found)) > 1 else {STUCK: [start] * length}
        suspects[FROM_ONE] = [floor + (right - floor) * exp(-decay)] * length
        situation = f"{made}: epsilon() before each action of episode {episode}"
        expect(situation, found, [right] * length, "", suspects)
        schedule.end_episode()


def pay_off(code: Code) -> rlkatas.Training:
    schedule = code.Schedule(1.0, 0.01, 0.005)

    class YourSchedule(QLearning):
        def act(self, state: int) -> int:
            self.exploration.epsilon = schedule.epsilon()
            return super().act(state)

        def end_episode(self) -> None:
            schedule.end_episode()

    return rlkatas.train("taxi", YourSchedule)
