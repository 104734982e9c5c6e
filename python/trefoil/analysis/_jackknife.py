"""Jackknife errors."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Estimate:
    """A number or an array from all samples, and its replicas, each of which leaves out one bin of them."""

    value: Any
    replicas: NDArray[Any]

    @property
    def error(self) -> Any:
        """NaN where any replica is."""
        return np.sqrt((len(self.replicas) - 1) * np.var(self.replicas, axis=0))

    def __getitem__(self, index: Any) -> Estimate:
        return Estimate(self.value[index], np.array([replica[index] for replica in self.replicas]))

    def apply(self, function: Callable[..., Any], *others: Estimate) -> Estimate:
        """function(self, *others), with the correlations of estimates from the same gauge fields."""
        if any(len(other.replicas) != len(self.replicas) for other in others):
            raise ValueError("the estimates have different numbers of bins")
        replicas = zip(self.replicas, *(other.replicas for other in others))
        value = function(self.value, *(other.value for other in others))
        return Estimate(value, np.array([function(*arguments) for arguments in replicas]))

    def __str__(self) -> str:
        """As in 0.2988(17)."""
        if np.ndim(self.value):
            return f"[{', '.join(str(self[k]) for k in range(len(self.value)))}]"
        if not 0 < self.error < math.inf:
            return f"{self.value:.6g}({self.error:g})"
        digits = max(0, 1 - math.floor(math.log10(self.error)))
        in_last_digits = f"{self.error * 10**digits:.0f}" if self.error < 1 else f"{self.error:.{digits}f}"
        return f"{self.value:.{digits}f}({in_last_digits})"

    def __repr__(self) -> str:
        return f"<Estimate {self}>"


def jackknife(samples: ArrayLike, *, bin_size: int = 1) -> Estimate:
    """The mean over the first axis. Its apply() gives any function of it.

    A bin is `bin_size` consecutive samples, which should outlast their autocorrelation. Samples beyond the
    last whole bin are left out.
    """
    values = np.atleast_1d(samples)
    if bin_size < 1:
        raise ValueError(f"bin_size is {bin_size}; it must be at least 1")
    count = len(values) // bin_size
    if count < 2:
        raise ValueError(
            f"errors need at least 2 bins, but {len(values)} samples fill {count} of size {bin_size}"
        )
    bins = values[: count * bin_size].reshape(count, bin_size, *values.shape[1:]).mean(axis=1)
    mean = bins.mean(axis=0)
    return Estimate(mean, mean + (mean - bins) / (count - 1))
