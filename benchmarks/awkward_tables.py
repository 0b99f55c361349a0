"""Does the default fit converge on every valid table? Usage: [TABLES]"""

import sys
import time
from collections import Counter

import numpy as np
from scipy.special import ndtr

import sdtcore as sdt

PATTERNS = ("plain", "ceiling", "separated", "unused categories", "one category")


def random_table(rng: np.random.Generator, pattern: str) -> sdt.Counts:
    size = int(rng.choice([2, 3, 4, 5, 6, 7, 10, 20, 50, 101]))
    trials = np.rint(10 ** rng.uniform(np.log10(4), 7, 2))
    if rng.random() < 0.7:
        trials[1] = trials[0]
    mu, sigma = rng.uniform(-2, 6), np.exp(rng.uniform(np.log(0.3), np.log(4)))
    criteria = np.sort(rng.normal(mu / 2 + rng.normal(), rng.uniform(0.5, 3), size - 1))
    cells = np.diff(ndtr([criteria, (criteria - mu) / sigma]), prepend=0, append=1)
    if pattern == "ceiling":
        row = rng.integers(2)
        cells[row] = np.eye(size)[-row]
    elif pattern == "separated":
        cut = rng.integers(1, size)
        cells = (cells + 1e-3) * [np.arange(size) < cut, np.arange(size) >= cut]
    elif pattern == "unused categories":
        used = rng.permutation(size) < max(2, size * rng.uniform(0.1, 0.9))
        cells = (cells + 1e-9) * used
    elif pattern == "one category":
        cells = np.eye(size)[[rng.integers(size)] * 2]
    noise, signal = rng.multinomial(trials.astype(int), cells / cells.sum(1, keepdims=True))
    return sdt.Counts(noise, signal)


def main(count: int) -> None:
    rng = np.random.default_rng(2027)
    seconds: dict[str, list[float]] = {pattern: [] for pattern in PATTERNS}
    failures: Counter[str] = Counter()
    for index in range(count):
        pattern = PATTERNS[index % len(PATTERNS)]
        table, start = random_table(rng, pattern), time.process_time()
        fit = sdt.fit(table)
        seconds[pattern].append(time.process_time() - start)
        codes = {warning.code for warning in fit.warnings}
        finite = all(np.isfinite(draws).all() for draws in fit.draws.values())
        faults = codes & {"not-converged", "grid-too-coarse", "grid-truncated"}
        if not finite or faults or not fit.convergence.passes(ess=1000).all():
            failures[pattern] += 1
            print(f"failed: {index} {table.noise} {table.signal}", file=sys.stderr)
    print("| Pattern | Tables | Failures | Median s | Slowest s |\n|---|--:|--:|--:|--:|")
    for pattern, times in seconds.items():
        row = len(times), failures[pattern], f"{np.median(times):.3f}", f"{max(times):.1f}"
        print(f"| {pattern} | {' | '.join(map(str, row))} |")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
