"""The commands that train, on whichever devices and ranks are at hand."""

import pytest
from conftest import BIN, MPIRUN, Program

SMALL = ("--set", "width=32,dropout=0,precision=fp32,weight_decay=0.001", "--epochs", 3)


def test_data_parallel_training_gives_one_rank_s_result_once(mogat, small_csv, tmp_path):
    flags = ("train", "--dataset", small_csv, "--model", "gcn", "--device", "cpu", *SMALL)
    on_three = Program(MPIRUN, "--oversubscribe", "-n", 3, BIN / "mogat")
    together = on_three.json(*flags, "--data-parallel", "--out", tmp_path / "gcn.mogat")
    assert together["valid_rmse"] == pytest.approx(mogat.json(*flags)["valid_rmse"], rel=0.01)
    assert mogat.json("explain", tmp_path / "gcn.mogat", "CCO")["molecules"]


def test_data_parallel_is_refused_for_a_model_without_batches(mogat, small_csv):
    flags = ("--dataset", small_csv, "--model", "svm", "--data-parallel")
    assert "are for networks" in mogat.error("train", *flags)


def test_cuda_without_a_gpu_says_why(mogat, sweep, small_csv, tmp_path):
    doctor = mogat.json("doctor")
    if doctor["gpus"]:
        pytest.skip("this machine has a GPU")
    flags = ("--dataset", small_csv, "--device", "cuda")
    assert doctor["why_no_gpu"] in mogat.error("train", *flags)
    assert doctor["why_no_gpu"] in sweep.error(*flags, "--out", tmp_path / "study")


def test_doctor_names_the_libraries(mogat):
    assert {"libtorch", "kernels", "mpi", "rdkit", "hdf5"} <= set(mogat.json("doctor")["versions"])


def test_bench_gives_a_rate_for_each_network(mogat, small_csv):
    flags = ("--dataset", small_csv, "--models", "gcn,dmpnn", "--seconds", 0.01, "--trials", 2)
    rates = mogat.json("bench", *flags)["rates"]
    assert [rate["model"] for rate in rates] == ["gcn", "dmpnn"]
    assert all(rate["molecules_per_second"] > 0 for rate in rates)
    assert "not a network" in mogat.error("bench", "--models", "svm")
