import math
import re

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import ndtr, xlogy
from shared_data import shared_json

import sdtcore as sdt
from sdtcore.checks import maximum_likelihood

HANLEY_MCNEIL = sdt.Counts([33, 6, 6, 11, 2], [3, 2, 2, 11, 33])


def yes_no(hits, misses, false_alarms, correct_rejections, **options):
    table = sdt.Counts([correct_rejections, false_alarms], [misses, hits])
    check = sdt.checks.classical(sdt.fit(table, prior="uniform-rates", **options))
    return check, check.tables["rates"].data.set_index("correction")


def test_a_perfect_score_has_corrected_values_beside_its_raw_rates():
    check, rates = yes_no(20, 0, 0, 20)
    assert rates.d_prime["log-linear"] == pytest.approx(3.96, abs=0.005)
    assert rates.d_prime["1/2N"] == pytest.approx(3.92, abs=0.005)
    assert (rates.hit_rate["raw"], rates.d_prime["raw"]) == (1, math.inf)
    assert "no finite answer" in check.verdict
    # The posterior is 3.73 [2.39, 5.25], of which only the lower end is a finding.
    assert "at least 2.3" in check.verdict and not re.search(r"3\.7\d|5\.2\d", repr(check))


def test_the_gap_to_the_posterior_is_explained():
    check, rates = yes_no(9, 1, 2, 8)
    assert rates.d_prime[["raw", "log-linear"]].tolist() == pytest.approx([2.123, 1.845], abs=5e-4)
    assert rates.d_prime["1/2N"] == rates.d_prime["raw"]
    assert "posterior median is 1.78" in check.verdict
    assert "nearer to chance by 0.3" in check.explanation


def test_each_rate_has_its_own_denominator():
    assert yes_no(49, 21, 3, 7)[1].d_prime["raw"] == pytest.approx(1.05, abs=0.005)


def test_each_measure_of_bias_has_its_name():
    check, rates = yes_no(80, 20, 10, 90)
    expected = [0.220, 1.282, 1.595]
    assert rates.loc["raw", ["c", "k", "beta"]].tolist() == pytest.approx(expected, abs=5e-4)
    assert check.tables["rates"].text["Measure"].tolist()[-3:] == ["c", "k", "β"]


def test_2afc_divides_sensitivity_alone():
    forced, single = yes_no(80, 20, 30, 70, task="2afc"), yes_no(80, 20, 30, 70)
    assert forced[1].d_prime["raw"] == pytest.approx(0.966, abs=5e-4)
    assert single[1].d_prime["raw"] == pytest.approx(1.366, abs=5e-4)
    assert forced[1].c["raw"] == single[1].c["raw"]
    assert "posterior median is 0.95" in forced[0].verdict


def test_below_chance_stays_negative():
    assert yes_no(25, 75, 75, 25)[1].d_prime["raw"] == pytest.approx(-1.34898, abs=1e-5)


@pytest.mark.parametrize(
    "name", ["okamoto_six", "okamoto_seven", "hanley_mcneil", "decarlo", "dunn"]
)
def test_the_rating_fit_matches_the_reference(name):
    reference = shared_json("tables.json")[name]
    tables = sdt.checks.classical(
        sdt.fit(sdt.Counts(reference["noise"], reference["signal"]))
    ).tables
    for model in "equal", "unequal":
        known = reference["maximum_likelihood"][f"{model}_variance"]
        estimates = tables["estimates"].data[model].tolist()[1:]
        expected = [known["mu"], known["sigma"], known["Az"], *known["criteria"]]
        assert estimates == pytest.approx(expected, abs=1e-4)
        fit = tables["goodness_of_fit"].data.set_index("model").loc[model]
        expected = [known["loglik"], known["G2"], known["pearson_X2"]]
        assert fit.tolist()[:3] == pytest.approx(expected, abs=1e-4)


def test_stata_on_hanley_and_mcneil():
    found = maximum_likelihood(HANLEY_MCNEIL, "unequal")
    assert (found.log_likelihood, found.freedom) == (pytest.approx(-123.64855, abs=1e-5), 2)
    values = sdt.checks.classical(sdt.fit(HANLEY_MCNEIL)).values
    assert values["empirical_auc"] == pytest.approx(0.89317, abs=5e-6)
    assert values["empirical_auc_se"] == pytest.approx(0.0307, abs=5e-5)


def test_standard_errors_match_spss_on_decarlo():
    table = sdt.Counts([174, 172, 104, 92, 41, 8], [46, 57, 66, 101, 154, 173])
    unequal, equal = (maximum_likelihood(table, model) for model in ("unequal", "equal"))
    found = [unequal.mu_se, unequal.log_sigma_se, equal.mu_se]
    assert found == pytest.approx([0.096, 0.063, 0.065], abs=5e-4)


@pytest.mark.parametrize("position", [0, 2, 5])
def test_an_unused_category_changes_nothing(position):
    wider = sdt.Counts(*np.insert(HANLEY_MCNEIL.array, position, 0, axis=1))
    found, plain = (maximum_likelihood(table, "unequal") for table in (wider, HANLEY_MCNEIL))
    assert (found.mu, found.g_squared, found.freedom) == (plain.mu, plain.g_squared, 2)
    assert len(found.criteria) == 5 and set(plain.criteria) <= set(found.criteria)


@pytest.mark.parametrize(
    ("noise", "signal", "finite"),
    [
        ([10, 5, 0, 0], [0, 0, 5, 10], []),
        ([10, 5, 0], [0, 5, 10], []),
        ([10, 5, 2], [3, 0, 12], ["equal"]),
        ([9, 4, 2, 0], [0, 1, 3, 11], ["equal", "unequal"]),
    ],
)
def test_no_finite_answer_is_said(noise, signal, finite):
    table = sdt.Counts(noise, signal)
    assert [m for m in ("equal", "unequal") if maximum_likelihood(table, m)] == finite
    verdict = sdt.checks.classical(sdt.fit(table)).verdict
    assert ("no finite answer" in verdict) == ("unequal" not in finite)


def test_no_general_optimiser_finds_a_higher_peak_on_odd_tables():
    rng, compared = np.random.default_rng(0), 0
    for size in rng.integers(3, 7, 25):
        counts = [
            rng.multinomial(rng.choice([12, 500]), rng.dirichlet([1] * size)) for _ in range(2)
        ]
        found = maximum_likelihood(sdt.Counts(*counts), "unequal")

        def cost(x, counts=counts):
            k = np.r_[x[2], np.exp(x[3:])].cumsum()
            cells = np.diff(ndtr([k, (k - x[0]) / np.exp(x[1])]), prepend=0, append=1)
            return -xlogy(counts, cells + 1e-300).sum()

        if found:
            best = optimize.minimize(cost, -np.ones(size + 1) / 2)
            assert found.log_likelihood > -best.fun - 1e-6
            compared += 1
    assert compared > 15


def test_the_empirical_auc_is_the_rank_statistic():
    table = sdt.Counts([6, 18, 34, 31, 8, 3, 0], [1, 3, 12, 28, 38, 12, 6])
    ratings = [np.repeat(range(7), row) for row in (table.signal, table.noise)]
    area = sdt.checks.classical(sdt.fit(table)).values["empirical_auc"]
    assert area == pytest.approx(stats.mannwhitneyu(*ratings).statistic / 100**2)
