"""The main estimates under other reasonable priors."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sdtcore import wording
from sdtcore.arrays import Progress
from sdtcore.cautions import grid_resolves
from sdtcore.checks.rates import categories_used
from sdtcore.checks.result import Check
from sdtcore.checks.tabulating import Record, brief, estimates_note, tabulate
from sdtcore.fitting import analysis_of, run
from sdtcore.hierarchy.result import StudyFit
from sdtcore.hierarchy.settings import STUDY_PRIORS
from sdtcore.measures import stem
from sdtcore.priors import PRIORS, Prior
from sdtcore.result import Fit
from sdtcore.samplers.grid import GridRun
from sdtcore.samplers.hamiltonian import HamiltonianRun
from sdtcore.settings import Grid
from sdtcore.table_result import TableFit

# A median that moves by more than this many posterior SDs depends on the prior.
LARGE_SHIFT = 0.5
_MOST_FLAT_CATEGORIES = 20
_MEANINGS = {
    "narrow": " (half the default width)",
    "wide": " (twice the default width)",
    "vague": " (nearly flat)",
}


def prior_sensitivity(
    fit: Fit, level: float = 0.95, interval: str = "hpd", progress: Progress | None = None
) -> Check:
    """Refits under each other prior. A shift is in SDs of the fit's own posterior."""
    assert isinstance(fit, TableFit | StudyFit)
    own = {name: fit.estimate(name, level, interval) for name in fit.headline}
    used = f"{fit.prior.name} (used)"
    records = [{"prior": used, "quantity": name, **row, "shift": 0.0} for name, row in own.items()]
    unconverged = []
    for prior, refit in _refits(fit, progress):
        unconverged += [prior] * _unconverged(refit)
        for name, before in own.items():
            row = refit.estimate(name, level, interval)
            shift = (row["median"] - before["median"]) / max(before["sd"], 1e-12)
            records.append({"prior": prior, "quantity": name, **row, "shift": shift})
    others = records[len(own) :]
    verdict, status, finding = _verdict(fit, own, others)
    text = {name: {"Quantity": wording.symbol(name)} for name in own}
    for record in records:
        text[record["quantity"]][record["prior"].capitalize()] = brief(record)
    note = estimates_note(records, level, interval)
    if unconverged:
        note += f" The chains did not converge under the {wording.listing(unconverged)} prior."
    priors = dict.fromkeys(record["prior"] for record in others)
    described = wording.listing([f"{name}{_MEANINGS.get(name, '')}" for name in priors])
    return Check(
        "prior_sensitivity",
        verdict,
        status,
        f"The data were fitted again under {described} priors. A change matters if a median moves "
        f"by more than {LARGE_SHIFT} posterior SDs, or an interval crosses the value for no "
        "effect. A nearly flat prior tends to inflate estimates when trials are few or categories "
        "many.",
        {"estimates": tabulate("Estimates under each prior", records, list(text.values()), note)},
        {"largest_shift": max(abs(record["shift"]) for record in others)},
        prose=f"When the model was refitted under {described} priors, {finding}.",
    )


def _open(fit: TableFit | StudyFit) -> str:
    """The first main estimate that the data leave open, if there is one."""
    return next((name for name in fit.headline if fit.data_bounds(name) != "both"), "")


def _table_priors() -> dict[str, object]:
    def scaled(factor: float) -> Prior:
        mu, sigma = (replace(part, sd=factor * part.sd) for part in (default.mu, default.sigma))
        return Prior(mu, sigma, replace(default.criteria, spread=factor * default.criteria.spread))

    default: Any = PRIORS["default"]
    return {"narrow": scaled(0.5), "default": default, "wide": scaled(2), "vague": PRIORS["vague"]}


def _refits(fit: Fit, progress: Progress | None) -> Iterator[tuple[str, Fit]]:
    analysis, priors = analysis_of(fit), dict[str, object](STUDY_PRIORS)
    if isinstance(fit, TableFit):
        # A grid's bounds or a Metropolis start may suit only the prior that they were set for.
        analysis, priors = replace(analysis, method="auto"), _table_priors()
        if fit.data.categories == 2:
            priors["uniform-rates"] = PRIORS["uniform-rates"]
            analysis = replace(analysis, method=_quicker_grid(fit) or "auto")
        elif categories_used(fit.data) <= 2:
            # Such ratings limit almost nothing, so a wider prior would only be slow to sample.
            del priors["wide"], priors["vague"]
        elif fit.data.categories > _MOST_FLAT_CATEGORIES or _open(fit):
            del priors["vague"]  # Its arbitrary bounds would decide the result.
    others = {name: prior for name, prior in priors.items() if prior != fit.prior}
    for i, (name, prior) in enumerate(others.items()):
        part = within(progress, i, len(others), f"Refitting under the {name} prior")
        yield name, run(replace(analysis, prior=prior), part)


def _quicker_grid(fit: TableFit) -> Grid | None:
    """A quarter of the default's steps, if an eighth would have served the fit's own prior."""
    if fit.method != Grid() or not isinstance(fit.run, GridRun) or fit.pilot is None:
        return None
    ample = grid_resolves(8 * fit.run.mu.step, 8 * fit.run.k.step, fit.pilot)
    return Grid(Grid().n // 4) if ample else None


def within(progress: Progress | None, index: int, parts: int, step: str) -> Progress | None:
    """The progress of one of several equal parts of a job."""
    return progress and (lambda done, _: progress((index + done) / parts, step))


def _unconverged(fit: Fit) -> bool:
    chains = getattr(fit, "run", None)
    # The sampler thins whenever it doubts its chains, so the others need no costly diagnostics.
    if isinstance(chains, HamiltonianRun) and chains.thinning == 1 and not chains.diverged:
        return False
    return any(warning.code == "not-converged" for warning in fit.warnings)


def _verdict(
    fit: TableFit | StudyFit, own: dict[str, Record], others: list[Record]
) -> tuple[str, str, str]:
    """The verdict, its status, and the finding for a paper."""
    if name := _open(fit):
        medians = [own[name]["median"], *(r["median"] for r in others if r["quantity"] == name)]
        finding = (
            f"the median of {wording.symbol(name)}, which the data leave open, ran from "
            f"{wording.decimal(min(medians))} to {wording.decimal(max(medians))}"
        )
        return f"The prior matters: {finding}.", "caution", finding
    if change := _change(own, [record for record in others if record["prior"] != "vague"]):
        return f"The prior matters: {change}.", "caution", change
    if change := _change(own, others):
        finding = f"the main estimates held, except that {change}"
        return f"The prior matters only if it is nearly flat: {change}.", "neutral", finding
    largest = max(abs(record["shift"]) for record in others)
    finding = f"no main estimate moved by more than {largest:.2f} posterior SDs"
    return f"The prior matters little: {finding}.", "passed", finding


def _change(own: dict[str, Record], others: list[Record]) -> str:
    """The largest shift that matters, or else a conclusion that turns; empty if there is none."""
    for record in sorted(others, key=lambda record: -abs(record["shift"])):
        before, name = own[record["quantity"]], wording.symbol(record["quantity"])
        reference, under = _reference(record["quantity"]), f"under the {record['prior']} prior"
        if abs(record["shift"]) > LARGE_SHIFT:
            old, new = (
                wording.decimal(r["median"], wording.digits_for(before)) for r in (before, record)
            )
            size = f"{abs(record['shift']):.1f} posterior SDs"
            return f"{name} moved from {old} to {new} ({size}) {under}"
        if (side := wording.direction(record, reference)) != wording.direction(before, reference):
            return (
                f"the interval of {name} {'excluded' if side else 'included'} {reference:g} {under}"
            )
    return ""


def _reference(quantity: str) -> float:
    """The value that means no effect."""
    return 0 if " - " in quantity else {"sigma": 1, "auc": 0.5}.get(stem(quantity), 0)
