"""On which sides a table limits each estimate.

A side is open when the likelihood never falls off in that direction, as for d′ with no misses.
That follows from the pattern of zeros alone. On an open side, only the prior ends the interval.
"""

from typing import NamedTuple

import numpy as np

from sdtcore.counts import Counts


class Open(NamedTuple):
    below: bool
    above: bool

    def __or__(self, other: "Open") -> "Open":
        return Open(self.below or other.below, self.above or other.above)

    @property
    def mirrored(self) -> "Open":
        return Open(self.above, self.below)

    @property
    def data_bounds(self) -> str:
        """The sides that are not open, in a word."""
        return ("both", "below", "above", "neither")[2 * self.below + self.above]


def open_sides(table: Counts, unequal: bool) -> dict[str, Open]:
    noise, signal = np.flatnonzero(table.noise), np.flatnonzero(table.signal)
    # The rows can slide apart when they overlap in one category at most.
    apart = Open(below=bool(signal[-1] <= noise[0]), above=bool(noise[-1] <= signal[0]))
    # One distribution can shrink to a point when the other has no response strictly inside it.
    sigma = Open(
        below=unequal and not ((signal[0] < noise) & (noise < signal[-1])).any(),
        above=unequal and not ((noise[0] < signal) & (signal < noise[-1])).any(),
    )
    mu = apart
    if sigma.above and not any(apart):
        balance = sum(table.signal[noise[-1] :]) - sum(table.signal[: noise[0] + 1])
        mu = Open(balance <= 0, balance >= 0)
    sides = dict.fromkeys(("d_prime", "d_a", "d_e", "auc"), apart)
    sides |= {"mu": mu, "sigma": sigma, "slope": sigma.mirrored}
    for i in range(table.categories - 1):
        in_noise = _open_z(i, noise, signal, apart, sigma.above)
        in_signal = _open_z(i, signal, noise, apart.mirrored, sigma.below)
        unused = Open(bool(i < min(noise[0], signal[0])), bool(i >= max(noise[-1], signal[-1])))
        sides[f"k{i + 1}"] = in_noise
        sides[f"c{i + 1}"] = in_noise | in_signal
        sides[f"c_a{i + 1}"] = in_noise | in_signal if any(apart) else unused
        # log beta is half the difference between the squares of the two z-scores.
        sides[f"log_beta{i + 1}"] = Open(any(in_signal), any(in_noise))
    return sides


def _open_z(index: int, own: np.ndarray, other: np.ndarray, apart: Open, shrinks: bool) -> Open:
    """For a criterion's z-score in one row, given the categories that each row used."""
    return Open(
        below=bool(index < own[0] and (index < other[0] or apart.below or shrinks)),
        above=bool(index >= own[-1] and (index >= other[-1] or apart.above or shrinks)),
    )
