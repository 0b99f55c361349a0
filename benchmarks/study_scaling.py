"""A study's time and memory as it grows, each size in a new process on one core."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import sdtcore as sdt
from benchmarks.study_calibration import ONE_CORE, observer
from benchmarks.timing import print_table

# Participants, within-participant conditions and categories.
SIZES = [(40, 2, 6), (400, 2, 6), (4000, 2, 6), (5000, 1, 2), (30, 12, 6), (10, 2, 101)]


def measure(size: tuple[int, int, int]) -> list[str]:
    people, conditions, categories = size
    typical = {f"level {n}": observer(categories, 1.1 + n / 10, 1.25) for n in range(conditions)}
    sdt.fit(sdt.simulate_study(participants=4)).summary()
    study = sdt.simulate_study(typical, participants=people)
    start = time.process_time()
    fit = sdt.fit(study, method=ONE_CORE)
    fitted = time.process_time()
    ess = fit.summary()["ess"].min()
    fit.participants()
    seconds = f"{fitted - start:.1f}", f"{time.process_time() - fitted:.1f}"
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return [*map("{:,}".format, size), *seconds, f"{ess:,.0f}", f"{megabytes:.0f}"]


def main() -> None:
    header = [
        "Participants",
        "Conditions",
        "Categories",
        "Fit s",
        "Tables s",
        "Least ESS",
        "Peak MB",
    ]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        print_table(header, pool.map(measure, SIZES))


if __name__ == "__main__":
    main()
