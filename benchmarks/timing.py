"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def cpu_seconds(job: Callable[[], Any], repeats: int = 5) -> float:
    """The median of some runs, after one that fills the caches."""
    job()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return statistics.median(times)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time, so that a long run shows its progress."""
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
