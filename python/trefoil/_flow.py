"""Measurements along the Wilson flow, and the scales that follow from them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import ffi, lib, real


@dataclass(frozen=True, eq=False)
class Flow:
    """An entry for each flow time. The energy is a mean over sites, and the charge a sum."""

    t: NDArray[np.float64]
    plaquette: NDArray[np.float64]
    energy: NDArray[np.float64]
    charge: NDArray[np.float64]

    def t0(self, level: float = 0.3) -> float:
        """The first time at which W = t^2 energy rises to the level; NaN if there is none."""
        return self._scale(lib.trefoil_flow_t0, level)

    def w0(self, level: float = 0.3) -> float:
        """The root of the first time at which t dW/dt rises to the level; NaN if there is none."""
        return self._scale(lib.trefoil_flow_w0, level)

    def _scale(self, function: Callable[..., float], level: float) -> float:
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        rows = np.column_stack(list(columns.values())).tolist()
        points = ffi.new("trefoil_flow_point[]", [dict(zip(columns, row)) for row in rows])
        return function(points, len(points), real(level, "level"))


def flow_of(points: Any) -> Flow:
    return Flow(*(np.array([getattr(point, field.name) for point in points]) for field in fields(Flow)))
