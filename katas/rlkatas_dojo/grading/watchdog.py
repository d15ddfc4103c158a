"""Time a learner's code fairly: imports and a busy machine are not their endless loop."""

import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType

TICK_SECONDS = 0.05
IMPORT_SECONDS = 60
WAITING_COUNTS = 1 / 3  # of time off the processor, so that code which sleeps for ever ends too


class Watchdog(threading.Thread):
    """Calls `give_up` with the main thread's frame once the code in `folder` has used its time.

    It adds to the file `pulse` as it goes. The pulse stops if that code is stuck inside C.
    """

    def __init__(
        self, seconds: float, folder: Path, pulse: Path, give_up: Callable[[FrameType], None]
    ) -> None:
        super().__init__(daemon=True)
        self.seconds, self.folder, self.pulse, self.give_up = seconds, folder, pulse, give_up
        self.done = threading.Event()

    def run(self) -> None:
        used = importing = 0.0
        wall, cpu = time.monotonic(), time.process_time()
        with self.pulse.open("ab", buffering=0) as pulse:
            while pulse.write(b".") and not self.done.wait(TICK_SECONDS):
                passed, worked = time.monotonic() - wall, time.process_time() - cpu
                wall, cpu = wall + passed, cpu + worked
                frame = sys._current_frames()[threading.main_thread().ident or 0]
                if self._is_importing(frame):
                    importing += passed
                else:
                    used += max(min(worked, passed), passed * WAITING_COUNTS)
                if used > self.seconds or importing > IMPORT_SECONDS:
                    self.give_up(frame)

    def _is_importing(self, innermost: FrameType) -> bool:
        """A loop at the top of the learner's own module does count."""
        for frame, _ in traceback.walk_stack(innermost):
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return True
            if Path(frame.f_code.co_filename).parent == self.folder:
                break
        return False
