"""Published tables for the menu."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import sdtcore as sdt


@dataclass(frozen=True)
class Example:
    name: str
    source: str
    table: sdt.Counts
    # The prior, method and interval with which Okamoto analysed it.
    original: Mapping[str, Any] = field(default_factory=dict)


_PAPER = "Okamoto, Bayesian Data Analysis in SDT"
_OLD_NEW = ("Sure new", "Likely new", "Guess new", "Guess old", "Likely old", "Sure old")

EXAMPLES = (
    Example(
        "Okamoto: yes/no",
        f"{_PAPER}, section 2.",
        sdt.Counts([75, 25], [25, 75]),
        {"prior": "flat", "method": sdt.Grid(n=1001), "interval": "hpd"},
    ),
    Example(
        "Okamoto: six ratings",
        f"{_PAPER}, Table 2 (printed there in the opposite order).",
        sdt.Counts(
            [46, 41, 58, 29, 15, 11],
            [21, 22, 26, 24, 45, 62],
            ("No: sure", "No: unsure", "No: guess", "Yes: guess", "Yes: unsure", "Yes: sure"),
        ),
        {"prior": "flat", "method": sdt.Metropolis(), "interval": "hpd"},
    ),
    Example(
        "Okamoto: seven ratings",
        "Okamoto, 1AFC rating task for signal detection theory (web page), Table 2.",
        sdt.Counts(
            [6, 18, 34, 31, 8, 3, 0],
            [1, 3, 12, 28, 38, 12, 6],
            (
                *("Sure noise", "Noise", "Maybe noise", "Uncertain"),
                *("Maybe signal", "Signal", "Sure signal"),
            ),
        ),
        # His Stan run kept 4 chains of 5,000 draws.
        {"prior": "vague", "method": sdt.Hamiltonian(draws=5000), "interval": "equal-tailed"},
    ),
    Example(
        "Hanley & McNeil: CT images",
        "Hanley & McNeil (1982): ratings of CT images. Signal is an abnormal case.",
        sdt.Counts(
            [33, 6, 6, 11, 2],
            [3, 2, 2, 11, 33],
            ("Normal", "Likely normal", "Unsure", "Likely abn.", "Abnormal"),
        ),
    ),
    Example(
        "DeCarlo: recognition memory",
        "DeCarlo (2003). Signal is a studied item.",
        sdt.Counts([174, 172, 104, 92, 41, 8], [46, 57, 66, 101, 154, 173], _OLD_NEW),
    ),
    Example(
        "Dunn: recognition memory",
        "Dunn (2011). Signal is a studied item.",
        sdt.Counts([895, 625, 540, 349, 216, 111], [165, 215, 272, 358, 496, 1230], _OLD_NEW),
    ),
)
FIRST = EXAMPLES[0]
SIMULATED_TABLE = "A simulated table (not real data)"
SIMULATED_STUDY = "A simulated study (not real data)"


def example_with(table: sdt.Counts | None) -> Example | None:
    """The example that has these counts, however they were entered."""
    counts = table and (table.noise, table.signal)
    return next((e for e in EXAMPLES if (e.table.noise, e.table.signal) == counts), None)


@cache
def simulated_study() -> sdt.Study:
    return sdt.simulate_study()
