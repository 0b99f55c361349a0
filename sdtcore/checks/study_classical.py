"""Classical values for each participant of a study, beside the pooled estimates."""

import math
from functools import cache

import numpy as np
import pandas as pd

from sdtcore import wording
from sdtcore.arrays import Progress
from sdtcore.checks.likelihood import maximum_likelihood
from sdtcore.checks.rates import empirical_auc, from_rates
from sdtcore.checks.result import Check, Table
from sdtcore.checks.tabulating import (
    NO_FINITE_ANSWER,
    Record,
    brief,
    cell,
    estimates_note,
    in_cell,
    p_cell,
    posterior_clause,
    tabulate,
)
from sdtcore.counts import Counts
from sdtcore.hierarchy.result import StudyFit
from sdtcore.measures import task_factor
from sdtcore.study import Study

_CORRECTIONS = {"raw": "raw", "log_linear": "log-linear", "half_trial": "1/2N"}


def classical(fit: StudyFit, level: float, interval: str, progress: Progress | None) -> Check:
    records = _participants(fit, level, interval, progress)
    if not records:
        verdict = "Nobody has both signal and noise trials, so there are no classical values."
        return Check("classical", verdict, "neutral")
    ratings = fit.data.categories > 2
    name, frame = wording.symbol(fit.sensitivity), pd.DataFrame(records)
    own, method = ("ml_d_a", "maximum-likelihood") if ratings else ("d_prime_raw", "raw")
    averaged, averaged_method = (own, method) if ratings else ("d_prime_log_linear", "log-linear")
    mean = frame.groupby("condition")[averaged].mean().mean()
    missing = int((~np.isfinite(frame[own])).sum())
    stated = f"The mean {averaged_method} {name} is {cell(mean, 2)}"
    lacking = f"The {method} {name} has {NO_FINITE_ANSWER} for {missing:,} of {len(frame):,} tables"
    bayesian = posterior_clause(fit, fit.estimate(fit.sensitivity, level, interval))
    verdict = f"{lacking}; {bayesian}."
    if math.isfinite(mean):
        verdict = f"{stated}; {bayesian}." + f" {lacking}." * bool(missing)
    scale = " For 2AFC, sensitivity is divided by √2." * (fit.task == "2afc")
    return Check(
        "classical",
        verdict,
        "neutral",
        "Classical values take each participant's table alone, so they are noisier than the pooled "
        "estimates. With few trials their mean is biased too: a correction pulls it toward "
        f"chance, and dropping tables with no finite answer tends to drop the best ones.{scale}",
        {
            "conditions": _conditions_table(fit, frame, level, interval),
            "participants": _participants_table(fit, records),
        },
        {"sensitivity": float(mean), "no_finite_answer": missing},
    )


def _participants(
    fit: StudyFit, level: float, interval: str, progress: Progress | None
) -> list[Record]:
    design = fit.design
    tables = Study(design.rows, fit.data.labels, tuple(f.name for f in design.factors)).tables
    labelled = {(who, design.label(place)): table for (who, place), table in tables.items()}
    pooled = fit.participants(level, interval, [fit.sensitivity])
    values_of, records = cache(_values), []
    for done, row in enumerate(pooled.itertuples()):
        if progress:
            progress(done / len(pooled), "Computing classical values")
        if table := labelled.get((row.participant, row.cell)):
            place = {"participant": row.participant, "condition": row.cell}
            limited = fit.data_bounds(in_cell(fit.sensitivity, row.cell)) == "both"
            bayesian = {"pooled": row.median if limited else math.nan}
            records.append(place | values_of(table, fit.model, fit.task) | bayesian)
    return records


def _values(table: Counts, model: str, task: str) -> Record:
    rates = {key: from_rates(table, way, task) for key, way in _CORRECTIONS.items()}
    values: Record = {"noise_trials": sum(table.noise), "signal_trials": sum(table.signal)}
    values |= {name: rates["raw"][name] for name in ("hit_rate", "false_alarm_rate")}
    values |= {f"{name}_{key}": rates[key][name] for name in ("d_prime", "c") for key in rates}
    values["empirical_auc"] = empirical_auc(table)[0]
    if table.categories == 2:
        return values
    names = "ml_d_a", "ml_mu", "ml_sigma", "g_squared", "chi_squared", "df", "p_value"
    numbers = [math.nan] * len(names)
    if found := maximum_likelihood(table, model):
        numbers = [found.measures["d_a"] * task_factor("d_a", task), found.mu, found.sigma]
        numbers += [found.g_squared, found.chi_squared, found.freedom, found.p_value]
    return values | dict(zip(names, numbers, strict=True))


def _conditions_table(fit: StudyFit, frame: pd.DataFrame, level: float, interval: str) -> Table:
    name = wording.symbol(fit.sensitivity)
    means = {"d_prime_log_linear": "Log-linear d′", "d_prime_half_trial": "1/2N d′"}
    means |= {"c_log_linear": "Log-linear c", "empirical_auc": "Empirical AUC"}
    means |= {"ml_d_a": f"ML {name}"} if "ml_d_a" in frame else {}
    records, text = [], []
    for label, rows in frame.groupby("condition", sort=False):
        population = fit.estimate(in_cell(fit.sensitivity, str(label)), level, interval)
        found = rows[list(means)].mean().to_dict()
        records.append({"condition": label, "participants": len(rows), **found, **population})
        shown = {"Condition": label or "All", "N": len(rows)}
        shown |= {means[key]: cell(value, 2) for key, value in found.items()}
        text.append(shown | {f"Population {name}": brief(population)})
    note = f"Means over participants. {estimates_note(records, level, interval)}"
    if "ml_d_a" in frame:
        note += (
            " d′ and c split the scale at its middle. ML is maximum likelihood, where it is finite."
        )
    return tabulate("Classical means and population estimates", records, text, note)


def _participants_table(fit: StudyFit, records: list[Record]) -> Table:
    name, text = wording.symbol(fit.sensitivity), []
    for record in records:
        shown = {"Participant": record["participant"]}
        shown |= {"Condition": record["condition"]} if fit.design.factors else {}
        if "ml_d_a" in record:
            finite = math.isfinite(record["ml_d_a"])
            numbers = {"Log-linear d′": record["d_prime_log_linear"]}
            numbers[f"ML {name}"] = record["ml_d_a"] if finite else NO_FINITE_ANSWER
            numbers |= {"G²": record["g_squared"], "p": p_cell(record["p_value"])}
        else:
            numbers = {"Hits": record["hit_rate"], "False alarms": record["false_alarm_rate"]}
            numbers |= {
                "Raw d′": record["d_prime_raw"],
                "Log-linear d′": record["d_prime_log_linear"],
            }
            numbers["1/2N d′"] = record["d_prime_half_trial"]
        numbers |= {"Log-linear c": record["c_log_linear"], f"Pooled {name}": record["pooled"]}
        text.append(shown | {key: cell(value, 2) for key, value in numbers.items()})
    note = "Pooled values are posterior medians under the study's model, where the data limit them."
    return tabulate("Each participant", records, text, note)
