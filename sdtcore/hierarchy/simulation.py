"""Studies whose true values are known, for examples, tests and calibration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sdtcore import limits
from sdtcore.counts import category_labels
from sdtcore.errors import DataError
from sdtcore.models.categories import probabilities, z_scores
from sdtcore.observer import Observer
from sdtcore.study import Row, Study
from sdtcore.validation import integer, number

STIMULI: tuple[Literal["noise", "signal"], ...] = "noise", "signal"
# Deep study raises mu by 0.5 and leaves c at the middle criterion, k3 - mu/2, where it was.
EXAMPLE = {
    "shallow": Observer(1.1, 1.25, (-0.55, 0.1, 0.65, 1.15, 1.75)),
    "deep": Observer(1.6, 1.25, (-0.3, 0.35, 0.9, 1.4, 2.0)),
}


@dataclass(frozen=True)
class Variation:
    """Between-participant SDs. `effects` scales them for the difference between two conditions."""

    mu: float = 0.4
    bias: float = 0.25
    log_sigma: float = 0.12
    log_spread: float = 0.25
    log_gap: float = 0.25
    effects: float = 0.5

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            number(f"The variation in {name}", value, 0, 5)


def simulate_study(
    conditions: dict[str, Observer] = EXAMPLE,
    *,
    participants: int = 24,
    trials: int = 60,
    variation: Variation = Variation(),
    factor: str = "encoding",
    between: bool = False,
    seed: int = 3,
) -> Study:
    """Each condition's `Observer` is its typical participant, so its `truth` is what a fit seeks.

    Everyone has `trials` noise and as many signal trials in every condition, or with `between`
    in one of them in turn. Sigma varies only if it is not 1 in some condition.
    """
    typical = list(conditions.values())
    if len({len(observer.criteria) for observer in typical}) != 1:
        raise DataError("conditions needs one or more observers, with equally many criteria.")
    participants = integer("participants", participants, 1, limits.PARTICIPANTS)
    trials = integer("trials", trials, 1, limits.CELL_COUNT)
    rng = np.random.default_rng(seed)
    counts = rng.multinomial(
        trials, probabilities(_z_scores(typical, participants, variation, rng))
    )
    rows = [
        Row(f"P{person + 1:0{len(str(participants))}}", (name,), stimulus, tuple(row.tolist()))
        for person in range(participants)
        for n, name in enumerate(conditions)
        if not between or person % len(typical) == n
        for stimulus, row in zip(STIMULI, counts[person, n], strict=True)
    ]
    return Study(tuple(rows), category_labels(counts.shape[-1]), (factor,))


def _z_scores(
    typical: Sequence[Observer], people: int, variation: Variation, rng: np.random.Generator
) -> np.ndarray:
    def deviations(sd: float) -> np.ndarray:
        by_condition = rng.standard_normal((people, len(typical))) * variation.effects / np.sqrt(2)
        by_condition -= by_condition.mean(1, keepdims=True)
        return sd * (rng.standard_normal((people, 1)) + by_condition)

    mu, sigma, criteria = map(
        np.array, zip(*((o.mu, o.sigma, o.criteria) for o in typical), strict=True)
    )
    mu_shift = deviations(variation.mu)
    sigma = sigma * np.exp(deviations(variation.log_sigma) * (sigma != 1).any())
    pattern = variation.log_gap * rng.standard_normal((people, 1, criteria.shape[1] - 1))
    pattern -= pattern.sum(-1, keepdims=True) / max(pattern.shape[-1], 1)
    gaps = np.diff(criteria) * np.exp(deviations(variation.log_spread)[..., None] + pattern)
    own = np.concatenate([np.zeros((people, len(typical), 1)), gaps.cumsum(-1)], -1)
    middle = criteria.shape[1] // 2
    shift = criteria[:, middle] + mu_shift / 2 + deviations(variation.bias) - own[..., middle]
    return z_scores(mu + mu_shift, sigma, own + shift[..., None])
