"""The Bayes factor against direct integration of a posterior written from its definition."""

import itertools

import numpy as np
import pytest
from scipy import linalg, optimize, stats
from scipy.special import logsumexp, ndtr, xlogy

import sdtcore as sdt
from sdtcore.checks.grades import bayes_factor_text

DUNN = sdt.Counts([895, 625, 540, 349, 216, 111], [165, 215, 272, 358, 496, 1230])
OKAMOTO_SEVEN = sdt.Counts([6, 18, 34, 31, 8, 3, 0], [1, 3, 12, 28, 38, 12, 6])


def prior_with(sigma):
    return sdt.Prior(sdt.Normal(0, 3), sigma, sdt.EvidenceScaled(spread=1, freedom=3))


def log_joint(table, points, sigma_prior):
    """Under `prior_with`. Rows are mu, the first criterion, log gaps, and any log sigma."""
    size = table.categories - 1
    mu, log_gaps = points[:, 0], points[:, 2 : size + 1]
    k = np.column_stack([points[:, 1], np.exp(log_gaps)]).cumsum(1)
    sigma = np.exp(points[:, -1]) if sigma_prior else np.ones(len(mu))
    total = stats.norm(0, 3).logpdf(mu) + log_gaps.sum(1)
    if sigma_prior:
        total += sigma_prior.logpdf(sigma) + np.log(sigma)
    s = np.sqrt((1 + sigma**2) / 2 + mu**2 / 4)
    deviations = k @ linalg.helmert(size).T / s[:, None]
    total += stats.multivariate_t(np.zeros(size - 1), df=3).logpdf(deviations)
    total += stats.norm.logpdf(k.mean(1), mu / 2, np.sqrt(s**2 + k.var(1))) - (size - 1) * np.log(s)
    for counts, z in (table.noise, k), (table.signal, (k - mu[:, None]) / sigma[:, None]):
        total += xlogy(counts, np.diff(ndtr(z), prepend=0, append=1) + 1e-300).sum(1)
    return total


def gauss_hermite(table, sigma_prior, nodes=4):
    size = table.categories + bool(sigma_prior)
    found = optimize.minimize(lambda x: -log_joint(table, x[None], sigma_prior)[0], np.zeros(size))
    steps = 1e-3 * np.eye(size)
    curvature = (
        sum(
            -a
            * b
            * log_joint(
                table, (found.x + a * steps[:, None] + b * steps).reshape(-1, size), sigma_prior
            )
            for a, b in itertools.product((1, -1), repeat=2)
        ).reshape(size, size)
        / 4e-6
    )
    root = np.linalg.cholesky(np.linalg.inv(curvature))
    at, weights = np.polynomial.hermite_e.hermegauss(nodes)
    index = np.indices([nodes] * size).reshape(size, -1).T
    log_weights = (np.log(weights) + at**2 / 2)[index].sum(1) + np.log(root.diagonal()).sum()
    return logsumexp(log_joint(table, found.x + at[index] @ root.T, sigma_prior) + log_weights)


def midpoint_rule(table, sigma_prior, log_sigma_range):
    ranges = [(-1, 7), (-1.5, 2), (-3, 2), *([log_sigma_range] if sigma_prior else [])]
    axes = [low + (high - low) * (np.arange(24) + 0.5) / 24 for low, high in ranges]
    points = np.stack(np.meshgrid(*axes), -1).reshape(-1, len(axes))
    return logsumexp(log_joint(table, points, sigma_prior)) + sum(np.log(a[1] - a[0]) for a in axes)


@pytest.mark.parametrize("table", [DUNN, OKAMOTO_SEVEN], ids=["decisive", "close"])
def test_it_matches_quadrature(table):
    fit = sdt.fit(table, prior=prior_with(sdt.LogNormal(0, 0.5)))
    found = sdt.checks.variances(fit).tables["bayes_factors"].data
    equal = gauss_hermite(table, None)
    for row, sd in zip(found.itertuples(), (0.5, 0.25, 1), strict=True):
        exact = gauss_hermite(table, stats.lognorm(sd)) - equal
        assert row.error < 0.01
        assert row.log_bayes_factor == pytest.approx(exact, abs=4 * row.error)


@pytest.mark.parametrize(
    ("ours", "theirs", "log_range"),
    [
        (sdt.LogNormal(0.2, 0.4), stats.lognorm(0.4, scale=np.exp(0.2)), (-1.8, 2.2)),
        (sdt.Uniform(0.5, 2.5), stats.uniform(0.5, 2), np.log([0.5, 2.5])),
    ],
    ids=["lognormal", "uniform"],
)
def test_it_matches_a_dense_grid_for_few_trials_and_the_users_prior(ours, theirs, log_range):
    table = sdt.Counts([9, 5, 1], [3, 2, 10])
    found = sdt.checks.variances(sdt.fit(table, prior=prior_with(ours))).values
    exact = midpoint_rule(table, theirs, log_range) - midpoint_rule(table, None, None)
    assert found["log_bayes_factor"] == pytest.approx(exact, abs=4 * found["error"])


def test_the_stated_error_is_the_spread_over_seeds():
    found = [sdt.checks.variances(sdt.fit(DUNN, seed=seed)).values for seed in range(16)]
    spread = np.std([values["log_bayes_factor"] for values in found], ddof=1)
    assert 0.5 < spread / np.mean([values["error"] for values in found]) < 2


def test_dunn_is_decisive_and_an_equal_fit_is_told_to_refit():
    assert "decisive evidence for unequal" in sdt.checks.variances(sdt.fit(DUNN)).verdict
    wrong = sdt.checks.variances(sdt.fit(DUNN, model="equal"))
    assert wrong.status == "caution" and "Refit" in wrong.verdict


def test_okamoto_does_not_favour_unequal_variance():
    assert sdt.checks.variances(sdt.fit(OKAMOTO_SEVEN)).values["log_bayes_factor"] < 0


@pytest.mark.parametrize("prior", ["vague", "flat"])
def test_a_prior_with_arbitrary_bounds_is_replaced_and_that_is_said(prior):
    found = sdt.checks.variances(sdt.fit(OKAMOTO_SEVEN, prior=prior))
    assert found.values == sdt.checks.variances(sdt.fit(OKAMOTO_SEVEN)).values
    assert f"not the fit's {prior} one" in found.explanation
    assert "default priors" in found.prose


def test_yes_no_data_give_no_number():
    found = sdt.checks.variances(sdt.fit(sdt.Counts([75, 25], [25, 75])))
    assert "cannot tell" in found.verdict and not found.values


@pytest.mark.parametrize(
    ("log_factor", "text"),
    [
        (np.log(1 / 3.24), "BF₀₁ = 3.2"),
        (np.log(65.4), "BF₁₀ = 65"),
        (np.log(9.99e5), "BF₁₀ = 1.0 × 10⁶"),
        (np.log(2.5) + 5000 * np.log(10), "BF₁₀ = 2.5 × 10⁵⁰⁰⁰"),
    ],
)
def test_any_size_is_written_out(log_factor, text):
    assert bayes_factor_text(log_factor) == text
