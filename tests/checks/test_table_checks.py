import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import sdtcore as sdt

DECARLO = sdt.Counts([174, 172, 104, 92, 41, 8], [46, 57, 66, 101, 154, 173])


def test_the_predictive_check_rejects_the_wrong_model_alone():
    right, wrong = (sdt.checks.predictive(sdt.fit(DECARLO, m)) for m in ("unequal", "equal"))
    assert right.status == "passed" and not right.warnings
    assert [warning.code for warning in wrong.warnings] == ["poor-fit"]
    assert "unequal-variance" in wrong.verdict


def test_the_predictive_p_value_has_its_large_sample_value():
    """The realised G² is the smallest one (6.93) plus χ² with 7 df; a replica's is χ² with 10."""
    table = sdt.Counts([46, 41, 58, 29, 15, 11], [21, 22, 26, 24, 45, 62])
    expected = stats.chi2(7).expect(lambda x: stats.chi2(10).sf(6.9282 + x))
    assert sdt.checks.predictive(sdt.fit(table)).values["p_value"] == pytest.approx(
        expected, abs=0.03
    )


def test_predicted_counts_are_beta_binomial_under_uniform_rates():
    fit = sdt.fit(sdt.Counts([40, 10], [15, 35]), prior="uniform-rates")
    check = sdt.checks.predictive(fit, level=0.8)
    hits = check.tables["counts"].data.iloc[-1]
    exact = stats.betabinom(50, 36, 16)
    assert hits.predicted == pytest.approx(exact.mean(), abs=0.2)
    assert [hits.lower, hits.upper] == pytest.approx(exact.ppf([0.1, 0.9]), abs=1)
    assert check.status == "neutral" and "cannot test" in check.verdict


def test_evidence_that_is_not_gaussian_fits_poorly():
    table = sdt.Counts([200, 200, 200, 200, 200], [150, 20, 400, 30, 400])
    assert sdt.checks.predictive(sdt.fit(table)).values["p_value"] < 0.001


def test_a_prior_that_contradicts_yes_no_data_is_named():
    fit = sdt.fit(sdt.Counts([75, 25], [25, 75]), prior=sdt.Prior(mu=sdt.Normal(-1, 0.05)))
    checks = sdt.checks.check(fit)
    assert "prior conflicts" in checks["predictive"].verdict
    assert checks["prior_sensitivity"].status == "caution"
    assert checks["prior_sensitivity"].values["largest_shift"] > 10


def test_each_other_prior_gives_its_own_published_posterior():
    check = sdt.checks.prior_sensitivity(sdt.fit(sdt.Counts([16, 4], [0, 20])))
    rows = check.tables["estimates"].data.set_index(["prior", "quantity"])
    assert rows["median"]["uniform-rates", "d_prime"] == pytest.approx(2.637, abs=0.005)
    assert check.status == "caution" and "leave open" in check.verdict


def test_the_prior_matters_little_with_many_trials():
    check = sdt.checks.prior_sensitivity(sdt.fit(DECARLO))
    assert check.status == "passed"
    assert list(check.tables["estimates"].text) == [
        "Quantity",
        "Default (used)",
        "Narrow",
        "Wide",
        "Vague",
    ]


def test_a_conclusion_that_turns_with_the_prior_is_reported():
    check = sdt.checks.prior_sensitivity(sdt.fit(sdt.Counts([7, 3], [3, 7])), level=0.92)
    rows = check.tables["estimates"].data.query("quantity == 'd_prime'")
    assert rows.lower.min() < 0 < rows.lower.max()
    assert "the interval of" in check.verdict


def test_brms_terms_match_vuorres_fit_of_decarlo():
    fit = sdt.fit(DECARLO, prior="vague")  # brms's own priors are nearly flat.
    terms = sdt.checks.conventions(fit).tables["terms"].data.set_index("term")["median"]
    assert terms["coefficient on disc"] == pytest.approx(-0.36, abs=0.02)
    assert terms["stimulus coefficient"] == pytest.approx(1.53, abs=0.02)
    assert terms[["a", "b"]].tolist() == pytest.approx(
        np.array([1.53, 1]) * np.exp(-0.36), abs=0.01
    )
    descending = np.array([2.31, 1.37, 0.71, 0.2, -0.54]) - 1.53 / 2
    assert terms.filter(like="criterion").tolist() == pytest.approx(descending, abs=0.02)


@pytest.mark.parametrize("task", ["single-interval", "2afc"])
def test_probit_regression_terms_do_not_depend_on_the_task(task):
    fit = sdt.fit(sdt.Counts([9000, 1000], [2000, 8000]), task=task)
    terms = sdt.checks.conventions(fit).tables["terms"].data["median"]
    assert terms[:3].tolist() == pytest.approx([2.123, -1.282, -0.220], abs=0.002)


@pytest.mark.parametrize(
    ("noise", "signal"),
    [
        ([1, 0], [0, 1]),
        ([5, 0], [5, 0]),
        ([0, 9, 0], [0, 9, 0]),
        ([20, 0, 0, 0], [0, 0, 0, 20]),
        ([0, 5, 0, 9, 0], [0, 9, 0, 2, 0]),
        ([10**9, 10**8, 1], [3, 10**8, 10**9]),
        ([10**9, 10**9], [3, 4]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_awkward_tables_get_every_verdict(noise, signal):
    checks = sdt.checks.check(sdt.fit(sdt.Counts(noise, signal)))
    assert list(checks) == list(sdt.checks.TITLES)
    assert not {"nan", "inf", "-inf", "−inf"} & set(repr(checks).replace(",", " ").split())


def test_labels_stay_text_in_a_notebook():
    table = sdt.Counts([5, 3, 1], [1, 3, 5], labels=["<b>no</b>", "<img src=x>", "a & b"])
    html = sdt.checks.check(sdt.fit(table))._repr_html_()
    assert "&lt;img src=x&gt;" in html and "<img" not in html


def test_checks_can_be_chosen_and_cancelled():
    fit, shares = sdt.fit(DECARLO), []
    assert list(sdt.checks.check(fit, only="classical")) == ["classical"]
    with pytest.raises(sdt.DataError, match="must be one of predictive"):
        sdt.checks.check(fit, only=["bayes"])

    def progress(share, step):
        shares.append(share)
        if share > 0.3:
            raise sdt.Cancelled

    with pytest.raises(sdt.Cancelled):
        sdt.checks.check(fit, progress=progress)
    assert shares == [0, 0.2, 0.4]


def test_the_packages_import_nothing_heavy():
    heavy = {"matplotlib", "scipy.stats", "scipy.optimize", "xarray", "panel"}
    code = f"import sys, sdtcore.export; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
