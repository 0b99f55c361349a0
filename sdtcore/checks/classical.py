"""Classical values beside the Bayesian ones."""

import math

import numpy as np
from scipy.special import chdtrc

from sdtcore import wording
from sdtcore.arrays import Progress
from sdtcore.checks import study_classical
from sdtcore.checks.likelihood import MaximumLikelihood, maximum_likelihood
from sdtcore.checks.rates import CORRECTIONS, empirical_auc, from_rates, middle_criterion
from sdtcore.checks.result import Check, Table
from sdtcore.checks.tabulating import (
    NO_FINITE_ANSWER,
    Record,
    brief,
    cell,
    estimated,
    estimates_note,
    heading,
    p_cell,
    p_text,
    posterior_clause,
    tabulate,
)
from sdtcore.hierarchy.result import StudyFit
from sdtcore.measures import task_factor
from sdtcore.result import Fit
from sdtcore.table_result import TableFit

# A gap of fewer posterior SDs than this needs no explaining.
_SMALL_GAP = 0.2
_MODELS = ("equal", "unequal")


def classical(
    fit: Fit, level: float = 0.95, interval: str = "hpd", progress: Progress | None = None
) -> Check:
    if isinstance(fit, StudyFit):
        return study_classical.classical(fit, level, interval, progress)
    assert isinstance(fit, TableFit)
    main = fit.estimate(fit.sensitivity, level, interval)
    area, error = empirical_auc(fit.data)
    values = {"empirical_auc": area, "empirical_auc_se": error}
    tables = {"rates": _rates_table(fit, level, interval)}
    if fit.data.categories == 2:
        raw, corrected = (from_rates(fit.data, way, fit.task)["d_prime"] for way in CORRECTIONS[:2])
        stated = f"Classical d′ is {cell(raw, 2)} (log-linear {cell(corrected, 2)})"
        if not math.isfinite(raw):
            stated = (
                f"Raw d′ has {NO_FINITE_ANSWER}, as a rate is 0 or 1; the log-linear correction "
                f"gives {cell(corrected, 2)}"
            )
    else:
        fits = {model: maximum_likelihood(fit.data, model) for model in _MODELS}
        own, name = fits[fit.model], wording.symbol(fit.sensitivity)
        raw, stated = math.nan, f"Maximum likelihood has {NO_FINITE_ANSWER} for these counts"
        if own:
            raw = own.measures["d_a"] * task_factor("d_a", fit.task)
            stated = f"Maximum likelihood gives {name} = {cell(raw, 2)}{_goodness(own)}"
        tables = {
            "estimates": _estimates_table(fit, fits, level, interval),
            "goodness_of_fit": _goodness_table(fits),
            **tables,
        }
    explanation = f"{_gap(fit, raw, main)} The empirical (trapezoidal) AUC is {cell(area)}"
    explanation += f", SE {cell(error)}." if error > 0 else "."
    if fit.task == "2afc":
        explanation += " For 2AFC, sensitivity is divided by √2; the measures of bias are not."
    verdict = f"{stated}; {posterior_clause(fit, main)}."
    return Check(
        "classical", verdict, "neutral", explanation, tables, values | {"sensitivity": raw}
    )


def _goodness(found: MaximumLikelihood) -> str:
    if not found.freedom:
        return ""
    return f", with G²({found.freedom}) = {found.g_squared:.2f}, p {p_text(found.p_value)}"


def _gap(fit: TableFit, raw: float, row: Record) -> str:
    if not math.isfinite(raw):
        return (
            "Because of the empty cells, the likelihood has no peak: it rises or stays level "
            "without end. Any finite number then comes from a correction or a prior."
        )
    gap = row["median"] - raw
    size = f"{abs(gap):.2f}, or {abs(gap) / row['sd']:.1f} posterior SDs"
    if abs(gap) < _SMALL_GAP * row["sd"]:
        return "The two agree to within a fifth of a posterior SD, so the prior adds little."
    if gap * raw < 0:
        return (
            f"The posterior median is nearer to chance by {size}. The classical value takes the "
            "observed rates at face value, which exaggerates sensitivity when some counts are "
            "small. The prior pulls it in, much as the log-linear correction does."
        )
    return (
        f"The posterior median is further from chance by {size}. The classical value is the "
        "likelihood's peak. The median also weighs its long tail toward larger values, and the "
        "prior."
    )


def _rates_table(fit: TableFit, level: float, interval: str) -> Table:
    columns = {way: from_rates(fit.data, way, fit.task) for way in CORRECTIONS}
    records = [{"correction": way, **values} for way, values in columns.items()]
    text = {
        name: {"Measure": heading(name)}
        | {way[0].upper() + way[1:]: values[name] for way, values in columns.items()}
        for name in columns["raw"]
    }
    note = (
        "c is measured from midway between noise and signal, k from the noise mean, and β is the "
        "likelihood ratio there. Log-linear adds 0.5 to every count; 1/2N moves only a rate of 0 "
        "or 1, by half a trial."
    )
    if fit.data.categories > 2:
        label = fit.data.labels[middle_criterion(fit.data.categories)]
        caption = f"As yes/no data, with “{label}” and above counted as yes"
        return tabulate(caption, records, list(text.values()), note)
    rows = _yes_no_posterior(fit, level, interval)
    for name, row in rows.items():
        text[name]["Posterior"] = brief(row)
    note += f" {estimates_note(list(rows.values()), level, interval)}"
    return tabulate("Classical and Bayesian values", records, list(text.values()), note)


def _yes_no_posterior(fit: TableFit, level: float, interval: str) -> dict[str, Record]:
    names = {"hit_rate": "", "false_alarm_rate": "", "d_prime": "", "c": "1", "k": "1"}
    rows = {name: fit.estimate(name + number, level, interval) for name, number in names.items()}
    beta = np.exp(np.minimum(fit.draws["log_beta1"], 50))
    return rows | {"beta": estimated(beta, level, interval, fit.data_bounds("log_beta1"))}


def _estimates_table(
    fit: TableFit, fits: dict[str, MaximumLikelihood | None], level: float, interval: str
) -> Table:
    values = {model: found.measures if found else {} for model, found in fits.items()}
    # Under equal variance, d′ is dₐ by another name.
    own_names = {"d_a": fit.sensitivity}
    records, text, rows = [], [], []
    for name in "d_a", "mu", "sigma", "auc", *(f"k{i}" for i in range(1, fit.data.categories)):
        factor = task_factor(name, fit.task)
        found = {model: values[model].get(name, math.nan) * factor for model in _MODELS}
        records.append({"quantity": name, **found})
        shown = {"Quantity": "dₐ (d′ if σ = 1)" if name == "d_a" else wording.symbol(name)}
        for model, value in found.items():
            missing = NO_FINITE_ANSWER if name == "d_a" else "—"
            shown[f"{model.capitalize()} variance"] = cell(value) if fits[model] else missing
        bayesian = "—"
        if (own := own_names.get(name, name)) in fit.draws:
            rows.append(fit.estimate(own, level, interval))
            bayesian = brief(rows[-1])
        text.append(shown | {f"Posterior ({fit.model})": bayesian})
    note = estimates_note(rows, level, interval)
    return tabulate("Maximum-likelihood and Bayesian estimates", records, text, note)


def _goodness_table(fits: dict[str, MaximumLikelihood | None]) -> Table:
    records, text = [], []
    for model, found in fits.items():
        log_likelihood, g_squared, chi_squared, freedom, p = [math.nan] * 5
        if found:
            log_likelihood, g_squared = found.log_likelihood, found.g_squared
            chi_squared, freedom, p = found.chi_squared, found.freedom, found.p_value
        fit = {"log_likelihood": log_likelihood, "g_squared": g_squared, "chi_squared": chi_squared}
        records.append({"model": model, **fit, "df": freedom, "p_value": p})
        shown = {heading(name): cell(value, 2) for name, value in fit.items()}
        text.append({"Variance": model.capitalize(), **shown, "df": freedom, "p": p_cell(p)})
    notes = ["p is for G²; unused categories add no degrees of freedom."]
    if (equal := fits["equal"]) and (unequal := fits["unequal"]):
        gain = max(0.0, equal.g_squared - unequal.g_squared)
        notes.append(f"Unequal against equal: ΔG²(1) = {gain:.2f}, p {p_text(chdtrc(1, gain))}.")
    if any(found and found.smallest_expected < 5 for found in fits.values()):
        notes.append("Some expected counts are below 5, so these p-values are rough.")
    return tabulate("Goodness of fit by maximum likelihood", records, text, " ".join(notes))
