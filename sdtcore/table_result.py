"""The result of fitting one table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from sdtcore import cautions, wording
from sdtcore.arrays import Floats
from sdtcore.counts import Counts
from sdtcore.errors import FitWarning
from sdtcore.identification import Open, open_sides
from sdtcore.models.gaussian import Gaussian
from sdtcore.observer import Observer
from sdtcore.priors import Prior
from sdtcore.result import Fit
from sdtcore.samplers.grid import GridRun, find_bounds
from sdtcore.samplers.hamiltonian import HamiltonianRun
from sdtcore.samplers.metropolis import MetropolisRun
from sdtcore.settings import Method
from sdtcore.study import Study

_PRIOR_SHARES = np.r_[0.0005, 0.003, 0.01, np.linspace(0.03, 0.97, 22), 0.99, 0.997, 0.9995]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class TableFit(Fit):
    data: Counts
    prior: Prior
    method: Method
    # What the method did: the grid's weights, or the chains with their acceptance rates.
    run: GridRun | MetropolisRun | HamiltonianRun
    # For a grid, draws of (mu, k) from the fast sampler, by which the grid is judged.
    pilot: Floats | None = None
    # For a table that was read from files, the study that accounts for their rows.
    source: Study | None = None

    @cached_property
    def gaussian(self) -> Gaussian:
        return Gaussian(self.data, self.model == "unequal", self.prior)

    @cached_property
    def values(self) -> Floats:
        """The draws of all chains together, shaped (draw, parameter), on the decision axis."""
        return self.run.draws.reshape(-1, self.run.draws.shape[-1])

    @property
    def nbytes(self) -> int:
        return super().nbytes + getattr(self.run, "path", self.run.draws).nbytes

    @property
    def headline(self) -> tuple[str, ...]:
        """The quantities that a report leads with."""
        if self.model == "unequal":
            return "d_a", "mu", "sigma", "auc"
        return ("d_prime", "c1", "auc") if self.data.categories == 2 else ("d_prime", "auc")

    @cached_property
    def median_observer(self) -> Observer:
        mu, sigma, criteria = self.gaussian.split(np.median(self.values, axis=0))
        return Observer(float(mu), float(sigma), criteria.tolist())

    def prior_density(self, quantity: str, x: Floats) -> Floats:
        """Exact for mu and sigma; for the rest, from the spacing of the prior's quantiles."""
        scale = self.scale_of(quantity)
        family = {"d_prime": self.prior.mu, "mu": self.prior.mu, "sigma": self.prior.sigma}
        if quantity in family:
            return np.exp(family[quantity].log_density(x / scale)) / scale
        quantiles = _prior_quantiles(self.model, self.data.categories, self.prior, quantity) * scale
        heights = np.diff(_PRIOR_SHARES) / np.maximum(np.diff(quantiles), 1e-300)
        return np.interp(x, (quantiles[1:] + quantiles[:-1]) / 2, heights, left=0, right=0)

    def data_bounds(self, quantity: str) -> str:
        return self._sides.get(quantity, Open(False, False)).data_bounds

    def sentence(self, level: float = 0.95, interval: str = "hpd") -> str:
        yes_no = self.data.categories == 2
        second = "c1" if yes_no else "sigma" if self.model == "unequal" else "auc"
        other = self.estimate(second, level, interval)
        first = self._against_chance("sensitivity", level, interval)
        if self.data_bounds(self.sensitivity) == "neither":
            return first
        if yes_no:
            no, yes = (f"“{label}”" for label in self.data.labels)
            leans = "show no clear lean", f"lean toward {no}", f"lean toward {yes}"
            lean = leans[wording.direction(other, 0)]
            return f"{first} Responses {lean}: {wording.estimate('c', other)}."
        if second == "auc":
            return f"{first} {wording.estimate('The area under the ROC', other)}."
        spread = ("is not clearly more or less", "is more", "is less")[wording.direction(other, 1)]
        return f"{first} Signal {spread} variable than noise: {wording.estimate('σ', other)}."

    def describe_model(self) -> str:
        signal = "N(μ, σ²)" if self.model == "unequal" else "N(d′, 1)"
        if self.task == "2afc":
            signal = signal.replace("d′", "√2 d′")
        return (
            f"{self.model.capitalize()}-variance Gaussian signal detection model, with evidence "
            f"N(0, 1) on noise trials and {signal} on signal trials, and a multinomial likelihood."
        )

    def describe_prior(self) -> str:
        text = self.prior.describe(self.model, self.data.categories)
        return f"{text.replace('d′', '(√2 d′)') if self.task == '2afc' else text}."

    def describe_method(self) -> str:
        if isinstance(self.run, GridRun):
            mu, k = self.run.mu.points, self.run.k.points
            first = "√2 d′" if self.task == "2afc" else "d′"
            return (
                f"Grid approximation with {len(mu):,} points on each of {first} ({mu[0]:.6g} to "
                f"{mu[-1]:.6g}) and k ({k[0]:.6g} to {k[-1]:.6g})."
            )
        chains, draws, _ = self.run.draws.shape
        name, thinned = "Componentwise Metropolis sampling", ""
        if isinstance(self.run, HamiltonianRun):
            name = "Hamiltonian Monte Carlo"
            thinned = f", keeping one in {self.run.thinning}" * (self.run.thinning > 1)
        return (
            f"{name} with {chains} chain{'s' * (chains > 1)} of {draws:,} draws after "
            f"{self.run.warmup:,} of warm-up{thinned} (seed {self.seed})."
        )

    @cached_property
    def _sides(self) -> dict[str, Open]:
        return open_sides(self.data, self.model == "unequal")

    def _ordered(self, quantity: str) -> Floats:
        ordered = super()._ordered(quantity)
        if isinstance(self.run, GridRun) and quantity == "k1":
            return self.run.k.quantiles((np.arange(len(ordered)) + 0.5) / len(ordered))
        return ordered

    def _density(self, quantity: str, ordered: Floats) -> tuple[Floats, Floats]:
        if isinstance(self.run, GridRun) and quantity in ("d_prime", "k1"):
            axis = self.run.k if quantity == "k1" else self.run.mu
            factor = self.scale_of(quantity)
            return axis.points * factor, axis.weights / (axis.step * factor)
        return super()._density(quantity, ordered)

    def _review(self) -> Iterator[FitWarning]:
        values = self.values
        if isinstance(self.run, GridRun) and self.pilot is not None:
            # A poor grid must not be mistaken for a fault of the prior or the data.
            values = self.pilot
            found = find_bounds(values, self.gaussian.support)
            yield from cautions.grid_faults(self.run, values, found)
            unconverged = []
        else:
            unconverged = list(self._not_converged(self._remedy())) or self._divergences()
        yield from unconverged
        yield from cautions.below_chance(values[:, 0], self._sides)
        if not unconverged or any(self._sides["auc"]):
            yield from cautions.prior_driven(self.gaussian, values, self._sides)
        yield from cautions.unused_categories(self.data)

    def _remedy(self) -> str:
        if isinstance(self.run, MetropolisRun):
            return (
                "Tune the proposal widths, run more or longer chains, or use the automatic method."
            )
        return "Run more or longer chains, or use the default prior or a simpler model."

    def _divergences(self) -> list[FitWarning]:
        if not (isinstance(self.run, HamiltonianRun) and self.run.diverged):
            return []
        message = (
            f"The sampler diverged {self.run.divergences} times, so it may have missed part of "
            f"the posterior. {self._remedy()}"
        )
        return [FitWarning("not-converged", message)]


@lru_cache(maxsize=256)
def _prior_quantiles(model: str, categories: int, prior: Prior, quantity: str) -> Floats:
    any_table = Counts([1] * categories, [1] * categories)
    gaussian = Gaussian(any_table, model == "unequal", prior)
    draws = gaussian.sample_prior(np.random.default_rng(0), max(400_000 // categories, 10_000))
    return np.asarray(np.quantile(gaussian.measures(draws)[quantity], _PRIOR_SHARES))
