"""Flags, study files and extension, on the toy models."""

import json

import h5py
import pytest
from conftest import ENVIRONMENT, TOY, Program
from sweeps import assert_no_job_repeated, differences, events, trials

SMALL = ("--models", "toy", "--trials", 6, "--splits", 2, "--epochs", 30)


@pytest.fixture(scope="module")
def finished(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    toy()(*SMALL, "--out", folder)
    return folder


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--trails", 3), "--trials"),
        (("--models", "tyo"), "choose from toy, twin, mean"),
        (("--models", "toy", "--target", "exp"), "expt"),
        (("--models", "toy", "--set", "widht=3"), "choose from dropout"),
        (("--models", "toy", "--set", "twin.width=3"), "choose from toy, mean"),
        (("--models", "toy", "--set", "width=9:3"), "LOW below HIGH"),
        (("--models", "toy", "--set", "learning_rate=0:1"), "log scale"),
        (("--sampler", "bayes"), "choose from random, tpe"),
        (("--max-time", "90"), "such as 90s"),
        (("--models", "all", "--trials", 100000, "--splits", 6), "the limit is"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(toy, tmp_path, flags, message):
    assert message in toy().error(*flags, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_rank_zero_alone_reports_a_mistake(toy):
    assert toy(3).error("--trails", 3).count("unknown option") == 1


def test_a_study_file_says_what_flags_say_and_a_flag_overrides_it(toy, small_csv, tmp_path):
    (tmp_path / "small.csv").write_bytes(small_csv.read_bytes())
    (tmp_path / "study.toml").write_text("""
        dataset = ["small.csv"]
        models = "toy, twin"
        trials = 3
        splits = 1
        epochs = 5
        max_time = "1h30m"
        out = "from-file"
        [set]
        width = [100, 200]
        dropout = 0.25
        learning_rate = [0.001, 0.01, "linear"]
        [set.twin]
        width = 7
    """)
    Program(TOY)(tmp_path / "study.toml", "--trials", 9, "--set", "toy.dropout=0")
    settings = "width=100:200,dropout=0.25,learning_rate=0.001:0.01:linear,twin.width=7"
    flags = ("--models", "all", "--trials", 9, "--splits", 1, "--epochs", 5, "--set", settings)
    toy()(*flags, "--set", "toy.dropout=0", "--out", tmp_path / "from-flags")
    assert differences(tmp_path / "from-file", tmp_path / "from-flags") == []

    def values(model, name):
        jobs = trials(tmp_path / "from-file")
        return {job["config"][name] for job in jobs if job["model"] == model}

    assert len(values("toy", "width")) > 5
    assert values("toy", "width") <= set(range(100, 201))
    assert (values("twin", "width"), values("twin", "dropout")) == ({7}, {0.25})
    assert values("toy", "dropout") == {0}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1\ntrails = 3", 'study.toml:2: unknown option "--trails'),
        ("trials = 0", "study.toml:1: --trials must be from 1"),
        ("models = toy", "study.toml:1: not a TOML"),
        ("format = 2", "later release"),
    ],
)
def test_a_mistake_in_a_study_file_names_its_line(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    assert message in Program(TOY).error(tmp_path / "study.toml")


def test_more_trials_models_and_splits_extend_a_study(toy, tmp_path):
    search = ("--sampler", "tpe", "--pruner", "halving", "--epochs", 30)
    larger = (*search, "--models", "all", "--trials", 40, "--splits", 2)
    toy()(*search, "--models", "twin", "--trials", 11, "--splits", 1, "--out", tmp_path / "grown")
    toy(2)(*larger, "--out", tmp_path / "grown")
    toy(7)(*larger, "--out", tmp_path / "fresh")
    assert_no_job_repeated(tmp_path / "grown")
    assert differences(tmp_path / "grown", tmp_path / "fresh") == []


def test_changed_data_and_settings_are_refused_by_name(small_csv, tmp_path, finished):
    changed = tmp_path / small_csv.name
    changed.write_text(small_csv.read_text().replace("-11.01", "-11.02"))
    journal = events(finished)
    flags = ("--dataset", changed, *SMALL, "--set", "width=5", "--seed", 1, "--out", finished)
    message = Program(TOY).error(*flags)
    for difference in ("the data of small", "toy.width was", "--seed was 0, and is now 1"):
        assert difference in message
    assert events(finished) == journal


def test_auto_precision_is_resolved_once_a_study(toy, tmp_path):
    for count, precision in ((2, "bf16"), (4, "fp32")):
        flags = ("--models", "toy", "--splits", 1, "--trials", count, "--out", tmp_path)
        toy()(*flags, env=ENVIRONMENT | {"TOY_PRECISION": precision})
    assert {job["config"].get("precision") for job in trials(tmp_path)} == {"bf16", None}
    with h5py.File(tmp_path / "results.h5") as results:
        assert len(json.loads(results.attrs["runs"])) == 2


def test_a_dry_run_counts_jobs_and_writes_nothing(toy, tmp_path, finished):
    plan = toy().json(*SMALL, "--out", tmp_path / "out", "--dry-run")
    assert (plan["jobs"], plan["jobs_done"]) == (len(trials(finished)), 0)
    assert plan["core_hours"] > 0
    assert not (tmp_path / "out").exists()
    plan = toy().json(*SMALL, "--out", finished, "--dry-run")
    assert (plan["jobs_done"], plan["core_hours"]) == (plan["jobs"], 0)


def test_a_trial_that_diverges_is_recorded_and_the_sweep_goes_on(toy, mogat, tmp_path):
    faults = "fault=diverge,toy.fault_above=0.25,twin.fault_above=-1"
    table = toy()(*SMALL[2:], "--models", "all", "--set", faults, "--out", tmp_path).stdout
    failed = [job for job in trials(tmp_path) if job["status"] == "failed"]
    assert {job["model"] for job in failed} == {"toy", "twin"}
    assert "no score on 2 of the splits" in table
    assert {path.stem for path in tmp_path.glob("models/small/*")} == {
        "blend",
        "mean",
        "toy",
        "toy-ensemble",
    }
    status = mogat.json("status", tmp_path)
    assert status["state"] == "finished"
    assert [job["cause"] for job in status["failures"]] == ["diverged"] * len(failed)


def test_status_refuses_a_folder_without_a_study(mogat, tmp_path):
    assert "holds no study" in mogat.error("status", tmp_path)
