"""The propagator command with multigrid, and its saved set-ups."""

from command import CLOVER, LIGHT_CLOVER, SMALL_MULTIGRID, CommandTest, overriding, pion

SOLVE = f"propagator field {CLOVER}"


class Multigrid(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.generate()

    def test_no_parameters_are_needed(self) -> None:
        plain, result = (self.result(f"{SOLVE} --solver {solver}") for solver in ("bicgstab", "multigrid"))
        self.assert_close(pion(result), pion(plain), 1e-7)
        self.assertEqual((result["solver"], result["levels"]), ("multigrid", result["multigrid"]["levels"]))
        self.assertEqual(len(result["multigrid"]["blocks"]), result["levels"] - 1)
        self.assertGreater(result["seconds"], result["setup_seconds"] + result["solve_seconds"])
        self.assertEqual(plain["levels"], 1)
        self.assertFalse({"multigrid", "setup_seconds"} & set(plain))

    def test_each_choice_is_taken(self) -> None:
        numbers = {
            "levels": 3,
            "setup_steps": 6,
            "refinements": 1,
            "gram_schmidt_passes": 2,
            "cycle_steps": 4,
            "coarse_iterations": 8,
            "coarse_twist": 1.5,
        }
        options = [f"--{key.replace('_', '-')}={value}" for key, value in numbers.items()]
        options += ["--blocks", "2,2,2,2 / 1, 1, 2, 2", "--null-vectors", "8, 4", "--coarse-tol", "0.25"]
        result = self.result("propagator field --action twisted --kappa 0.11 --mu 0.1 --tol 1e-4", *options)
        lists = {"blocks": [[2, 2, 2, 2], [1, 1, 2, 2]], "null_vectors": [8, 4]}
        others = {"coarse_tolerance": 0.25, "coarse_modes": 0, "setups": 1}
        self.assertEqual(result["multigrid"], numbers | lists | others)

    def test_table_shows_the_choices(self) -> None:
        text = self.run_command(f"{SOLVE} {SMALL_MULTIGRID}").stdout
        self.assertIn("multigrid   2 levels, blocks 2,2,2,2, null vectors 4,", text)
        self.assertRegex(text, r"cost +[\d.]+ s, with [\d.]+ s of set-up")

    def test_masses_share_the_setup_of_the_lightest(self) -> None:
        words = f"propagator field --action wilson {SMALL_MULTIGRID}"
        results = self.results(f"{words} --kappa 0.1,0.12,0.11 --save-setup shared")
        self.assertEqual([result["multigrid"]["setups"] for result in results], [1, 1, 1])
        alone = self.result(f"{words} --kappa 0.12 --save-setup alone")
        self.assertEqual((self.folder / "shared").read_bytes(), (self.folder / "alone").read_bytes())
        self.assert_close(pion(results[1]), pion(alone), 1e-7)

    def test_saved_setup_serves_again(self) -> None:
        words = f"propagator field {LIGHT_CLOVER} {SMALL_MULTIGRID}"
        saved = self.result(f"{words} --save-setup setup")
        self.generate("other", "--seed 2")
        # A new search, with fewer steps, would give other bits.
        loaded, other = self.results(overriding(words, "other --load-setup setup --setup-steps 32"))
        self.assertEqual((loaded["solves"], pion(loaded)), (saved["solves"], pion(saved)))
        self.assertEqual({solve["status"] for solve in other["solves"]}, {"converged"})

        self.generate("longer", "--dims 4,4,4,12")
        self.assert_refused(
            f"propagator longer {CLOVER} --load-setup setup", 1, "setup: .*4x4x4x8, not 4x4x4x12"
        )

    def test_what_does_not_fit_is_named(self) -> None:
        for options, naming in [
            ("--blocks 3,2,2,2", "block"),
            ("--blocks 1,1,1,2 --null-vectors 64", "vectors"),
            ("--load-setup missing", "missing: cannot open"),
            ("--load-setup field", "field: not a multigrid set-up"),
            ("--save-setup no/such/folder", "no/such/folder: cannot write"),
            ("--save-setup ./field", "it is the input file"),
        ]:
            self.assert_refused(f"{SOLVE} {options}", 1, naming)
        self.assertEqual(self.files(), ["field"])
