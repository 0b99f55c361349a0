"""Equal against unequal variance."""

import math

import numpy as np

from sdtcore.arrays import Progress
from sdtcore.checks import study
from sdtcore.checks.evidence import evidence, under_other_sigma
from sdtcore.checks.grades import bayes_factor_text, grade, judged
from sdtcore.checks.rates import categories_used
from sdtcore.checks.result import Check
from sdtcore.checks.tabulating import Record, tabulate
from sdtcore.hierarchy.result import StudyFit
from sdtcore.models.gaussian import Gaussian
from sdtcore.priors import NARROWEST, LogNormal, Prior, Uniform
from sdtcore.result import Fit
from sdtcore.table_result import TableFit

_WIDEST_LOG_SIGMA = 3.0


def variances(
    fit: Fit, level: float = 0.95, interval: str = "hpd", progress: Progress | None = None
) -> Check:
    """For a table, the Bayes factor for unequal over equal variance, whichever was fitted."""
    if categories_used(fit.data) <= 2:
        return Check(
            "variances",
            "With only two responses in use, the data cannot tell: one ROC point fits any σ.",
            "neutral",
            "d′ assumes equal variance. If that is false, d′ changes with the criterion. "
            "Confidence ratings with 3 or more categories would test it.",
            prose="With only two responses in use, equal variance could not be tested.",
        )
    if isinstance(fit, StudyFit):
        return study.variances(fit, level, interval, progress)
    assert isinstance(fit, TableFit)
    # Flat criteria have arbitrary bounds, as has the sigma that comes with them.
    borrowed = isinstance(fit.prior.criteria, Uniform)
    prior = Prior() if borrowed else fit.prior
    records = _bayes_factors(fit, prior)
    verdict, status, finding = judged(records[0]["log_bayes_factor"], fit.model)
    explanation = (
        "BF₁₀ is how many times better unequal variance predicts these counts than equal variance "
        f"does, and BF₀₁ the reverse. It is found by bridge sampling, with σ ~ {prior.sigma}."
    )
    if borrowed:
        explanation += (
            f" It uses the default prior, not the fit's {fit.prior.name} one: a Bayes factor "
            "shrinks with the width of a prior, and that prior's bounds are arbitrary."
        )
    return Check(
        "variances",
        verdict,
        status,
        explanation,
        {"bayes_factors": tabulate("Bayes factors", records, list(map(_shown, records)))},
        {name: records[0][name] for name in ("log_bayes_factor", "error")},
        prose=(
            f"A Bayes factor for unequal over equal variance (bridge sampling; Meng & Wong, 1996), "
            f"with σ ~ {prior.sigma}, {finding}."
            + " It used the software's default priors, as the bounds of flat ones would decide it."
            * borrowed
        ),
    )


def _bayes_factors(fit: TableFit, prior: Prior) -> list[Record]:
    """Under the prior itself, then with its SD of log sigma halved and doubled."""
    others = []
    if isinstance(prior.sigma, LogNormal):
        widths = np.clip([prior.sigma.sd / 2, prior.sigma.sd * 2], NARROWEST, _WIDEST_LOG_SIGMA)
        others = [LogNormal(prior.sigma.mean, sd) for sd in widths if sd != prior.sigma.sd]
    rng = np.random.default_rng(fit.seed)
    equal = evidence(Gaussian(fit.data, False, prior), rng)
    own = evidence(model := Gaussian(fit.data, True, prior), rng)
    unequal = [own, *(under_other_sigma(own, model, sigma, rng) for sigma in others)]
    return [
        {
            "prior": str(sigma),
            "log_bayes_factor": found.log - equal.log,
            "error": math.hypot(found.error, equal.error),
        }
        for sigma, found in zip([prior.sigma, *others], unequal, strict=True)
    ]


def _shown(record: Record) -> Record:
    strength, favoured = grade(record["log_bayes_factor"])
    return {
        "Prior on σ": record["prior"],
        "Bayes factor": bayes_factor_text(record["log_bayes_factor"]),
        "Evidence": f"{strength}, for {favoured}" if strength else "inconclusive",
        "Monte Carlo error": f"{100 * record['error']:.1f}%",
    }
