"""Fixtures that run the programs as users do. MOGAT_BIN names another folder of them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("MOGAT_BIN", ROOT / "build" / "bin")).resolve()
TOY = ROOT / "build" / "tests" / "toy-sweep"
MPIRUN = shutil.which("mpirun", path=f"{ROOT / '.conda' / 'bin'}:{os.environ['PATH']}")
# Open MPI refuses root, which is the only user in most containers.
ENVIRONMENT = os.environ | {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
# The ranks share one host, so MPI need not look for a network.
ENVIRONMENT |= {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,sm"}


class Program:
    """mogat("train", "--dataset", "esol", status=0) runs it and checks the exit status."""

    def __init__(self, *command):
        self.command = command

    def __call__(self, *arguments, status=0, timeout=600, **options):
        """Returns the CompletedProcess. status=None accepts any; options go to subprocess.run."""
        options = {"env": ENVIRONMENT, "capture_output": True, "text": True} | options
        done = subprocess.run(self.words(*arguments), timeout=timeout, **options)
        assert status is None or done.returncode == status, f"{done.stdout}\n{done.stderr}"
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, **options):
        """The message with which bad usage or input is refused."""
        return self(*arguments, status=2, **options).stderr

    def start(self, *arguments, **options):
        """A running Popen, which the caller must end."""
        options = {"env": ENVIRONMENT, "text": True} | options
        return subprocess.Popen(self.words(*arguments), **options)

    def words(self, *arguments):
        return [str(word) for word in (*self.command, *arguments)]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def mogat():
    return Program(BIN / "mogat")


@pytest.fixture(scope="session")
def sweep():
    """mogat-sweep without mpirun."""
    return Program(BIN / "mogat-sweep")


@pytest.fixture(scope="session")
def mpirun():
    """mpirun(3)("--dataset", "esol") runs mogat-sweep on three ranks, however few the cores."""

    def on(ranks, *flags, program=BIN / "mogat-sweep"):
        placement = ("--oversubscribe", "--bind-to", "none", "-n", ranks)
        return Program(MPIRUN, *placement, *flags, program)

    return on


@pytest.fixture(scope="session")
def toy(mpirun, small_csv):
    """toy(3)("--out", folder) sweeps a cheap model over small.csv. toy(1) needs no mpirun."""

    def on(ranks=1, *flags):
        command = mpirun(ranks, *flags, program=TOY).command if ranks > 1 else (TOY,)
        return Program(*command, "--dataset", small_csv)

    return on


@pytest.fixture(scope="session")
def small_csv(tmp_path_factory):
    """small.csv: the first 120 rows of FreeSolv, as iupac, smiles and expt."""
    lines = (ROOT / "datasets" / "freesolv.csv").read_text().splitlines()[:121]
    path = tmp_path_factory.mktemp("data") / "small.csv"
    path.write_text("".join(line.rsplit(",", 1)[0] + "\n" for line in lines))
    return path
