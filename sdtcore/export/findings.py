"""The estimates as the sentences of a results section."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sdtcore import wording
from sdtcore.checks.tabulating import Record, in_cell
from sdtcore.hierarchy.contrasts import FAMILIES, main_effects
from sdtcore.hierarchy.design import level_in_words
from sdtcore.hierarchy.result import StudyFit
from sdtcore.measures import stem
from sdtcore.result import Fit
from sdtcore.summary import probability_of_direction

_UNRELIABLE = {
    "not-converged": "the chains did not converge",
    "grid-too-coarse": "the grid was too coarse",
    "grid-truncated": "the grid cut off part of the posterior",
}
# Among sentences, the start of a new paragraph.
BREAK = "\n\n"
_MOST_LISTED = 8
_MOST_MINOR = 3
# APA drops the zero before the point in a number that cannot exceed 1.
_PROPORTIONS = ("auc", "hit_rate", "false_alarm_rate")


def unreliable(fit: Fit) -> Iterator[str]:
    causes = dict.fromkeys(_UNRELIABLE[w.code] for w in fit.warnings if w.code in _UNRELIABLE)
    if causes:
        yield f"The following estimates are not reliable, because {wording.listing(list(causes))}."


def cautions(fit: Fit) -> Iterator[str]:
    """A warning opens with its cause. The remedy that follows is for the author, not the reader."""
    for warning in fit.warnings:
        if warning.code not in _UNRELIABLE:
            cause = re.split(r"(?<=\.) (?=[A-Z])", warning.message)[0]
            yield "This result depends on the prior. " * (warning.code == "prior-driven") + cause


def estimates(fit: Fit, level: float, interval: str) -> Iterator[str]:
    name = wording.interval_name(level, interval)

    def row(quantity: str) -> Record:
        return fit.estimate(quantity, level, interval)

    if isinstance(fit, StudyFit):
        yield from _study(fit, row, name)
    else:
        # The summary's own rows, as a grid's intervals come from its weights and not from draws.
        rows = fit.summary(level, interval).to_dict("index")
        yield _sensitivity(fit, rows[fit.sensitivity], name)
        yield from _table_details(fit, rows)


def stated(quantity: str, row: Any, interval: str = "", name: str = "") -> str:
    """As "d′ = 1.35 [0.97, 1.73]", or in the past tense where the data leave an end open."""
    numbers = wording.estimate("", row, interval).replace(" is ", " was ", 1)
    if stem(quantity) in _PROPORTIONS:
        numbers = re.sub(r"\b0\.", ".", numbers)
    return (name or wording.symbol(quantity)) + numbers


def _sensitivity(fit: Fit, row: Record, interval: str) -> str:
    quantity, name = fit.sensitivity, wording.symbol(fit.sensitivity)
    estimate = stated(quantity, row, interval)
    if row["data_bounds"] == "neither":
        return f"Sensitivity could not be estimated: {estimate}."
    if side := wording.direction(row, 0):
        return f"Sensitivity was {'above' if side > 0 else 'below'} chance: {estimate}."
    if row["data_bounds"] == "both":
        estimate += f", P({name} > 0) {wording.probability((fit.draws[quantity] > 0).mean())}"
    return f"It was inconclusive whether sensitivity was above chance: {estimate}."


def _area(row: Record) -> str:
    return f"{stated('auc', row, name='The area under the ROC curve').replace(' = ', ' was ')}."


def _bias(fit: Fit, quantity: str, row: Record) -> str:
    if row["data_bounds"] == "neither":
        return "Bias could not be estimated."
    ends = f"the answer “{fit.data.labels[0]}”", f"the answer “{fit.data.labels[1]}”"
    name = "c"
    if fit.data.categories > 2:
        ends, name = ("noise", "signal"), f"at the middle criterion, {wording.symbol(quantity)}"
    lean = "showed no clear bias", *(f"were biased toward {end}" for end in ends)
    return f"Responses {lean[wording.direction(row, 0)]}: {stated(quantity, row, name=name)}."


def _spread(sigma: Record, mu: Record) -> str:
    if sigma["data_bounds"] == "neither":
        return f"The variability of signal evidence could not be estimated, and {stated('mu', mu)}."
    spread = ("not clearly more or less", "more", "less")[wording.direction(sigma, 1)]
    return (
        f"Signal evidence was {spread} variable than noise: {stated('sigma', sigma)}, "
        f"and {stated('mu', mu)}."
    )


def _table_details(fit: Fit, rows: dict[str, Record]) -> Iterator[str]:
    if rows["auc"]["data_bounds"] == "neither":
        return
    yield _area(rows["auc"])
    if fit.data.categories == 2:
        yield _bias(fit, "c1", rows["c1"])
        return
    if fit.model == "unequal":
        yield _spread(rows["sigma"], rows["mu"])
    if fit.data.categories <= _MOST_LISTED:
        criteria = [stated(f"k{i}", rows[f"k{i}"]) for i in range(1, fit.data.categories)]
        listed = wording.listing(criteria, _MOST_LISTED)
        yield f"For the criteria, measured from the noise mean, {listed}."


def _study(fit: StudyFit, row: Callable[[str], Record], interval: str) -> Iterator[str]:
    measure, overall = fit.sensitivity, _sensitivity(fit, row(fit.sensitivity), interval)
    yield (
        f"Averaged over conditions, {overall[0].lower()}{overall[1:]}"
        if any(fit.cells)
        else overall
    )
    yield _area(row("auc"))
    yield _bias(fit, fit.bias, row(fit.bias))
    if fit.model == "unequal":
        yield _spread(row("sigma"), row("mu"))
    if 1 < len(fit.cells) <= _MOST_LISTED:
        factor = fit.design.factors[0].name
        cells = [
            f"{stated(measure, row(in_cell(measure, cell)))} in {level_in_words(factor, cell)}"
            for cell in fit.cells
        ]
        yield f"By condition, {wording.listing(cells, _MOST_LISTED)}."
    if (spread := f"sd({'mu' if fit.model == 'unequal' else 'd_prime'})") in fit.draws:
        yield f"Between participants, the {stated(spread, row(spread)).replace(' = ', ' was ')}."
    if missing := [f"“{fit.design.label(cell)}”" for cell in fit.design.missing]:
        yield (
            f"There were no data for {wording.listing(missing)}, so each contrast below uses only "
            "the levels of other factors at which all of its cells exist."
        )
    yield from _contrasts(fit, row)


def _contrasts(fit: StudyFit, row: Callable[[str], Record]) -> Iterator[str]:
    """Main effects and interactions: all of a measure's, or a count and those that are clear."""
    main = main_effects(fit.draws.contrasts)
    for measure, family in (fit.sensitivity, "sensitivity"), (fit.bias, "bias"), ("sigma", "sigma"):
        named = {in_cell(m, c.label): c for m, _, c in fit.draws.compared(main) if m == measure}
        yield BREAK
        if len(named) > (_MOST_LISTED if family == "sensitivity" else _MOST_MINOR):
            clear = [name for name in named if wording.direction(row(name), 0)]
            yield (
                f"Of the {len(named):,} contrasts in {FAMILIES[family][0]}, "
                f"{len(clear) or 'none'} had an interval that excluded zero (see the table of "
                "contrasts; the intervals are not adjusted for their number)."
            )
            named = {name: named[name] for name in clear if len(clear) <= _MOST_LISTED}
        for name, contrast in named.items():
            found = row(name)
            estimate = stated(name, found, name=f"Δ{wording.symbol(measure)}")
            if found["data_bounds"] == "both":
                certainty = wording.probability(probability_of_direction(fit.draws[name]))
                estimate += f", probability of direction {certainty}"
            yield f"{contrast.claim(family, wording.direction(found, 0), past=True)}: {estimate}."
