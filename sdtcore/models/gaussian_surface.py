"""The log posterior of the yes/no model at every point of a grid."""

import math

import numpy as np

from sdtcore.arrays import Floats
from sdtcore.compiled import kernel
from sdtcore.models import gaussian_density as layout
from sdtcore.models.categories import log_probabilities
from sdtcore.models.gaussian_density import criterion_prior

# Keeps float32 clear of subnormal numbers, which are slow. Such points carry no weight.
_FLOOR = -80.0
_FINEST_USEFUL = 0.004


def log_surface(work: Floats, mu_prior: Floats, mu: Floats, k: Floats) -> tuple[Floats, Floats]:
    """The signal row's term depends on k - mu alone, so it is tabulated once along that line.

    The table's step divides the step of k. Along a row of the grid, every point then lies the
    same fraction of the way between table entries, whatever the step of mu: cubic interpolation
    comes to four multiplications, in place of two logarithms of Φ.
    """
    settings, k_step = work[layout.SETTINGS], (k[-1] - k[0]) / (len(k) - 1)
    noise, signal = work[layout.NOISE, :2], work[layout.SIGNAL, :2]
    inside = (settings[layout.K_LOWER] <= k) & (k <= settings[layout.K_UPPER])
    noise_term = np.where(inside, log_probabilities(k[:, None]) @ noise, -np.inf)

    phases = math.ceil(k_step / _FINEST_USEFUL)
    step = k_step / phases
    positions = (mu[-1] - mu) / step + 1
    length = math.ceil(positions[0] / phases) + len(k) + 3
    if phases * length < len(mu) * len(k):
        entries = np.arange(phases)[:, None] + phases * np.arange(length) - 1
        z = k[0] - mu[-1] + step * entries
    else:
        # A very coarse or lopsided grid has fewer points than the table would: use them all.
        z, positions = k - mu[:, None], np.arange(len(mu), dtype=float)
    signal_term = log_probabilities(z[..., None]) @ signal
    rows = np.empty((len(mu), len(k)), dtype=np.float32)
    return rows, mu_prior + _fill(settings, mu, k, noise_term, signal_term, positions, rows)


@kernel
def _fill(
    settings: Floats, mu: Floats, k: Floats, noise_term: Floats, signal_term: Floats,
    positions: Floats, rows: Floats,
) -> Floats:  # fmt: skip
    phases, size = len(signal_term), len(k)
    peaks, line = np.empty(len(mu)), np.empty(size)
    for i in range(len(mu)):
        centre, precision, variance = criterion_prior(settings, mu[i], 1.0)
        for j in range(size):
            line[j] = noise_term[j] - 0.5 * precision * (k[j] - centre) ** 2
        entry = int(positions[i])
        t = positions[i] - entry
        lagrange = (
            -t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2,
            -(t + 1) * t * (t - 2) / 2, (t + 1) * t * (t - 1) / 6,
        )  # fmt: skip
        for node in range(4):
            weight, at = lagrange[node], entry + node - 1
            if weight != 0:
                table = signal_term[at % phases, at // phases :]
                for j in range(size):
                    line[j] += weight * table[j]
        peak = -math.inf
        for j in range(size):
            peak = line[j] if line[j] > peak else peak
        for j in range(size):
            rows[i, j] = max(line[j] - peak, _FLOOR)
        peaks[i] = peak - math.log(variance) / 2
    return peaks
