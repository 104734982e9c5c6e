"""Reads the HDF5 file of a campaign, whose layout is in docs/formats.md."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from dataclasses import fields
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .._errors import ConvergenceError, FileError, file_error
from .._flow import Flow
from .._hadrons import channels_of
from .._library import FilePath
from ._correlator import Correlator
from ._flows import Flows

try:
    import h5py
except ImportError as error:
    raise ImportError("trefoil.analysis needs h5py, which the extra trefoil[analysis] installs") from error

SINKS = {"point": "", "smeared": "smeared_sink/", "wall": "wall_sink/"}
LAYOUT_VERSION = 1
USER_BLOCK_BYTES = 512


class Campaign:
    """A file that `--results` or trefoil.Results wrote. It is open only while it is being read.

    Keywords such as `kappa=0.1342` or `origin=(0, 0, 0, 0)` choose results. A result that fell short of its
    tolerance raises ConvergenceError, unless `check` is false. Errors come from bins of `bin_size` gauge
    fields, in the order in which they were measured.
    """

    def __init__(self, path: FilePath, *, bin_size: int = 1, check: bool = True) -> None:
        self.path = os.fsdecode(path)
        self.bin_size = bin_size
        self.check = check
        with self._open() as file:
            self.parameters: dict[str, Any] = json.loads(file.attrs["parameters_json"])
            self.fields: list[str] = list(file["results"])  # fixed now, since a run may be adding more

    def _open(self) -> Any:
        try:
            self._check_user_block()
            file = h5py.File(self.path, "r")
        except FileError:
            raise
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else "it is not a whole HDF5 file"
            raise file_error(f"{self.path}: {cause}") from error
        try:
            is_ours = file.attrs.get("format") == "trefoil-results"
            self._check_version(file.attrs.get("version") if is_ours else None)
        except FileError:
            file.close()
            raise
        return file

    def _check_user_block(self) -> None:
        """It comes first, since a later layout need not be HDF5. A copy by HDF5's tools may lack it."""
        with open(self.path, "rb") as file:
            stated = re.match(rb"Trefoil results\nversion (\d+)\n", file.read(USER_BLOCK_BYTES))
        if stated:
            self._check_version(int(stated[1]))

    def _check_version(self, version: object) -> None:
        if not isinstance(version, (int, np.integer)) or version < 1:
            raise FileError(f"{self.path}: it is not a file of Trefoil's results")
        if version > LAYOUT_VERSION:
            raise FileError(
                f"{self.path}: a later Trefoil wrote these results, in version {version} of the layout; "
                f"this one reads only version {LAYOUT_VERSION}"
            )

    def _chosen(self, where: dict[str, Any]) -> Iterator[tuple[str, list[Any]]]:
        """The name and the chosen results of each gauge field that has some."""
        found = False
        with self._open() as file:
            for name in self.fields:
                group = file["results"][name]
                results = [group] if "library_version" in group.attrs else group.values()
                chosen = [r for r in results if all(_matches(r, key, value) for key, value in where.items())]
                if chosen:
                    found = True
                    yield name, chosen
        if not found:
            there = "".join(f"; {key} is one of {self.values(key)}" for key in where)
            raise ValueError(f"{self.path} has no results with {where}{there}")

    def values(self, key: str) -> list[Any]:
        """The different values of a key, such as "kappa" or "origin", in the order of their first result."""
        values = (
            np.array(_read(result, key)).tolist() for _, results in self._chosen({}) for result in results
        )
        return list({repr(value): value for value in values}.values())

    def collect(self, key: str, **where: Any) -> dict[str, NDArray[Any]]:
        """For each gauge field, a key of its chosen results, converged or not, stacked on a first axis."""
        return {name: np.array([_read(r, key) for r in results]) for name, results in self._chosen(where)}

    def samples(self, key: str, **where: Any) -> NDArray[Any]:
        """A key such as "wilson_loops", with a first axis for the gauge fields.

        A field's chosen results, such as those of several origins, are averaged. They must have one mass.
        """
        masses, samples = set(), []
        for _, results in self._chosen(where):
            for result in results:
                masses.add(result.attrs.get("mass"))
                if self.check and not result.attrs.get("converged", True):
                    raise ConvergenceError(f"{self.path}: {result.name} fell short of its tolerance")
            samples.append(np.mean([_read(result, key) for result in results], axis=0))
        if len(masses) > 1:
            key = "kappa" if "kappa" in self.parameters else "mass"
            raise ValueError(f"{self.path} has several masses; choose {key} from {self.values(key)}")
        return np.array(samples)

    def correlator(
        self, hadron: str, *, sink: Literal["point", "smeared", "wall"] = "point", **where: Any
    ) -> Correlator:
        """At rest, for "pion", "rho", which is the mean of its polarisations, "nucleon", or any channel."""
        if sink not in SINKS:
            raise ValueError(f"sink is {sink!r}; it must be one of {', '.join(map(repr, SINKS))}")
        channels = channels_of(hadron)
        samples = [self.samples(f"{SINKS[sink]}correlators/{channel}", **where) for channel in channels]
        name = ", ".join([hadron, *(f"{key} {value}" for key, value in where.items())])
        periodic = not hadron.startswith("nucleon")
        return Correlator(np.mean(samples, axis=0), periodic=periodic, bin_size=self.bin_size, name=name)

    def flows(self) -> Flows:
        """Of a campaign of `trefoil flow`."""
        columns = [self.samples(f"flow/{field.name}") for field in fields(Flow)]
        return Flows([Flow(*rows) for rows in zip(*columns)], bin_size=self.bin_size)


def _read(result: Any, key: str) -> Any:
    """A single value is an attribute, and an array is a dataset."""
    folder, _, name = key.rpartition("/")
    group = result.get(folder or ".")
    if isinstance(group, h5py.Group):
        if name in group.attrs:
            return group.attrs[name]
        if isinstance(dataset := group.get(name), h5py.Dataset):
            return (dataset.asstr() if h5py.check_string_dtype(dataset.dtype) else dataset)[()]
    near = group if isinstance(group, h5py.Group) else result
    raise KeyError(f"{result.file.filename} has no {key}; {near.name} has {', '.join([*near, *near.attrs])}")


def _matches(result: Any, key: str, wanted: Any) -> bool:
    """A kappa may have been turned into a mass and back."""
    value = np.asarray(_read(result, key))
    if value.dtype.kind == "f" and value.shape == np.shape(wanted):
        return bool(np.allclose(value, wanted, rtol=1e-12, atol=0))
    return bool(np.array_equal(value, wanted))
