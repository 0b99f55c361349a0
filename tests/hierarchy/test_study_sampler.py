from dataclasses import replace

import numpy as np
import pytest
from monte_carlo import assert_agrees
from scipy.stats import norm
from shared_data import shared, shared_json

import sdtcore as sdt
from sdtcore.hierarchy import density
from sdtcore.hierarchy.layout import layout_of
from sdtcore.hierarchy.sampler import Sampler

# By participant: noise and signal in condition a, then in b.
SMALL = [
    [[9, 9, 9, 3], [4, 4, 10, 12], [13, 9, 4, 4], [2, 15, 4, 9]],
    [[11, 16, 2, 1], [0, 10, 8, 12], [11, 14, 4, 1], [1, 5, 2, 22]],
    [[12, 10, 4, 4], [1, 1, 4, 24], [13, 6, 7, 4], [3, 4, 4, 19]],
    [[10, 6, 7, 7], [6, 6, 9, 9], [10, 9, 6, 5], [0, 2, 7, 21]],
    [[8, 16, 6, 0], [2, 11, 8, 9], [12, 13, 4, 1], [3, 8, 11, 8]],
    [[4, 14, 4, 8], [4, 6, 7, 13], [8, 10, 5, 7], [2, 6, 1, 21]],
]
# Mean, its error and SD from benchmarks/study_pymc.py: non-centred, 4 x 10,000 draws of nutpie.
PYMC = {
    "mu[a]": (1.0888, 0.0032, 0.3099),
    "mu[b]": (1.3414, 0.0034, 0.3154),
    "sigma[a]": (1.1704, 0.0010, 0.1682),
    "k1[a]": (-0.4974, 0.0024, 0.2450),
    "k2[b]": (0.6148, 0.0023, 0.2189),
    "k3[b]": (1.1811, 0.0028, 0.2578),
    "sd(mu)": (0.5406, 0.0026, 0.2678),
    "sd(c)": (0.3009, 0.0014, 0.1429),
    "sd(log_spread)": (0.2694, 0.0010, 0.1196),
    "sd(log_sigma)": (0.1221, 0.0007, 0.0984),
    "sd(log_gap)": (0.2561, 0.0014, 0.1453),
    "sd(mu[effect of x])": (0.4725, 0.0024, 0.2925),
    "sd(log_sigma[effect of x])": (0.1686, 0.0008, 0.1212),
    "cor(mu, c)": (-0.0045, 0.0026, 0.3337),
    "cor(c, log_spread)": (0.3881, 0.0024, 0.3144),
    "cor(log_spread, log_sigma)": (0.0592, 0.0018, 0.3737),
}


def converged(fit):
    return all(warning.code != "not-converged" for warning in fit.warnings)


def test_the_posterior_is_that_of_the_same_model_in_pymc():
    places = [((cell,), stimulus) for cell in "ab" for stimulus in ("noise", "signal")]
    rows = [
        sdt.Row(str(person), *place, tuple(counts))
        for person, table in enumerate(SMALL)
        for place, counts in zip(places, table, strict=True)
    ]
    study = sdt.Study(tuple(rows), tuple("1234"), ("x",))
    fit = sdt.fit(study, method=sdt.Hierarchical(draws=8000))
    for name, (mean, error, sd) in PYMC.items():
        assert_agrees(fit.draws[name], mean, reference_error=error)
        assert_agrees((fit.draws[name] - mean) ** 2, sd**2, reference_error=2 * sd * error)


def test_shared_noise_is_counted_once_as_in_direct_integration():
    rows = [(None, "noise", (14, 6)), ("a", "signal", (8, 12)), ("b", "signal", (3, 17))]
    study = sdt.Study(tuple(sdt.Row("p", (c,), s, n) for c, s, n in rows), ("no", "yes"), ("x",))
    k, a, b = np.meshgrid(*[np.linspace(-2.5, 5, 100)] * 3, indexing="ij", sparse=True)
    log = norm.logpdf(a, 0, 3) + norm.logpdf(b, a / 2, 3 * 0.75**0.5)
    log = log + norm.logpdf(k - (a + b) / 4, 0, 1.5)
    for mean, (*_, (no, yes)) in zip((0, a, b), rows, strict=True):
        log = log + no * norm.logcdf(k - mean) + yes * norm.logsf(k - mean)
    weights = np.exp(log) / np.exp(log).sum()
    fit = sdt.fit(study, method=sdt.Hierarchical(draws=4000))
    for name, values in {"k1[a]": k, "d_prime[a]": a, "d_prime[b - a]": b - a}.items():
        assert_agrees(fit.draws[name], (weights * values).sum())
        assert_agrees(fit.draws[name] ** 2, (weights * values**2).sum())


@pytest.mark.parametrize(
    ("levels", "options", "model"),
    [
        ([2], {"categories": 2}, "equal"),
        ([2, 2, 3], {"between": [1], "shared": [0], "categories": 5}, "unequal"),
        ([3], {"categories": 60, "trials": 400}, "equal"),
    ],
)
def test_the_gradient_is_the_slope_of_the_density(factorial, levels, options, model):
    layout = layout_of(sdt.design_of(factorial(4, levels, **options)), model)
    sampler = Sampler(layout, sdt.StudyPrior(), sdt.Hierarchical(chains=1), seed=1)
    sampler.start(lambda _: None)
    state, scratch = sampler.chains[0].current, sampler.chains[0].scratch

    def log_density(position, scores):
        density.set_population(sampler.model, position, scratch)
        everyone = np.ones(len(scores), dtype=int)
        density.evaluate_people(
            sampler.model, sampler.messages, scratch, scores, everyone, state.records
        )
        return density.population_gradient(
            sampler.model, position, scratch, state.records, state.gradient
        )

    rng = np.random.default_rng(1)
    step, score_step = (1e-6 * rng.standard_normal(x.shape) for x in (state.position, state.scores))
    ahead = log_density(state.position + step, state.scores + score_step)
    behind = log_density(state.position - step, state.scores - score_step)
    log_density(state.position, state.scores)
    by_score = state.records[:, 3 * layout.predictors :][:, : score_step.shape[1]]
    slope = state.gradient @ step + (by_score * score_step).sum()
    assert (ahead - behind) / 2 == pytest.approx(slope, rel=1e-4)


def assert_matches_brms(fit, published):
    """Within a third of a posterior SD, which is what other priors and two decimals explain."""
    mean, spread = fit.draws["d_prime"], fit.draws["sd(d_prime)"]
    for draws, reference in (mean, published["dprime"]), (spread, published["sd_dprime"]):
        allowed = reference["sd"] / 3 + 0.005
        assert draws.mean() == pytest.approx(reference["mean"], abs=allowed)
        assert np.quantile(draws, [0.025, 0.975]) == pytest.approx(reference["ci95"], abs=allowed)


def test_confcontr_matches_the_published_brms_fit():
    fit = sdt.fit(sdt.read(shared("confcontr.csv")), method=sdt.Hierarchical(draws=4000))
    assert_matches_brms(fit, shared_json("files.json")["confcontr"]["published"])


def test_koen_as_yes_no_matches_the_published_brms_fit():
    study = sdt.read(shared("roc6.csv"))
    rows = [
        row._replace(counts=(sum(row.counts[:3]), sum(row.counts[3:])))
        for row in study.rows
        if row.cell == ("Koen-2013_immediate",)
    ]
    fit = sdt.fit(replace(study, rows=tuple(rows), labels=("new", "old")))
    assert_matches_brms(fit, shared_json("files.json")["roc6"]["published"]["yes_no"])


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("heit_rotello_wide.csv", {}),
        ("vandyke.csv", {}),
        ("confidence_database/data_Kantner_2010.csv", {}),
        ("pratte2010_prm09.txt", {"stimulus": "cond", "rating": "resp"}),
        ("roc6.csv", {}),
    ],
)
def test_real_studies_converge_by_default(file, options):
    assert converged(sdt.fit(sdt.read(shared(file), **options)))


@pytest.mark.parametrize(
    "options",
    [
        {"participants": 1},
        {"participants": 2, "between": True},
        {"participants": 30, "trials": 4},
        {"participants": 8, "trials": 10**9},
    ],
)
def test_awkward_sizes_converge_by_default(options):
    assert converged(sdt.fit(sdt.simulate_study(**options)))


def test_readers_with_101_categories_converge_near_the_truth(factorial):
    fit = sdt.fit(factorial(4, [1], categories=101, trials=150))
    assert converged(fit)
    assert abs(np.median(fit.draws["sigma"]) - 1) < 3 * fit.draws["sigma"].std() < 0.6


def test_many_cells_do_not_add_up_to_a_prior_that_drags_them_all_down(factorial):
    fit = sdt.fit(factorial(3, [40], categories=2, trials=400, mu=lambda _: 2.5))
    own = fit.participants(quantities=["d_prime"])["median"].mean()
    assert np.median(fit.draws["d_prime"]) == pytest.approx(own, abs=0.1)


def test_short_chains_are_lengthened_or_else_reported():
    study, short = sdt.simulate_study(participants=6), sdt.Hierarchical(draws=200)
    assert not converged(sdt.fit(study, method=replace(short, max_thinning=1)))
    fit = sdt.fit(study, method=short)
    assert converged(fit)
    assert fit.thinning > 1
    assert fit.draws["mu"].shape == (4, 200)


def test_the_seed_decides_the_draws_and_the_cores_do_not():
    study = sdt.simulate_study(participants=5)
    one, three, other = (
        sdt.fit(study, method=sdt.Hierarchical(cores=cores), seed=seed)
        for cores, seed in ((1, 1), (3, 1), (1, 2))
    )
    assert np.array_equal(one.draws["mu"], three.draws["mu"])
    assert np.array_equal(one.predictors, three.predictors)
    assert not np.array_equal(one.draws["mu"], other.draws["mu"])


def test_progress_rises_to_one_and_can_cancel():
    heard = []
    sdt.fit(sdt.simulate_study(participants=5), progress=lambda done, _: heard.append(done))
    assert np.diff(heard).min() > -1e-9
    assert heard[-1] == 1

    def cancel(done, words):
        heard.append(done)
        if words == "Sampling":
            raise sdt.Cancelled

    with pytest.raises(sdt.Cancelled):
        sdt.fit(sdt.simulate_study(), method=sdt.Hierarchical(draws=20_000), progress=cancel)
    assert heard[-1] < 0.5
