"""The sources, sinks and contractions of the propagator command."""

import re
from collections.abc import Sequence
from pathlib import Path

from command import MESONS, NUCLEONS, CommandTest, Result, overriding, pion
from free_hadrons import point_meson, wall_meson, wall_nucleon

DIMS = (4, 2, 2, 6)
LATTICE = f"--dims {','.join(map(str, DIMS))}"
SOLVE = "propagator field --action wilson --mass 0.4 --tol 1e-13"


def moving(sink: Result, channel: str, index: int = 0, key: str = "momentum_correlators") -> list[complex]:
    return [complex(*value) for value in sink[key][channel][index]]


class MeasurementTest(CommandTest):
    def assert_near(self, got: Sequence[complex], want: Sequence[complex], limit: float) -> None:
        self.assertEqual(len(got), len(want))
        self.assertLess(max(abs(value - wanted) for value, wanted in zip(got, want)), limit)


class FreeField(MeasurementTest):
    def setUp(self) -> None:
        super().setUp()
        self.generate("field", f"{LATTICE} --sweeps 0")

    def test_smeared_mesons_of_two_masses(self) -> None:
        result = self.result(
            f"{SOLVE} --partner-mass 0.9 --origin 3,1,0,4 --momenta=-1,0,1"
            " --source-smearing 0.8,3 --sink-smearing 0.6,2"
        )
        for channel in MESONS:
            for sink, smearings in (result, [(0.8, 3)]), (result["smeared_sink"], [(0.8, 3), (0.6, 2)]):
                wanted = point_meson(DIMS, channel, (0.4, 0.9), (-1, 0, 1), smearings)
                self.assert_near(moving(sink, channel), wanted, 1e-12)
        wanted = point_meson(DIMS, "g5", (0.4, 0.9), (0, 0, 0), [(0.8, 3)])
        self.assert_near(pion(result), wanted, 1e-12)

    def test_moving_wall(self) -> None:
        result = self.result(f"{SOLVE} --source wall --source-momentum 1,0,0 --origin 1,0,0,2 --wall-sink")
        self.assertEqual(result["momenta"], [[1, 0, 0]])
        for channel in MESONS:
            for sink in result, result["wall_sink"]:
                self.assert_near(moving(sink, channel), wall_meson(DIMS, channel, 0.4, (1, 0, 0)), 1e-10)

    def test_nucleon_of_each_parity(self) -> None:
        result = self.result(f"{SOLVE} --source wall --origin 0,0,0,4")
        for channel, parity in zip(NUCLEONS, (1, -1)):
            self.assert_near(result["correlators"][channel], wall_nucleon(DIMS, 0.4, parity), 1e-9)

    def test_noise_estimates_a_point_at_each_site(self) -> None:
        """A heavy quark keeps the variance small."""
        origins = "/".join(f"{x},{y},{z},0" for x in range(4) for y in range(2) for z in range(2))
        wanted = [16 * value for value in point_meson(DIMS, "g5", (10, 10), (0, 0, 0), [])]
        for options, columns, channels in ("z2", 4, MESONS), ("z4 --dilution time", 1, ["g5"]):
            results = self.results(overriding(SOLVE, f"--mass 10 --source {options} --origin {origins}"))
            self.assertEqual(
                (len(results[0]["solves"]), list(results[0]["correlators"])), (columns, channels)
            )
            means = [sum(values) / len(results) for values in zip(*map(pion, results))]
            self.assert_close(means[:2], [value.real for value in wanted[:2]], 0.05)


class RoughField(MeasurementTest):
    def setUp(self) -> None:
        super().setUp()
        self.generate("field", LATTICE)

    def test_scalar_current_is_the_derivative_by_the_partners_mass(self) -> None:
        step = 1e-4
        for action in "clover --csw 1", "twisted --mu 0.3", "mobius --ls 2 --m5 1 --b5 1.5 --c5 0.5":
            words = (
                f"propagator field --action {action} --mass 0.7 --tol 1e-12 --origin 1,0,1,5"
                " --source z4 --source-momentum 1,0,0 --sink-smearing 0.8,2"
            )
            below, above = (
                moving(self.result(f"{words} --partner-mass {0.5 + change}")["smeared_sink"], "gx")[2]
                for change in (-step, step)
            )
            result = self.result(
                f"{words} --partner-mass 0.5 --sink-times 1,2"
                " --source-channel gx --sink-channel gx --sink-momentum 1,0,0"
            )
            self.assertEqual(result["momenta"], [[1, 0, 0], [0, 0, 0]])
            self.assertEqual([entry["sink_time"] for entry in result["three_point"]], [1, 2])
            total = sum(moving(result["three_point"][1], "1", 1, "currents"))
            self.assert_near([total], [(below - above) / (2 * step)], 1e-5 * abs(total))

    def test_origins_and_masses_agree_with_each_alone(self) -> None:
        for action in "wilson --partner-mass 2", "staggered --source wall --source-momentum 0,1,0":
            words = f"propagator field --action {action}"
            results = self.results(f"{words} --mass 1,0.5 --origin 0,0,0,0/1,1,0,3")
            cases = [(result["origin"][3], result["mass"]) for result in results]
            self.assertEqual(cases, [(0, 1), (0, 0.5), (3, 1), (3, 0.5)])
            alone = self.result(f"{words} --mass 0.5 --origin 1,1,0,3")
            self.assert_near(pion(results[3]), pion(alone), 1e-8)

    def test_each_file_and_seed_has_its_own_noise(self) -> None:
        self.run_command("convert field same --format nersc")
        words = f"{SOLVE} --source z2"
        first, other_file, again = map(pion, self.results(f"{words} same field"))
        self.assertEqual(first, again)
        for other in other_file, pion(self.result(f"{words} --noise-seed 2")):
            self.assertGreater(abs(other[1] / first[1] - 1), 1e-4)

    def test_smeared_links_are_those_of_the_smear_command(self) -> None:
        self.run_command("smear field smooth --method hyp --weight 0.75,0.6,0.3 --steps 2")
        result = self.result(f"{SOLVE} --smear hyp --smear-weight 0.75,0.6,0.3 --smear-steps 2")
        self.assertEqual(result["smearing"]["method"], "hyp")
        self.assertEqual(pion(result), pion(self.result(SOLVE.replace("field", "smooth"))))

    def test_stout_links_serve_only_the_gaussians(self) -> None:
        words = f"{SOLVE} --sink-smearing 1,4"
        thin, stout = self.result(words), self.result(f"{words} --gaussian-stout 0.1,3")
        self.assertEqual(pion(stout), pion(thin))
        self.assertGreater(pion(stout["smeared_sink"])[0], pion(thin["smeared_sink"])[0])

    def test_momenta_are_listed_by_their_squares(self) -> None:
        result = self.result(f"{SOLVE} --momenta-up-to 2")
        squares = [sum(n * n for n in momentum) for momentum in result["momenta"]]
        self.assertEqual(squares, [0] + [1] * 6 + [2] * 12)
        self.assertEqual([value.real for value in moving(result, "g5")], pion(result))

    def test_short_partner_and_sequential_solves_are_reported(self) -> None:
        words = "propagator field --action wilson --mass 1000 --max-iterations 6 --source z2"
        self.result(words)
        self.assertEqual(
            self.run_command(f"{words} --partner-mass 0 --sink-times 2", status=3).stderr.count("4 of 4"), 2
        )

    def test_table_has_each_sink(self) -> None:
        text = self.run_command(f"{SOLVE} --source z2 --wall-sink --sink-smearing 1,2 --sink-times 1").stdout
        self.assertRegex(
            text, r"(?s)source +z2 at 0,0,0,0, dilution time,spin.*smeared sink.*wall sink.*three-"
        )

    def test_examples_of_the_manual_run(self) -> None:
        self.generate("field.ildg", "--dims 2,2,2,12")
        manual = (Path(__file__).parents[2] / "docs/measurements.md").read_text().replace("\\\n", "")
        examples = re.findall(r"^    trefoil (propagator .*)", manual, re.MULTILINE)
        self.assertGreater(len(examples), 3)
        for words in examples:
            self.assertTrue(self.results(words.replace("--json", "") + " --tol 1e-2"))

    def test_what_does_not_fit_is_named(self) -> None:
        self.assert_refused(f"{SOLVE} --origin 0,0,0,0/0,0,2,0", 1, "--origin has z = 2")
        self.assert_refused(f"{SOLVE} --sink-times 1,6", 1, "--sink-times has 6")
        for options, naming in [
            ("--origin 0,0,0,0/", "--origin:"),
            ("--origin " + "/".join(["0,0,0,0"] * 257), "--origin: more than 256"),
            ("--momenta 1,0", "--momenta:"),
            ("--momenta 0.5,0,0", "--momenta:"),
            ("--momenta 1,0,0 --momenta-up-to 1", "not both"),
            ("--source-momentum 1,0,0", "--source-momentum .* point"),
            ("--source-smearing 2", "--source-smearing:"),
            ("--sink-smearing 1e300,5", "--sink-smearing: a width"),
            ("--gaussian-stout 0.1,2", "--gaussian-stout needs"),
            ("--source wall --noise-seed 2", "--noise-seed .* wall"),
            ("--dilution none", "--dilution .* point"),
            ("--partner-mass 1 --partner-kappa 0.1", "not both"),
            ("--sink-channel gx", "--sink-channel needs --sink-times"),
            ("--sink-times 1 --sink-channel nucleon", "--sink-channel:"),
            ("--source z2 --dilution time --sink-times 1 --source-channel gx", "spin dilution"),
            ("--action hisq --sink-times 1", "--sink-times .* hisq"),
            ("--action hisq --partner-kappa 0.1", "--partner-kappa .* hisq"),
            ("--smear-steps 2", "needs --smear"),
        ]:
            self.assert_refused(overriding(SOLVE, options), 2, naming)
