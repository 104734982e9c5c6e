"""Files in the first version of each format still serve. They are never written again.

The folder version-1 has a field on 2x2x2x4, and what these made of it:

    trefoil propagator field --action staggered --mass 0.5 --results results.h5 --save-propagators quarks
    trefoil propagator field --action wilson --mass 0.5 --blocks 2,2,2,2 --null-vectors 4 --save-setup setup
"""

import shutil
from pathlib import Path

import h5py
from command import CommandTest, pion

STAGGERED = "propagator field --action staggered --mass 0.5"


class FirstVersion(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(Path(__file__).parent / "version-1", self.folder, dirs_exist_ok=True)

    def test_a_campaign_goes_on(self) -> None:
        self.generate("next", "--dims 2,2,2,4")
        added = self.result(f"{STAGGERED} next --results results.h5 --save-propagators quarks")
        self.assertEqual(added["file"], "next")
        with h5py.File(self.folder / "results.h5") as file:
            self.assertEqual(list(file["results"]), ["field", "next"])
            self.assert_close(file["results/field/0/correlators/g5"][()], pion(self.result(STAGGERED)), 1e-8)

    def test_a_propagator_loads(self) -> None:
        loaded = self.result(f"{STAGGERED} --load-propagators quarks")
        self.assert_close(pion(loaded), pion(self.result(STAGGERED)), 1e-8)

    def test_a_setup_loads(self) -> None:
        result = self.result(
            "propagator field --action wilson --mass 0.5 --blocks 2,2,2,2 --load-setup setup"
        )
        self.assertEqual(result["multigrid"]["null_vectors"], [4])
