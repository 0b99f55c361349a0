"""Are the samplers correct, and do the intervals cover? Usage: [ranks | coverage]"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats

import sdtcore as sdt
from benchmarks.timing import print_table
from sdtcore.models.gaussian import Gaussian
from sdtcore.summary import estimates

FITS = 1_000
RANKED_DRAWS = 99
TRIALS = 30
# Losing the Jacobian of log sigma multiplies the density by 1/sigma, which is the same as moving
# the mean of its log-normal prior down by the variance.
DEFAULT = sdt.Prior()
NO_JACOBIAN = replace(DEFAULT, sigma=sdt.LogNormal(0 - DEFAULT.sigma.sd**2, DEFAULT.sigma.sd))  # type: ignore[union-attr]
METROPOLIS = sdt.Metropolis(draws=20_000)
SAMPLERS: dict[str, tuple[int, sdt.Prior, Any]] = {
    "Grid, yes/no": (2, DEFAULT, "auto"),
    "Metropolis, yes/no": (2, DEFAULT, METROPOLIS),
    "Metropolis, 5 categories": (5, DEFAULT, METROPOLIS),
    "Fast sampler, yes/no": (2, DEFAULT, "hamiltonian"),
    "Fast sampler, 5 categories": (5, DEFAULT, "auto"),
    "Fast sampler, 20 categories": (20, DEFAULT, "auto"),
    "Planted fault: no Jacobian for σ": (5, NO_JACOBIAN, "auto"),
}
# The ranges of mu and sigma, and the outermost criteria. Radiologists rate most normal cases 0.
FIELDS = {
    "memory": ((0.6, 2.0), (1.1, 1.4), (-0.8, 2.2)),
    "radiology": ((2.0, 3.4), (1.3, 2.2), (0.0, 4.0)),
}
PRIORS = {"default": DEFAULT, "vague": sdt.PRIORS["vague"]}


def rank_test(categories: int, prior: sdt.Prior, method: Any) -> tuple[str, float]:
    """Simulation-based calibration: the quantity whose ranks are least uniform, with its
    p-value multiplied by the number of quantities."""
    rng, ranks = np.random.default_rng(categories), []
    model = Gaussian(sdt.Counts([1] * categories, [1] * categories), categories > 2, DEFAULT)
    for index, truth in enumerate(model.sample_prior(rng, FITS)):
        mu, sigma, criteria = (values.tolist() for values in model.split(truth))
        table = sdt.Observer(mu, sigma, criteria).simulate(TRIALS, seed=index)
        fit = sdt.fit(table, prior=prior, method=method, seed=index)
        both = np.vstack([truth, fit.values[:: len(fit.values) // RANKED_DRAWS][:RANKED_DRAWS]])
        values = np.column_stack([both, fit.gaussian.log_likelihood(both)])
        ranks.append((values[1:] < values[0]).sum(0))
    bins = np.array(ranks).T // 10
    p_values = [stats.chisquare(np.bincount(row, minlength=10)).pvalue for row in bins]
    worst = int(np.argmin(p_values))
    return [*model.parameters, "log likelihood"][worst], min(1, p_values[worst] * len(p_values))


def rank_rows() -> Iterator[list]:
    for name, arguments in SAMPLERS.items():
        quantity, p_value = rank_test(*arguments)
        yield [name, quantity, f"{p_value:.2g}", "passes" if p_value > 0.01 else "fails"]


def random_observer(rng: np.random.Generator, field: str, categories: int) -> sdt.Observer:
    mus, sigmas, (first, last) = FIELDS[field]
    mu = rng.uniform(*mus)
    if categories == 2:
        d_prime = mu if field == "memory" else mu / 1.3
        return sdt.Observer(d_prime, 1, [d_prime / 2 + rng.normal(0, 0.3)])
    gaps = rng.dirichlet(np.full(categories - 2, 3.0))
    criteria = first + rng.normal(0, 0.25) + (last - first) * np.r_[0, gaps.cumsum()]
    return sdt.Observer(mu, rng.uniform(*sigmas), criteria.tolist())


def coverage(field: str, categories: int, trials: int, prior: sdt.Prior, fits: int) -> list[str]:
    """The bias of sensitivity, and how often 95% HPD intervals hold it, the AUC and sigma."""
    rng, errors, hits = np.random.default_rng([categories, trials]), [], []
    for index in range(fits):
        observer = random_observer(rng, field, categories)
        fit = sdt.fit(observer.simulate(trials, seed=index), prior=prior, seed=index)
        names = [fit.sensitivity, "auc", *["sigma"] * (categories > 2)]
        found = estimates(np.sort([fit.draws[name].ravel() for name in names]), 0.95, "hpd")
        truth = np.array([observer.truth[name] for name in names])
        errors.append(found["median"][0] - truth[0])
        hits.append((found["lower"] <= truth) & (truth <= found["upper"]))
    return [f"{np.mean(errors):+.2f}", " / ".join(f"{100 * p:.1f}" for p in np.mean(hits, 0))]


def coverage_rows() -> Iterator[list]:
    for categories in 2, 6, 20, 101:
        for field in FIELDS:
            for trials in 20, 100, 500:
                fits = {"default": FITS, "vague": FITS // 4}
                if categories == 2:
                    fits = {"default": 4 * FITS, "vague": FITS}
                elif categories > 20:
                    fits = {"default": FITS // 2, "vague": FITS // 25}
                cells = (coverage(field, categories, trials, PRIORS[p], n) for p, n in fits.items())
                yield [field, categories, trials, *(text for cell in cells for text in cell)]


def main(parts: list[str]) -> None:
    if "ranks" in parts:
        print_table(["Sampler", "Least uniform", "Adjusted p", "Verdict"], rank_rows())
    if "coverage" in parts:
        measures = [f"{name}: {what}" for name in PRIORS for what in ("bias", "coverage %")]
        print_table(["Values", "Categories", "Trials a row", *measures], coverage_rows())


if __name__ == "__main__":
    main(sys.argv[1:] or ["ranks", "coverage"])
