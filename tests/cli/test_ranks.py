"""The command on several ranks. TREFOIL_MPIRUN is the launcher, and is empty if the build has no MPI."""

import json
import os
import shlex
import signal
import subprocess
import time
import unittest
from typing import Optional

from command import (
    CLOVER,
    ENDLESS_FIELD,
    LIGHT_CLOVER,
    QUICK_BENCH,
    SMALL_FIELD,
    SMALL_MULTIGRID,
    TREFOIL,
    CommandTest,
    Result,
    pion,
)

MPIRUN = os.environ.get("TREFOIL_MPIRUN", "")
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMP_NUM_THREADS": "1",
    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0",  # Open MPI has its own leaks.
}
SOLVE = f"propagator field {CLOVER} --origin 3,0,1,6 --phases 0.5,0,-0.25,1"

# More shell words for some of the ranks.
Extras = Optional[dict[int, str]]


def results_on_two_ranks(test: CommandTest, words: str, status: int = 0) -> list[Result]:
    command = [MPIRUN, "-n", "2", TREFOIL, *words.split(), "--json"]
    done = subprocess.run(
        command, cwd=test.folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=120, check=False
    )
    test.assertEqual(done.returncode, status, done.stderr)
    test.assertNotRegex(done.stderr, "Sanitizer|runtime error")
    return [json.loads(line) for line in done.stdout.splitlines()]


class OneProcess(CommandTest):
    def test_grid_needs_its_ranks(self) -> None:
        made = self.generate("field", "--grid 1,1,1,1")
        self.assertEqual((made["grid"], made["ranks"]), ([1, 1, 1, 1], 1))
        self.assert_refused("info field --grid 1,1,1,2", 1, "grid")

    def test_forced_halos_change_only_the_kernels(self) -> None:
        self.generate()
        plain = self.result(f"{SOLVE} --profile")
        for options in "--force-halos xyzt --transport direct", "--force-halos ty --transport staged":
            forced = self.result(f"{SOLVE} --profile {options}")
            self.assert_close(pion(forced), pion(plain), 1e-7)
            calls = [sum(kernel["calls"] for kernel in result["profile"]) for result in (plain, forced)]
            self.assertLess(*calls)

    @unittest.skipIf(MPIRUN, "the build has MPI")
    def test_launcher_is_refused_without_mpi(self) -> None:
        for variables in (
            {"OMPI_COMM_WORLD_SIZE": "2"},
            {"PMI_RANK": "0", "PMI_SIZE": "2"},
            {"PMIX_RANK": "1"},
        ):
            self.assert_refused(f"generate field {SMALL_FIELD}", 1, "no MPI", env=os.environ | variables)
        self.assertEqual(self.files(), [])
        self.run_command("--version", env=os.environ | {"OMPI_COMM_WORLD_SIZE": "1"})


@unittest.skipUnless(MPIRUN, "the build has no MPI")
class SeveralRanks(CommandTest):
    def start(self, ranks: int, words: str, extras: Extras = None) -> "subprocess.Popen[str]":
        """Each rank runs in a shell, which keeps its process number and its exit status in files."""
        command = [MPIRUN]
        for rank in range(ranks):
            run = f"{shlex.quote(TREFOIL)} {words} {(extras or {}).get(rank, '')}"
            script = f"{run} & echo $! > process.{rank}; wait $!; echo $? > status.{rank}"
            command += ["-n", "1", "sh", "-c", script, ":"]
        pipe = subprocess.PIPE
        job = subprocess.Popen(
            command[:-1], cwd=self.folder, env=ENVIRONMENT, stdout=pipe, stderr=pipe, text=True
        )
        self.addCleanup(job.wait)
        self.addCleanup(job.terminate)
        return job

    def launch(self, ranks: int, words: str, status: int = 0, extras: Extras = None) -> tuple[str, str]:
        """Standard output and standard error, after every rank has ended with `status`."""
        job = self.start(ranks, words, extras)
        output, errors = job.communicate(timeout=120)
        self.assertEqual(job.returncode, 0, errors)
        statuses = [int((self.folder / f"status.{rank}").read_text()) for rank in range(ranks)]
        self.assertEqual(statuses, [status] * ranks, errors)
        self.assertNotRegex(errors, "Sanitizer|runtime error")
        return output, errors

    def results_on(self, ranks: int, words: str, status: int = 0) -> list[Result]:
        output, _ = self.launch(ranks, f"{words} --json", status)
        return [json.loads(line) for line in output.splitlines()]

    def assert_all_refuse(
        self, ranks: int, words: str, status: int, naming: str, extras: Extras = None
    ) -> None:
        with self.subTest(words):
            output, errors = self.launch(ranks, words, status, extras)
            self.assertEqual(output, "")
            self.assertEqual(len(errors.splitlines()), 1, errors)
            self.assertRegex(errors, naming)

    def test_propagator_agrees_with_one_process(self) -> None:
        self.generate()
        wanted = pion(self.result(SOLVE))
        for ranks, options, grid in [
            (2, "", [1, 1, 1, 2]),
            (2, "--grid 2,1,1,1 --force-halos z --transport staged", [2, 1, 1, 1]),
            (4, "--grid 1,2,2,1", [1, 2, 2, 1]),
            (4, "--grid 1,1,1,4", [1, 1, 1, 4]),
        ]:
            (result,) = self.results_on(ranks, f"{SOLVE} {options}")
            self.assertEqual((result["dims"], result["grid"], result["ranks"]), ([4, 4, 4, 8], grid, ranks))
            self.assert_close(pion(result), wanted, 1e-7)

    def test_noise_sinks_and_currents_agree_with_one_process(self) -> None:
        self.generate()
        words = f"{SOLVE} --source z4 --sink-smearing 1,2 --wall-sink --sink-times 3 --sink-momentum 1,0,0"
        (split,), whole = self.results_on(2, f"{words} --grid 2,1,1,1"), self.result(words)
        for sink in "smeared_sink", "wall_sink":
            self.assert_close(pion(split[sink]), pion(whole[sink]), 1e-7)
        currents = [result["three_point"][0]["currents"]["gt"][1][1] for result in (split, whole)]
        self.assert_close(currents[0], currents[1], 1e-6)

    def test_three_link_terms_cross_ranks(self) -> None:
        self.generate()
        words = "propagator field --action hisq --mass 0.5,1 --origin 3,0,1,6"
        for result, wanted in zip(self.results_on(2, f"{words} --grid 1,1,1,2"), self.results(words)):
            self.assert_close(pion(result), pion(wanted), 1e-7)
        self.assert_all_refuse(2, f"{words} --grid 1,2,1,1", 1, r"three-link.*\by\b|\by\b.*three-link")

    def test_files_do_not_depend_on_the_grid(self) -> None:
        plaquette = self.generate()["plaquette"]
        (made,) = self.results_on(4, f"generate shared {SMALL_FIELD} --grid 2,1,1,2")
        self.assert_close(
            [made["plaquette"], self.result("info shared")["plaquette"]], [plaquette] * 2, 1e-10
        )
        self.launch(2, "convert field copy --grid 1,2,1,1")
        checksum = self.result("info field")["checksum"]
        self.assertEqual(self.result("info copy")["checksum"], checksum)
        text, _ = self.launch(4, "info field --grid 1,1,2,2")
        self.assertIn("4x4x4x8, on a 1x1x2x2 grid of 4 ranks", text)
        self.assertEqual(text.count(f"{checksum} (verified)"), 1)

    def test_setups_do_not_depend_on_the_grid(self) -> None:
        self.generate()
        words = f"propagator field {LIGHT_CLOVER} {SMALL_MULTIGRID}"
        (saved,) = self.results_on(2, f"{words} --grid 2,1,1,1 --save-setup two")
        loaded = self.result(f"{words} --load-setup two --save-setup one")
        self.assert_close(pion(loaded), pion(saved), 1e-7)
        self.launch(2, f"{words} --grid 1,1,1,2 --load-setup one --save-setup again")
        content = (self.folder / "two").read_bytes()
        for name in "one", "again":
            self.assertEqual((self.folder / name).read_bytes(), content)

        # The last site is the second rank's.
        end = content.rindex(b"scidac-checksum") - 16
        (self.folder / "bad").write_bytes(content[: end - 4] + b"\xff" * 4 + content[end:])
        self.assert_all_refuse(
            2, f"{words} --load-setup bad", 1, r"bad: rank 1: .*vector 3 at site \(3, 3, 3, 7\)"
        )

    def test_bench_keeps_the_ranks_in_step(self) -> None:
        names = ["heatbath", "clover-half-staged", "block-dot", "solve-1", "hisq-smearing", "multigrid-light"]
        results = self.results_on(2, f"bench {' '.join(names)} {QUICK_BENCH} --profile")
        self.assertEqual(
            [(result["name"], result["ranks"]) for result in results], [(name, 2) for name in names]
        )

    def test_help_and_wrong_options_are_printed_once(self) -> None:
        self.assertEqual(self.launch(2, "--version"), (self.run_command("--version").stdout, ""))
        self.assertEqual(
            self.launch(2, "info --kappa", 2), ("", self.run_command("info --kappa", status=2).stderr)
        )
        self.assert_all_refuse(2, "info field --grid 2", 2, "--grid")

    def test_grid_must_fit(self) -> None:
        self.generate()
        self.assert_all_refuse(4, "info field --grid 1,4,1,1", 1, r"grid.*\by\b|\by\b.*grid")
        self.assert_all_refuse(2, "info field --grid 1,1,2,2", 1, "grid")

    def test_bad_files_and_short_solves_give_one_status(self) -> None:
        self.generate()
        self.assertEqual(len(self.results_on(2, "info field missing field", 1)), 2)
        _, errors = self.launch(2, f"{SOLVE} --max-iterations 2", 3)
        self.assertEqual(errors.count("fell short"), 1)

    def test_failure_of_one_rank_ends_all(self) -> None:
        self.generate()
        self.assert_all_refuse(2, f"generate no/such/folder {ENDLESS_FIELD}", 1, "cannot write")
        self.assert_all_refuse(2, "info field field", 1, "standard output: No space", {0: "> /dev/full"})
        if self.result("info field")["device"].startswith("cpu"):
            self.assert_all_refuse(2, "info field", 1, "(?i)gpu", {1: "--device gpu"})
        self.assert_all_refuse(4, SOLVE, 1, "memory", {2: "--memory-limit 200K"})

    def test_signal_to_one_rank_leaves_no_temporary_file(self) -> None:
        (self.folder / "field").write_text("old")
        job = self.start(2, "generate field --dims 24,24,24,24 --beta 6 --sweeps 0")
        while job.poll() is None and not any(self.folder.glob("*.partial")):
            time.sleep(0.001)
        os.kill(int((self.folder / "process.1").read_text()), signal.SIGTERM)
        job.communicate(timeout=120)
        self.assertEqual(
            [name for name in self.files() if not name.startswith(("process", "status"))], ["field"]
        )
        self.assertEqual((self.folder / "field").read_bytes(), b"old")
