from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

import sdtcore as sdt

QUICK = sdt.Hierarchical(draws=300, max_thinning=1)
CRITERIA = (-0.5, 0.2, 0.8, 1.4, 2.1)


@pytest.fixture(scope="module")
def study():
    conditions = {"a": sdt.Observer(1.2, 1.5, CRITERIA), "b": sdt.Observer(1.8, 1.5, CRITERIA)}
    return sdt.simulate_study(conditions, participants=8, trials=150)


@pytest.fixture(scope="module")
def fit(study):
    return sdt.fit(study, method=QUICK)


def test_the_right_model_passes_and_the_wrong_one_is_told_to_refit(study, fit):
    right = sdt.checks.check(fit, only=["predictive", "variances"])
    assert not right.warnings and right["variances"].values["log_bayes_factor"] > np.log(30)
    equal = sdt.fit(study, "equal", method=QUICK)
    wrong = sdt.checks.check(equal, only=["predictive", "variances"])
    assert [warning.code for warning in wrong.warnings] == ["poor-fit"]
    assert "Refit with the unequal" in wrong["variances"].verdict
    assert sdt.checks.refits(fit) == ("prior_sensitivity",)
    assert sdt.checks.refits(equal) == ("variances", "prior_sensitivity")


def test_a_participant_who_fits_badly_is_named(study):
    odd = {"noise": (25, 25, 25, 25, 25, 25), "signal": (2, 70, 2, 2, 70, 4)}
    rows = [
        row._replace(counts=odd[row.stimulus]) if row.participant == "P3" else row
        for row in study.rows
    ]
    check = sdt.checks.predictive(sdt.fit(replace(study, rows=tuple(rows)), method=QUICK))
    people = check.tables["participants"].text
    assert people.loc[people["Fit"] == "poor", "Participant"].tolist() == ["P3"]
    assert "“P3”" in check.verdict and "1 of the 8 participants fit poorly" in check.prose


def test_the_chart_shows_how_far_each_conditions_totals_miss(study, fit):
    check = sdt.checks.predictive(fit)
    chart, predicted = (
        check.chart,
        check.tables["counts"].data.query("stimulus == 'signal'").predicted,
    )
    assert [label for _, label in chart.x.ticks] == ["a", "b"]
    signal = [
        [r.counts for r in study.rows if r.cell == (c,) and r.stimulus == "signal"] for c in "ab"
    ]
    assert chart.layers[-1].y + predicted.to_numpy() == pytest.approx(
        np.sum(signal, axis=1).ravel()
    )


def test_other_priors_are_really_fitted(study, fit):
    shares = []
    check = sdt.checks.prior_sensitivity(fit, progress=lambda share, _: shares.append(share))
    rows = check.tables["estimates"].data.set_index(["prior", "quantity"])["median"]
    narrow = sdt.fit(study, prior="narrow", method=QUICK)
    assert rows["narrow", "d_a[b - a]"] == pytest.approx(np.median(narrow.draws["d_a[b - a]"]))
    assert shares == sorted(shares) and shares[-1] == 1


def test_each_participant_gets_their_own_classical_values():
    tables = {"007": (20, 0, 0, 20), "7": (9, 1, 2, 8), "x": (49, 21, 3, 7), "out": (5, 5, 5, 5)}
    rows = [
        row
        for who, (hits, misses, false, correct) in tables.items()
        for row in (
            sdt.Row(who, (), "noise", (correct, false)),
            sdt.Row(who, (), "signal", (misses, hits)),
        )
    ]
    study = sdt.Study(
        (*rows, sdt.Row("half", (), "signal", (3, 4))), ("No", "Yes"), excluded=("out",)
    )
    check = sdt.checks.classical(sdt.fit(study, method=QUICK, task="2afc"))
    values = check.tables["participants"].data.set_index("participant")
    assert values.index.tolist() == ["007", "7", "x"]
    assert (values.d_prime_raw * 2**0.5).tolist() == pytest.approx([np.inf, 2.123, 1.049], abs=1e-3)
    mean = np.mean([3.9615, 1.8446, norm.ppf(49.5 / 71) - norm.ppf(3.5 / 11)]) / 2**0.5
    assert check.values["sensitivity"] == pytest.approx(mean, abs=1e-3)
    assert "no finite answer for 1 of 3 tables" in check.verdict


def test_ratings_get_each_tables_maximum_likelihood(study, fit):
    rows = (
        sdt.checks.classical(fit)
        .tables["participants"]
        .data.set_index(["participant", "condition"])
    )
    alone = sdt.checks.maximum_likelihood(study.tables["P5", ("b",)], "unequal")
    assert rows.loc[("P5", "b"), ["ml_sigma", "g_squared"]].tolist() == [
        alone.sigma,
        alone.g_squared,
    ]


def test_conventions_are_given_for_each_condition(fit):
    terms = sdt.checks.conventions(fit).tables["terms"].data.set_index(["condition", "term"])
    assert terms["median"]["b", "b"] == pytest.approx(np.median(fit.draws["slope[b]"]))
