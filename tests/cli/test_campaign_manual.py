"""Runs docs/campaign.md as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

from command import TREFOIL, CommandTest

MANUAL = Path(__file__).parents[2] / "docs" / "campaign.md"


class Manual(CommandTest):
    def run_block(self, language: str, code: str) -> str:
        command = {"sh": ["sh", "-ec"], "python": [sys.executable, "-W", "error::RuntimeWarning", "-c"]}[
            language
        ]
        environment = os.environ | {"PATH": f"{os.path.dirname(TREFOIL)}:{os.environ['PATH']}"}
        done = subprocess.run(
            [*command, code], cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 0, code + done.stderr)
        return done.stdout + done.stderr

    def test_the_campaign_runs_from_start_to_finish(self) -> None:
        text = MANUAL.read_text()
        blocks = re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        output = "".join(self.run_block(*block) for block in blocks)
        for message in re.findall(r"^    (trefoil: .*)", text, re.MULTILINE):
            self.assertRegex(output, re.sub(r"about \d+ s", r"about \\d+ \\w+", message))
        (mass,) = re.findall(r"3 files; pion mass (\S+)", output)
        self.assertTrue(0.4 < float(mass) < 1.5, mass)
        self.assertEqual(output.count(".ildg charge"), 3)

        (refusal,) = re.findall(r"refused: `(.*)`", text)
        words = "flow fields/000040.ildg --step 0.01 --time 0.5 --results flow.h5"
        self.assert_refused(words, 1, refusal)
