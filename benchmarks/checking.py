"""The cost of the checks beside that of the fit, and how often their verdicts are wrong."""

import math
import time
from collections.abc import Callable

import numpy as np

import sdtcore as sdt

TABLES = 15
SIMULATIONS = 400
# Categories, trials in a row, mu and sigma.
DESIGNS = [
    (2, 100, 1.3, 1.0),
    (2, 12, 3.0, 1.0),
    (3, 50, 1.2, 1.3),
    (4, 15, 2.5, 1.3),
    (6, 30, 1.2, 1.25),
    (6, 200, 1.2, 1.25),
    (6, 10**6, 1.2, 1.25),
    (20, 100, 1.2, 1.25),
    (101, 100, 2.0, 1.5),
    (101, 3000, 2.0, 1.5),
]


def observer(categories: int, mu: float, sigma: float) -> sdt.Observer:
    offsets = np.linspace(-1, 1, categories + 1)[1:-1] * (1.5 + mu / 2)
    return sdt.Observer(mu, sigma, (mu / 2 + offsets).tolist())


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def timed(table: sdt.Counts) -> tuple[float, float]:
    """The fit with its summary, then all five checks."""
    start = time.process_time()
    fit = sdt.fit(table)
    fit.summary()
    return time.process_time() - start, seconds(lambda: sdt.checks.check(fit))


def cost() -> None:
    print("| Categories | Trials a row | Fit and summary, ms | Checks, ms | Median ratio | Worst |")
    print("|---|---|---|---|---|---|")
    timed(sdt.Counts([3, 2], [1, 4]))
    timed(sdt.Counts([3, 2, 1], [1, 2, 3]))
    for categories, trials, mu, sigma in DESIGNS:
        source = observer(categories, mu, sigma)
        # A table that came twice would be served in part from a cache.
        tables = {source.simulate(trials, seed) for seed in range(TABLES)}
        times = 1000 * np.array([timed(table) for table in tables])
        (fitting, checking), ratios = np.median(times, axis=0), times[:, 1] / times[:, 0]
        print(
            f"| {categories} | {trials:,} | {fitting:.0f} | {checking:.0f} "
            f"| {np.median(ratios):.1f} | {ratios.max():.1f} |"
        )


def verdicts() -> None:
    print("| True σ | Trials a row | Model fitted | poor-fit | BF₁₀ > 3 | BF₀₁ > 3 |")
    print("|---|---|---|---|---|---|")
    cases = (1, 200, "equal"), (1.4, 200, "unequal"), (1.4, 200, "equal"), (1.4, 1000, "equal")
    for sigma, trials, model in cases:
        source, found = observer(6, 1.2, sigma), []
        for seed in range(SIMULATIONS):
            fit = sdt.fit(source.simulate(trials, seed), model)
            checks = sdt.checks.check(fit, only=["predictive", "variances"])
            log_factor = checks["variances"].values["log_bayes_factor"]
            found.append(
                [len(checks.warnings), log_factor > math.log(3), log_factor < -math.log(3)]
            )
        shares = " | ".join(f"{share:.1%}" for share in np.mean(found, axis=0))
        print(f"| {sigma} | {trials:,} | {model} | {shares} |")


if __name__ == "__main__":
    cost()
    print()
    verdicts()
