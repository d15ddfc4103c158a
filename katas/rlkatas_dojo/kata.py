"""What a kata plugin offers."""

from collections.abc import Iterator

from rlkatas import Exercise
from rlkatas_dojo.folder import KataFolder
from rlkatas_dojo.verification import faults


class Kata(KataFolder, Exercise):
    """A kata's folder, which `rlkatas check` can verify."""

    def faults(self) -> Iterator[tuple[str, str, str]]:
        return faults(self)
