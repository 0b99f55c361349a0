"""The default sampler beside NumPyro, on one core, under the `vague` prior."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from arviz_stats.base import array_stats

import sdtcore as sdt
from benchmarks.timing import print_table
from dashboard.examples import EXAMPLES

TABLES = {example.name: example.table for example in EXAMPLES if example.table.categories > 2} | {
    "Sparse: 15 trials a row": sdt.Counts([9, 4, 2, 0], [0, 1, 3, 11]),
    "3 categories": sdt.Observer(1.2, 1.25, [0.1, 1.1]).simulate(150),
    "20 categories": sdt.Observer(1.2, 1.25, np.linspace(-1.5, 3, 19).tolist()).simulate(300),
}
SEEDS = range(8)


def peer_summary(draws: np.ndarray) -> None:
    array_stats.ess(draws)
    array_stats.ess(draws, method="tail", prob=(0.05, 0.95))
    array_stats.rhat(draws)
    pooled = draws.reshape(len(draws), -1)
    array_stats.hdi(pooled, 0.95)
    array_stats.kde(pooled, bw="scott", grid_len=256)


def speeds(sample: Callable, summarise: Callable, draws_of: Callable) -> np.ndarray:
    """The smallest bulk ESS for each CPU second: of sampling, and of sampling with the summary."""
    runs = []
    for seed in SEEDS:
        start = time.process_time()
        result = sample(seed)
        sampled = time.process_time()
        summarise(result)
        seconds = np.array([sampled, time.process_time()]) - start
        runs.append(array_stats.ess(draws_of(result)).min() / seconds)
    return np.median(runs[1:], axis=0)


def parameter_draws(fit: Any) -> np.ndarray:
    return fit.run.draws.transpose(2, 0, 1)


def table_rows() -> Iterator[list[str]]:
    from benchmarks.numpyro_peer import compiled_sampler

    for name, table in TABLES.items():
        peer = speeds(compiled_sampler(table.array), peer_summary, np.asarray)
        ours = speeds(
            partial(sdt.fit, table, "auto", "vague", "auto"), sdt.Fit.summary, parameter_draws
        )
        cells = [
            (f"{a:,.0f}", f"{b:,.0f}", f"{b / a:.1f}×") for a, b in zip(peer, ours, strict=True)
        ]
        yield [name, *cells[0], *cells[1]]


def process_seconds(*command: Any) -> float:
    times = []
    for _ in range(4):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return float(np.median(times[1:]))


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    noise, signal = "6,18,34,31,8,3,0", "1,3,12,28,38,12,6"
    peer = process_seconds(sys.executable, "-m", "benchmarks.numpyro_peer", noise, signal)
    command = Path(sys.executable).with_name("sdt")
    ours = process_seconds(command, "fit", "--noise", noise, "--signal", signal, "--prior", "vague")
    header = [
        "Table",
        "NumPyro",
        "`fit`",
        "Ratio",
        "NumPyro + summary",
        "`fit().summary()`",
        "Ratio",
    ]
    print_table(header, table_rows())
    print(
        f"\nA new process: NumPyro {peer:.1f} s, `sdt fit` {ours:.1f} s ({ours / peer:.2f} of it)."
    )


if __name__ == "__main__":
    main()
