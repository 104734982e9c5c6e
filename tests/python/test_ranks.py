"""Contexts on an mpi4py communicator. The test runs this file as a program on two ranks."""

import os
import subprocess
import sys
import unittest

import numpy as np
from support import DIMS, SITES, assert_close, noise, thermal_links, wilson

import trefoil

# Open MPI must accept the superuser, and more ranks than cores.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_btl": "self,vader",
}


class Ranks(unittest.TestCase):
    def test_two_ranks(self):
        command = [
            os.environ.get("TREFOIL_MPIRUN", "mpirun"),
            "-n",
            "2",
            sys.executable,
            "-B",
            "-m",
            "mpi4py",
        ]
        done = subprocess.run(
            [*command, __file__], env=os.environ | OPEN_MPI, capture_output=True, text=True, timeout=300
        )
        self.assertEqual((done.returncode, done.stdout.count("done")), (0, 2), done.stderr)


def run_on_each_rank(check):
    from mpi4py import MPI

    world, stop = MPI.COMM_WORLD, []
    context = trefoil.Context(
        comm=world,
        grid=(1, 1, 1, 2),
        rank_at=lambda grid, position: grid[3] - 1 - position[3],
        progress=lambda task, fraction: not stop,
    )
    part = context.part(DIMS)
    check.assertEqual((context.rank, context.ranks), (world.rank, 2))
    check.assertEqual(part.origin, (0, 0, 0, 4 - 4 * world.rank))

    links, b = thermal_links(), noise(*SITES, 4, 3)
    dirac = trefoil.Dirac(
        trefoil.Gauge.from_array(links[part.slices], dims=DIMS, context=context), "wilson", mass=0.5
    )
    x = np.concatenate(world.allgather(dirac.solve(b[part.slices]).x)[::-1])
    assert_close(wilson(links, 0.5, x), b, 1e-8)
    check.assertRaisesRegex(ValueError, "give `dims`", trefoil.Gauge.from_array, links, context=context)
    check.assertRaisesRegex(ValueError, "between ranks", dirac.matvec, b[part.slices].ravel())

    stop.extend([True] * world.rank)
    check.assertRaisesRegex(trefoil.InterruptError, "interrupted", dirac.propagator)
    check.assertRaisesRegex(ValueError, "MPI_COMM_NULL", trefoil.Context, comm=MPI.COMM_NULL)
    check.assertRaisesRegex(TypeError, "mpi4py communicator", trefoil.Context, comm=0)
    MPI.Finalize()
    check.assertRaisesRegex(ValueError, "MPI.Finalize", dirac.propagator)
    print("done")


if __name__ == "__main__":
    run_on_each_rank(unittest.TestCase())
