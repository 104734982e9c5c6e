"""Files of results, written from Python."""

import h5py
import numpy as np
from support import FieldTest

import trefoil


class ResultFiles(FieldTest):
    def test_writing_and_going_on(self):
        path = self.folder / "results.h5"
        solves = self.dirac.solve(self.b).solves
        result = {"note": 'a "ß" </x>', "mass": np.float64(0.5), "w0": np.nan, "c": self.b[0, 0, 0, 0]}
        with trefoil.Results(path, {"beta": 5.7}) as results:
            results.add("field/0", result | {"solves": solves}, self.gauge)
            self.assertRaises(trefoil.Error, results.add, "field/0", {})
        self.assertRaisesRegex(ValueError, "closed", results.find, "field/0")
        self.assertRaisesRegex(trefoil.Error, "beta was 5.7", trefoil.Results, path, {"beta": 6.0})

        with trefoil.Context() as context:
            results = trefoil.Results(path, {"beta": 5.7}, context=context)
            self.assertEqual(results.find("field/0")["note"], result["note"])
            self.assertNotIn("field/1", results)
        self.assertEqual([file.name for file in self.folder.iterdir()], ["results.h5"])
        with h5py.File(path) as file:
            group = file["results/field/0"]
            self.assertEqual(group.attrs["checksum"], self.gauge.checksum())
            np.testing.assert_array_equal(group["c"][()] @ [1, 1j], result["c"])
            self.assertEqual(list(group["solves/iterations"]), [solves[0].iterations])
