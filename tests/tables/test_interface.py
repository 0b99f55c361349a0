"""The documented names, their settings and their errors."""

import numpy as np
import pytest

import sdtcore as sdt

YES_NO = sdt.Counts.yes_no(hits=75, misses=25, false_alarms=20, correct_rejections=80)
RATINGS = sdt.Counts([50, 30, 20], [15, 25, 60])


def test_yes_no_runs_from_noise_to_signal():
    assert (YES_NO.noise, YES_NO.signal) == ((80, 20), (25, 75))


@pytest.mark.parametrize(
    ("table", "model", "names"),
    [
        (YES_NO, "auto", "d_prime auc k1 c1 log_beta1 hit_rate false_alarm_rate"),
        (RATINGS, "equal", "d_prime auc k1 k2 c1 c2 log_beta1 log_beta2"),
        (RATINGS, "auto", "mu sigma slope d_a d_e auc k1 k2 c_a1 c_a2"),
    ],
)
def test_every_summary_row_has_draws(table, model, names):
    fit = sdt.fit(table, model=model)
    summary = fit.summary()
    assert list(summary.index) == names.split()
    assert {"median", "mean", "mode", "sd", "lower", "upper", "ess", "rhat"} <= set(summary)
    assert all(fit.draws[name].ndim == 2 for name in summary.index)
    assert summary["rhat"].isna().all() == (table is YES_NO)


@pytest.mark.parametrize("method", ["grid", "metropolis", "hamiltonian"])
def test_the_seed_decides_the_draws(method):
    first, again, other = (
        sdt.fit(YES_NO, method=method, seed=seed).draws["c1"] for seed in (7, 7, 8)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("level", [0.5, 0.89, 0.99])
def test_intervals_hold_their_level_and_hpd_is_shorter(level):
    fit, widths = sdt.fit(sdt.Counts([9, 4, 2, 1], [1, 1, 3, 11])), []
    for interval in "hpd", "equal-tailed":
        row, draws = fit.summary(level, interval).loc["sigma"], fit.draws["sigma"]
        assert ((row["lower"] <= draws) & (draws <= row["upper"])).mean() == pytest.approx(
            level, abs=0.002
        )
        widths.append(row["upper"] - row["lower"])
    assert widths[0] < widths[1]


def test_given_widths_and_starts_are_used_and_the_rest_are_tuned():
    run = sdt.fit(RATINGS, method=sdt.Metropolis({"mu": 0.003, "k2": 9}, start=[3, 2, -1, 1])).run
    assert (run.widths[0], run.widths[3]) == (0.003, 9)
    assert run.verdicts == ["too narrow", "good", "good", "too wide"]
    assert (run.path[:, 0] == [3, 2, -1, 1]).all()


def test_a_replay_is_the_real_chain():
    fit = sdt.fit(YES_NO, method=sdt.Metropolis(warmup=0, draws=400))
    replay = sdt.teaching.Replay.of(fit)
    assert np.array_equal(replay.states[2::2, 0], fit.draws["d_prime"][0])
    assert replay.accepted[1:][replay.log_ratios > 0].all()
    assert 0.1 < replay.accepted[1:][replay.log_ratios < 0].mean() < 0.6


def test_the_grids_error_falls_unless_it_is_cut_off():
    grids = sdt.Grid(5), sdt.Grid(50), sdt.Grid(500), sdt.Grid(500, mu_max=1.6)
    coarse, middling, fine, cut = (
        sdt.teaching.grid_error(sdt.fit(YES_NO, method=g)) for g in grids
    )
    assert coarse > 10 * middling > 100 * fine and cut > 0.1


def test_2afc_divides_sensitivity_by_root_two():
    table = sdt.Counts.yes_no(
        hits=80_000, misses=20_000, false_alarms=30_000, correct_rejections=70_000
    )
    row = sdt.fit(table, task="2afc").summary().loc["d_prime"]
    assert [row["median"], row["mode"]] == pytest.approx([0.966, 0.966], abs=0.001)


@pytest.mark.parametrize(
    ("noise", "signal", "words"),
    [
        ([5, -1, 2], [1, 2, 3], "noise count in category 2 is -1"),
        ([5, 1, 2], [1, 2.5, 3], "signal count in category 2 is 2.5"),
        ([0.8, 0.2], [0.1, 0.9], "looks like a rate. Enter the numbers of trials"),
        ([5, None], [1, 2], r"category 2 \(false alarms\) is empty"),
        ([5, "many"], [1, 2], "“many”, which is not a number"),
        ([5, float("nan")], [1, 2], "not a number"),
        ([5, "1,000"], [1, 2], "no separators"),
        ([5, "1.000"], [1, 2], "no separators"),
        ([0, 0], [1, 2], "noise row is all zeros"),
        ([1, 2, 3], [1, 2], "3 counts and the signal row has 2"),
        ([1], [1], "2 to 128"),
        ([1] * 129, [1] * 129, "2 to 128"),
        ([1, 10**9 + 1], [1, 1], "limit of 1,000,000,000"),
        ("12", [1, 2], "must be a list"),
    ],
)
def test_a_bad_table_is_named(noise, signal, words):
    with pytest.raises(sdt.DataError, match=words):
        sdt.Counts(noise, signal)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sdt.fit(YES_NO, model="unequal"), "cannot identify sigma"),
        (lambda: sdt.fit(RATINGS, method="grid"), "for yes/no data"),
        (lambda: sdt.fit(RATINGS, prior="uniform-rates"), "yes/no data only"),
        (lambda: sdt.fit(RATINGS, prior="jeffreys"), "prior must be one of default"),
        (lambda: sdt.fit([[1, 2], [2, 1]]), "sdt.Counts"),
        (lambda: sdt.fit(YES_NO, seed=-1), "seed"),
        (lambda: sdt.fit(YES_NO).summary(level=95), "level"),
        (lambda: sdt.fit(YES_NO).summary(interval="hdi"), "hpd, equal-tailed"),
        (lambda: sdt.Grid(5001), "5,000"),
        (lambda: sdt.Grid(mu_min=2, mu_max=1), "mu_min"),
        (lambda: sdt.fit(YES_NO, prior="flat", method=sdt.Grid(9, 20, 30, 0, 1)), "prior's bounds"),
        (lambda: sdt.Metropolis(widths=0), "widths"),
        (lambda: sdt.fit(RATINGS, method=sdt.Metropolis([1, 1])), "mu, sigma, k1, k2"),
        (lambda: sdt.fit(RATINGS, method=sdt.Metropolis(start=[1, 1, 2, 0])), "must ascend"),
        (lambda: sdt.fit(RATINGS, method=sdt.Metropolis(draws=500_000)), "above the limit"),
        (lambda: sdt.Normal(0, -1), "SD"),
        (lambda: sdt.Prior(sigma=sdt.Normal(1, 1)), "LogNormal or Uniform"),
    ],
)
def test_a_bad_argument_is_named(call, words):
    with pytest.raises(sdt.DataError, match=words):
        call()
