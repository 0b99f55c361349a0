"""An observer whose true parameters are known, for teaching and for testing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sdtcore import limits, measures
from sdtcore.arrays import Floats
from sdtcore.counts import Counts, category_labels
from sdtcore.errors import DataError
from sdtcore.models.categories import probabilities, z_scores
from sdtcore.validation import integer, number, store


@dataclass(frozen=True)
class Observer:
    mu: float
    sigma: float
    criteria: Sequence[float]

    def __post_init__(self) -> None:
        criteria = tuple(number("Each criterion", k, -1e6, 1e6) for k in self.criteria)
        category_labels(len(criteria) + 1)
        if (np.diff(criteria) < 0).any():
            raise DataError(f"The criteria must ascend; got {criteria}.")
        mu, sigma = number("mu", self.mu, -1e6, 1e6), number("sigma", self.sigma, 1e-12, 1e6)
        store(self, mu=mu, sigma=sigma, criteria=criteria)

    @property
    def probabilities(self) -> Floats:
        """Of each response, shaped (2, category), noise first."""
        return probabilities(z_scores(*map(np.asarray, (self.mu, self.sigma, self.criteria))))

    @property
    def rates(self) -> Floats:
        """The false-alarm and hit rates at each criterion, shaped (2, criterion)."""
        return np.maximum(1 - self.probabilities.cumsum(1)[:, :-1], 0)

    @property
    def truth(self) -> dict[str, float]:
        """The true value of each quantity that a fit can estimate."""
        mu, sigma, criteria = map(np.asarray, (self.mu, self.sigma, self.criteria))
        values = measures.equal_variance(mu, criteria) if self.sigma == 1 else {}
        values |= measures.unequal_variance(mu, sigma, criteria)
        return {name: float(value) for name, value in values.items()}

    def simulate(self, trials: int, seed: int = 1) -> Counts:
        """`trials` noise trials and as many signal trials."""
        trials = integer("trials", trials, 1, limits.CELL_COUNT)
        return Counts(*np.random.default_rng(seed).multinomial(trials, self.probabilities))
