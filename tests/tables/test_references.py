"""Every method against published figures and other engines."""

import numpy as np
import pytest
from monte_carlo import assert_agrees, assert_same_distribution, error_of
from scipy import stats
from shared_data import shared_json

import sdtcore as sdt

SAMPLERS = {"hamiltonian": sdt.Hamiltonian(draws=5000), "metropolis": sdt.Metropolis(draws=40_000)}
SEVEN = sdt.Counts([6, 18, 34, 31, 8, 3, 0], [1, 3, 12, 28, 38, 12, 6])
# Okamoto, "1AFC rating task for signal detection theory": mode, median, mean and 95% interval.
OKAMOTOS_PAGE = {
    "mu": (1.336, 1.317, 1.321, 0.954, 1.715),
    "sigma": (1.161, 1.175, 1.183, 0.916, 1.505),
    "k1": (-1.579, -1.562, -1.566, -1.953, -1.206),
    "k2": (-0.725, -0.720, -0.721, -0.983, -0.465),
    "k3": (0.188, 0.184, 0.184, -0.052, 0.418),
    "k4": (1.184, 1.187, 1.188, 0.899, 1.484),
    "k5": (2.299, 2.291, 2.298, 1.844, 2.796),
    "k6": (3.067, 3.147, 3.169, 2.491, 3.987),
}
RATINGS = ["okamoto_six", "okamoto_seven", "hanley_mcneil", "decarlo", "dunn", "sparse"]
YES_NO = [
    ("okamoto_yes_no", "flat"),
    ("okamoto_yes_no", "uniform-rates"),
    ("ceiling", "uniform-rates"),
]


def reference(name, prior):
    entry = shared_json("tables.json")[name]
    return sdt.Counts(entry["noise"], entry["signal"]), entry["posterior"][prior]


def independent_error(draws, probability, size):
    """The standard error of another run, of this effective size, on the same posterior."""
    shuffled = np.random.default_rng(0).permutation(draws.ravel()).reshape(draws.shape)
    return error_of(shuffled, probability) * np.sqrt(draws.size / size)


@pytest.mark.parametrize("method", SAMPLERS)
def test_okamotos_page(method):
    fit = sdt.fit(SEVEN, prior="vague", method=SAMPLERS[method])
    summary = fit.summary()
    for name, (mode, *figures) in OKAMOTOS_PAGE.items():
        draws = fit.draws[name]
        for expected, probability in zip(figures, (0.5, None, 0.025, 0.975), strict=True):
            # His 20,000 draws from Stan were worth about half as many independent ones.
            assert_agrees(
                draws, expected, probability, independent_error(draws, probability, 10_000)
            )
        # His own two runs put modes up to 0.22 SD apart.
        assert abs(summary["mode"][name] - mode) < 0.4 * summary["sd"][name]


@pytest.mark.parametrize("method", SAMPLERS)
@pytest.mark.parametrize(("name", "prior"), [*((name, "vague") for name in RATINGS), *YES_NO])
def test_samplers_match_the_reference_posteriors(name, prior, method):
    table, expected = reference(name, prior)
    fit = sdt.fit(table, prior=prior, method=SAMPLERS[method])
    hpd = fit.summary()
    for quantity, row in expected.items():
        draws = fit.draws[quantity]
        figures = {None: row["mean"], 0.5: row["median"]}
        figures |= dict(zip((0.025, 0.975), row["equal_tailed"], strict=True))
        for probability, value in figures.items():
            assert_agrees(draws, value, probability, independent_error(draws, probability, 100_000))
        # An HPD interval's position is ill determined, but its width is not.
        width, error = (
            np.diff(row["hpd"])[0],
            np.hypot(*(error_of(draws, p) for p in (0.025, 0.975))),
        )
        assert abs(hpd["upper"][quantity] - hpd["lower"][quantity] - width) < 4.5 * error + 0.001


@pytest.mark.parametrize(("name", "prior"), YES_NO)
def test_the_grid_matches_quadrature(name, prior):
    table, expected = reference(name, prior)
    fit = sdt.fit(table, prior=prior, method="grid")
    for interval in "hpd", "equal-tailed":
        summary = fit.summary(interval=interval)
        for quantity, row in expected.items():
            found = summary.loc[quantity]
            for column in "median", "mean", "sd":
                assert found[column] == pytest.approx(row[column], abs=0.001)
            # The reference's HPD ends lie on its own grid.
            tolerance = 0.005 if interval == "hpd" else 0.001
            ends = row[interval.replace("-", "_")]
            assert [found["lower"], found["upper"]] == pytest.approx(ends, abs=tolerance)


@pytest.mark.parametrize("level", [0.5, 0.8, 0.95])
def test_the_grids_hpd_ends_are_finer_than_its_step(level):
    """Under `uniform-rates`, Φ(-k) has a beta posterior, so k's density is known."""
    table = sdt.Counts.yes_no(hits=9, misses=1, false_alarms=12, correct_rejections=28)
    fit = sdt.fit(table, prior="uniform-rates", method=sdt.Grid(200))
    k = np.linspace(-1, 2, 300_001)
    density = stats.beta(13, 29).pdf(stats.norm.cdf(-k)) * stats.norm.pdf(k)
    order = np.argsort(-density)
    inside = k[order[density[order].cumsum() <= level * density.sum()]]
    found = fit.summary(level).loc["k1", ["lower", "upper"]].tolist()
    assert found == pytest.approx([inside.min(), inside.max()], abs=fit.run.k.step / 20)


@pytest.mark.parametrize("method", ["grid", *SAMPLERS])
def test_uniform_rates_give_beta_posteriors(method):
    table = sdt.Counts.yes_no(hits=9, misses=1, false_alarms=12, correct_rejections=28)
    fit = sdt.fit(table, prior="uniform-rates", method=method)
    for name, beta in ("hit_rate", stats.beta(10, 2)), ("false_alarm_rate", stats.beta(13, 29)):
        for probability in 0.025, 0.5, 0.975:
            assert_agrees(fit.draws[name], beta.ppf(probability), probability, rounding=0)


@pytest.mark.parametrize("method", SAMPLERS)
@pytest.mark.parametrize("prior", sdt.PRIORS)
@pytest.mark.parametrize("noise", [[5, 3], [300, 0]])
def test_each_sampler_agrees_with_the_grid(noise, prior, method):
    table = sdt.Counts(noise, [2, 9])
    grid, sampled = (sdt.fit(table, prior=prior, method=m) for m in ("grid", SAMPLERS[method]))
    for name in "d_prime", "k1", "c1":
        assert_same_distribution(sampled.draws[name], grid.draws[name])


@pytest.mark.parametrize("method", SAMPLERS)
@pytest.mark.parametrize(
    "prior",
    [
        sdt.Prior(),
        sdt.Prior(criteria=sdt.EvidenceScaled(0.7, freedom=0)),
        sdt.Prior(sdt.Uniform(-1, 3), sdt.Uniform(0.5, 2), sdt.Uniform(-2, 3)),
        sdt.Prior(sdt.Normal(1, 0.5), sdt.LogNormal(0.2, 0.3), sdt.Normal(0.3, 1)),
    ],
)
def test_samplers_match_rejection_sampling_from_the_prior(prior, method):
    """With so few trials, prior draws that reproduce the table are exact posterior draws."""
    fit = sdt.fit(sdt.Counts([1, 1, 0, 0], [0, 1, 0, 1]), prior=prior, method=SAMPLERS[method])
    rng = np.random.default_rng(1)
    values = fit.gaussian.sample_prior(rng, 500_000)
    mu, sigma, criteria = values[:, :1], values[:, 1:2], values[:, 2:]
    evidence = rng.standard_normal((4, len(values), 1))
    evidence[2:] = mu + sigma * evidence[2:]
    responses = (evidence > criteria).sum(2)
    matches = (np.sort(responses[:2].T) == [0, 1]).all(1) & (
        np.sort(responses[2:].T) == [1, 3]
    ).all(1)
    exact = values[matches][: matches.sum() // 4 * 4]
    for column, name in enumerate(fit.parameters):
        assert_same_distribution(fit.draws[name], exact[:, column].reshape(4, -1))


@pytest.mark.parametrize("rows", [([0, 150, 0, 0], [2, 30, 20, 10]), ([0, 6, 0], [0, 0, 120])])
def test_both_samplers_agree_when_a_row_has_one_category(rows):
    """The fast sampler has coordinates of its own for such a table."""
    table = sdt.Counts(*rows)
    fast, slow = (
        sdt.fit(table, method=m) for m in (SAMPLERS["hamiltonian"], sdt.Metropolis(draws=200_000))
    )
    for name in "d_a", "sigma", "k1", "k2":
        assert_same_distribution(fast.draws[name], slow.draws[name])
