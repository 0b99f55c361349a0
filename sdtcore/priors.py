"""Priors for one table: a distribution each for mu, sigma and the criteria."""

import math
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.errors import DataError
from sdtcore.validation import number, store

WIDEST = 1000.0
NARROWEST = 0.001


@dataclass(frozen=True)
class Normal:
    mean: float
    sd: float

    def __post_init__(self) -> None:
        store(
            self,
            mean=number("The prior's mean", self.mean, -100, 100),
            sd=number("The prior's SD", self.sd, NARROWEST, WIDEST),
        )

    def __str__(self) -> str:
        return f"Normal({self.mean:.3g}, SD {self.sd:.3g})"

    def log_density(self, x: Floats) -> Floats:
        return -0.5 * ((x - self.mean) / self.sd) ** 2 - math.log(self.sd * math.sqrt(2 * math.pi))

    def sample(self, rng: np.random.Generator, size: int | tuple[int, ...]) -> Floats:
        return rng.normal(self.mean, self.sd, size)


@dataclass(frozen=True)
class LogNormal:
    """The logarithm is normal with this mean and SD."""

    mean: float
    sd: float

    def __post_init__(self) -> None:
        store(
            self,
            mean=number("The prior's mean of log sigma", self.mean, -5, 5),
            sd=number("The prior's SD of log sigma", self.sd, NARROWEST, 3),
        )

    def __str__(self) -> str:
        return f"LogNormal({self.mean:.3g}, SD {self.sd:.3g})"

    def log_density(self, x: Floats) -> Floats:
        log_x = np.log(np.maximum(x, 1e-300))
        return Normal(self.mean, self.sd).log_density(log_x) - log_x

    def sample(self, rng: np.random.Generator, size: int | tuple[int, ...]) -> Floats:
        return rng.lognormal(self.mean, self.sd, size)


@dataclass(frozen=True)
class Uniform:
    lower: float
    upper: float

    def __post_init__(self) -> None:
        lower = number("The prior's lower bound", self.lower, -WIDEST, WIDEST)
        upper = number("The prior's upper bound", self.upper, lower + NARROWEST, WIDEST)
        store(self, lower=lower, upper=upper)

    def __str__(self) -> str:
        return f"Uniform({self.lower:g}, {self.upper:g})"

    def log_density(self, x: Floats) -> Floats:
        inside = (self.lower <= x) & (x <= self.upper)
        return np.where(inside, -math.log(self.upper - self.lower), -np.inf)

    def sample(self, rng: np.random.Generator, size: int | tuple[int, ...]) -> Floats:
        return rng.uniform(self.lower, self.upper, size)


@dataclass(frozen=True)
class EvidenceScaled:
    """Criteria lie where the evidence does, on the scale s = spread × √((1 + σ²)/2 + μ²/4).

    Their deviations from their own mean are normal, with one SD that is itself uncertain about s:
    a multivariate t with `freedom` degrees of freedom. That mean is normal about mu/2, with
    variance s² plus the variance v of the criteria. With `freedom=0` they are instead independent
    draws from Normal(mu/2, s). For one criterion the two are the same.

    A prior of fixed width pushes mu and sigma up, more so with each added category. Independent
    draws cure that, but then each criterion counts as evidence about where the signal lies, which
    misleads when the observer uses only part of the scale.
    """

    spread: float = 1.0
    freedom: float = 3.0

    def __post_init__(self) -> None:
        store(
            self,
            spread=number("The criteria's spread", self.spread, 0.05, 20),
            freedom=number("The criteria's freedom", self.freedom, 1 if self.freedom else 0, 1000),
        )

    def describe(self, model: str, categories: int) -> str:
        scale = "√((1 + σ²)/2 + μ²/4)" if model == "unequal" else "√(1 + μ²/4)"
        scale = scale if self.spread == 1 else f"{self.spread:.3g} {scale}"
        if categories == 2 or not self.freedom:
            return f"Normal(μ/2, SD {scale})"
        return (
            f"multivariate t({self.freedom:g} df, scale s) about their own mean, which is "
            f"Normal(μ/2, SD √(s² + v)), where s = {scale} and v is their variance"
        )

    def sample(self, rng: np.random.Generator, size: tuple[int, int]) -> Floats:
        """Sets of criteria, in units of the evidence's SD from mu/2."""
        z = rng.standard_normal(size)
        if self.freedom:
            width = np.sqrt(self.freedom / rng.chisquare(self.freedom, (size[0], 1)))
            deviations = width * (z - z.mean(1, keepdims=True))
            z = deviations + rng.normal(0, np.sqrt(1 + deviations.var(1, keepdims=True)))
        return self.spread * z


@dataclass(frozen=True)
class Prior:
    """The criteria are the sorted values of draws from their distribution.

    A `Normal` for the criteria is measured from mu/2, so it is a prior on the bias c.
    The equal-variance model ignores `sigma`.
    """

    mu: Normal | Uniform = Normal(0, 2.5)
    sigma: LogNormal | Uniform = LogNormal(0, 0.7)
    criteria: EvidenceScaled | Normal | Uniform = EvidenceScaled()

    def __post_init__(self) -> None:
        for name, kinds in FAMILIES.items():
            if not isinstance(value := getattr(self, name), kinds):
                allowed = " or ".join(kind.__name__ for kind in kinds)
                raise DataError(f"The prior for {name} must be {allowed}; got {value!r:.40}.")
        if isinstance(self.sigma, Uniform) and self.sigma.lower < 0:
            raise DataError(f"The prior for sigma cannot go below 0; got {self.sigma}.")

    @property
    def name(self) -> str:
        return next((name for name, prior in PRIORS.items() if prior == self), "custom")

    def describe(self, model: str, categories: int) -> str:
        if isinstance(self.criteria, EvidenceScaled):
            criteria = self.criteria.describe(model, categories)
        else:
            criteria = f"{'μ/2 + ' * isinstance(self.criteria, Normal)}{self.criteria}"
        criteria = f"k ~ {criteria}" if categories == 2 else f"ordered criteria ~ {criteria}"
        if model == "equal":
            return f"d′ ~ {self.mu}; {criteria.replace('μ', 'd′')}"
        return f"μ ~ {self.mu}; σ ~ {self.sigma}; {criteria}"


FAMILIES: dict[str, tuple[type, ...]] = {
    "mu": (Normal, Uniform),
    "sigma": (LogNormal, Uniform),
    "criteria": (EvidenceScaled, Normal, Uniform),
}

PRIORS = MappingProxyType(
    {
        "default": Prior(),
        # Okamoto's paper.
        "flat": Prior(Uniform(-10, 10), Uniform(0, 10), Uniform(-20, 20)),
        # Okamoto's Stan model. Without bounds, an unused end category would make it improper.
        "vague": Prior(Normal(0, 10), Uniform(0, 5), Uniform(-50, 50)),
        # Lee (2008): uniform on the hit and false-alarm rates.
        "uniform-rates": Prior(Normal(0, math.sqrt(2)), criteria=Normal(0, math.sqrt(0.5))),
    }
)
