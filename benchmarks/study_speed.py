"""The study sampler beside the same model in PyMC with nutpie: speed on one core, and agreement.

Usage: DATA_FOLDER [--every-centring] [STUDY...]. Needs Python 3.12, pymc and nutpie.
ESS is the smallest bulk ESS over the population's parameters, SDs and correlations included.
Our time is the whole of `fit`; the peer's is its sampling alone, after compilation.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from arviz_stats.base import array_stats

import sdtcore as sdt
from benchmarks.study_pymc import CENTRINGS, Peer
from benchmarks.timing import print_table

SEEDS = 1, 2, 3
# The file, how to read it, and the peer's fastest centring as found with --every-centring.
STUDIES: dict[str, tuple[str, dict[str, Any], str]] = {
    "simulated": ("simulated_study.csv", {}, "partly centred"),
    "confcontr": ("confcontr.csv", {}, "partly centred"),
    "heit_rotello": ("heit_rotello_wide.csv", {}, "non-centred"),
    "vandyke": ("vandyke.csv", {}, "mostly centred"),
    "kantner": ("confidence_database/data_Kantner_2010.csv", {}, "partly centred"),
    "pratte": ("pratte2010_prm09.txt", {"stimulus": "cond", "rating": "resp"}, "mostly centred"),
    "roc6": ("roc6.csv", {}, "mostly centred"),
}


def race(study: sdt.Study, centring: str) -> list[str]:
    peer, method = Peer(study, CENTRINGS[centring]), sdt.Hierarchical(cores=1)
    sdt.fit(study, method=method)
    seconds, runs, divergences = [], [], 0
    for seed in SEEDS:
        start = time.process_time()
        fit = sdt.fit(study, method=method, seed=seed)
        middle = time.process_time()
        trace = peer.sample(seed)
        seconds.append([middle - start, time.process_time() - middle])
        named = peer.named(trace)
        runs.append([[fit.draws[name] for name in named], list(named.values())])
        divergences += int(trace.sample_stats.diverging.sum())
    draws = np.array(runs)
    rates = np.median(array_stats.ess(draws).min(-1) / seconds, 0)
    # Every seed's chains together, shaped (engine, quantity, chain, draw).
    pooled = np.concatenate(draws, -2)
    z = np.diff(pooled.mean((-1, -2)), axis=0)[0] / np.hypot(*array_stats.mcse(pooled))
    spread = np.divide(*pooled.std((-1, -2)))
    return [
        *(f"{value:.2f}" for value in np.median(seconds, 0)),
        *(f"{rate:,.0f}" for rate in rates),
        f"{rates[0] / rates[1]:.1f}",
        str(divergences),
        f"{np.abs(z).max():.1f} of {len(z)}",
        f"{spread.min():.2f} to {spread.max():.2f}",
    ]


def rows(folder: Path, names: list[str], every_centring: bool) -> Iterator[list[str]]:
    for name in names:
        file, options, fastest = STUDIES[name]
        study = sdt.read(folder / file, **options)
        for centring in CENTRINGS if every_centring else [fastest]:
            yield [name, centring, *race(study, centring)]


def main(folder: str, *arguments: str) -> None:
    names = [name for name in arguments if name in STUDIES] or list(STUDIES)
    header = ["Study", "Peer's form", "s", "Peer s", "ESS/s", "Peer ESS/s", "Ratio"]
    header += ["Peer's divergences", "Largest gap of means, in MCSE", "Ratio of SDs"]
    print_table(header, rows(Path(folder), names, "--every-centring" in arguments))


if __name__ == "__main__":
    main(*sys.argv[1:])
