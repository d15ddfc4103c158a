"""Mark a class's files in parallel, each on a copy of its own."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from rlkatas_dojo.catalogue import Catalogue
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.grader import grade
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.kata import Kata
from rlkatas_dojo.submissions import Submission, files_under

LARGEST_COPY = 5_000_000  # bytes in one file
REACHES_OUT = re.compile(rb"sys\.path|__file__|\.\.[/\\\"']")


@dataclass(frozen=True)
class Mark:
    learner: str
    kata: str
    verdict: Verdict


@dataclass(frozen=True)
class Answer:
    """The contents of all that a kata.py may need. Answers that are equal are run only once."""

    kata: Kata
    folder: str
    files: tuple[tuple[Path, bytes], ...]

    def grade(self) -> Verdict:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as copy:
            try:
                for path, content in self.files:
                    (copy / path).parent.mkdir(parents=True, exist_ok=True)
                    (copy / path).write_bytes(content)
                return grade(self.kata, Path(copy, self.folder, "kata.py"))
            except Exception as error:  # whatever one answer breaks, the others are still marked
                return _unmarked(self.kata, error)


def mark(
    submissions: list[Submission],
    katas: Catalogue,
    names: list[str],
    jobs: int | None,
    tell: Callable[[int, int], None],
) -> list[Mark]:
    """A mark for each learner and kata. `tell` hears how many answers are done, and of how many."""
    work = {
        (submission.learner, name): _read(katas[name], submission.files.get(name))
        for submission in submissions
        for name in names
    }
    answers = {answer for answer in work.values() if isinstance(answer, Answer)}
    # With more processes than cores, each would be slower, and right code could time out.
    verdicts = _grade_all(answers, min(jobs or len(answers) or 1, _cores()), tell)
    return [
        Mark(learner, name, verdicts[item] if isinstance(item, Answer) else item)
        for (learner, name), item in work.items()
    ]


def _read(kata: Kata, file: Path | None) -> Answer | Verdict:
    """What to run, or the verdict if nothing needs running."""
    if file is None:
        return Verdict("not-started", "No kata.py was handed in.", tasks=tasks.count(kata))
    try:
        if kata.is_stub(file):
            return Verdict("not-started", "kata.py is untouched.", tasks=tasks.count(kata))
        root = file.parent.parent
        files = {file: file.read_bytes()} | _contents(files_under(file.parent))
    except OSError as error:
        return _unmarked(kata, error)
    if any(REACHES_OUT.search(text) for path, text in files.items() if path.suffix == ".py"):
        files |= _contents(files_under(root))
    copies = sorted((path.relative_to(root), content) for path, content in files.items())
    return Answer(kata, file.parent.name, tuple(copies))


def _contents(files: list[Path]) -> dict[Path, bytes]:
    wanted = (f for f in files if f.suffix not in (".md", ".bak") and os.access(f, os.R_OK))
    return {file: file.read_bytes() for file in wanted if file.stat().st_size <= LARGEST_COPY}


def _grade_all(
    answers: Iterable[Answer], workers: int, tell: Callable[[int, int], None]
) -> dict[Answer, Verdict]:
    queue = sorted(answers, key=lambda answer: -answer.kata.seconds)  # no long one is left to last
    verdicts = {}
    pool = ThreadPoolExecutor(workers)  # each thread only waits for a process
    try:
        for answer, verdict in zip(queue, pool.map(Answer.grade, queue), strict=True):
            verdicts[answer] = verdict
            tell(len(verdicts), len(queue))
    finally:
        pool.shutdown(cancel_futures=True)
    return verdicts


def _unmarked(kata: Kata, error: Exception) -> Verdict:
    return Verdict("crashed", f"This could not be marked: {error}", tasks=tasks.count(kata))


def _cores() -> int:
    """Those that we may use, which in a container are fewer than the machine has."""
    from joblib import cpu_count

    return int(cpu_count())
