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

# The kernels are compiled once for each vector size, from the same text: AVX2's stands for all.
OTHER_VECTOR_SIZES = ("-DVECTOR_BYTES=16", "-DVECTOR_BYTES=64")


def is_checked(entry: dict[str, str], build: Path) -> bool:
    is_generated = Path(entry["file"]).is_relative_to(build)
    return not is_generated and not any(flag in entry["command"] for flag in OTHER_VECTOR_SIZES)


def is_clean(database: str, source: str) -> bool:
    command = [
        "clang-tidy",
        "--quiet",
        f"--config-file={ROOT / '.clang-tidy'}",
        "-p",
        database,
        source,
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
    sources = sorted({entry["file"] for entry in entries})
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(entries))
        findings = list(pool.map(partial(is_clean, database), sources)).count(False)
    print(f"clang-tidy: findings in {findings} of {len(sources)} files")
    return int(findings > 0 or not sources)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
