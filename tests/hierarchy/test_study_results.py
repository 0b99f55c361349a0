from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr, xlogy
from scipy.stats import multivariate_normal, norm

import sdtcore as sdt
from sdtcore.hierarchy import EXAMPLE, compare_variances, fit_study, predictive_check
from sdtcore.hierarchy.variances import log_bayes_factor


def edited(study, change):
    return replace(study, rows=tuple(row._replace(counts=change(row)) for row in study.rows))


def messages(fit):
    return {warning.code: warning.message for warning in fit.warnings}


def assert_near(draws, truth):
    assert abs(np.median(draws) - truth) < 3.5 * draws.std()


def test_the_example_recovers_its_true_values(example):
    assert not example.warnings
    for label, observer in EXAMPLE.items():
        for name in "d_a", "sigma", "k1", "k5", "c_a3":
            assert_near(example.draws[f"{name}[{label}]"], observer.truth[name])
    assert_near(example.draws["sd(mu)"], 0.4)
    assert example.sentence().startswith("Sensitivity is higher in “deep” than in “shallow”")


def test_a_contrast_is_a_minus_b_in_either_order(example):
    draws = example.draws
    for name in "d_a", "k2":
        difference = draws[f"{name}[deep]"] - draws[f"{name}[shallow]"]
        assert np.allclose(draws[f"{name}[deep - shallow]"], difference)
        assert np.allclose(draws[f"{name}[shallow - deep]"], -difference)
    assert "d_a[deep - middling]" not in draws
    row = example.contrasts(0.9, "equal-tailed").loc["sigma[deep - shallow]"]
    difference = draws["sigma[deep - shallow]"]
    assert [row.lower, row.upper] == pytest.approx(np.quantile(difference, [0.05, 0.95]))
    assert example.summary()[["ess", "rhat"]].notna().all(axis=None)


def test_a_mixed_design_gives_main_effects_simple_effects_and_the_interaction(factorial):
    study = factorial(30, [2, 2], between=[1], categories=2, trials=200, mu=lambda a, b: 1 + a * b)
    fit = sdt.fit(study)
    truth = {
        "a1 - a0": 0.5,
        "b1 - b0": 0.5,
        "(a1 - a0) × (b1 - b0)": 1,
        "a1, b0 - a0, b0": 0,
        "a1, b1 - a0, b1": 1,
        "a0, b1 - a0, b0": 0,
        "a1, b1 - a1, b0": 1,
    }
    assert list(fit.contrasts().query("measure == 'd_prime'")["contrast"]) == list(truth)
    for label, value in (truth | {"(a0 - a1) × (b1 - b0)": -1, "a1, b1 - a0, b0": 1}).items():
        assert_near(fit.draws[f"d_prime[{label}]"], value)
    # Within participants, the differences between them cancel.
    assert fit.draws["d_prime[a1 - a0]"].std() < fit.draws["d_prime[b1 - b0]"].std() / 2


def test_a_main_effect_skips_the_levels_at_which_a_cell_is_missing(factorial):
    study = factorial(6, [2, 2], categories=2)
    fit = sdt.fit(replace(study, rows=tuple(r for r in study.rows if r.cell != ("a1", "b1"))))
    assert np.allclose(fit.draws["d_prime[a1 - a0]"], fit.draws["d_prime[a1, b0 - a0, b0]"])
    assert "interaction" not in set(fit.contrasts()["kind"])


def test_there_is_no_contrast_of_bias_across_shared_noise(factorial):
    fit = sdt.fit(factorial(6, [2, 2], shared=[0], categories=2))
    assert set(fit.contrasts().query("family == 'bias'")["factors"]) == {"B"}
    assert "c1[a1 - a0]" not in fit.draws
    assert np.array_equal(fit.draws["k1[a0, b0]"], fit.draws["k1[a1, b0]"])


def test_counts_are_never_pooled_over_people():
    # Two observers with d′ = 2 and c = ±1 pool to d′ = 1.28.
    lenient, strict = ((500, 500), (23, 977)), ((977, 23), (500, 500))
    rows = [
        sdt.Row(str(person), (), stimulus, counts)
        for person in range(8)
        for stimulus, counts in zip(("noise", "signal"), (lenient, strict)[person % 2], strict=True)
    ]
    fit = sdt.fit(sdt.Study(tuple(rows), ("no", "yes")))
    assert np.median(fit.draws["d_prime"]) == pytest.approx(2, abs=0.05)
    assert fit.contrasts().empty


def test_pooled_estimates_are_the_separate_ones_drawn_together(example):
    pooled, apart = example.participants(quantities=["d_a"]), example.separate(quantities=["d_a"])
    assert pooled[["participant", "cell"]].equals(apart[["participant", "cell"]])
    assert np.corrcoef(pooled["median"], apart["median"])[0, 1] > 0.85
    assert pooled["median"].std() < apart["median"].std()
    assert pooled["sd"].mean() < apart["sd"].mean()
    alone = sdt.fit(example.data.tables["P01", ("shallow",)])
    assert apart["median"][0] == pytest.approx(np.median(alone.draws["d_a"]))


def test_2afc_rescales_sensitivity_everywhere_and_nothing_else(example):
    forced = example.for_task("2afc")
    name = "d_a[shallow - deep]"
    assert np.allclose(forced.draws[name] * np.sqrt(2), example.draws[name])
    assert np.array_equal(forced.draws["mu"], example.draws["mu"])
    before, after = (fit.participants(quantities=["d_a"])["median"] for fit in (example, forced))
    assert np.allclose(after * np.sqrt(2), before)


@pytest.mark.parametrize("position", [0, 3])
def test_an_unused_category_stays_on_the_scale_and_leaves_sensitivity_alone(example, position):
    study = example.data
    rows = (r._replace(counts=(*r.counts[:position], 0, *r.counts[position:])) for r in study.rows)
    fit = sdt.fit(replace(study, rows=tuple(rows), labels=tuple("abcdefg")))
    assert f"“{'abcdefg'[position]}”" in messages(fit)["unused-category"]
    assert fit.cells["deep"].criteria.shape[-1] == 6
    assert fit.draws["d_a"].mean() == pytest.approx(example.draws["d_a"].mean(), abs=0.02)


def test_a_participant_with_swapped_keys_is_named_and_can_be_excluded(example):
    study = edited(example.data, lambda r: r.counts[:: -1 if r.participant == "P03" else 1])
    fit = sdt.fit(study)
    assert "participant “P03”" in messages(fit)["below-chance"]
    assert fit.participants(quantities=["d_a"]).query("participant == 'P03'")["median"].max() < 0
    assert not sdt.fit(study.excluding(["P03"])).warnings


def test_a_condition_at_ceiling_has_no_upper_limit(factorial):
    def no_misses(row):
        return (0, 60) if row[1:3] == (("a1",), "signal") else row.counts

    fit = sdt.fit(edited(factorial(8, [2], categories=2), no_misses))
    assert "“a1”" in messages(fit)["prior-driven"]
    names = "d_prime[a0]", "d_prime[a1]", "d_prime[a0 - a1]"
    assert [fit.data_bounds(name) for name in names] == ["both", "below", "above"]


def test_a_prior_that_outweighs_the_data_is_reported(factorial):
    fit = sdt.fit(factorial(8, [1], categories=2), prior=sdt.StudyPrior(mu=sdt.Normal(0, 0.05)))
    assert "prior-driven" in messages(fit)


def test_the_predictive_check_passes_the_true_model(example):
    check = predictive_check(example)
    assert not check.warnings
    signal = check.table.query("stimulus == 'signal'").groupby("response")["observed"].sum()
    assert signal.tolist() == example.data.totals("signal")
    assert check.table["observed"].between(check.table["lower"], check.table["upper"]).mean() > 0.9


def test_the_predictive_check_names_a_participant_whom_no_gaussian_fits(example):
    zigzag = {"noise": (25, 2, 25, 2, 25, 2), "signal": (2, 25, 2, 25, 2, 25)}
    study = edited(
        example.data, lambda r: zigzag[r.stimulus] if r.participant == "P07" else r.counts
    )
    check = predictive_check(sdt.fit(study))
    assert check.participants.query("poor")["participant"].tolist() == ["P07"]
    assert [warning.code for warning in check.warnings] == ["poor-fit"]


def test_both_checks_reject_equal_variance_when_sigma_is_large():
    study = sdt.simulate_study({"only": sdt.Observer(1.5, 1.6, [-0.5, 0.2, 0.8, 1.3, 1.9])})
    fit = sdt.fit(study, model="equal")
    assert "Try the unequal-variance model" in predictive_check(fit).verdict
    assert (
        "unequal variance for the typical participant (BF₁₀ > 1,000)"
        in compare_variances(fit).verdict
    )


def test_the_bayes_factor_matches_direct_integration():
    noise, signal = (30, 14, 6), (12, 14, 24)
    rows = sdt.Row("p", (), "noise", noise), sdt.Row("p", (), "signal", signal)
    method = sdt.Hierarchical(draws=8000)
    fit = fit_study(
        sdt.Study(rows, tuple("123")), model="unequal", prior=sdt.StudyPrior(), method=method
    )
    # The likelihood of log sigma, with its other parameters summed over their priors.
    axes = np.linspace(-1.5, 2, 71), *np.linspace([-0.5, -0.8, -1.3], [3.5, 1.8, 0.9], 36).T
    log_sigma, mu, bias, log_gap = np.meshgrid(*axes, indexing="ij", sparse=True)
    log = norm.logpdf(mu, 0, 3) + norm.logpdf(bias, 0, 1.5) + norm.logpdf(log_gap, 0.5, 1)
    for counts, mean, sd in (noise, 0, 1), (signal, mu, np.exp(log_sigma)):
        low, high = (ndtr((bias + mu / 2 - gap - mean) / sd) for gap in (np.exp(log_gap), 0))
        log = log + sum(map(xlogy, counts, (low, high - low, 1 - high)))
    likelihood = np.exp(log - log.max()).sum((1, 2, 3))
    likelihood /= likelihood[30]
    expected = np.log(norm.pdf(axes[0], 0, 0.5) @ likelihood * 0.05)
    assert compare_variances(fit).log_bayes_factor == pytest.approx(expected, abs=0.1)


def test_the_bayes_factor_for_several_cells_matches_the_closed_form_for_normal_data():
    seen, error = np.array([0.25, 0.1, 0.15]), 0.12**2 * np.eye(3)
    one_for_all, one_for_each = 0.25 * np.ones((3, 3)), 0.125 * (1 + np.eye(3))
    covariance = np.linalg.inv(np.linalg.inv(error) + np.linalg.inv(one_for_each))
    mean = covariance @ np.linalg.solve(error, seen)
    draws = np.random.default_rng(0).multivariate_normal(mean, covariance, 40_000)
    null, *others = (
        multivariate_normal.pdf(seen, cov=error + c) for c in (0, one_for_all, one_for_each)
    )
    expected = np.log(np.mean(others) / null)
    assert log_bayes_factor(draws, sdt.StudyPrior()) == pytest.approx(expected, abs=0.1)
