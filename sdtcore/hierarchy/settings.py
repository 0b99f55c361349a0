"""The prior and the sampler's settings for a study."""

from dataclasses import dataclass, fields
from types import MappingProxyType

import numpy as np

from sdtcore import limits
from sdtcore.arrays import Floats
from sdtcore.errors import DataError
from sdtcore.priors import NARROWEST, Normal
from sdtcore.validation import integer, number, store

WIDEST_LOG = 3.0
WIDEST_SD = 100.0
# Independent cells would add up to a narrow prior on their average, and more so with each cell.
CELL_CORRELATION = 0.5


@dataclass(frozen=True)
class StudyPrior:
    """Normal priors on each cell's population values, and half-normal ones on the SDs.

    Any two cells correlate by one half, so each SD is also that of a difference between cells.
    `bias` is the middle criterion minus mu/2. The criteria's spread is the geometric mean of
    their gaps times the number of gaps, and `log_gap` is the SD of the log gaps about that mean.
    Each `sd_` field is the scale of the half-normal prior on a between-participant SD; for
    within-participant effects that scale is multiplied by `effect_ratio`. `lkj` is the shape of
    the prior on correlations: 1 is uniform, and more favours zero.
    """

    mu: Normal = Normal(0, 3)
    bias: Normal = Normal(0, 1.5)
    log_sigma: Normal = Normal(0, 0.5)
    log_spread: Normal = Normal(0.5, 1)
    log_gap: float = 1.0
    sd_mu: float = 1.0
    sd_bias: float = 0.75
    sd_log_sigma: float = 0.3
    sd_log_spread: float = 0.5
    sd_log_gap: float = 0.5
    effect_ratio: float = 0.75
    lkj: float = 2.0

    def __post_init__(self) -> None:
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            widest = WIDEST_LOG if "log" in name or name == "effect_ratio" else WIDEST_SD
            if not isinstance(field.default, Normal):
                lowest = 1 if name == "lkj" else NARROWEST
                store(self, **{name: number(f"The prior's {name}", value, lowest, widest)})
            elif isinstance(value, Normal):
                number(f"The mean of the prior for {name}", value.mean, -widest, widest)
                number(f"The SD of the prior for {name}", value.sd, NARROWEST, widest)
            else:
                raise DataError(f"The prior for {name} must be a Normal; got {value!r:.40}.")

    @property
    def name(self) -> str:
        return next((name for name, prior in STUDY_PRIORS.items() if prior == self), "custom")

    def of_population(self, family: str) -> Normal:
        return Normal(0, self.log_gap) if family == "log_gap" else getattr(self, family)

    def covariance(self, family: str, size: int) -> Floats:
        """Of a family's population values: one for each cell, or the patterns of log gaps."""
        shared = 0 if family == "log_gap" else CELL_CORRELATION
        return self.of_population(family).sd ** 2 * (shared + (1 - shared) * np.eye(size))

    def of_sd(self, family: str, within: bool) -> float:
        return getattr(self, f"sd_{family}") * (self.effect_ratio if within else 1)


STUDY_PRIORS = MappingProxyType(
    {
        "default": StudyPrior(),
        "narrow": StudyPrior(
            mu=Normal(0, 1.5),
            bias=Normal(0, 0.75),
            log_sigma=Normal(0, 0.25),
            log_spread=Normal(0.5, 0.5),
            log_gap=0.5,
            sd_mu=0.5,
            sd_bias=0.375,
            sd_log_sigma=0.15,
            sd_log_spread=0.25,
            sd_log_gap=0.25,
            lkj=4,
        ),
        "vague": StudyPrior(
            mu=Normal(0, 10),
            bias=Normal(0, 5),
            log_sigma=Normal(0, 1),
            log_spread=Normal(0.5, 2),
            log_gap=1.5,
            sd_mu=2.5,
            sd_bias=2.5,
            sd_log_sigma=0.75,
            sd_log_spread=1,
            sd_log_gap=1,
            effect_ratio=1,
            lkj=1,
        ),
    }
)


@dataclass(frozen=True)
class Hierarchical:
    """The study sampler. `cores` (None for all there are) changes the time, never the result.

    Chains that have not converged are run again for longer, keeping one iteration in at most
    `max_thinning`; 1 turns that off.
    """

    chains: int = 4
    draws: int = 1_000
    warmup: int = 150
    max_thinning: int = 32
    cores: int | None = None

    def __post_init__(self) -> None:
        store(
            self,
            chains=integer("chains", self.chains, 1, limits.CHAINS),
            draws=integer("draws", self.draws, 20, 50_000),
            warmup=integer("warmup", self.warmup, 50, 10_000),
            max_thinning=integer("max_thinning", self.max_thinning, 1, 64),
        )
        if self.cores is not None:
            store(self, cores=integer("cores", self.cores, 1, 1024))
