"""Sources, propagators, sinks and correlators, as docs/measurements.md defines them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arrays import doubles
from ._gauge import Gauge
from ._library import LIMITS, ffi, flags, four, lib, listed, room, to_c
from ._session import Options, expect
from ._solves import Solve
from ._spinor import Spinor

if TYPE_CHECKING:
    from ._dirac import Dirac

DILUTIONS = {"time": lib.TREFOIL_DILUTE_TIME, "spin": lib.TREFOIL_DILUTE_SPIN}


@dataclass(frozen=True)
class Gaussian:
    """Smearing in space by (1 - width^2 / (4 steps) Laplacian)^steps, on the operator's links or these.

    With fewer than 1.5 width^2 steps, rough modes may grow.
    """

    width: float
    steps: int
    links: Gauge | None = None


def _gaussian_members(smearing: Gaussian | None) -> dict[str, Any] | None:
    if smearing is None:
        return None
    if expect(smearing, Gaussian, "smearing").links is not None:
        expect(smearing.links, Gauge, "the smearing's links")
    return {"width": smearing.width, "steps": smearing.steps, "links": smearing.links}


@dataclass(frozen=True)
class Source:
    """Its kind, times exp(i p (x - origin)), and then smeared. A momentum n means p = 2 pi n / L.

    Noise depends on the seed, the origin's place in space and the site. Propagator.sequential_source() makes
    the last kind.
    """

    kind: Literal["point", "wall", "z2", "z4", "sequential"] = "point"
    origin: Sequence[int] = (0, 0, 0, 0)
    momentum: Sequence[int] = (0, 0, 0)
    smearing: Gaussian | None = None
    seed: int = 1
    dilution: Sequence[Literal["time", "spin"]] = ("time", "spin")
    propagator: Spinor | None = None
    sink_channel: str = "g5"
    sink_time: int = 0

    def _options(self) -> Options:
        if self.propagator is not None:
            expect(self.propagator, Spinor, "the source's propagator")
        converted = {
            "smearing": _gaussian_members(self.smearing),
            "dilution": flags(DILUTIONS, listed(self.dilution, "dilution"), "dilution"),
        }
        return Options("trefoil_source_options", **vars(self) | converted)


class Propagator(Spinor):
    """A spinor that knows its operator and its origin, from which its correlators count time.

    From a point it has a column for each 3 * spin + colour of the source. Dirac.propagator() makes one; this
    constructor makes a view of a spinor, such as a loaded one.
    """

    def __init__(
        self, dirac: Dirac, spinor: Spinor, origin: Sequence[int] = (0, 0, 0, 0), solves: Sequence[Solve] = ()
    ) -> None:
        from ._dirac import Dirac

        self._become_view(expect(spinor, Spinor, "spinor"), 0, spinor.columns)
        self._dirac = expect(dirac, Dirac, "dirac")
        self._origin = tuple(four(origin, "origin"))
        self._solves = tuple(solves)

    @property
    def dirac(self) -> Dirac:
        return self._dirac

    @property
    def origin(self) -> tuple[int, ...]:
        return self._origin

    @property
    def solves(self) -> tuple[Solve, ...]:
        """What became of each column."""
        return self._solves

    def correlator(self, channel: str) -> NDArray[np.float64]:
        """The real C(t) at rest, for a channel such as "g5", the pion."""
        return self.correlators([channel])[channel]

    def correlators(self, channels: Sequence[str] | None = None) -> dict[str, NDArray[np.float64]]:
        """As correlator(), in one pass, for several channels or all that the action has."""
        names = self._channels(channels)
        if self.columns != self.dirac._point_columns:
            return {name: values[0].real.copy() for name, values in self.contract(names).items()}
        numbers = to_c("trefoil_channel[]", names, "channels")
        values = np.zeros((len(numbers), self.dirac.dims[3]))
        self._call(
            lib.trefoil_point_correlators, self.dirac, self.origin, self, numbers, len(numbers), doubles(values)
        )
        return dict(zip(names, values))

    def contract(
        self,
        channels: Sequence[str] | None = None,
        momenta: Sequence[Sequence[int]] = ((0, 0, 0),),
        *,
        partner: Spinor | None = None,
    ) -> dict[str, NDArray[np.complex128]]:
        """Each channel's complex C[momentum, t].

        The partner is the antiquark of a meson, and the quark that a nucleon has once.
        """
        return self._contract(self._channels(channels), momenta, partner)

    def three_point(
        self,
        partner: Spinor,
        currents: Sequence[str] | None = None,
        momenta: Sequence[Sequence[int]] = ((0, 0, 0),),
        *,
        source_channel: str = "g5",
    ) -> dict[str, NDArray[np.complex128]]:
        """Of a propagator from a sequential source: each current's complex C[momentum, t]."""
        names = self.dirac.channels[: LIMITS["MESON_CHANNELS"]] if currents is None else currents
        partner = expect(partner, Spinor, "partner")
        return self._contract(
            listed(names, "currents"), momenta, partner, three_point=True, source_channel=source_channel
        )

    def _channels(self, channels: Sequence[str] | None) -> Sequence[str]:
        """By default those that the action and the source allow."""
        if channels is not None:
            return listed(channels, "channels")
        share = self.dirac._point_columns // max(self.columns, 1)
        has_colours, has_spins = share == 1, share <= 3
        return [
            name
            for name in self.dirac.channels
            if has_colours or name in ("g5", "midpoint") or (has_spins and not name.startswith("nucleon"))
        ]

    def _contract(
        self, names: Sequence[str], momenta: Sequence[Sequence[int]], partner: Spinor | None, **more: Any
    ) -> dict[str, NDArray[np.complex128]]:
        channels = ffi.new("trefoil_channel[]", to_c("trefoil_channel[]", names, "channels"))
        triples = [to_c("int[3]", momentum, "a momentum") for momentum in listed(momenta, "momenta")]
        options = Options(
            "trefoil_contraction_options",
            origin=self.origin,
            channels=channels,
            channel_count=len(channels),
            momenta=ffi.new("int[]", [number for triple in triples for number in triple]),
            momentum_count=len(triples),
            partner=None if partner is None else expect(partner, Spinor, "partner"),
            **more,
        )
        shape = len(channels), room(len(triples), LIMITS["MAX_MOMENTA"]), self.dirac.dims[3]
        values = np.zeros(shape, complex)
        self._call(lib.trefoil_contract, self.dirac, options, self, doubles(values))
        return dict(zip(names, values))

    def with_sink(
        self, smearing: Gaussian | None = None, *, wall: bool = False, momentum: Sequence[int] = (0, 0, 0)
    ) -> Propagator:
        """A copy with the sink that Dirac.apply_sink() gives."""
        copy = Propagator(self.dirac, self.copy(), self.origin, self.solves)
        self.dirac.apply_sink(copy, smearing, wall=wall, momentum=momentum)
        return copy

    def sequential_source(
        self,
        sink_time: int,
        sink_channel: str = "g5",
        *,
        momentum: Sequence[int] = (0, 0, 0),
        smearing: Gaussian | None = None,
    ) -> Source:
        """The sink's gamma matrix times this propagator, on a time slice that is counted from the origin."""
        return Source(
            "sequential",
            self.origin,
            momentum,
            smearing,
            propagator=self,
            sink_channel=sink_channel,
            sink_time=sink_time,
        )


def sink_options(smearing: Gaussian | None, wall: bool, momentum: Sequence[int]) -> Options:
    return Options("trefoil_sink_options", smearing=_gaussian_members(smearing), wall=wall, momentum=momentum)
