from itertools import product

import numpy as np
import pytest
from scipy.special import ndtr

import sdtcore as sdt


def factorial_study(people, levels, between=(), shared=(), categories=4, trials=60, mu=None):
    """Factors A, B and C with levels a0, a1, ...; `mu` maps a cell's level numbers to its mu."""
    rng, rows = np.random.default_rng(0), {}
    criteria = np.linspace(-0.6, 1.8, categories + 1)[1:-1]
    for person in range(people):
        ability, bias = rng.normal(0, 0.3, 2)
        for cell in product(*map(range, levels)):
            if any(cell[i] != person % levels[i] for i in between):
                continue
            names = tuple(f"{'abc'[i]}{level}" for i, level in enumerate(cell))
            baseline = tuple(None if i in shared else name for i, name in enumerate(names))
            signal = (mu(*cell) if mu else 1.2) + ability
            for stimulus, place, mean in ("noise", baseline, 0), ("signal", names, signal):
                cells = np.diff(ndtr(criteria + bias - mean), prepend=0, append=1)
                counts = tuple(rng.multinomial(trials, cells).tolist())
                rows[person, place, stimulus] = sdt.Row(f"p{person}", place, stimulus, counts)
    labels = tuple(map(str, range(categories)))
    return sdt.Study(tuple(rows.values()), labels, tuple("ABC"[: len(levels)]))


@pytest.fixture(scope="session")
def factorial():
    return factorial_study


@pytest.fixture(scope="session")
def example():
    return sdt.fit(sdt.simulate_study())
