"""docs/tutorial.md, run as it is written."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BIN, ENVIRONMENT, MPIRUN


def test_the_tutorial_goes_from_a_csv_to_predictions(root, tmp_path):
    (tmp_path / "datasets").symlink_to(root / "datasets")
    environment = ENVIRONMENT | {
        "PATH": f"{BIN}:{Path(MPIRUN).parent}:{ENVIRONMENT['PATH']}",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    }
    runners = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    page = (root / "docs" / "tutorial.md").read_text()
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        done = subprocess.run([*runners[language], code], timeout=600, **options)
        assert done.returncode == 0, f"{code}\n{done.stderr}"

    computed, stored = re.search(r"svm .* 0: (\S+)\nsvm .*\[\s*(\S+)", done.stdout).groups()
    assert float(computed) == pytest.approx(float(stored), rel=1e-5)
    assert (tmp_path / "study" / "report.html").exists()
    paracetamol, butanol, typo = csv.DictReader((tmp_path / "predictions.csv").open())
    assert float(paracetamol["upper"]) < float(butanol["lower"])
    assert "never closed" in typo["problem"]
