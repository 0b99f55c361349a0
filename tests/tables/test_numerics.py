import mpmath
import numba
import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import stats

import sdtcore as sdt
from sdtcore import compiled
from sdtcore.models.categories import log_probabilities
from sdtcore.models.gaussian import Gaussian
from sdtcore.samplers.laplace import _climb, _differences


@pytest.mark.parametrize(
    "z", [[-0.3, 0.2], [7.9, 8.1], [-45, -44.9], [36, 39], [200, 201], [3, 3.00001]]
)
def test_category_probabilities_hold_far_into_the_tails(z):
    near, far = sorted(z, key=abs)
    with mpmath.workdps(50):
        side = 1 if far < 0 else -1
        middle = mpmath.ncdf(side * near) - mpmath.ncdf(side * far)
        expected = [float(mpmath.log(p)) for p in (mpmath.ncdf(z[0]), middle, mpmath.ncdf(-z[1]))]
    assert log_probabilities(np.array(z, float)) == pytest.approx(expected, rel=1e-8, abs=1e-13)


@pytest.mark.parametrize("unequal", [False, True])
@pytest.mark.parametrize("prior", ["default", "flat", "vague"])
@pytest.mark.parametrize(
    "table",
    [
        *(
            sdt.Counts(noise, [0, 1, 3, 11, 2])
            for noise in ([9, 4, 2, 0, 0], [0, 0, 200, 0, 0], [200, 0, 0, 0, 0])
        ),
        sdt.Counts([0, 5, 0, 0], [0, 0, 200, 0]),
    ],
)
def test_the_gradient_is_that_of_the_density(table, prior, unequal):
    target = Gaussian(table, unequal, sdt.PRIORS[prior]).target()
    size = len(target.guess)
    slope, _ = _differences(target.smooth, target.work, target.guess, np.eye(size))
    for axis, step in enumerate(np.diag(1e-7 * np.sign(slope))):
        gain = _climb(target.smooth, target.work, target.guess.copy(), step)
        assert gain / 1e-7 == pytest.approx(abs(slope[axis]), rel=1e-3, abs=1e-4)


@pytest.mark.parametrize(
    "grid",
    [sdt.Grid(3, -1, 3, -2, 2), sdt.Grid(60, -1.3, 4.1, -0.7, 1.9), sdt.Grid(700, -9, 9, 0.1, 0.9)],
)
def test_the_grid_is_the_papers_equation(grid):
    run = sdt.fit(sdt.Counts([70, 30], [20, 80]), prior="flat", method=grid).run
    mu = np.linspace(grid.mu_min, grid.mu_max, grid.n + 1)[:, None]
    k = np.linspace(grid.k_min, grid.k_max, grid.n + 1)
    joint = stats.binom.pmf(30, 100, stats.norm.sf(k)) * stats.binom.pmf(
        80, 100, stats.norm.sf(k - mu)
    )
    joint /= joint.sum()
    assert run.mu.weights == pytest.approx(joint.sum(1), abs=1e-7)
    assert run.k.weights == pytest.approx(joint.sum(0), abs=1e-7)


@pytest.mark.parametrize(
    ("noise_trials", "signal_trials"), [(10**9, 10**9), (10**4, 10**9), (10**9, 400)]
)
def test_huge_tables_reach_the_normal_limit(noise_trials, signal_trials):
    table = sdt.Counts(
        [0.9 * noise_trials, 0.1 * noise_trials], [signal_trials / 4, 0.75 * signal_trials]
    )
    fit = sdt.fit(table)
    z = stats.norm.ppf([0.75, 0.1])
    # Gourevitch and Galanter's variance of d′.
    sd = np.sqrt(
        (np.array([0.1875 / signal_trials, 0.09 / noise_trials]) / stats.norm.pdf(z) ** 2).sum()
    )
    row = fit.summary().loc["d_prime"]
    assert row["median"] == pytest.approx(z[0] - z[1], abs=0.1 * sd)
    assert row["sd"] == pytest.approx(sd, rel=0.06)
    assert not fit.warnings


def test_measures_follow_their_definitions():
    truth = sdt.Observer(1.5, 2, [0.25]).truth
    assert truth["d_a"] == pytest.approx(0.948683, abs=1e-6)
    assert (truth["d_e"], truth["slope"]) == (1, 0.5)
    assert truth["auc"] == pytest.approx(stats.norm(1.5, np.sqrt(5)).sf(0))
    assert truth["c_a1"] == pytest.approx(-0.158114, abs=1e-6)
    # Hit rate 0.8 and false-alarm rate 0.1.
    truth = sdt.Observer(2.123173, 1, [1.281552]).truth
    found = truth["hit_rate"], truth["false_alarm_rate"], truth["c1"], np.exp(truth["log_beta1"])
    assert found == pytest.approx([0.8, 0.1, 0.220, 1.595], abs=5e-4)


@pytest.mark.parametrize(
    "method", ["auto", sdt.Metropolis(draws=1001), sdt.Metropolis(0.01, 3, 500)]
)
def test_the_diagnostics_equal_those_of_arviz_stats(method):
    fit = sdt.fit(sdt.Counts([9, 4, 2, 1], [1, 1, 3, 11]), method=method)
    draws, rows = fit.run.draws.transpose(2, 0, 1), fit.summary(quantities=fit.parameters)
    assert rows["rhat"].to_numpy() == pytest.approx(array_stats.rhat(draws), rel=1e-9)
    assert rows["ess"].to_numpy() == pytest.approx(array_stats.ess(draws), rel=1e-9)


@pytest.mark.parametrize("width", [0.002, 0.02, 30])
def test_the_ess_of_crawling_chains_is_close_to_that_of_arviz_stats(width):
    fit = sdt.fit(sdt.Counts([75, 25], [25, 75]), method=sdt.Metropolis(width))
    expected = array_stats.ess(fit.run.draws.transpose(2, 0, 1))
    assert fit.convergence.ess == pytest.approx(expected, rel=0.05)


def test_other_libraries_can_compile_generated_functions():
    """PyMC does. The listener is new, as one that has spoken no longer looks."""
    compiled.event.register("numba:compile", listener := compiled._FirstCompilation())
    try:
        assert numba.njit(eval("lambda x: x + 1", {}))(1) == 2
    finally:
        compiled.event.unregister("numba:compile", listener)
