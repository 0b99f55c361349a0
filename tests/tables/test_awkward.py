"""Small, perfect and lopsided tables, and the warnings that they earn."""

import numpy as np
import pytest

import sdtcore as sdt
from benchmarks.awkward_tables import PATTERNS, random_table
from dashboard.examples import EXAMPLES


def yes_no(hits, misses, false_alarms, correct_rejections, **settings):
    return sdt.fit(sdt.Counts([correct_rejections, false_alarms], [misses, hits]), **settings)


def codes(fit):
    return {warning.code for warning in fit.warnings}


@pytest.mark.parametrize(
    ("counts", "median", "interval"),
    [
        ((20, 0, 0, 20), 3.73, [2.39, 5.25]),
        ((100, 0, 0, 100), 4.98, [3.89, 6.23]),
        ((6, 2, 3, 5), 0.84, [-0.32, 2.02]),
        ((9, 1, 2, 8), 1.78, None),
    ],
)
def test_small_yes_no_tables(counts, median, interval):
    row = yes_no(*counts, prior="uniform-rates").summary().loc["d_prime"]
    assert row["median"] == pytest.approx(median, abs=0.006)
    assert interval is None or [row["lower"], row["upper"]] == pytest.approx(interval, abs=0.012)


def test_a_ceiling_is_reported_as_a_bound():
    fit = yes_no(20, 0, 0, 20, prior="uniform-rates")
    assert codes(fit) == {"prior-driven"}
    assert "at least 2.3" in fit.sentence()
    assert "5.2" not in fit.sentence() and "3.7" not in fit.sentence()
    row = sdt.wording.readable(fit.summary()).loc["d_prime"]
    assert (row["Median"][0], row["Upper"]) == ("(", "set by prior")


def test_a_weak_result_is_worded_as_inconclusive():
    sentence = yes_no(6, 2, 3, 5, prior="uniform-rates").sentence()
    assert "inconclusive" in sentence and "P(d′ > 0) = .92" in sentence


@pytest.mark.parametrize(
    ("noise", "signal"),
    [
        ([16, 4], [0, 20]),
        ([20, 0], [5, 15]),
        ([0, 20], [6, 14]),
        ([12, 0], [12, 0]),
        ([9, 4, 2, 0], [0, 0, 3, 11]),
        ([9, 4, 2, 0], [1, 2, 3, 11]),
        ([0, 9, 4, 2], [0, 2, 3, 11]),
    ],
)
def test_open_ends_are_the_ones_that_follow_the_priors_bounds(noise, signal):
    table = sdt.Counts(noise, signal)
    priors = (sdt.Prior(sdt.Uniform(-b, b), criteria=sdt.Uniform(-b, b)) for b in (10, 30))
    narrow, wide = (
        sdt.fit(table, "equal", prior).summary(interval="equal-tailed") for prior in priors
    )
    for name in [name for name in narrow.index if name == "d_prime" or name.startswith("k")]:
        for end, side, outward in ("lower", "below", -1), ("upper", "above", 1):
            follows = outward * (wide[end][name] - narrow[end][name]) > 3
            assert follows == (narrow["data_bounds"][name] not in ("both", side)), (name, end)


def test_below_chance_is_flagged_and_never_flipped():
    fit = yes_no(20, 80, 70, 30)
    assert fit.summary()["median"]["d_prime"] == pytest.approx(-1.366, abs=0.03)
    assert codes(fit) == {"below-chance"}


def test_a_narrow_signal_distribution_comes_out():
    table = sdt.Observer(1, 0.5, [-0.5, 0.3, 0.8, 1.2, 1.7]).simulate(500)
    row = sdt.fit(table).summary().loc["sigma"]
    assert row["lower"] < 0.5 < row["upper"] < 1


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_ordinary_tables_get_no_warning(example):
    assert codes(sdt.fit(example.table)) == set()
    assert codes(sdt.run(sdt.Analysis(example.table, **example.original))) == set()


@pytest.mark.parametrize(
    ("table", "settings", "code", "words"),
    [
        (([75, 25], [25, 75]), {"method": sdt.Grid(6)}, "grid-too-coarse", "Raise N_g"),
        (([75, 25], [25, 75]), {"method": sdt.Grid(mu_max=1.4)}, "grid-truncated", "mu_max (1.4)"),
        (([75, 25], [25, 75]), {"method": sdt.Metropolis(0.0005)}, "not-converged", "Tune"),
        (([75, 25], [25, 75]), {"method": sdt.Metropolis(999, draws=50)}, "not-converged", "R-hat"),
        (
            ([75, 25], [25, 75]),
            {"method": sdt.Metropolis(chains=1)},
            "not-converged",
            "two or more",
        ),
        (
            ([75, 25], [25, 75]),
            {"prior": sdt.Prior(sdt.Normal(0, 0.25))},
            "prior-driven",
            "disagree",
        ),
        (([75, 25], [25, 75]), {"prior": sdt.Prior(sdt.Uniform(0, 1.4))}, "prior-driven", "at 1.4"),
        (([9, 4, 2, 0], [0, 1, 3, 11]), {"prior": "vague"}, "prior-driven", "bound at 5"),
        (([40, 9, 0], [9, 21, 20]), {}, "prior-driven", "limit σ"),
        (([40, 30, 0, 20, 9], [9, 20, 0, 30, 40]), {}, "unused-category", "“3”"),
    ],
)
def test_each_warning_names_its_cause(table, settings, code, words):
    [warning] = sdt.fit(sdt.Counts(*table), **settings).warnings
    assert warning.code == code and words in warning.message


@pytest.mark.parametrize("pattern", PATTERNS)
def test_random_tables_converge_with_no_settings(pattern):
    rng = np.random.default_rng(PATTERNS.index(pattern))
    tables = (random_table(rng, pattern) for _ in range(12))
    # The benchmark of the same name goes on to 101 categories.
    for table in (table for table in tables if table.categories <= 10):
        fit = sdt.fit(table)
        assert np.isfinite(fit.summary()[["median", "lower", "upper"]]).all(axis=None), table
        assert fit.convergence.passes(ess=1000).all() and "not-converged" not in codes(fit), table


def test_the_largest_table():
    observer = sdt.Observer(1.5, 1.3, np.linspace(-2, 4, 127))
    fit = sdt.fit(observer.simulate(10**9))
    assert fit.summary(quantities=["mu", "sigma"])["median"].tolist() == pytest.approx(
        [1.5, 1.3], abs=3e-4
    )
    assert not fit.warnings
