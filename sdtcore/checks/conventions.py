"""The same posterior in other tools' terms."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sdtcore import wording
from sdtcore.arrays import Floats, Progress
from sdtcore.checks.rates import middle_criterion
from sdtcore.checks.result import Check
from sdtcore.checks.tabulating import brief, estimated, estimates_note, in_cell, tabulate
from sdtcore.hierarchy.result import StudyFit
from sdtcore.identification import Open
from sdtcore.measures import task_factor
from sdtcore.result import Fit

_MOST_CRITERIA = 8


class _Term(NamedTuple):
    tool: str
    term: str
    formula: str
    draws: Floats
    sides: Open


def conventions(
    fit: Fit, level: float = 0.95, interval: str = "hpd", progress: Progress | None = None
) -> Check:
    """Each term is computed from every draw. For a study, of each cell's population values."""
    records, text = [], []
    for condition in fit.cells if isinstance(fit, StudyFit) else [""]:
        for tool, term, formula, draws, sides in _terms(fit, in_cell("", condition)):
            row = estimated(draws, level, interval, sides.data_bounds)
            names = {"condition": condition} if condition else {}
            names |= {"tool": tool, "term": term, "formula": formula}
            records.append(names | row)
            text.append(
                {key.capitalize(): name for key, name in names.items()} | {"Value": brief(row)}
            )
    note = estimates_note(records, level, interval)
    return Check(
        "conventions",
        "Other tools report the same result on other scales, or with other signs.",
        "neutral",
        "Here μ is the distance between the two means and k a criterion, both in noise SDs from "
        "the noise mean. Compare a published value with the row for the tool that produced it.",
        {"terms": tabulate("This result in other tools' terms", records, text, note)},
    )


def _terms(fit: Fit, label: str) -> Iterator[_Term]:
    """`label` is the suffix, such as "[deep]", that picks a cell's draws."""

    def sides(name: str) -> Open:
        bounds = fit.data_bounds(name + label)
        return Open(bounds in ("above", "neither"), bounds in ("below", "neither"))

    first = "mu" if fit.model == "unequal" else "d_prime"
    mu, size = fit.draws[first + label] / task_factor(first, fit.task), fit.data.categories
    few = size - 1 <= _MOST_CRITERIA and not label
    numbers = range(1, size) if few else [middle_criterion(size)]
    criteria = {i: (fit.draws[f"k{i}{label}"], sides(f"k{i}")) for i in numbers}
    probit = "Probit regression (glm, brms)"
    yield _Term(probit, "stimulus coefficient", "μ", mu, sides(first))
    if size == 2:
        k, k_sides = criteria[1]
        yield _Term(probit, "intercept, stimulus coded 0/1", "−k", -k, k_sides.mirrored)
        yield _Term(
            probit, "intercept, stimulus coded ±0.5", "−c", mu / 2 - k, sides("c1").mirrored
        )
    if fit.model == "unequal":
        sigma = fit.draws["sigma" + label]
        yield _Term("brms", "disc of signal trials", "1/σ", 1 / sigma, sides("slope"))
        yield _Term("brms", "coefficient on disc", "−log σ", -np.log(sigma), sides("slope"))
        yield _Term("Okamoto", "d′", "μ", mu, sides("mu"))
        yield _Term("Radiology (binormal)", "a", "μ/σ", mu / sigma, sides("auc"))
        yield _Term("Radiology (binormal)", "b", "1/σ", 1 / sigma, sides("slope"))
    yield _Term("Radiology (binormal)", "Az", "AUC", fit.draws["auc" + label], sides("auc"))
    for i, (k, k_sides) in reversed(criteria.items()):
        bias = sides(f"c{i}") if fit.model == "equal" else k_sides | sides("mu").mirrored
        formula = f"{wording.symbol(f'k{i}') if size > 2 else 'k'} − μ/2"
        yield _Term("kriterion, roc-face", f"criterion {size - i}", formula, k - mu / 2, bias)
    main, name = fit.draws[fit.sensitivity + label], wording.symbol(fit.sensitivity)
    if fit.task == "2afc":
        yield _Term("2AFC scored as yes/no", name, f"√2 {name}", main * 2**0.5, sides("auc"))
    elif size == 2:
        yield _Term("If the task was 2AFC", name, f"{name}/√2", main / 2**0.5, sides("auc"))
