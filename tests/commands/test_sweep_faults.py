"""Whatever happens to a sweep, the same command ends with the results of an undisturbed one."""

import os
import random
import resource
import signal
import time
from collections import Counter
from contextlib import suppress

import pytest
from conftest import ENVIRONMENT
from sweeps import (
    assert_no_job_repeated,
    differences,
    events,
    key,
    ranks_of,
    running,
    trials,
    wait_for,
)

FAULT_TOLERANT = ("--with-ft", "ulfm")
STUDY = ("--models", "toy", "--trials", 24, "--splits", 2, "--epochs", 30, "--pruner", "none")
KILLS = int(os.environ.get("MOGAT_KILLS", 5))


@pytest.fixture(scope="module")
def reference(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    toy()(*STUDY, "--out", folder)
    return folder


@pytest.fixture
def resumes(toy, tmp_path, reference):
    def check():
        assert 0 < len(events(tmp_path, "end")) < len(trials(reference))
        toy()(*STUDY, "--out", tmp_path)
        assert_no_job_repeated(tmp_path)
        assert differences(tmp_path, reference) == []

    return check


def await_jobs(folder, count=3):
    wait_for(lambda: len(events(folder, "end")) >= count)


def stderr_of(process):
    return process.communicate(timeout=120)[1]


@pytest.mark.parametrize(
    ("ranks", "sent", "verdict"),
    [(1, signal.SIGINT, "3"), (2, signal.SIGINT, "3"), (2, signal.SIGUSR1, "requeue")],
)
def test_a_signal_stops_it_cleanly(toy, tmp_path, resumes, ranks, sent, verdict):
    status = tmp_path / "verdict"
    with running(toy(ranks), *STUDY, "--out", tmp_path, epoch_ms=5, MOGAT_STATUS_FILE=status) as it:
        await_jobs(tmp_path)
        it.send_signal(sent)
        stderr_of(it)
    # mpirun answers Ctrl-C itself, and leaves its ranks little time.
    if (ranks, sent) != (2, signal.SIGINT):
        assert (it.returncode, status.read_text().strip()) == (3, verdict)
        assert len(trials(tmp_path)) == len(events(tmp_path, "end"))
        assert events(tmp_path, "lost") == []
    assert it.returncode != 0
    resumes()


def test_max_time_stops_it_even_within_a_job(toy, tmp_path):
    with running(toy(), *STUDY, "--out", tmp_path, "--max-time", "1s", epoch_ms=10**6) as it:
        assert "--max-time" in stderr_of(it)
    assert it.returncode == 3


def test_a_full_disk_and_a_torn_line_lose_nothing(toy, tmp_path, resumes):
    journal = tmp_path / "journal.jsonl"
    with running(toy(), *STUDY, "--out", tmp_path, epoch_ms=5) as it:
        await_jobs(tmp_path)
        size = journal.stat().st_size + 1500
        resource.prlimit(it.pid, resource.RLIMIT_FSIZE, (size, size))
        assert "Stopped early: cannot write" in stderr_of(it)
    assert it.returncode == 3
    assert journal.stat().st_size == size
    resumes()


def test_status_sees_a_running_sweep_and_a_second_one_is_kept_out(toy, mogat, tmp_path, resumes):
    with running(toy(), *STUDY, "--out", tmp_path, epoch_ms=30) as it:
        await_jobs(tmp_path, 1)
        assert "another sweep is running" in toy().error(*STUDY, "--out", tmp_path)
        status = mogat.json("status", tmp_path)
        assert (status["state"], status["jobs"]) == ("running", 50)
        assert status["leaders"][0]["valid_rmse"] > 0
        it.kill()
    assert mogat("status", tmp_path).stdout.startswith("stopped")
    resumes()


@pytest.mark.parametrize("flags", [(), FAULT_TOLERANT])
def test_a_frozen_worker_is_timed_out(toy, tmp_path, reference, flags):
    with running(toy(2, *flags), *STUDY, "--out", tmp_path, "--timeout", "2s") as it:
        wait_for(lambda: any(end["rank"] == 1 for end in events(tmp_path, "end")))
        os.kill(ranks_of(it)[1], signal.SIGSTOP)
        assert "rank 1 hung" in stderr_of(it)
    assert it.returncode == 0
    assert differences(tmp_path, reference) == []


@pytest.mark.parametrize(
    ("ranks", "flags", "fault", "runs"),
    [(1, (), "crash", 4), (1, (), "hang", 4), (5, FAULT_TOLERANT, "crash", 1)],
)
def test_a_job_that_keeps_losing_its_worker_fails(
    toy, tmp_path, reference, ranks, flags, fault, runs
):
    *_, second, first = sorted(job["config"].get("dropout", 0) for job in trials(reference))
    study = (*STUDY, "--set", f"fault={fault},fault_above={(first + second) / 2}")
    study += ("--timeout", "1s" if fault == "hang" else "10m")
    verdict = tmp_path / "verdict"
    environment = ENVIRONMENT | {"MOGAT_STATUS_FILE": verdict}
    verdicts = []
    while "0\n" not in verdicts and len(verdicts) < 9:
        toy(ranks, *flags)(*study, "--out", tmp_path, status=None, env=environment)
        verdicts.append(verdict.read_text())
    # A run more is needed if the job first meets rank 0, or dies beside a job not yet synced.
    assert verdicts in [["requeue\n"] * count + ["0\n"] for count in (runs - 1, runs)]
    [failed] = [job for job in trials(tmp_path) if job["status"] == "failed"]
    assert failed["config"]["dropout"] == first
    assert failed["failure"].startswith("lost its worker 3 times")


def disturb(process, folder, chance, survives):
    """Kills ranks at random moments, and returns those that it killed."""
    victims = []
    while len(victims) < 2 and process.poll() is None:
        if chance.random() < 0.1:
            time.sleep(chance.uniform(0, 2))  # while it starts or resumes
        else:
            count = len(events(folder, "end")) + chance.randint(1, 15)
            wait_for(lambda n=count: process.poll() is not None or len(events(folder, "end")) >= n)
            time.sleep(chance.uniform(0, 0.05))
        # A third hit on one job would rightly mark it as failed.
        wait_for(lambda: process.poll() is not None or not at_risk(folder))
        ranks = ranks_of(process)
        if not ranks:
            continue
        victim = chance.choice(sorted(ranks))
        with suppress(ProcessLookupError):
            os.kill(ranks[victim], signal.SIGKILL)
            victims.append(victim)
        if not survives or victim == 0:
            break
    return victims


def at_risk(folder):
    journal = events(folder)
    starts = Counter(key(event) for event in journal if event["event"] == "start")
    ended = {key(event) for event in journal if event["event"] == "end"}
    return any(count >= 2 and job not in ended for job, count in starts.items())


def test_a_campaign_of_kills_loses_and_repeats_no_job(toy, tmp_path):
    victims = []
    number = 0
    while len(victims) < KILLS:
        number += 1
        chance = random.Random(number)
        study = ("--models", "toy", "--trials", 40, "--splits", 2, "--epochs", 30, "--seed", number)
        study += ("--sampler", chance.choice(["random", "tpe"]))
        study += ("--pruner", chance.choice(["none", "halving"]), "--timeout", "30s")
        folder, verdict = tmp_path / f"killed{number}", tmp_path / f"verdict{number}"
        verdict.touch()
        while verdict.read_text() != "0\n":
            kept = events(folder)
            tolerant = chance.random() < 0.5 and len(victims) < KILLS
            ranks = chance.randint(2, 4) if len(victims) < KILLS else 1
            program = toy(ranks, *(FAULT_TOLERANT if tolerant else ()))
            with running(program, *study, "--out", folder, MOGAT_STATUS_FILE=verdict) as process:
                if len(victims) < KILLS:
                    victims += disturb(process, folder, chance, tolerant)
                log = stderr_of(process)
            assert verdict.read_text() in ("", "requeue\n", "0\n", "3\n"), log
            assert events(folder)[: len(kept)] == kept
        toy()(*study, "--out", tmp_path / f"whole{number}")
        assert_no_job_repeated(folder)
        assert differences(folder, tmp_path / f"whole{number}") == []
    print(f"{len(victims)} kills, {victims.count(0)} of the coordinator, in {number} sweeps")
