"""Time `read` beside `pandas.read_csv` on the same files: `python -m benchmarks.reading`."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sdtcore.readers import read

REPEATS = 5
PSYCHOPY = {"stimulus": "direction", "signal_value": "right", "yes_value": "j", "condition": "cue"}


def trial_file(folder: Path, rows: int, *, full: bool) -> list[Path]:
    """Three columns of integers, which suit pandas best; or a `full` record with text and times."""
    random = np.random.default_rng(1)
    old = random.integers(2, size=rows)
    evidence = old + random.normal(size=rows)
    table = pd.DataFrame({"subject": np.arange(rows) * 200 // rows, "stimulus": old})
    table["response"] = (evidence > 0.5).astype(int)
    if full:
        table["trial"] = np.arange(rows)
        table["condition"] = random.choice(["deep", "shallow"], rows)
        table["confidence"] = np.digitize(abs(evidence - 0.5), [0.5, 1]) + 1
        table["rt"] = random.lognormal(size=rows).round(6)
    path = folder / f"trials-{rows}-{full}.csv"
    table.to_csv(path, index=False)
    return [path]


def psychopy_files(folder: Path, people: int) -> list[Path]:
    """Files of PsychoPy's shape: 6 practice and 160 main trials, in about 40 columns."""
    random, rows, paths = np.random.default_rng(2), 166, []
    practice = np.arange(rows) < 6
    for person in range(people):
        table = {name: random.choice(["left", "right"], rows) for name in ("cue", "direction")}
        for loop, inside in ("practice_loop", practice), ("trials", ~practice):
            for counter in "thisRepN", "thisTrialN", "thisN", "thisIndex":
                table[f"{loop}.{counter}"] = np.where(inside, np.arange(rows).astype(str), "")
        for component in range(12):
            table[f"part{component}.started"] = random.uniform(0, 1000, rows)
            table[f"part{component}.stopped"] = np.full(rows, "None")
        table["key_resp.keys"] = random.choice(["f", "j", "None"], rows, p=[0.49, 0.49, 0.02])
        table["key_resp.rt"] = random.lognormal(size=rows)
        paths.append(folder / f"{person}_task.csv")
        session = {"participant": f"P{person}", "date": f"day {person}", "psychopyVersion": "2024"}
        pd.DataFrame(table | session).to_csv(paths[-1], index=False, encoding="utf-8-sig")
    return paths


def cpu_seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def peak_megabytes(job: Callable[[], object]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def report(title: str, paths: list[Path], **options: Any) -> None:
    ours = cpu_seconds(lambda: read(paths, **options))
    theirs = cpu_seconds(lambda: [pd.read_csv(path) for path in paths])
    memory = peak_megabytes(lambda: read(paths, **options))
    size = sum(path.stat().st_size for path in paths) / 2**20
    print(
        f"| {title} | {size:.1f} | {ours:.3f} | {theirs:.3f} | {ours / theirs:.1f} | {memory:.0f} |"
    )


def main() -> None:
    print("| Input | MB | `read`, CPU s | `read_csv`, CPU s | Ratio | Peak MB |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for full, kind in (False, "3 integer columns"), (True, "7 mixed columns"):
            for rows in 100_000, 1_000_000:
                report(f"{rows:,} trials, {kind}", trial_file(Path(name), rows, full=full))
        files = psychopy_files(Path(name), 500)
        for people in 50, 500:
            report(f"{people} PsychoPy files", files[:people], **PSYCHOPY)


if __name__ == "__main__":
    main()
