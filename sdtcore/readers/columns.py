"""Which column is which, and the questions that a file leaves open."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from sdtcore.errors import DataError
from sdtcore.readers.words import quoted

Names = tuple[str, ...] | None


@dataclass(frozen=True)
class Columns:
    """The column options. None leaves one to the reader; "" or () says that there is none."""

    stimulus: str | None = None
    signal_value: Names = None
    noise_value: Names = None
    response: str | None = None
    yes_value: Names = None
    no_value: Names = None
    blank: str | None = None
    correct: str | None = None
    confidence: str | None = None
    rating: str | None = None
    scale: Names = None
    count: Names = None
    noise_counts: Names = None
    signal_counts: Names = None
    participant: Names = None
    condition: Names = None
    keep: Names = None
    practice: str | None = None

    def __post_init__(self) -> None:
        for option, allowed in {"blank": ("skip", "no"), "practice": ("skip", "keep")}.items():
            if getattr(self, option) not in (None, *allowed):
                raise DataError(f"{option} must be one of {quoted(allowed)}.")
        if self.rating and (self.response or self.correct or self.confidence):
            raise DataError(
                "A rating takes the place of the response, accuracy and confidence. "
                "Name either the rating or those."
            )
        if (self.noise_counts is None) != (self.signal_counts is None):
            raise DataError("Name both the noise counts and the signal counts.")

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Options as people pass them: one name or several, numbers or text."""
        kinds = {field.name: field.type for field in fields(cls)}
        if unknown := options.keys() - kinds.keys():
            raise DataError(f"There is no option {quoted(sorted(unknown))}: {', '.join(kinds)}.")
        given: dict[str, Any] = {
            option: _several(option, value) if kinds[option] == Names else str(value)
            for option, value in options.items()
            if value is not None
        }
        return cls(**given)


def _several(option: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = [name if kept is None else f"{name}={kept}" for name, kept in value.items()]
    elif isinstance(value, str) and option in {"scale", "noise_counts", "signal_counts"}:
        value = value.split(",")
    elif isinstance(value, str) or not isinstance(value, Iterable):
        value = [value]
    return tuple(text for item in value if (text := str(item).strip()))


class Question(DataError):
    """A doubt that only the user can settle, by setting `option`."""

    def __init__(self, problem: str, option: str, candidates: Iterable[str]) -> None:
        super().__init__(problem, option, tuple(candidates))
        self.problem: str = problem
        self.option: str = option
        self.candidates: tuple[str, ...] = self.args[2]

    def __str__(self) -> str:
        listed = f" Candidates: {quoted(self.candidates, 20)}." if self.candidates else ""
        flag = self.option.replace("_", "-")
        return f"{self.problem}{listed} Pass --{flag} (in Python, {self.option}=)."
