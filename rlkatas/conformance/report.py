"""What `check` found."""

from dataclasses import asdict, dataclass
from typing import Any

from rlkatas.base.wording import count
from rlkatas.tables.failures import Failure


@dataclass(frozen=True, repr=False)
class Report:
    """`checked` maps each plugin, as "kind name", to its failures."""

    checked: dict[str, list[Failure]]
    notes: list[str]

    @property
    def failures(self) -> list[Failure]:
        return [failure for failures in self.checked.values() for failure in failures]

    @property
    def passed(self) -> bool:
        return not self.failures

    def summary(self) -> dict[str, Any]:
        """The findings, ready for JSON."""
        failures = [asdict(failure) | {"message": str(failure)} for failure in self.failures]
        return {
            "passed": self.passed,
            "failures": failures,
            "checked": list(self.checked),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        lines = []
        for title, failures in self.checked.items():
            lines.append(f"{'FAIL' if failures else 'ok  '}  {title}")
            lines += [f"      {failure}" for failure in failures]
        verdict = "all passed" if self.passed else count(len(self.failures), "failure")
        lines += [*self.notes, f"Checked {count(len(self.checked), 'plugin')}: {verdict}."]
        return "\n".join(lines)
