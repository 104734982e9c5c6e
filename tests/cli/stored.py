"""Reads files of results with h5py, and kills the command that writes them."""

import signal
import subprocess
import time
from pathlib import Path
from typing import Any

import h5py
from command import TREFOIL, CommandTest, Result

COSTS = ("seconds", "peak_memory", "file_modified")


def contents(group: Any) -> Result:
    """Every attribute and dataset, by name, except what a result cost. Numbers are given as their bytes."""
    found: Result = {}
    for name, value in [*group.attrs.items(), *group.items()]:
        if any(cost in name for cost in COSTS):
            continue
        if isinstance(value, h5py.Group):
            found[name] = contents(value)
            continue
        data = value[()] if isinstance(value, h5py.Dataset) else value
        found[name] = (
            data if isinstance(data, str) else data.tolist() if data.dtype == object else data.tobytes()
        )
    return found


def read_results(path: Path) -> Result:
    with h5py.File(path, "r") as file:
        return contents(file)


class StoreTest(CommandTest):
    def kill_after(
        self, words: str, lines: int, seconds: float = 0, number: int = signal.SIGKILL
    ) -> list[str]:
        """Signals the command that long after so many results, and returns all that it printed."""
        command = [TREFOIL, *words.split(), "--json"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=self.folder, stdout=pipe, stderr=pipe, text=True) as process:
            assert process.stdout and process.stderr
            printed = [process.stdout.readline() for _ in range(lines)]
            time.sleep(seconds)
            process.send_signal(number)
            printed += process.stdout.readlines()
            errors = process.stderr.read()
        self.assertIn(process.returncode, (0, -number), errors)
        self.kills += process.returncode != 0
        return [line for line in printed if line.endswith("\n")]

    def setUp(self) -> None:
        super().setUp()
        self.kills = 0

    def bytes_in(self, folder: str, pattern: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in (self.folder / folder).glob(pattern)}
