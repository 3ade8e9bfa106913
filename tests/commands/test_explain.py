"""`mogat explain`: what its scores promise, and its pictures."""

import csv
import functools
from xml.etree import ElementTree

import numpy as np
import pytest

NETWORKS = ["mogat", "attentivefp", "gcn", "weave", "mpnn", "dmpnn"]
MOLECULES = ["CNN", "C", "[Na+].[Cl-]", "OC1C(O)C(O)C(O)C(O)C1O", "Clc1ccc(Cl)cc1", "CCCCC=O"]
MOLECULES += ["CC(C)c1nc(N(C)S(C)(=O)=O)nc(-c2ccc(F)cc2)c1/C=C/[C@@H](O)C[C@@H](O)CC(=O)O"]
# Two spellings, and where each atom of the second stands in the first.
RESPELLED = [
    ("CCC(=O)NC", "N(C)C(CC)=O", [4, 5, 2, 1, 0, 3]),
    ("Oc1ccccc1Cl", "ClC1=CC=CC=C1O", [7, 6, 5, 4, 3, 2, 1, 0]),
    ("C[C@H](N)O", "[H]O[C@@]([H])(N)C", [3, 1, 2, 0]),
]


@pytest.fixture(scope="module")
def trained(mogat, small_csv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")

    @functools.cache
    def train(model):
        path = folder / f"{model}.mogat"
        settings = ["--set", "width=32,batch_size=32"] if model in NETWORKS else []
        options = ("--epochs", 12, "--splits", 2, "--out", path, *settings)
        mogat("train", "--dataset", small_csv, "--model", model, *options)
        return path

    return train


@pytest.mark.parametrize("model", NETWORKS)
def test_scores_add_up_follow_the_atoms_and_respect_symmetry(mogat, trained, model):
    smiles = MOLECULES + [spelling for pair in RESPELLED for spelling in pair[:2]]
    found = mogat.json("explain", trained(model), *smiles)["molecules"]
    explained = dict(zip(smiles, found, strict=True))
    attends = model in ("mogat", "attentivefp")
    for molecule in found:
        assert len(molecule["contributions"]) == len(molecule["atoms"])
        moved = molecule["predicted"] - molecule["baseline"]
        assert sum(molecule["contributions"]) == pytest.approx(moved, rel=0.01)
        assert (molecule["attention"] is not None) == attends
        assert (molecule["order_weights"] is not None) == (model == "mogat")
        for weights in filter(None, (molecule["attention"], molecule["order_weights"])):
            assert sum(weights) == pytest.approx(1, abs=1e-5) and min(weights) >= 0

    for kind in ["contributions", "attention"] if attends else ["contributions"]:
        for first, second, places in RESPELLED:
            scores = np.array(explained[first][kind])
            assert explained[second][kind] == pytest.approx(scores[places].tolist(), abs=1e-6)
            assert explained[second][kind] != pytest.approx(scores.tolist(), abs=1e-5)
        scores = np.array(explained["Clc1ccc(Cl)cc1"][kind])
        for alike in ([0, 5], [1, 4], [2, 3, 6, 7]):
            assert np.ptp(scores[alike]) < 1e-6


def test_a_kept_model_has_order_weights_though_its_depths_differ(mogat, sweep, small_csv, tmp_path):
    sweep(
        *("--dataset", small_csv, "--models", "mogat", "--trials", 4, "--splits", 4),
        *("--epochs", 2, "--set", "width=16", "--out", tmp_path),
    )
    settings = csv.DictReader((tmp_path / "tables" / "small-settings.csv").read_text().splitlines())
    depths = {
        int(d) for row in settings if row["setting"] == "layers" for d in row["chosen"].split()
    }
    assert len(depths) > 1
    (molecule,) = mogat.json("explain", tmp_path, "CNN")["molecules"]
    assert len(molecule["order_weights"]) == max(depths)
    assert sum(molecule["order_weights"]) == pytest.approx(1, abs=1e-5)


def test_the_prediction_is_that_of_predict(mogat, trained, tmp_path):
    (tmp_path / "in.csv").write_text("smiles\n" + "\n".join(MOLECULES))
    mogat("predict", trained("mogat"), tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    found = mogat.json("explain", trained("mogat"), *MOLECULES)["molecules"]
    expected = [float(row["predicted"]) for row in rows]
    assert [molecule["predicted"] for molecule in found] == pytest.approx(expected, abs=1e-3)


def test_it_prints_each_atom_and_what_the_scores_mean(mogat, trained):
    text = mogat("explain", trained("mogat"), "CNN").stdout
    for part in ("MoGAT predicts expt", "order weights", "CH3", "NH2", "has no sign", "not seen"):
        assert part in text


def test_pictures_come_in_three_formats(mogat, trained, tmp_path):
    for name, start in (("a.svg", b"<?xml"), ("new/a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")):
        mogat("explain", trained("mogat"), *MOLECULES, "--out", tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    shapes = list(ElementTree.parse(tmp_path / "a.svg").iter())
    assert any(shape.tag.endswith("linearGradient") for shape in shapes)
    assert len({shape.get("fill") for shape in shapes}) > 30


def test_compare_takes_two_molecules_or_two_models(mogat, trained, tmp_path):
    def compared(*words):
        found = mogat.json("explain", trained("mogat"), *words, "--out", tmp_path / "pair.svg")
        return [(molecule["model"], molecule["smiles"]) for molecule in found["molecules"]]

    assert compared("OC1CCCCC1", "--compare", "C1CCCCC1C") == [
        ("mogat", "OC1CCCCC1"),
        ("mogat", "C1CCCCC1C"),
    ]
    assert compared("CNN", "--compare", trained("gcn")) == [("mogat", "CNN"), ("gcn", "CNN")]
    assert "pairs of molecules" in mogat.error("explain", trained("mogat"), "CNN", "--compare")


def test_what_cannot_be_explained_is_refused_with_the_cause(mogat, trained, tmp_path):
    model = trained("mogat")
    assert "ring 1 is never closed" in mogat.error("explain", model, "CCO", "C1CC")
    assert "from atoms alone" in mogat.error("explain", trained("mean"), "CCO")
    assert ".svg, .png or .pdf" in mogat.error("explain", model, "C", "--out", tmp_path / "a.csv")
    assert "choose from expt" in mogat.error("explain", model, "C", "--target", "logS")
    assert list(tmp_path.iterdir()) == []
