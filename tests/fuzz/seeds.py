"""seeds.py table|model FOLDER: writes the valid files from which a fuzzer starts."""

import gzip
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "commands"))

import tables  # noqa: E402

MEMBERS = [
    "worksheets/sheet1.xml",
    "sharedStrings.xml",
    "styles.xml",
    "workbook.xml",
    "_rels/workbook.xml.rels",
]
SMALL_NETWORK = "width=4,layers=1"


def seed_tables(folder):
    rows = [tables.HEADER, *tables.ROWS[:4]]
    for index, separator in enumerate(",;\t "):
        (folder / f"text{index}").write_text(tables.text(rows, separator))
    (folder / "title").write_text("Screen,,\n\n" + tables.text(rows).replace(".", ","))
    (folder / "gzip").write_bytes(gzip.compress(tables.text(rows).encode()))
    (folder / "sdf").write_text(tables.SDF)
    tables.write_parquet(folder / "parquet", rows)
    tables.write_workbook(folder / "xlsx", Sheet=rows)
    with zipfile.ZipFile(folder / "xlsx") as book:
        names = [f"xl/{member}" for member in MEMBERS]
        parts = [book.read(name) if name in book.namelist() else b"" for name in names]
    (folder / "xml").write_bytes(b"\0".join(parts))


def seed_models(folder):
    data = folder / "data.csv"
    data.write_text(tables.text([tables.HEADER, *tables.ROWS]))
    settings = {"mean": "", "svm": "epsilon=0.8", "trees": "rounds=3,smallest_leaf=1"}
    settings |= dict.fromkeys(["mogat", "gcn", "weave", "mpnn", "dmpnn", "hybrid"], SMALL_NETWORK)
    for model, setting in settings.items():
        flags = ["--model", model, "--set", setting, "--epochs", "1", "--out", folder / model]
        subprocess.run([ROOT / "build/bin/mogat", "train", "--dataset", data, *flags], check=True)
    with tempfile.TemporaryDirectory() as study:
        flags = ["--models", "gcn,svm", "--set", SMALL_NETWORK, "--trials", "1", "--epochs", "1"]
        sweep = [ROOT / "build/bin/mogat-sweep", "--dataset", data, "--splits", "2", "--out", study]
        subprocess.run([*sweep, *flags], check=True)
        shutil.copy(f"{study}/models/data/blend.mogat", folder / "blend")
    data.unlink()


if __name__ == "__main__":
    {"table": seed_tables, "model": seed_models}[sys.argv[1]](Path(sys.argv[2]))
