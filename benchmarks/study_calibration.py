"""Do a study's intervals cover, and are its checks fair? Usage: [coverage | checks | ranks]"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats
from scipy.linalg import helmert

import sdtcore as sdt
from benchmarks.timing import print_table
from sdtcore.hierarchy import compare_variances, predictive_check

STUDIES = 200
RANKED_STUDIES = 1000
ONE_CORE = sdt.Hierarchical(cores=1)
# Categories, then the arguments of `simulate_study`.
DESIGNS: dict[str, tuple[int, dict[str, Any]]] = {
    "6 ratings, 24 within, 60 trials": (6, {}),
    "6 ratings, 2 × 15 between, 30 trials": (
        6,
        {"participants": 30, "trials": 30, "between": True},
    ),
    "yes/no, 30 within, 40 trials": (2, {"participants": 30, "trials": 40}),
    "yes/no, 40 within, 4 trials": (2, {"participants": 40, "trials": 4}),
    "40 ratings, 5 within, 60 trials": (40, {"participants": 5}),
}


def observer(categories: int, mu: float, sigma: float, shift: float = 0.0) -> sdt.Observer:
    offsets = np.linspace(-1.8, 1.8, categories + 1)[1:-1]
    return sdt.Observer(mu, sigma if categories > 2 else 1, (mu / 2 + shift + offsets).tolist())


def coverage(categories: int, arguments: dict[str, Any], pure_shift: bool) -> list[str]:
    rng, covered, errors, unconverged = np.random.default_rng(categories), [], [], 0
    for seed in range(STUDIES):
        mu, sigma = rng.uniform(0.7, 2), rng.uniform(1, 1.5)
        a = observer(categories, mu, sigma, -0.25)
        b = observer(categories, mu, sigma, 0.35)
        if not pure_shift:
            changes = rng.uniform([0, 0.85, -0.4], [0.7, 1.2, 0.4])
            b = observer(categories, mu + changes[0], sigma * changes[1], changes[2])
        study = sdt.simulate_study({"a": a, "b": b}, seed=seed + STUDIES * pure_shift, **arguments)
        fit = sdt.fit(study, method=ONE_CORE, seed=seed)
        table = fit.contrasts().set_index("measure")
        table = table.loc[[fit.sensitivity, fit.bias, *["sigma"] * (categories > 2)]]
        truth = np.array([b.truth[name] - a.truth[name] for name in table.index])
        covered.append((table["lower"] <= truth) & (truth <= table["upper"]))
        errors.append(np.median(fit.draws[f"{fit.sensitivity}[a]"]) - a.truth[fit.sensitivity])
        unconverged += (
            2 * fit.thinning > ONE_CORE.max_thinning and not fit.convergence.passes().all()
        )
    shares = [f"{100 * share:.1f}" for share in np.mean(covered, 0)]
    return [*[*shares, "—"][:3], f"{np.mean(errors):+.3f}", str(unconverged)]


def coverage_rows() -> Iterator[list[str]]:
    for name, design in DESIGNS.items():
        for change, pure_shift in ("everything", False), ("criteria only", True):
            yield [name, change, *coverage(*design, pure_shift)]


def check_rows() -> Iterator[list[str]]:
    for sigma, model in (1.0, "unequal"), (1.25, "unequal"), (1.25, "equal"):
        found = []
        for seed in range(STUDIES // 2):
            conditions = {"a": observer(6, 1.1, sigma), "b": observer(6, 1.6, sigma)}
            study = sdt.simulate_study(conditions, seed=seed)
            fit = sdt.fit(study, model, method=ONE_CORE)
            check, factor = predictive_check(fit), compare_variances(fit).log_bayes_factor
            poor = check.participants["poor"].any()
            found.append([check.p_value < 0.05, poor, factor > np.log(3), factor < -np.log(3)])
        yield [str(sigma), model, *(f"{100 * share:.0f}" for share in np.mean(found, 0))]


def from_prior(
    prior: sdt.StudyPrior, rng: np.random.Generator
) -> tuple[sdt.Study, dict[str, float]]:
    """Five participants in two conditions with four categories, and the values behind them."""
    families = "mu", "bias", "log_spread", "log_sigma"
    normals = [prior.of_population(family) for family in families]
    standard = (rng.standard_normal((4, 1)) + rng.standard_normal((4, 2))) / np.sqrt(2)
    means = np.array([n.mean + n.sd * z for n, z in zip(normals, standard, strict=True)])
    sds, effect_sds = (
        np.abs(rng.normal(0, [prior.of_sd(family, within) for family in families]))
        for within in (False, True)
    )
    # The correlations of this Wishart have the LKJ distribution.
    scatter = stats.wishart.rvs(2 * prior.lkj + 3, np.eye(4), random_state=rng)
    correlation = scatter / np.sqrt(np.outer(scatter.diagonal(), scatter.diagonal()))
    patterns, gap_sd = rng.normal(0, prior.log_gap, 2), abs(rng.normal(0, prior.sd_log_gap))
    rows = []
    for person in range(5):
        average = sds * rng.multivariate_normal(np.zeros(4), correlation)
        effect, pattern = rng.normal(0, effect_sds), rng.normal(0, gap_sd)
        for n, cell in enumerate("ab"):
            mu, bias, log_spread, log_sigma = means[:, n] + average + (n - 0.5) * effect
            below, above = np.exp(log_spread + (patterns[n] + pattern) * helmert(2)[0]) / 2
            criteria = bias + mu / 2 + np.array([-below, 0, above])
            counts = rng.multinomial(
                30, sdt.Observer(mu, np.exp(log_sigma), criteria).probabilities
            )
            rows.append(sdt.Row(str(person), (cell,), "noise", tuple(counts[0])))
            rows.append(sdt.Row(str(person), (cell,), "signal", tuple(counts[1])))
    truth = {"mu[a]": means[0, 0], "mu[b - a]": means[0, 1] - means[0, 0]}
    truth |= {"sigma[b]": np.exp(means[3, 1]), "k2[a]": means[1, 0] + means[0, 0] / 2}
    for name, sd, effect_sd in zip(("mu", "c", *families[2:]), sds, effect_sds, strict=True):
        truth |= {f"sd({name})": sd, f"sd({name}[effect of x])": effect_sd}
    truth |= {"sd(log_gap)": gap_sd, "cor(mu, c)": correlation[0, 1]}
    truth |= {"cor(log_spread, log_sigma)": correlation[2, 3]}
    return sdt.Study(tuple(rows), tuple("1234"), ("x",)), truth


def rank_rows() -> Iterator[list[str]]:
    """Simulation-based calibration. Fitting under the wrong prior shows that it can fail."""
    prior = sdt.STUDY_PRIORS["narrow"]
    method = sdt.Hierarchical(chains=1, draws=1980, warmup=300)
    for name, assumed in ("right", prior), ("LKJ(2) for LKJ(4)", replace(prior, lkj=2)):
        rng, ranks = np.random.default_rng(0), []
        for seed in range(RANKED_STUDIES):
            study, truth = from_prior(prior, rng)
            draws = sdt.fit(study, prior=assumed, method=method, seed=seed).draws
            ranks.append([(draws[key][0, ::20] < value).sum() for key, value in truth.items()])
        p = [
            stats.chisquare(np.bincount(row // 10, minlength=10)).pvalue
            for row in np.array(ranks).T
        ]
        yield [name, list(truth)[int(np.argmin(p))], f"{min(1, min(p) * len(p)):.2g}"]


def main(parts: list[str]) -> None:
    if "ranks" in parts:
        print_table(["Prior", "Least uniform", "Adjusted p"], rank_rows())
    if "coverage" in parts:
        covers = [f"Covers Δ{name} %" for name in ("sensitivity", "bias", "σ")]
        header = ["Design", "What changes", *covers, "Bias of sensitivity", "Not converged"]
        print_table(header, coverage_rows())
    if "checks" in parts:
        shares = "Poor fit %", "Someone named %", "BF₁₀ > 3 %", "BF₀₁ > 3 %"
        print_table(["True σ", "Model", *shares], check_rows())


if __name__ == "__main__":
    main(sys.argv[1:] or ["ranks", "coverage", "checks"])
