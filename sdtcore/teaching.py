"""Okamoto's two algorithms, opened up for a class."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from sdtcore import wording
from sdtcore.arrays import Floats
from sdtcore.charts import chart, joint, marginal
from sdtcore.charts.chart import INK, NOISE, PICKED, POSTERIOR, PRIOR, SIGNAL, Chart, Scale
from sdtcore.charts.posterior import thinned
from sdtcore.counts import Counts
from sdtcore.errors import DataError
from sdtcore.observer import Observer
from sdtcore.priors import Prior
from sdtcore.samplers.grid import GridRun
from sdtcore.samplers.metropolis import MetropolisRun
from sdtcore.settings import Grid
from sdtcore.table_fit import fit_table
from sdtcore.table_result import TableFit

_FINE = Grid(n=4000)
_LADDER = (3, 5, 8, 12, 20, 35, 60, 100, 200, 400, 1000)
_SMALLEST_ERROR = 1e-5
_TRAIL = 40


@lru_cache(maxsize=128)
def fine_grid(table: Counts, prior: Prior, task: str) -> TableFit:
    """The yardstick: a grid so fine, over automatic bounds, that it is exact for any purpose."""
    return fit_table(table, model="equal", prior=prior, method=_FINE).for_task(task)


def against_fine_grid(fit: TableFit, quantity: str, level: float, interval: str) -> Chart:
    """A grid's marginal, with its points, over the exact one."""
    plain = marginal(fit, quantity, level, interval)
    x, density = thinned(*fine_grid(fit.data, fit.prior, fit.task).density(quantity))
    layers = [layer for layer in plain.layers if layer.legend != "prior"]
    layers.append(chart.line(x, density, PRIOR, dashed=True, legend="fine grid"))
    if len(fit.density(quantity)[0]) <= 61:
        layers.append(chart.points(*fit.density(quantity), layers[0].colour, size=5))
    across = chart.spanning(plain.x.label, x, plain.x.low, plain.x.high, margin=0)
    top = max(density.max(), fit.density(quantity)[1].max())
    return replace(plain, layers=layers, x=across, y=chart.density_scale(top))


def grid_error(fit: TableFit) -> float:
    """The largest error in the median and 95% ends of d′, against the fine grid."""
    exact = fine_grid(fit.data, fit.prior, fit.task).run
    assert isinstance(fit.run, GridRun) and isinstance(exact, GridRun)
    shares = np.array([0.025, 0.5, 0.975])
    error = np.abs(fit.run.mu.quantiles(shares) - exact.mu.quantiles(shares)).max()
    return float(error) * fit.scale_of("d_prime")


def error_by_size(fit: TableFit) -> Chart:
    """The error for a range of N_g over the same bounds, on logarithmic axes."""
    assert isinstance(fit.method, Grid)
    ladder = _ladder_errors(fit.data, fit.prior, replace(fit.method, n=_LADDER[0]), fit.task)
    errors = np.log10(np.maximum([*ladder, grid_error(fit)], _SMALLEST_ERROR))
    sizes = tuple((np.log10(n), f"{n:,}") for n in (3, 10, 30, 100, 1000, 5000))
    powers = tuple((p, f"{10.0**p:.{max(-p, 0)}f}") for p in range(-5, 2))
    layers = [
        chart.line(np.log10(_LADDER), errors[:-1], POSTERIOR, legend="other grids"),
        chart.points(np.log10(fit.method.n), errors[-1], PICKED, size=12, legend="this grid"),
    ]
    return Chart(
        "Error against a fine grid",
        Scale("N_g", 0.2, 3.85, sizes),
        Scale("Largest error in d′", -5.2, max(0.3, errors.max() + 0.3), powers),
        layers,
        f"The largest error in the median and 95% ends of d′, against N_g = {_FINE.n:,}.",
    )


@lru_cache(maxsize=256)
def _ladder_errors(table: Counts, prior: Prior, bounds: Grid, task: str) -> list[float]:
    errors = []
    for n in _LADDER:
        try:
            rung = fit_table(table, model="equal", prior=prior, method=replace(bounds, n=n))
            errors.append(grid_error(rung.for_task(task)))
        except DataError:  # A coarse grid can step right over a narrow prior.
            errors.append(np.nan)
    return errors


@dataclass(frozen=True, eq=False)
class Replay:
    """The first chain of a real Metropolis run on yes/no data, one proposal at a time."""

    exact: TableFit
    # Both shaped (1 + proposals, 2): (mu, k) after each proposal, and what was proposed.
    states: Floats
    proposals: Floats
    # The log of each proposal's posterior density over the current state's.
    log_ratios: Floats

    @classmethod
    def of(cls, fit: TableFit) -> "Replay":
        if fit.data.categories != 2 or not isinstance(run := fit.run, MetropolisRun):
            raise DataError("A replay needs a Metropolis fit of a yes/no table.")
        path = run.path[0, : len(run.proposals) + 1]
        # A sweep moves mu and then k, so between the two the state has the new mu and the old k.
        states = np.column_stack([path[:, 0].repeat(2)[1:], path[:, 1].repeat(2)[:-1]])
        proposals = states.copy()
        proposals[1::2, 0], proposals[2::2, 1] = run.proposals[..., 0].T
        exact = fine_grid(fit.data, fit.prior, "single-interval")
        return cls(exact, states, proposals, run.proposals[..., 1].ravel())

    @property
    def length(self) -> int:
        return len(self.states) - 1

    @property
    def accepted(self) -> Any:
        return (self.states == self.proposals).all(1)

    def narrate(self, step: int) -> str:
        if step == 0:
            d, k = map(wording.decimal, self.states[0])
            return f"The chain starts at d′ = {d} and k = {k}. Press Step to make a proposal."
        moved, before, proposed = (step - 1) % 2, self.states[step - 1], self.proposals[step]
        start, end = wording.decimal(before[moved]), wording.decimal(proposed[moved])
        odds = "That is uphill, which is always taken"
        if self.log_ratios[step - 1] < 0:
            odds = f"That is downhill, so its chance was {np.exp(self.log_ratios[step - 1]):.0%}"
        outcome = "accepted" if self.accepted[step] else "rejected, and the chain stays put"
        return (
            f"Proposal {step:,}: move {('d′', 'k')[moved]} from {start} to {end}. "
            f"{odds}: {outcome}. "
            f"So far {self.accepted[1 : step + 1].mean():.0%} have been accepted."
        )

    def walk(self, step: int) -> Chart:
        recent = np.arange(max(0, step - _TRAIL), step + 1)
        taken, refused = (recent[1:][self.accepted[recent[1:]] == way] for way in (True, False))
        (mu, k), (new_mu, new_k), before = self.states.T, self.proposals.T, max(step - 1, 0)
        outcome = NOISE if self.accepted[step] else SIGNAL
        layers = [
            chart.line(mu[recent], k[recent], INK, size=1.2, alpha=0.7),
            chart.segments(mu[before], k[before], new_mu[step], new_k[step], outcome, size=3),
            chart.points(mu[taken], k[taken], NOISE, size=6, legend="accepted"),
            chart.points(new_mu[refused], new_k[refused], SIGNAL, marker="x", legend="rejected"),
            chart.points(mu[step], k[step], PICKED, size=13, legend="current state"),
        ]
        behind = joint(self.exact)
        x, y = (
            chart.spanning(scale.label, scale.low, scale.high, start, margin=0.01)
            for scale, start in zip((behind.x, behind.y), self.states[0], strict=True)
        )
        caption = f"The last {_TRAIL} proposals, over the exact posterior from a fine grid."
        return replace(behind, title="The chain's walk", x=x, y=y, layers=layers, caption=caption)

    def histogram(self, step: int) -> Chart:
        x, density = thinned(*self.exact.density("d_prime"))
        visited = self.states[1 : step + 1 : 2, 0]
        counts, edges = np.histogram(visited, 32, (x[0], x[-1]))
        heights = counts / (max(len(visited), 8) * (edges[1] - edges[0]))
        outline = edges.repeat(2)[1:-1], 0, heights.repeat(2)
        layers = [
            chart.band(*outline, NOISE, alpha=0.4, legend="the chain's draws"),
            chart.line(x, density, POSTERIOR, legend="exact, from the grid"),
        ]
        top = chart.density_scale(max(1.25 * density.max(), heights.max()))
        caption = "One draw of d′ from each sweep so far, burn-in included."
        return Chart("Draws of d′ so far", chart.spanning("d′", x), top, layers, caption)


def recovery(fit: TableFit, observer: Observer, level: float, interval: str) -> tuple[Chart, str]:
    """The posterior of sensitivity beside its true value, and which intervals hold the truth."""
    truth = {"d_prime": observer.mu} | observer.truth
    names = [
        name
        for name in dict.fromkeys([*fit.headline[:1], *fit.gaussian.parameters])
        if name in truth
    ]
    rows = fit.summary(level, interval, names)
    missed = [
        wording.symbol(name)
        for name in names
        if not rows["lower"][name] <= truth[name] * fit.scale_of(name) <= rows["upper"][name]
    ]
    held = f"{len(names) - len(missed)} of the {len(names)} true values"
    words = f"The {wording.interval_name(level, interval)}s hold {held}"
    words += f"; they miss {wording.listing(missed)}." if missed else "."
    if fit.model == "equal" and observer.sigma != 1:
        words += " The fitted model assumes σ = 1, which is false for this observer."
    plain, true = marginal(fit, names[0], level, interval), truth[names[0]] * fit.scale_of(names[0])
    mark = chart.segments(true, 0, true, plain.y.high, PICKED, size=3, legend="truth")
    across = chart.spanning(plain.x.label, plain.x.low, plain.x.high, true, margin=0.02)
    return replace(plain, layers=[*plain.layers, mark], x=across), words
