"""Hadrons of Wilson quarks on unit links, periodic in space and antiperiodic in time, in momentum space."""

import cmath
import functools
import itertools
import math
from collections.abc import Sequence

Matrix = list[list[complex]]
Momentum = tuple[int, ...]

UNIT: Matrix = [[complex(i == j) for j in range(4)] for i in range(4)]
GAMMA: dict[str, Matrix] = {
    "x": [[0, 0, 0, 1j], [0, 0, 1j, 0], [0, -1j, 0, 0], [-1j, 0, 0, 0]],
    "y": [[0, 0, 0, -1], [0, 0, 1, 0], [0, 1, 0, 0], [-1, 0, 0, 0]],
    "z": [[0, 0, 1j, 0], [0, 0, 0, -1j], [-1j, 0, 0, 0], [0, 1j, 0, 0]],
    "t": [[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 1, 0, 0]],
}


def product(a: Matrix, b: Matrix) -> Matrix:
    return [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]


@functools.cache
def vertex(channel: str) -> Matrix:
    """g5 times the gamma matrices in the channel's name."""
    letters = f"5{channel}".replace("5", "xyzt")
    return functools.reduce(product, [GAMMA[letter] for letter in letters if letter in GAMMA], UNIT)


@functools.cache
def quark(dims: tuple[int, ...], mass: float, momentum: Momentum, t: int) -> Matrix:
    """The propagator of a plane wave over t slices."""
    total: Matrix = [[0] * 4 for _ in range(4)]
    for k in range(dims[3]):
        p = [2 * math.pi * n / extent for n, extent in zip((*momentum, k + 0.5), dims)]
        scalar = mass + sum(1 - math.cos(angle) for angle in p)
        factor = cmath.exp(1j * p[3] * t) / (dims[3] * (scalar**2 + sum(math.sin(angle) ** 2 for angle in p)))
        for i, j in itertools.product(range(4), repeat=2):
            slash = sum(math.sin(angle) * gamma[i][j] for angle, gamma in zip(p, GAMMA.values()))
            total[i][j] += factor * (scalar * UNIT[i][j] - 1j * slash)
    return total


def meson(channel: str, first: Matrix, second: Matrix) -> complex:
    """The trace over spins and colours."""
    left, right = product(vertex(channel), first), product(second, vertex(channel))
    return 3 * sum(x * y.conjugate() for rows in zip(left, right) for x, y in zip(*rows))


def gaussian(dims: Sequence[int], momentum: Momentum, width: float, steps: int) -> float:
    laplacian = sum(2 - 2 * math.cos(2 * math.pi * n / extent) for n, extent in zip(momentum, dims))
    return (1 - width**2 / (4 * steps) * laplacian) ** steps


def point_meson(
    dims: tuple[int, ...],
    channel: str,
    masses: tuple[float, float],
    momentum: Momentum,
    smearings: Sequence[tuple[float, int]],
) -> list[complex]:
    """The Gaussians, of a width and steps each, are those at the source and at the sink."""
    values = [0j] * dims[3]
    for own in itertools.product(*map(range, dims[:3])):
        other = tuple(n + more for n, more in zip(own, momentum))
        weight = math.prod(gaussian(dims, p, *smearing) for p in (own, other) for smearing in smearings)
        for t in range(dims[3]):
            pair = meson(channel, quark(dims, masses[0], other, t), quark(dims, masses[1], own, t))
            values[t] += weight * pair / math.prod(dims[:3])
    return values


def wall_meson(dims: tuple[int, ...], channel: str, mass: float, momentum: Momentum) -> list[complex]:
    pairs = ((quark(dims, mass, momentum, t), quark(dims, mass, (0, 0, 0), t)) for t in range(dims[3]))
    return [math.prod(dims[:3]) * meson(channel, *pair) for pair in pairs]


def wall_nucleon(dims: tuple[int, ...], mass: float, parity: int) -> list[float]:
    """At rest, the propagator is one number for each eigenvalue of gt."""
    values = []
    for t in range(dims[3]):
        row = quark(dims, mass, (0, 0, 0), t)[0]
        own, opposite = (row[0] + parity * row[2]).real, (row[0] - parity * row[2]).real
        values.append(6 * math.prod(dims[:3]) * own * (6 * own**2 + 4 * opposite**2))
    return values
