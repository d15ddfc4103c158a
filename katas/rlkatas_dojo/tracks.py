"""A track is a choice of katas, in an order in which each builds only on those before it."""

from collections.abc import Sequence

from rlkatas.authoring import unknown

EVERYTHING = "all"
TRACKS = {
    "first-evening": "encode-state episode-loop epsilon-greedy q-learning",
    "taxi-and-hanoi": """
        encode-state taxi-rules hanoi-rules episode-loop epsilon-greedy q-learning epsilon-decay
        train-and-evaluate tuning value-iteration seven-disks any-disks
    """,
    # A line for each of Sutton and Barto's chapters 2 to 8, 12 and 13.
    "textbook": """
        epsilon-greedy bandit
        episode-loop returns
        policy-evaluation policy-iteration value-iteration
        monte-carlo
        td-prediction q-learning sarsa-cliff double-q
        n-step
        dyna
        traces
        reinforce
    """,
}


def katas_of(track: str, offered: Sequence[str]) -> list[str]:
    """The katas of a named track, or of a list of tracks, katas and numbers with commas between."""
    numbered = {str(number): name for number, name in enumerate(offered, start=1)}
    named = {plain(name): name for name in offered}
    chosen: list[str] = []
    for word in [plain(word) for word in track.split(",") if word.strip()] or [track]:
        if word == EVERYTHING:
            chosen += offered
        elif word in TRACKS:
            chosen += [name for name in TRACKS[word].split() if name in offered]
        elif name := named.get(word) or numbered.get(word):
            chosen.append(name)
        else:
            raise unknown("track or kata", word, [*TRACKS, EVERYTHING, *offered])
    return list(dict.fromkeys(chosen))


def plain(name: str) -> str:
    """`Q_Learning` names the same kata as `q-learning`."""
    return name.strip().lower().replace("_", "-")
