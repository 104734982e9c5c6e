"""Runs clang-tidy on everything that a build folder compiles. Usage: tidy.py BUILD_FOLDER"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The kernels are compiled once for each instruction set, from the same text: AVX2 stands for all.
OTHER_INSTRUCTION_SETS = ("avx512", "portable")


def is_checked(entry: dict[str, str], build: Path) -> bool:
    source = Path(entry["file"])
    if any(name in source.name for name in OTHER_INSTRUCTION_SETS):
        return False
    return "avx2" in source.name or not source.is_relative_to(build)


def is_clean(database: str, entry: dict[str, str]) -> bool:
    command = [
        "clang-tidy",
        "--quiet",
        f"--config-file={ROOT / '.clang-tidy'}",
        "-p",
        database,
        entry["file"],
    ]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        print(done.stdout, flush=True)
    return done.returncode == 0


def main(build: Path) -> int:
    entries = [
        entry
        for entry in json.loads((build / "compile_commands.json").read_text())
        if is_checked(entry, build)
    ]
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(entries))
        findings = list(pool.map(partial(is_clean, database), entries)).count(False)
    print(f"clang-tidy: findings in {findings} of {len(entries)} files")
    return int(findings > 0 or not entries)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
