"""Okamoto's two methods, each beside the plain NumPy and SciPy version."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np
from scipy.special import log_ndtr, ndtr

import sdtcore as sdt
from benchmarks.timing import cpu_seconds, print_table

SEVEN = sdt.Counts([6, 18, 34, 31, 8, 3, 0], [1, 3, 12, 28, 38, 12, 6])
WIDTHS = np.array([0.25, 0.2, 0.4, 0.25, 0.2, 0.2, 0.35, 0.5])
GRIDS = {
    "automatic bounds": sdt.Grid(1001),
    "own bounds, unequal steps": sdt.Grid(1001, -0.37, 3.11, -0.5, 1.93),
    "own bounds, wide": sdt.Grid(1001, -10, 10, -7, 9),
}


def plain_grid(table: sdt.Counts, bounds: dict[str, float]) -> tuple[np.ndarray, np.ndarray]:
    mu = np.linspace(bounds["mu_min"], bounds["mu_max"], 1002)[:, None]
    k = np.linspace(bounds["k_min"], bounds["k_max"], 1002)
    (rejections, alarms), (misses, hits) = table.noise, table.signal
    log_joint = rejections * log_ndtr(k) + alarms * log_ndtr(-k)
    log_joint = log_joint + misses * log_ndtr(k - mu) + hits * log_ndtr(mu - k)
    joint = np.exp(log_joint - log_joint.max())
    joint /= joint.sum()
    return joint.sum(1), joint.sum(0)


def plain_metropolis(table: sdt.Counts, chains: int, sweeps: int) -> np.ndarray:
    counts, rng = table.array, np.random.default_rng(1)
    edges = np.array([[0.0] * len(WIDTHS)] * 2)
    edges[:, -1] = 1

    def log_likelihood(state: np.ndarray) -> float:
        if state[1] <= 0 or (state[3:] <= state[2:-1]).any():
            return -np.inf
        edges[0, 1:-1], edges[1, 1:-1] = ndtr(state[2:]), ndtr((state[2:] - state[0]) / state[1])
        return (counts * np.log(edges[:, 1:] - edges[:, :-1] + 1e-300)).sum()

    draws = np.empty((chains, sweeps, len(WIDTHS)))
    for chain in draws:
        state = np.array([1.3, 1.2, -1.5, -0.7, 0.2, 1.2, 2.3, 3.1])
        current = log_likelihood(state)
        for sweep in range(sweeps):
            jumps, hurdles = rng.normal(0, WIDTHS), np.log(rng.random(len(WIDTHS)))
            for i in range(len(WIDTHS)):
                state[i] += jumps[i]
                if (proposed := log_likelihood(state)) - current > hurdles[i]:
                    current = proposed
                else:
                    state[i] -= jumps[i]
            chain[sweep] = state
    return draws


def rows() -> Iterator[list[str]]:
    def row(name: str, plain: float, ours: float) -> list[str]:
        return [name, f"{plain * 1e3:,.0f}", f"{ours * 1e3:.1f}", f"{plain / ours:.0f}×"]

    # Each run gets a new table, so that it pays for finding its bounds.
    tables = (sdt.Counts([75 + i, 25], [25, 75]) for i in count())
    for name, grid in GRIDS.items():
        fit = sdt.fit(next(tables), prior="flat", method=grid)
        plain = partial(plain_grid, fit.data, fit.run.bounds)
        assert np.allclose(plain()[0], fit.run.mu.weights, atol=1e-7)
        ours = cpu_seconds(lambda grid=grid: sdt.fit(next(tables), prior="flat", method=grid), 15)  # type: ignore[misc]
        yield row(f"Grid, N_g = 1001, {name}", cpu_seconds(plain, 15), ours)
    method = sdt.Metropolis(WIDTHS, chains=4, draws=10_000, warmup=0)
    ours = cpu_seconds(partial(sdt.fit, SEVEN, prior="flat", method=method))
    plain_seconds = cpu_seconds(partial(plain_metropolis, SEVEN, 4, 10_000), 1)
    yield row("Metropolis, 4 × 10,000 sweeps, 7 categories", plain_seconds, ours)


if __name__ == "__main__":
    print_table(["Job", "Plain ms", "`sdt.fit` ms", "Ratio"], rows())
