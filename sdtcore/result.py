"""The result of a fit, whatever the data and method."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, Self

import numpy as np
import pandas as pd

from sdtcore import diagnostics, wording
from sdtcore.arrays import Floats
from sdtcore.errors import DataError, FitWarning
from sdtcore.measures import task_factor
from sdtcore.summary import estimates

COLUMNS = ["median", "mean", "mode", "sd", "lower", "upper", "ess", "ess_tail", "rhat"]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Fit:
    """A posterior, with the data and settings that gave it."""

    data: Any
    model: str
    prior: Any
    method: Any
    seed: int
    # Shaped (chain, draw). Iterating gives the summary's rows, in order.
    draws: Mapping[str, Floats]
    # The rows that get R-hat and ESS. None do when the draws do not come from Markov chains.
    parameters: tuple[str, ...]
    # "2afc" divides every measure of sensitivity by √2: see `measures.task_factor`.
    task: str = "single-interval"
    _densities: dict[str, tuple[Floats, Floats]] = field(default_factory=dict, init=False)

    def summary(
        self, level: float = 0.95, interval: str = "hpd", quantities: Sequence[str] | None = None
    ) -> pd.DataFrame:
        """One row for each quantity, or for those asked for. It never refits.

        `data_bounds` says on which sides the data limit the estimate: both, below, above or
        neither. On any other side, the interval ends where the prior does.
        """
        names = list(self.draws if quantities is None else quantities)
        ordered = np.stack([self._ordered(name) for name in names])
        columns: dict[str, Any] = estimates(ordered, level, interval)
        curves = map(self._density, names, ordered)
        columns["mode"] = [x[density.argmax()] for x, density in curves]
        position = {name: i for i, name in enumerate(self.parameters)}
        rows = [position.get(name, -1) for name in names]
        for column in "ess", "ess_tail", "rhat":
            columns[column] = np.append(getattr(self.convergence, column), np.nan)[rows]
        table = {column: columns[column] for column in COLUMNS}
        table["data_bounds"] = [self.data_bounds(name) for name in names]
        return pd.DataFrame(table, index=pd.Index(names, name="quantity"))

    def estimate(self, quantity: str, level: float = 0.95, interval: str = "hpd") -> dict[str, Any]:
        """A row of the summary without its mode and diagnostics, which are what take the time."""
        found = estimates(self._ordered(quantity)[None], level, interval)
        row: dict[str, Any] = {column: float(values[0]) for column, values in found.items()}
        return row | {"data_bounds": self.data_bounds(quantity)}

    def density(self, quantity: str) -> tuple[Floats, Floats]:
        """The marginal posterior, as points and the density at each."""
        return self._density(quantity, self._ordered(quantity))

    def data_bounds(self, quantity: str) -> str:
        return "both"

    @property
    def sensitivity(self) -> str:
        """The measure to lead with."""
        return "d_prime" if self.model == "equal" else "d_a"

    @property
    def nbytes(self) -> int:
        """About how much memory the fit holds, for sizing caches."""
        return 2 * sum(values.nbytes for values in self.draws.values())

    def scale_of(self, quantity: str) -> float:
        """The factor by which the task has rescaled this quantity."""
        return task_factor(quantity, self.task)

    def for_task(self, task: str) -> Self:
        """The same posterior, with sensitivity on the scale of that task."""
        draws = {
            name: values * (task_factor(name, task) / self.scale_of(name))
            for name, values in self.draws.items()
        }
        return replace(self, task=task, draws=draws)

    def sentence(self, level: float = 0.95, interval: str = "hpd") -> str:
        """The result in plain words."""
        raise NotImplementedError

    def _against_chance(self, subject: str, level: float, interval: str) -> str:
        row = self.estimate(self.sensitivity, level, interval)
        name = wording.symbol(self.sensitivity)
        stated = wording.estimate(name, row, wording.interval_name(level, interval))
        if row["data_bounds"] == "neither":
            return f"Every response is in one category, so {stated}."
        if side := wording.direction(row, 0):
            return f"{subject.capitalize()} is {'above' if side > 0 else 'below'} chance: {stated}."
        if row["data_bounds"] == "both":
            chance = wording.probability((self.draws[self.sensitivity] > 0).mean())
            stated += f"; P({name} > 0) {chance}"
        return f"It is inconclusive whether {subject} is above chance: {stated}."

    def describe_model(self) -> str:
        raise NotImplementedError

    def describe_prior(self) -> str:
        raise NotImplementedError

    def describe_method(self) -> str:
        raise NotImplementedError

    def to_arviz(self) -> Any:
        """The draws in the form that the installed ArviZ takes. `.to_netcdf(path)` saves them."""
        tree = self.to_datatree()
        # Python 3.11 gets ArviZ 0.x, which wants a class of its own.
        if find_spec("arviz") and version("arviz").startswith("0."):
            return import_module("arviz").from_datatree(tree)
        return tree

    def to_datatree(self) -> Any:
        """The draws as an xarray DataTree with a `posterior` group."""
        try:
            import xarray
        except ImportError:
            raise DataError(
                'ArviZ and netCDF output need the extra: pip install ".[arviz]"'
            ) from None
        # netCDF reads a slash as a path, and takes only text and small numbers as attributes.
        posterior = xarray.Dataset(
            {name.replace("/", "∕"): (("chain", "draw"), x) for name, x in self.draws.items()},
            attrs={
                key: str(getattr(self, key)) for key in ("model", "prior", "method", "seed", "task")
            },
        )
        indexed = posterior.assign_coords({axis: range(n) for axis, n in posterior.sizes.items()})
        return xarray.DataTree.from_dict({"posterior": indexed})

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.sentence()}>"

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>⚠ {escape(warning.message)}</p>" for warning in self.warnings)
        table = wording.readable(self.summary()).to_html(max_rows=40, border=0)
        return f"<p><b>{escape(self.sentence())}</b></p>{notes}{table}"

    @cached_property
    def convergence(self) -> diagnostics.Convergence:
        """Diagnostics in the order of `parameters`."""
        return diagnostics.Convergence([self.draws[name] for name in self.parameters])

    @cached_property
    def warnings(self) -> tuple[FitWarning, ...]:
        return tuple(self._review())

    def _review(self) -> Iterable[FitWarning]:
        """Each kind of fit finds its own reasons for caution."""
        raise NotImplementedError

    def _not_converged(self, remedy: str) -> Iterable[FitWarning]:
        checks = self.convergence
        failing = np.flatnonzero(~checks.passes())
        if not len(failing):
            return
        worst = failing[np.nan_to_num(checks.ess[failing]).argmin()]
        ess = np.nan_to_num(checks.ess[worst])
        if ess >= diagnostics.ESS_LIMIT and checks.rhat[worst] < diagnostics.RHAT_LIMIT:
            ess = np.nan_to_num(checks.ess_tail[worst])
        if np.isfinite(checks.rhat[worst]):
            rhat = f"R-hat is {checks.rhat[worst]:.3f} (it should be below 1.01)"
        else:
            rhat = "R-hat cannot be computed (it needs two or more chains that move)"
        yield FitWarning(
            "not-converged",
            f"The chains have not converged, so these numbers are not reliable. For "
            f"{self.parameters[worst]}, {rhat} and the effective sample size is {ess:.0f} "
            f"(it should be at least {diagnostics.ESS_LIMIT}). {remedy}",
        )

    def _ordered(self, quantity: str) -> Floats:
        try:
            return np.sort(self.draws[quantity], axis=None)
        except KeyError:
            raise DataError(f"This fit has no quantity called “{quantity}”.") from None

    def _density(self, quantity: str, ordered: Floats) -> tuple[Floats, Floats]:
        if quantity not in self._densities:
            self._densities[quantity] = diagnostics.kernel_density(ordered)
        return self._densities[quantity]
