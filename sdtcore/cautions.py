"""Reasons to read one table's result with care. Each names its cause and its remedy."""

from collections.abc import Iterator, Mapping

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.counts import Counts
from sdtcore.errors import FitWarning
from sdtcore.identification import Open
from sdtcore.models.gaussian import Gaussian
from sdtcore.priors import LogNormal, Normal, Uniform
from sdtcore.samplers.grid import GridRun
from sdtcore.wording import listing, symbol

_MORE_DATA = "Collect more trials, or compare other priors before you report it."


def unused_categories(table: Counts) -> Iterator[FitWarning]:
    totals = table.array.sum(0)
    if unused := [f"“{label}”" for label, n in zip(table.labels, totals, strict=True) if n == 0]:
        yield FitWarning(
            "unused-category",
            f"No trial was rated {listing(unused)}. The scale is kept as you declared it, but the "
            "data say little about the criteria next to an unused category. Do not interpret "
            "those, or remove the category.",
        )


def below_chance(mu: Floats, sides: Mapping[str, Open]) -> Iterator[FitWarning]:
    if (mu < 0).mean() > 0.975 and not sides["auc"].above:
        yield FitWarning(
            "below-chance",
            "Performance is below chance: noise trials drew more “signal” responses than signal "
            "trials did. Check that the rows are not swapped and that the categories run from "
            "surely noise to surely signal. Nothing was flipped for you.",
        )


def prior_driven(
    model: Gaussian, values: Floats, sides: Mapping[str, Open]
) -> Iterator[FitWarning]:
    """`values` is shaped (draw, parameter). Only the plainest cause is given."""
    cause = (
        _open_estimate(model, sides)
        or _bound_reached(model, values, sides)
        or _prior_pull(model, values)
    )
    if cause:
        yield FitWarning("prior-driven", cause)


def _open_estimate(model: Gaussian, sides: Mapping[str, Open]) -> str:
    name = "dₐ" if model.unequal else "d′"
    if all(sides["auc"]):
        return (
            f"Every response is in one category, so the data say nothing about {name}: the "
            "estimate is the prior's. Check the counts, or collect responses that vary."
        )
    if any(sides["auc"]):
        side, report = ("upper", "lower") if sides["auc"].above else ("lower", "upper")
        pattern = "Signal and noise responses overlap in one category at most"
        if model.table.categories == 2:
            pattern = "A hit or false-alarm rate is exactly 0 or 1"
        return (
            f"{pattern}, so the data give no {side} limit on {name}, and the prior decides its "
            f"median and {side} end. Report only the {report} end, or use more trials or a "
            "task that avoids the ceiling."
        )
    if any(sides["sigma"]):
        return (
            "Too few categories hold both signal and noise responses to limit σ, so the prior "
            "decides σ and, through it, μ. Use the equal-variance model, or collect ratings that "
            "spread over more of the scale."
        )
    return ""


def _bound_reached(model: Gaussian, values: Floats, sides: Mapping[str, Open]) -> str:
    for name, draws in zip(model.parameters, values.T, strict=True):
        family = getattr(model.prior, {"d_prime": "mu"}.get(name, name), model.prior.criteria)
        if not isinstance(family, Uniform) or any(sides[name]):
            continue
        for bound in family.lower, family.upper:
            natural = name == "sigma" and bound == 0
            if not natural and (np.abs(draws - bound) < draws.std() / 4).mean() > 0.01:
                return (
                    f"The posterior of {symbol(name)} piles up against the prior's bound at "
                    f"{bound:g}, so that bound decides the estimate. Widen it, or use the default "
                    "prior."
                )
    return ""


def _prior_pull(model: Gaussian, values: Floats) -> str:
    """By power scaling: how far would estimates move if the prior counted for more?"""
    prior, (mu, sigma, criteria) = model.prior, model.split(values)
    informed: list[tuple[str, Floats, object]] = [(symbol(model.parameters[0]), mu, prior.mu)]
    if model.unequal and isinstance(prior.sigma, LogNormal):
        informed.append(("σ", np.log(sigma), Normal(prior.sigma.mean, prior.sigma.sd)))
    if isinstance(prior.criteria, Normal):
        informed += [("the criteria", k - mu / 2, prior.criteria) for k in criteria.T]
    for name, draws, family in informed:
        if not isinstance(family, Normal):
            continue
        if draws.var() > family.sd**2 / 2:
            return f"The prior says more about {name} than the data do. {_MORE_DATA}"
        if abs(_shift(draws, family.log_density(draws))) > 1:
            return (
                f"The prior and the data disagree about {name}: the prior pulls the estimate by "
                f"more than one posterior SD. {_MORE_DATA}"
            )
    if isinstance(prior.criteria, Uniform):
        # Flat criteria reward a wider evidence axis, by its width to the power of their number.
        reward = criteria.shape[1] * np.log((1 + sigma**2) / 2 + mu**2 / 4) / 2
        if abs(_shift(mu, reward)) > 1.25:
            return (
                f"A flat prior on {criteria.shape[1]} criteria inflates {informed[0][0]} by more "
                "than one posterior SD for these data. Use the default prior, which avoids this."
            )
    return ""


def _shift(draws: Floats, log_weight: Floats) -> float:
    """How far, in posterior SDs, the mean moves per unit of the weight's exponent."""
    return float(((draws - draws.mean()) * log_weight).mean() / (draws.std() + 1e-300))


def grid_resolves(mu_step: float, k_step: float, pilot: Floats) -> bool:
    """The posterior is a diagonal ridge, so its width along k - mu counts as much as each axis."""
    mu, k = pilot.T
    ridge = (k - mu).std()
    return bool(mu_step < min(mu.std(), ridge) / 3 and k_step < min(k.std(), ridge) / 3)


def grid_faults(run: GridRun, pilot: Floats, found: Mapping[str, float]) -> Iterator[FitWarning]:
    """`pilot` holds draws of (mu, k) that owe nothing to this grid; `found`, bounds around them."""
    cut = [
        f"{name} ({bound:g})"
        for (name, bound), draws in zip(run.bounds.items(), pilot.T.repeat(2, axis=0), strict=True)
        if (draws < bound if name.endswith("min") else draws > bound).mean() > 0.005
    ]
    if cut:
        yield FitWarning(
            "grid-truncated",
            f"The grid cuts the posterior off at {listing(cut)}, which distorts the estimates. "
            f"Let the bounds be found automatically, or cover {found['mu_min']:g} to "
            f"{found['mu_max']:g} for d′ and {found['k_min']:g} to {found['k_max']:g} for k.",
        )
    if not grid_resolves(run.mu.step, run.k.step, pilot):
        yield FitWarning(
            "grid-too-coarse",
            "The grid's points are too far apart to trace the posterior, so the estimates are "
            "rough. Raise N_g, narrow the bounds, or use the automatic method.",
        )
