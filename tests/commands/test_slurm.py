"""slurm/sweep.sh on a real Slurm. tests/slurm/with-cluster provides one."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, TOY
from sweeps import assert_no_job_repeated, differences, events, trials, wait_for

CLUSTER = os.environ.get("MOGAT_TEST_CLUSTER")
pytestmark = pytest.mark.skipif(not CLUSTER, reason="needs tests/slurm/with-cluster")

STUDY = ("--models", "toy", "--trials", 40, "--splits", 2, "--epochs", 30, "--pruner", "none")
TWO_HOSTS = ("--nodes=2", "--ntasks=4")


def slurm(*words, **options):
    words = [str(word) for word in words]
    return subprocess.run(words, capture_output=True, text=True, check=True, **options).stdout


class Job:
    def __init__(self, name, sbatch_options, arguments, epoch_ms=0):
        self.folder = Path(CLUSTER) / "results" / name
        self.output = self.folder.with_suffix(".out")
        environment = os.environ | {
            "MOGAT_SWEEP": str(TOY),
            "TOY_EPOCH_MS": str(epoch_ms),
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        }
        script = ("slurm/sweep.sh", *arguments, "--out", self.folder)
        command = ("sbatch", "--parsable", "--output", self.output, *sbatch_options, *script)
        self.id = slurm(*command, cwd=ROOT, env=environment).strip()

    def field(self, name):
        return re.search(rf"\b{name}=(\S+)", slurm("scontrol", "show", "job", self.id))[1]

    def final_state(self):
        ends = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL")
        wait_for(lambda: self.field("JobState") in ends, seconds=600, every=1)
        print(self.output.read_text())
        return self.field("JobState")

    def await_jobs(self, count):
        wait_for(lambda: len(events(self.folder, "end")) >= count)

    def kill_rank(self, rank):
        wanted = {f"SLURM_JOB_ID={self.id}".encode(), f"OMPI_COMM_WORLD_RANK={rank}".encode()}
        # The cluster has a process namespace of its own.
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if wanted <= set((process / "environ").read_bytes().split(b"\0")):
                    return os.kill(int(process.name), signal.SIGKILL)
            except OSError:
                continue
        raise AssertionError(f"rank {rank} is not running")


@pytest.fixture(scope="module")
def study(small_csv):
    return ("--dataset", small_csv, *STUDY)


@pytest.fixture(scope="module")
def reference(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    toy()(*STUDY, "--out", folder)
    return folder


def test_the_script_works_unedited_across_two_hosts(study, reference):
    job = Job("unedited", (), study, epoch_ms=10)
    assert job.final_state() == "COMPLETED"
    assert {trial["rank"] for trial in trials(job.folder)} == set(range(8))
    assert differences(job.folder, reference) == []


def test_a_job_requeues_itself_at_each_time_limit(study, reference):
    job = Job("requeued", (*TWO_HOSTS, "--time=1", "--signal=B:USR1@15"), study, epoch_ms=200)
    assert job.final_state() == "COMPLETED"
    assert int(job.field("Restarts")) >= 2
    assert events(job.folder, "lost") == []
    assert_no_job_repeated(job.folder)
    assert differences(job.folder, reference) == []


def test_a_dead_worker_costs_no_restart_and_a_dead_coordinator_costs_one(study, reference):
    job = Job("killed", TWO_HOSTS, study, epoch_ms=20)
    job.await_jobs(10)
    job.kill_rank(3)
    job.await_jobs(30)
    assert [event["cause"] for event in events(job.folder, "lost")] == ["rank 3 died"]
    job.kill_rank(0)
    assert job.final_state() == "COMPLETED"
    assert job.field("Restarts") == "1"
    assert differences(job.folder, reference) == []


@pytest.mark.parametrize(("flags", "status"), [(("--trails", 3), 2), (("--max-time", "5s"), 3)])
def test_a_study_that_is_not_done_is_not_completed(study, flags, status):
    job = Job(f"status-{status}", TWO_HOSTS, (*study, *flags), epoch_ms=100)
    assert job.final_state() == "FAILED"
    assert (job.field("ExitCode"), job.field("Restarts")) == (f"{status}:0", "0")


def test_a_cancelled_job_stays_cancelled(study):
    job = Job("cancelled", TWO_HOSTS, study, epoch_ms=50)
    job.await_jobs(4)
    slurm("scancel", job.id)
    assert (job.final_state(), job.field("Restarts")) == ("CANCELLED", "0")
