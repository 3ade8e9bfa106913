"""What `mogat data check` and `mogat train` make of the files that users bring."""

import bz2
import datetime
import gzip
import lzma
import zipfile

import openpyxl
import pytest
from tables import HEADER, ROWS, SDF, SDF_ROWS, sdf_record, text, write_parquet, write_workbook

TABLE = [HEADER, *ROWS]
CLEAN = text(TABLE)
SMI = "".join(f"{smiles} {name} {value}\n" for name, smiles, value in ROWS)
SAME_TABLE = {
    "semicolons.csv": text(TABLE, ";").replace(".", ","),
    "tabs.txt": text(TABLE, "\t"),
    "bars.txt": text(TABLE, "|"),
    "quoted.csv": text(TABLE, quoting=1),
    "windows.csv": "\ufeff" + text([[f" {c} " for c in r] for r in TABLE], lineterminator="\r\n"),
    "old-mac.csv": text(TABLE, lineterminator="\r"),
    "title.csv": "Screen of 2021,,\n,,\n" + text(TABLE[:5]) + "\n" + text(TABLE[5:]) + ",,\n",
    "no-header.csv": text([[value, smiles] for _, smiles, value in ROWS]),
    "indexed.csv": text([["", *HEADER], *([i, *row] for i, row in enumerate(ROWS))]),
    "joined.csv": text(TABLE[:7]) + text([HEADER, *TABLE[7:]]),
    "minus.csv": text([HEADER, *([n, s, str(v).replace("-", "\u2212")] for n, s, v in ROWS)]),
    "notes.csv": text([[*HEADER, "note"], *([*row, 'two\n"lines"'] for row in ROWS)]),
    "plain.smi": SMI,
    "headed.smi": "# exported today\nsmiles name logP\n" + SMI,
    "spaces.txt": SMI,
}


@pytest.fixture
def save(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="module")
def check(mogat):
    return lambda *arguments, **options: mogat.json("data", "check", *arguments, **options)


@pytest.fixture(scope="module")
def clean(check):
    found = check("-", input=CLEAN)
    assert (found["usable"], found["problems"]) == (12, [])
    assert found["targets"][0]["mean"] == pytest.approx(sum(row[2] for row in ROWS) / 12)
    return found["digest"]


def causes(found):
    return {problem["line"]: problem["cause"] for problem in found["problems"]}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_other_forms_give_the_clean_table(check, clean, save, name):
    found = check(save(SAME_TABLE[name], name))
    assert (found["digest"], found["problems"]) == (clean, [])


def test_gzip_is_read_and_a_cut_one_is_refused(mogat, check, clean, save):
    packed = gzip.compress(CLEAN.encode())
    found = check(save(packed, "assay.csv.gz"))
    assert (found["dataset"], found["digest"]) == ("assay", clean)
    assert "cannot be read" in mogat.error("data", "check", save(packed[:-20], "cut.csv.gz"))


@pytest.mark.parametrize("categorical", [False, True])
def test_parquet_is_read(check, clean, tmp_path, categorical):
    write_parquet(tmp_path / "a.parquet", [*TABLE, ["gap", "CCN", None]], categorical)
    found = check(tmp_path / "a.parquet")
    assert (found["digest"], causes(found)) == (clean, {13: "the target is empty"})


def test_a_gzipped_parquet_file_is_refused_as_such(mogat, save, tmp_path):
    write_parquet(tmp_path / "t.parquet", [HEADER, *ROWS])
    packed = save(gzip.compress((tmp_path / "t.parquet").read_bytes()), "t.parquet.gz")
    assert "Parquet file cannot be piped or gzipped" in mogat.error("data", "check", packed)


def test_a_workbook_is_read_from_the_sheet_with_molecules(mogat, check, clean, tmp_path):
    book = tmp_path / "book.xlsx"
    dated = [[None, *row, datetime.date(2021, 3, 4)] for row in ROWS]
    write_workbook(
        book, Notes=[["No", "data"]], Data=[["Title"], [], [None, *HEADER, "on"], *dated]
    )
    assert check(book)["digest"] == clean
    write_workbook(book, Old=TABLE[:5], New=TABLE)
    assert '"Old", "New"' in mogat.error("data", "check", book)
    found = check(f"{book}#new")
    assert (found["dataset"], found["digest"]) == ("book", clean)


def test_a_workbooks_errors_dates_and_formulas_are_no_values(check, clean, tmp_path):
    odd = ["#DIV/0!", datetime.date(2021, 5, 1), "=1+1", True]
    write_workbook(tmp_path / "a.xlsx", Data=[*TABLE, *(["odd", "CCN", value] for value in odd)])
    found = check(tmp_path / "a.xlsx")
    assert found["digest"] == clean
    assert causes(found) == {
        line: f'logP "{shown}" is not a number'
        for line, shown in enumerate(["#DIV/0!", "2021-05-01", "=1+1", "TRUE"], 14)
    }


def test_shared_rich_and_inline_strings_are_read(check, tmp_path):
    openpyxl.Workbook().save(tmp_path / "empty.xlsx")
    rows = (
        '<x:row><x:c t="s"><x:v>0</x:v></x:c><x:c><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row>'
        '<x:row><x:c t="inlineStr"><x:is><x:t>CCN</x:t></x:is></x:c><x:c><x:v>3</x:v></x:c></x:row>'
    )
    parts = {
        "xl/worksheets/sheet1.xml": f"<x:worksheet><x:sheetData>{rows}</x:sheetData></x:worksheet>",
        "xl/sharedStrings.xml": "<sst><si><r><t>CC</t></r><r><t>O</t></r><rPh><t>N</t></rPh></si></sst>",  # noqa: E501
    }
    with zipfile.ZipFile(tmp_path / "empty.xlsx") as empty:
        parts = {name: empty.read(name) for name in empty.namelist()} | parts
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as book:
        for name, content in parts.items():
            book.writestr(name, content)
    assert check(tmp_path / "a.xlsx")["digest"] == check("-", input="CCO,2\nCCN,3\n")["digest"]


def test_sdf_keeps_stereochemistry_and_names_a_bad_record(check, save):
    bad = sdf_record("bad", [("O", 0, 0), ("F", 1, 0)], [(1, 2, 3, 0)], logP=1)
    expected = check("-", input=text([HEADER, *SDF_ROWS]))["digest"]
    for found in check(save(SDF + bad + "\n", "a.sdf")), check("-", input=SDF + bad):
        assert (found["digest"], found["columns"]) == (expected, [*HEADER, "note"])
        assert "valence" in causes(found)[SDF.count("\n") + 1]


BAD_ROWS = {
    "C1CC,1": "ring 1 is never closed",
    "CC(C)(C)(C)C,1": "valence",
    "CC O,1": "space inside",
    ",1": "structure is missing",
    "c1ccnc1,1": "no Kekule form",
    "C" * 1001 + ",1": "limit of 1000 atoms",
    "CCN,": "target is empty",
    "CCN,>1": "is a bound",
    "CCN,NaN": "not a finite number",
    "CCN,inf": "not a finite number",
    "CCN,1,2": "4 cells under 3 columns",
}


def test_bad_rows_are_named_and_stop_training_unless_skipped(mogat, check, clean, save):
    path = save(CLEAN + "".join(f"bad,{row}\n" for row in BAD_ROWS))
    found = check(path)
    assert (found["digest"], len(found["problems"])) == (clean, len(BAD_ROWS))
    for line, cause in enumerate(BAD_ROWS.values(), 14):
        assert cause in causes(found)[line]
    train = ("train", "--model", "mean", "--dataset")
    message = mogat.error(*train, path)
    assert f"{path}:16: " in message and "--skip-bad-rows" in message
    assert mogat.json(*train, path, "--skip-bad-rows")["left_out"] == len(BAD_ROWS)
    assert mogat.json(*train, save(CLEAN + "no value,CCN,\n"))["left_out"] == 1


def test_a_space_in_a_smiles_file_without_names_is_a_fault(check, save):
    assert list(causes(check(save("CCO\nCC O\nCCN\n", "a.smi")))) == [2]


REFUSED = {
    "two targets": (
        text([[*HEADER, "mp"], *([*row, 5] for row in ROWS)]),
        '"logP" and "mp": choose with --target',
    ),
    "two molecules": ("a,b,y\nCCO,CCN,1\nCCC,CCCl,2\n", '"a" and "b": choose one with --smiles'),
    "no molecules": ("name,y\nwater,1\n", "no column of SMILES"),
    "constant": (text([HEADER, *([n, s, 1] for n, s, _ in ROWS)]), "does not vary"),
    "empty": ("", "is empty"),
    "header alone": ("smiles,y\n", "no data rows"),
    "latin-1": (CLEAN.replace("water", "\xb5").encode("latin-1"), ":13: this is not UTF-8"),
    "open quote": (CLEAN + '"a,CCN,1\n', ":14: a quote is opened"),
    "swallowed rows": (CLEAN + '"a,CCN,1\nb,CCS,2\n"c",CCF,3\n', ":14: a quote is opened"),
    "long line": (CLEAN + "C" * 2**21, ":14: the line is over the limit"),
    "bzip2": (bz2.compress(CLEAN.encode()), "compressed with bzip2"),
    "xz": (lzma.compress(CLEAN.encode()), "compressed with xz"),
    "zstd": (b"\x28\xb5\x2f\xfd" + bytes(600), "compressed with zstd"),
    "xls": (b"\xd0\xcf\x11\xe0" + bytes(600), "save it as plain .xlsx"),
    "cut workbook": (b"PK\x03\x04" + bytes(600), "cannot be read as a workbook"),
    "cut parquet": (b"PAR1" + bytes(600), "cannot be read as Parquet"),
    "two rows": (text(TABLE[:3]), "too few distinct molecules"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_unusable_files_are_refused_with_the_cause(mogat, save, case):
    content, cause = REFUSED[case]
    assert cause in mogat.error("train", "--model", "mean", "--dataset", save(content))


def test_a_comma_that_could_group_thousands_is_not_guessed(check, save):
    assert "thousands mark" in causes(check(save('smiles,y\nCCO,"1,250"\nCCN,3\nCCC,4\n')))[2]


def test_check_finds_duplicates_salts_and_leaks(check, save):
    more = [["again", "OC", 0.23], ["D-alanine", "C[C@@H](N)C(=O)O", 0], ["salt", "CN.Cl", 0]]
    parts = save("part\n" + "train\n" * 11 + "valid\nvalid\ntest\ntest\n", "parts.csv")
    path = save(CLEAN + text(more))
    found = check(path, "--split-file", parts)
    assert found["duplicates"] == [{"smiles": "CO", "lines": [2, 14], "ranges": [1]}]
    assert (found["stereoisomers"], found["salts"]) == ([[6, 15]], [16])
    assert found["splits"] == [{"train": 11, "valid": 2, "test": 2, "leaks": [14, 15]}]
    assert not any(split["leaks"] for split in check(path, "--split", "kfold")["splits"])


def test_a_split_file_must_fit_its_dataset(mogat, save):
    train = ("train", "--model", "mean", "--dataset", save(CLEAN), "--split-file")
    assert "has 3 rows" in mogat.error(*train, save("s\ntrain\nvalid\ntest\n", "short.csv"))
    assert "each part needs one" in mogat.error(*train, save("s\n" + "train\n" * 12, "all.csv"))
    typo = "a,b\n" + "trian,train\n" * 10 + "valid,test\ntest,valid\n"
    assert ':2: "trian" is not train' in mogat.error(*train, save(typo, "typo.csv"))


@pytest.mark.parametrize(
    ("name", "rows", "unit", "mean"),
    [
        ("esol", 1128, "log mol/L", -3.0501),
        ("freesolv", 642, "kcal/mol", -3.8030),
        ("lipophilicity", 4200, "logD at pH 7.4", 2.1863),
    ],
)
def test_built_in_sets_use_the_measured_column(check, root, tmp_path, name, rows, unit, mean):
    found = check(name, "--split-file", root / "datasets" / "splits", cwd=tmp_path)
    assert (found["usable"], found["targets"][0]["unit"], len(found["splits"])) == (rows, unit, 5)
    assert found["targets"][0]["mean"] == pytest.approx(mean, abs=1e-4)


def test_a_dataset_cache_trains_as_its_table_does(mogat, small_csv, tmp_path):
    cache = tmp_path / "small.cache"
    mogat("data", "cache", "--dataset", small_csv, "--out", cache)
    train = ("train", "--model", "svm", "--splits", 2, "--dataset")
    assert mogat.json(*train, cache)["test_rmse"] == mogat.json(*train, small_csv)["test_rmse"]
    cache.write_bytes(cache.read_bytes()[:-1])
    assert "cut short" in mogat.error(*train, cache)


def test_a_cache_of_other_splits_than_those_asked_for_is_refused(mogat, small_csv, tmp_path):
    cache = tmp_path / "small.cache"
    mogat("data", "cache", "--dataset", small_csv, "--split", "scaffold", "--out", cache)
    train = ("train", "--model", "mean", "--dataset", cache)
    mogat(*train)
    assert "splits are fixed" in mogat.error(*train, "--split", "random")
