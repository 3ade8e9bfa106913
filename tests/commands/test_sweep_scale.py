"""mogat-sweep on more ranks than cores. MOGAT_RANKS sets how many, and -s shows the figures."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from sweeps import differences, ranks_of, running, trials

RANKS = int(os.environ.get("MOGAT_RANKS", 7))


def gibibytes(pids):
    """Their proportional set size, which counts a page that they share once."""
    total = 0
    for pid in pids:
        with suppress(OSError):
            found = re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)
            total += int(found[1]) if found else 0
    return total / 2**20


def test_many_ranks_fit_in_memory_and_agree_with_one(mpirun, tmp_path):
    study = ("--dataset", "esol", "--models", "mogat,attentivefp", "--splits", 1, "--epochs", 1)
    study += ("--trials", (RANKS + 1) // 2)
    peak = 0
    with running(mpirun(RANKS), *study, "--out", tmp_path / "many") as process:
        while process.poll() is None:
            peak = max(peak, gibibytes([process.pid, *ranks_of(process).values()]))
            assert peak < 12
            time.sleep(0.2)
        assert process.returncode == 0, process.stderr.read()
    mpirun(1)(*study, "--out", tmp_path / "one")
    assert differences(tmp_path / "many", tmp_path / "one") == []
    busy = {job["rank"] for job in trials(tmp_path / "many")}
    print(f"{len(busy)} of {RANKS} ranks ran jobs, in {peak:.2f} GiB at most")
    assert len(busy) > RANKS / 2
