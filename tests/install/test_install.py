"""Installs the build TREFOIL_BUILD outside the checkout, moves it, and uses it as an application would."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TREFOIL_BUILD"])
CMAKE = os.environ["TREFOIL_CMAKE"]
STRICT = ["-Wall", "-Wpedantic", "-Werror"]


def run(*command, **environment):
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)
    if done.returncode or "warning" in done.stderr:
        raise AssertionError(f"{command}: {done.stdout}{done.stderr}")
    return done.stdout


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        os.chdir(cls.folder)
        run(CMAKE, "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = Path("first").rename(cls.folder / "moved")
        cls.command = cls.prefix / "bin/trefoil"
        cls.libraries = next(cls.prefix.glob("**/pkgconfig/trefoil.pc")).parents[1]
        cls.version = run(cls.command, "--version").split()[1]

        shutil.copytree(ROOT / "tests/install/project", "project")
        for name in ["pion.c", "pion.cpp"]:
            shutil.copy(ROOT / "examples/pion.c", Path("project", name))
        run(cls.command, *shlex.split("generate field --dims 2,2,2,4 --beta 5.7 --sweeps 3"))
        solve = shlex.split("propagator field --action clover --mass 0.1 --csw 1 --json")
        cls.pion = json.loads(run(cls.command, *solve))["correlators"]["g5"]

    def assert_prints_pion(self, program, **environment):
        lines = run(program, "field", **environment).splitlines()
        self.assertEqual(len(lines), len(self.pion))
        for line, wanted in zip(lines, self.pion):
            self.assertAlmostEqual(float(line.split()[1]) / wanted, 1, delta=1e-9)

    def configure(self, folder, *definitions):
        run(CMAKE, "-S", "project", "-B", folder, f"-DCMAKE_PREFIX_PATH={self.prefix}", *definitions)

    def package(self, *options):
        found = run("pkg-config", *options, "trefoil", PKG_CONFIG_PATH=str(self.libraries / "pkgconfig"))
        return shlex.split(found)

    def test_cmake_builds_the_example_in_each_language(self):
        for language, source in [("C", "pion.c"), ("CXX", "pion.cpp")]:
            with self.subTest(language):
                self.configure(language, f"-DLANGUAGE={language}", f"-DSOURCE={source}")
                run(CMAKE, "--build", language)
                self.assert_prints_pion(f"{language}/pion_trefoil")
                self.assert_prints_pion(f"{language}/pion_static")

    def test_cmake_names_a_missing_component(self):
        with self.assertRaisesRegex(AssertionError, "built without Teleport"):
            self.configure("lacking", "-DLANGUAGE=C", "-DSOURCE=pion.c", "-DCOMPONENTS=Teleport")

    def test_pkg_config_builds_the_example_in_each_language(self):
        self.assertEqual(self.package("--modversion"), [self.version])
        flags = [*STRICT, *self.package("--cflags", "--libs"), "-o", "shared"]
        for compiler in [
            [os.environ["CC"], "-std=c99", "project/pion.c"],
            [os.environ.get("CXX", "c++"), "-std=c++11", "project/pion.cpp"],
        ]:
            with self.subTest(compiler):
                run(*compiler, *flags)
                self.assert_prints_pion("./shared", LD_LIBRARY_PATH=str(self.libraries))

    def test_pkg_config_links_the_archive(self):
        flags = self.package("--static", "--cflags", "--libs")
        flags[flags.index("-ltrefoil")] = "-l:libtrefoil.a"
        run(os.environ["CC"], "project/pion.c", *flags, "-o", "static")
        self.assert_prints_pion("./static")

    def test_the_shared_library_has_its_version(self):
        library = self.libraries / "libtrefoil.so"
        self.assertEqual(library.resolve().name, f"libtrefoil.so.{self.version}")
        self.assertIn(f"soname: [libtrefoil.so.{self.version.split('.')[0]}]", run("readelf", "-d", library))

    def test_nothing_points_into_the_checkout(self):
        texts = [run("readelf", "-d", path) for path in [self.command, self.libraries / "libtrefoil.so"]]
        texts += [path.read_text() for path in self.libraries.glob("cmake/Trefoil/*")]
        texts += [path.read_text() for path in self.libraries.glob("pkgconfig/*")]
        for text in texts:
            for folder in [ROOT / "include", ROOT / "src", BUILD]:
                self.assertNotIn(str(folder), text)

    def test_the_manual_pages_have_every_word_of_the_help(self):
        commands = re.findall(r"^  (\w+)   +\w", run(self.command, "--help"), re.MULTILINE)
        self.assertIn("propagator", commands)
        for words in [[], *([command] for command in commands)]:
            with self.subTest(words):
                page = self.prefix / "share/man/man1" / ("-".join(["trefoil", *words]) + ".1")
                shown = run("groff", "-k", "-man", "-Tascii", "-ww", "-rLL=1000n", "-P-cbou", page)
                told = run(self.command, *words, "--help")
                told = re.sub(r"^ ?(Usage|Commands|Options|Examples|Exit status):", "", told, flags=re.M)
                wanted = {word.rstrip(":") for word in told.split()}
                self.assertEqual(wanted - {word.rstrip(":") for word in shown.split()}, set())
                self.assertRegex(shown, r"(?s)\nSYNOPSIS\n.*\nOPTIONS\n.*\nEXAMPLES\n")
