"""The propagator command, and the C example that does the same job."""

import math
import os
import subprocess

from command import CLOVER, MESONS, NUCLEONS, CommandTest, pion
from free_field import wilson_pion

SOLVE = f"propagator field {CLOVER}"


class Propagator(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.generate()

    def test_free_pion_on_each_device(self) -> None:
        self.generate("unit", "--sweeps 0 --dims 4,2,6,8")
        words = "propagator unit --action wilson --mass 0.3 --origin 1,0,5,3 --phases 0.5,0,0,1 --tol 1e-12"
        for device in {"cpu", self.result("info unit")["device"][:3]}:
            result = self.result(f"{words} --device {device}")
            self.assertTrue(result["device"].startswith(device))
            self.assert_close(pion(result), wilson_pion([4, 2, 6, 8], [0.5, 0, 0, 1], 0.3), 1e-8)

    def test_gpu_is_never_replaced_by_the_cpu(self) -> None:
        self.assert_refused(
            f"{SOLVE} --device gpu", 1, "(?i)gpu", env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}
        )

    def test_result_is_complete(self) -> None:
        result = self.result(f"{SOLVE} --tol 1e-12")
        self.assertEqual(list(result["correlators"]), MESONS + NUCLEONS)
        self.assertEqual({len(values) for values in result["correlators"].values()}, {8})
        self.assertEqual([solve["status"] for solve in result["solves"]], ["converged"] * 12)
        self.assertLessEqual(max(solve["true_residual"] for solve in result["solves"]), 1e-12)
        self.assertEqual((result["kappa"], result["csw"], result["levels"]), (0.11, 1.2, 1))
        self.assertNotIn("auto", [result["solver"], result["precision"]])
        self.assertTrue(0 < result["solve_seconds"] < result["seconds"])
        self.assertGreater(result["peak_memory"], 4 * 4 * 4 * 8 * 12 * 24 * 8)

    def test_each_method_is_used_and_agrees(self) -> None:
        wanted = pion(self.result(SOLVE))
        for solver, precision, more in [
            ("cg", "double", "--even-odd none --link-reals 18"),
            ("bicgstab", "single", "--even-odd asymmetric --device cpu --simd portable"),
            ("bicgstab-l", "half", "--degree 4 --link-reals 8"),
            ("gcr", "single", "--restart 5 --smoothing-steps 0"),
        ]:
            result = self.result(f"{SOLVE} --solver {solver} --precision {precision} {more}")
            self.assertEqual((result["solver"], result["precision"]), (solver, precision))
            self.assert_close(pion(result), wanted, 1e-6)

    def test_heavy_quark_tolerance_holds_too(self) -> None:
        for solve in self.result(f"{SOLVE} --tol 1e-3 --heavy-quark-tol 1e-7")["solves"]:
            self.assertLessEqual(solve["heavy_quark_residual"], 1e-7)

    def test_one_result_for_each_file_and_mass(self) -> None:
        self.generate("other", "--seed 2")
        results = self.results("propagator field missing other --action wilson --kappa 0.1,0.125", status=1)
        cases = [(result["file"], result["mass"]) for result in results]
        self.assertEqual(cases, [("field", 1), ("field", 0), ("other", 1), ("other", 0)])
        self.assertEqual(pion(self.result("propagator other --action wilson --mass 0")), pion(results[3]))
        self.assertNotEqual(pion(results[1]), pion(results[3]))

    def test_origin_must_lie_on_the_lattice(self) -> None:
        self.assert_refused(f"{SOLVE} --origin 0,4,0,0", 1, "field: --origin has y = 4")

    def test_short_solve_is_printed_and_reported(self) -> None:
        words = f"{SOLVE} --max-iterations 2"
        self.assertEqual(
            {solve["status"] for solve in self.result(words, status=3)["solves"]}, {"max-iterations"}
        )
        self.assertIn("field: 12 of 12 solves fell short", self.run_command(words, status=3).stderr)
        self.assertEqual(len(self.results(f"{words} missing field", status=1)), 2)

    def test_memory_limit_makes_smaller_batches(self) -> None:
        whole = self.result(SOLVE)
        limit = whole["peak_memory"] * 3 // 4
        limited = self.result(f"{SOLVE} --memory-limit {limit // 1024}K")
        self.assertLessEqual(limited["peak_memory"], limit)
        self.assert_close(pion(limited), pion(whole), 1e-6)
        self.assert_refused(f"{SOLVE} --memory-limit 1K", 1, "memory")

    def test_profile_belongs_to_its_result(self) -> None:
        _, second, third = self.results("propagator field --action wilson --mass 1,1,1 --profile")
        calls = [
            {kernel["kernel"]: kernel["calls"] for kernel in result["profile"]} for result in (second, third)
        ]
        self.assertEqual(calls[0], calls[1])
        seconds = [kernel["seconds"] for kernel in second["profile"]]
        self.assertEqual(seconds, sorted(seconds, reverse=True))
        self.assertGreater(second["profile"][0]["gigabytes_per_second"], 0)
        self.assertRegex(self.run_command(f"{SOLVE} --profile").stdout, r"kernel +calls.*GB/s +GFLOP/s\n\w")

    def test_table_has_effective_masses(self) -> None:
        channels = self.result(SOLVE)["correlators"]
        done = self.run_command(SOLVE)
        self.assertEqual(done.stderr, "")
        rows = [line.split() for line in done.stdout.strip().splitlines()[-8:]]
        self.assertEqual([row[0] for row in rows], list("01234567"))
        self.assertEqual(rows[0][2], "-")
        rho = [sum(values) / 3 for values in zip(channels["gx"], channels["gy"], channels["gz"])]
        wanted = []
        for meson in channels["g5"], rho:
            wanted += [meson[2], math.acosh((meson[1] + meson[3]) / (2 * meson[2]))]
        wanted += [channels["nucleon"][2], math.log(channels["nucleon"][2] / channels["nucleon"][3])]
        self.assert_close([float(cell) for cell in rows[2][1:]], wanted, 1e-4)

    def test_example_agrees_with_the_command(self) -> None:
        printed = subprocess.check_output([os.environ["TREFOIL_EXAMPLE"], self.folder / "field"], text=True)
        wanted = pion(self.result("propagator field --action clover --mass 0.1 --csw 1"))
        self.assert_close([float(line.split()[1]) for line in printed.splitlines()], wanted, 1e-9)
