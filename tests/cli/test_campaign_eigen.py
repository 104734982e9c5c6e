"""Eigenvalues that are kept in HDF5."""

import os

from command import CLOVER, CommandTest
from stored import read_results


class Eigenvalues(CommandTest):
    def run_on(self, threads: int, words: str) -> list[str]:
        results = self.results(words, env=os.environ | {"OMP_NUM_THREADS": str(threads)})
        return [result["file"] for result in results]

    def numbers_in(self, name: str) -> list[bytes]:
        groups = read_results(self.folder / name)["results"].values()
        return [
            result[key]
            for group in groups
            for result in group.values()
            for key in ("eigenvalues", "residuals")
        ]

    def test_a_run_goes_on_with_the_same_bits_on_other_threads(self) -> None:
        self.generate("a")
        self.generate("b", "--seed 5")
        for name, count, words in [
            ("normal", 2, "eigen --action staggered --mass 0.1,0.2 --count 6"),
            ("dirac", 1, f"eigen {CLOVER} --count 1 --operator dirac --tol 1e-2"),
            ("slices", 1, "laplacian --slices --count 2"),
        ]:
            self.run_on(2, f"{words} a b --results {name}.whole")
            self.run_on(1, f"{words} a --results {name}.parts")
            self.assertEqual(self.run_on(1, f"{words} a b --results {name}.parts"), ["b"] * count)
            whole = self.numbers_in(f"{name}.whole")
            self.assertEqual(len(whole), 4 * count)
            self.assertEqual(self.numbers_in(f"{name}.parts"), whole)
