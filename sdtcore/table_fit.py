"""Fitting one table by each of the methods."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from sdtcore.arrays import Floats, Progress
from sdtcore.cautions import grid_resolves
from sdtcore.counts import Counts
from sdtcore.models.gaussian import Gaussian
from sdtcore.priors import PRIORS, Prior
from sdtcore.samplers import grid, hamiltonian, metropolis
from sdtcore.settings import BOUNDS, Grid, Hamiltonian, Method, Metropolis, require_room
from sdtcore.table_result import TableFit


def fit_table(
    table: Counts,
    *,
    model: str,
    prior: Prior = PRIORS["default"],
    method: Method | None = None,
    seed: int = 1,
    progress: Progress | None = None,
) -> TableFit:
    """`model` is "equal" or "unequal". Without a method, the best one for the table is used."""
    gaussian = Gaussian(table, model == "unequal", prior)
    method = method or _best_method(gaussian)
    rng, pilot = np.random.default_rng(seed), None
    run: grid.GridRun | metropolis.MetropolisRun | hamiltonian.HamiltonianRun
    if isinstance(method, Grid):
        pilot = _pilot(gaussian)
        run = grid.evaluate(gaussian.log_surface, _bounded(method, gaussian), rng)
    else:
        require_room(method, len(gaussian.parameters))
        if isinstance(method, Metropolis):
            run = metropolis.sample(gaussian.target(), gaussian.parameters, method, rng)
        else:
            run = hamiltonian.sample(gaussian.target(), method, rng, progress)
    draws = gaussian.measures(run.draws)
    for array in run.draws, *draws.values():
        # A fit may be shared through a cache, and its summaries are remembered.
        array.flags.writeable = False
    return TableFit(
        data=table,
        model=model,
        prior=prior,
        method=method,
        seed=seed,
        draws=draws,
        parameters=() if isinstance(method, Grid) else gaussian.parameters,
        run=run,
        pilot=pilot,
    )


def _best_method(model: Gaussian) -> Method:
    """The grid for yes/no data, unless one row has so many more trials that it misses the ridge."""
    if model.table.categories > 2:
        return Hamiltonian()
    bounds, steps = grid.find_bounds(_pilot(model), model.support), Grid().n
    mu_step, k_step = ((bounds[f"{a}_max"] - bounds[f"{a}_min"]) / steps for a in ("mu", "k"))
    return Grid() if grid_resolves(mu_step, k_step, _pilot(model)) else Hamiltonian()


@lru_cache(maxsize=256)
def _pilot(model: Gaussian) -> Floats:
    """Draws that locate the posterior. Their seed is fixed, so the grid does not depend on one."""
    run = hamiltonian.sample(model.target(), Hamiltonian(draws=500), np.random.default_rng(0))
    return run.draws.reshape(-1, 2)


def _bounded(settings: Grid, model: Gaussian) -> Grid:
    found = grid.find_bounds(_pilot(model), model.support)
    return replace(settings, **{b: found[b] for b in BOUNDS if getattr(settings, b) is None})  # type: ignore[arg-type]
