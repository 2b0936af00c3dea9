"""The distribution of a sum of draws from samples of whole numbers."""

from collections.abc import Sequence

import numpy as np

_SPREADS = 12  # either side of the mean, beyond which a sum is taken never to fall


def chance_of_positive_sum(samples: Sequence[np.ndarray], draws: Sequence[int]) -> float:
    """So many `draws` are made from each sample, with replacement."""
    pairs = list(zip(samples, draws, strict=True))
    centre = round(sum(count * sample.mean() for sample, count in pairs))
    spread = np.sqrt(sum(count * sample.var() for sample, count in pairs))
    reach = int(_SPREADS * spread) + 2 * max(int(np.ptp(sample)) for sample in samples) + 1
    size = 2 ** (2 * reach).bit_length()
    # Sums wrap round at `size`, which is wide enough to tell where each one lies.
    transform = np.ones(size // 2 + 1, complex)
    for sample, count in pairs:
        transform *= np.fft.rfft(np.bincount(sample % size, minlength=size) / len(sample)) ** count
    sums = np.arange(centre - size // 2, centre + size // 2)
    return float(np.fft.irfft(transform, size)[sums[sums > 0] % size].sum().clip(0, 1))
