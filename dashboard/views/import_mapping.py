"""The menus that say which column is which, and what an edit to one of them means."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import sdtcore as sdt
from dashboard.jobs import Progress
from dashboard.upload import Uploads
from dashboard.views.import_form import Field, plain

Options = Mapping[str, list[str]]

_MOST_CHOICES = 200
_SINGLE = {"stimulus", "response", "correct", "confidence", "rating", "blank", "practice"}
_ANSWERS = ("response", "correct", "rating")
_ANSWER_VALUES = ("yes_value", "no_value", "scale")
_TRIAL_OPTIONS = ("stimulus", "response", "correct", "confidence", "rating", "count")
# Choosing the first makes these out of date.
_CLEARS = {
    "stimulus": ("signal_value", "noise_value", "noise_counts", "signal_counts"),
    "response": ("correct", "rating", *_ANSWER_VALUES),
    "correct": ("rating", *_ANSWER_VALUES),
    "rating": ("response", "correct", "confidence", *_ANSWER_VALUES),
    "confidence": ("rating", "scale"),
    "keep": ("keep_value",),
    "noise_counts": _TRIAL_OPTIONS,
    "signal_counts": _TRIAL_OPTIONS,
}
# Choosing the first must not undo the proposal for the second.
_PINS = {
    "response": "confidence",
    "correct": "confidence",
    "noise_counts": "signal_counts",
    "signal_counts": "noise_counts",
    "keep_value": "keep",
}


@dataclass(frozen=True)
class Draft:
    """Files, the user's choices so far, and what the reader makes of them."""

    uploads: Uploads
    files: "sdt.readers.Files"
    given: Options
    proposal: "sdt.readers.Proposal"

    @classmethod
    def of(
        cls, uploads: Uploads, files: "sdt.readers.Files", given: Options, progress: Progress
    ) -> Self:
        options: dict[str, Any] = {
            option: "".join(values) if option in _SINGLE else values
            for option, values in given.items()
        }
        if (kept := options.pop("keep_value", None)) and given.get("keep"):
            options["keep"] = [f"{given['keep'][0]}={value}" for value in kept]
        return cls(uploads, files, given, files.propose(progress, **options))

    @property
    def study(self) -> sdt.Study | None:
        return self.proposal.result if isinstance(self.proposal.result, sdt.Study) else None

    @property
    def question(self) -> "sdt.readers.Question | None":
        result = self.proposal.result
        return result if isinstance(result, sdt.readers.Question) else None

    @cached_property
    def shown(self) -> dict[str, list[str]]:
        """Each option's values: proposed, or else as given."""
        shown = {} if self.study else dict(self.given)
        for option, value in asdict(self.proposal.columns).items():
            if value:
                shown[option] = [value] if isinstance(value, str) else list(value)
        shown |= {option: self.given.get(option, []) for option in ("keep", "keep_value")}
        if self.question and self.question.option == "keep" and not shown["keep"]:
            shown["keep"] = [self.question.candidates[0].partition("=")[0]]
        return shown

    def edited(self, given: Options, option: str, values: list[str]) -> Options:
        """`given` with one menu changed."""
        stale = _CLEARS.get(option, ()) if values or option == "keep" else ()
        edited = {name: value for name, value in given.items() if name not in stale}
        if (pinned := _PINS.get(option)) and values and self.shown.get(pinned):
            edited[pinned] = self.shown[pinned]
        for pair in ("signal_value", "noise_value"), ("yes_value", "no_value"):
            if option in pair and set(values) & set(
                edited.get(other := pair[option == pair[0]], ())
            ):
                del edited[other]
        edited[option] = values
        # For these, nothing chosen hands the choice back to the reader.
        if not values and option in (
            "blank",
            "practice",
            "stimulus",
            "noise_counts",
            "signal_counts",
        ):
            return {k: v for k, v in edited.items() if k not in (option, _PINS.get(option))}
        return edited

    def fields(self) -> list[Field]:
        return [self._marked(field) for field in self._fields()]

    def _marked(self, field: Field) -> Field:
        question = self.question
        if not question or field.option != question.option.replace("keep", "keep_value"):
            return field
        # A proposal that is in question is no answer; the user must be able to choose it.
        values = (
            list(question.candidates) if field.choices is None else self.given.get(field.option, [])
        )
        empty = (
            "None" if field.option in ("participant", "condition", "count", "confidence") else ""
        )
        return replace(
            field,
            asked=True,
            extra=False,
            likely=list(question.candidates),
            values=values,
            empty=empty,
        )

    def _fields(self) -> Iterator[Field]:
        shown = self.shown
        wide = bool(shown.get("noise_counts") or shown.get("signal_counts"))
        trials = "stimulus" in shown or not (wide or self.study)
        if wide:
            yield from self._side_by_side(extra=False)
        yield replace(self._column("stimulus", "Stimulus"), extra=not trials)
        yield from self._meanings("stimulus", signal_value="Signal is", noise_value="Noise is")
        if trials and len(shown.get("count", ())) < 2:
            yield from self._answer()
        elif self.question and self.question.option == "scale":
            yield Field("scale", "Scale, from surely noise to surely signal", None, [])
        yield self._column("participant", "Participant", most=2)
        yield self._column("condition", "Condition", most=sdt.limits.FACTORS)
        if trials:
            count = self._column("count", "Number of trials", most=sdt.limits.CATEGORIES)
            yield replace(count, empty="One a row", extra=not count.values)
        yield from self._filters()
        if not wide:
            yield from self._side_by_side(extra=True)

    def _side_by_side(self, extra: bool) -> Iterator[Field]:
        for kind in "noise", "signal":
            label = f"{kind.title()} counts, from no to yes"
            field = self._column(f"{kind}_counts", label, most=sdt.limits.CATEGORIES)
            yield replace(field, empty="None", extra=extra)

    def _answer(self) -> Iterator[Field]:
        shown = self.shown
        yield self._column("response", "Response, yes or no")
        if not shown.get("correct"):
            yield from self._meanings("response", yes_value="Yes is", no_value="No is")
        both = shown.get("response") and shown.get("correct")
        yield self._column("correct", "And accuracy" if both else "Or accuracy")
        yield self._column("rating", "Or rating")
        if not shown.get("rating"):
            yield self._column("confidence", "Confidence")
        if shown.get("scale") or (self.question and self.question.option == "scale"):
            ends = (
                "least to most sure" if shown.get("confidence") else "surely noise to surely signal"
            )
            yield Field("scale", f"Scale, from {ends}", None, shown.get("scale", []))
        if shown.get("response"):
            choices = [("skip", "Skipped"), ("no", "A no")]
            yield Field(
                "blank",
                "A blank response is",
                choices,
                shown.get("blank", ["skip"]),
                "",
                extra=True,
            )

    def _filters(self) -> Iterator[Field]:
        shown = self.shown
        kept = replace(self._column("keep", "Keep only rows where"), empty="All rows")
        yield replace(kept, extra=not kept.values)
        if kept.values:
            choices = self._values(kept.values[0], blanks=True)
            yield Field(
                "keep_value", "Holds", choices, shown["keep_value"], "Any value", len(choices)
            )
        if shown.get("practice"):
            choices = [("skip", "Skipped"), ("keep", "Counted")]
            yield Field("practice", "Practice rows are", choices, shown["practice"], "")

    def _column(self, option: str, label: str, most: int = 1) -> Field:
        answered = option in _ANSWERS and any(map(self.shown.get, _ANSWERS))
        empty = "None" if self.study or answered or option in self.given else "Not yet known"
        return Field(
            option, label, plain(self.files.columns), self.shown.get(option, []), empty, most
        )

    def _meanings(self, column: str, **labels: str) -> Iterator[Field]:
        """With two values, naming the first meaning settles both."""
        if not self.shown.get(column):
            return
        choices = self._values(self.shown[column][0], blanks=False)
        for position, (option, label) in enumerate(labels.items()):
            values = self.shown.get(option, [])
            field = Field(option, label, choices, values, "Not yet known", max(1, len(choices) - 1))
            if len(choices) > 2 or not position:
                yield replace(field, extra=position > 0 and len(values) < 2)

    def _values(self, column: str, blanks: bool) -> list[tuple[str, str]]:
        return list(self.files.values(column, blanks=blanks).items())[:_MOST_CHOICES]
