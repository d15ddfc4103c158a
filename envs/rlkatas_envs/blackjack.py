"""Blackjack with an infinite deck (Sutton and Barto, 2018, Example 5.1)."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import ClassVar

from rlkatas import Cell, Environment, Layout, Outcome

Hand = tuple[int, bool]  # its sum, and whether that counts an ace as 11
State = tuple[int, int, bool]  # the player's sum, the dealer's card, usable ace

DECK = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}  # 1 is the ace
EMPTY = (0, False)
STICK, HIT = 0, 1


class Blackjack(Environment):
    """Get nearer to 21 than the dealer, without going over. A win pays 1, and a loss -1."""

    actions = ("stick", "hit")
    keys: ClassVar[Mapping[str, int]] = {"s": STICK, "h": HIT}

    def starts(self) -> list[tuple[float, State]]:
        """Below 12 a card can do no harm, so play begins from there."""
        return [
            (chance * DECK[dealer], (total, dealer, usable_ace))
            for (total, usable_ace), chance in hit_until(12, EMPTY).items()
            for dealer in DECK
        ]

    def outcomes(self, state: State, action: int) -> list[Outcome]:
        total, dealer, usable_ace = state
        chances: dict[tuple[State, float, bool], float] = defaultdict(float)
        if action == HIT:
            for card, chance in DECK.items():
                new_total, new_ace = add((total, usable_ace), card)
                if new_total > 21:
                    chances[state, -1.0, True] += chance
                else:
                    chances[(new_total, dealer, new_ace), 0.0, False] += chance
        else:
            for (rival, _), chance in hit_until(17, add(EMPTY, dealer)).items():
                reward = 1.0 if rival > 21 or rival < total else 0.0 if rival == total else -1.0
                chances[state, reward, True] += chance
        return [Outcome(chance, *result) for result, chance in chances.items()]

    def describe(self, state: State) -> str:
        total, dealer, usable_ace = state
        ace = " with a usable ace" if usable_ace else ""
        return f"sum {total}{ace}; the dealer shows {'an ace' if dealer == 1 else dealer}"

    def layout(self) -> Layout:
        return Layout(x_label="dealer showing", y_label="player sum", x_ticks={1: "A"}, upward=True)

    def place(self, state: State) -> Cell:
        total, dealer, usable_ace = state
        return Cell(total, dealer, "usable ace" if usable_ace else "no usable ace")


def add(hand: Hand, card: int) -> Hand:
    """The hand with one more card. An ace counts as 11 for as long as that does not go bust."""
    total, usable_ace = hand
    lowest = total - 10 * usable_ace + card
    return (lowest + 10, True) if (usable_ace or card == 1) and lowest <= 11 else (lowest, False)


@cache
def hit_until(enough: int, hand: Hand) -> Mapping[Hand, float]:
    """The chance of each final hand, for one who takes cards until the sum is enough."""
    if hand[0] >= enough:
        return {hand: 1.0}
    finals: dict[Hand, float] = defaultdict(float)
    for card, chance in DECK.items():
        for final, later in hit_until(enough, add(hand, card)).items():
            finals[final] += chance * later
    return finals
