"""Changes to a table whose effect theory predicts."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from monte_carlo import assert_agrees, assert_same_distribution, error_of
from scipy import stats

import sdtcore as sdt

quick = settings(max_examples=12, deadline=None, derandomize=True, database=None)


@st.composite
def tables(draw, fewest=0, most=40):
    size = draw(st.integers(2, 7))
    row = st.lists(st.integers(fewest, most), min_size=size, max_size=size).filter(any)
    return sdt.Counts(draw(row), draw(row))


@quick
@given(tables())
def test_reversing_the_scale_mirrors_the_evidence_axis(table):
    fit, mirrored = (
        sdt.fit(table),
        sdt.fit(sdt.Counts(table.noise[::-1], table.signal[::-1]), seed=2),
    )
    assert_same_distribution(fit.draws[fit.sensitivity], -mirrored.draws[fit.sensitivity])
    assert_same_distribution(fit.draws["k1"], -mirrored.draws[f"k{table.categories - 1}"])
    if fit.model == "unequal":
        assert_same_distribution(fit.draws["sigma"], mirrored.draws["sigma"])


@quick
@given(tables())
def test_swapping_the_rows_negates_d_prime_and_keeps_the_bias(table):
    fit, swapped = (
        sdt.fit(table, "equal"),
        sdt.fit(sdt.Counts(table.signal, table.noise), "equal", seed=2),
    )
    assert_same_distribution(fit.draws["d_prime"], -swapped.draws["d_prime"])
    assert_same_distribution(fit.draws["c1"], swapped.draws["c1"])


@quick
@given(tables(fewest=5).filter(lambda table: table.categories > 2))
def test_swapping_the_rows_negates_d_a_and_inverts_sigma(table):
    """Exactly so, once mu's prior is restated in the other row's units."""
    draws, swapped = (
        sdt.fit(table).draws,
        sdt.fit(sdt.Counts(table.signal, table.noise), seed=2).draws,
    )
    mu, sigma, prior = draws["mu"], draws["sigma"], stats.norm(0, sdt.Prior().mu.sd)
    weights = prior.pdf(mu / sigma) / sigma / prior.pdf(mu)
    weights /= weights.mean()
    for values, name in (-draws["d_a"], "d_a"), (draws["slope"], "sigma"):
        mean = (weights * values).mean()
        assert_agrees(swapped[name], mean, None, error_of(weights * (values - mean)), rounding=0)


@quick
@given(tables(fewest=5).filter(lambda table: table.categories > 2), st.data())
def test_an_unused_category_keeps_the_scale_and_barely_moves_sensitivity(table, data):
    place = data.draw(st.integers(0, table.categories))
    padded = sdt.fit(sdt.Counts(*np.insert(table.array, place, 0, axis=1)))
    before, after = sdt.fit(table).summary().loc["d_a"], padded.summary().loc["d_a"]
    assert abs(after["median"] - before["median"]) < 0.25 * before["sd"]
    assert f"k{table.categories}" in padded.draws
    assert "unused-category" in {warning.code for warning in padded.warnings}
