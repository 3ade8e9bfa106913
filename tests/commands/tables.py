"""One small table, and writers for the forms in which users bring it."""

import csv
import io

import openpyxl
import pyarrow
import pyarrow.parquet

HEADER = ["name", "smiles", "logP"]
ROWS = [
    ["methanol", "CO", -0.77],
    ["1,4-dioxane", "C1COCCO1", -0.27],
    ["aniline", "Nc1ccccc1", 0.9],
    ["cis-2-butene", "C/C=C\\C", 2.33],
    ["L-alanine", "C[C@H](N)C(=O)O", -2.85],
    ["acetone", "CC(C)=O", -0.24],
    ["chloroform", "ClC(Cl)Cl", 1.97],
    ["thiophene", "c1ccsc1", 1.81],
    ["butane", "CCCC", 2.89],
    ["nitromethane", "C[N+](=O)[O-]", -0.35],
    ["indole", "c1ccc2[nH]ccc2c1", 2.14],
    ["water", "O", -1.38],
]


def text(rows, separator=",", **options):
    out = io.StringIO()
    csv.writer(out, **{"delimiter": separator, "lineterminator": "\n"} | options).writerows(rows)
    return out.getvalue()


def write_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_parquet(path, rows, categorical=False):
    columns = [pyarrow.array(column) for column in zip(*rows[1:], strict=True)]
    if categorical:
        columns = [
            pyarrow.DictionaryArray.from_arrays(pyarrow.array(range(len(column))), column)
            if column.type == pyarrow.string()
            else column
            for column in columns
        ]
    pyarrow.parquet.write_table(pyarrow.table(columns, names=rows[0]), path)


def sdf_record(title, atoms, bonds, **fields):
    """atoms: (element, x, y); bonds: (from, to, order, wedge)."""
    lines = [title, "                    2D", ""]
    lines.append(f"{len(atoms):3}{len(bonds):3}  0  0  0  0  0  0  0  0999 V2000")
    lines += [f"{x:10.4f}{y:10.4f}{0:10.4f} {name:<3} 0  0  0  0  0" for name, x, y in atoms]
    lines += ["".join(f"{number:3}" for number in bond) for bond in bonds]
    lines.append("M  END")
    for name, value in fields.items():
        lines += [f">  <{name}>", str(value), ""]
    return "\n".join([*lines, "$$$$", ""])


SDF_ROWS = [["methanol", "CO", -0.77], ["", "C/C=C\\C", 2.33], ["halide", "F[C@@H](Cl)Br", 1.5]]
SDF = (
    sdf_record("methanol", [("C", 0, 0), ("O", 1, 0)], [(1, 2, 1, 0)], logP=-0.77)
    + sdf_record(
        "",
        [("C", -0.5, 1), ("C", 0, 0), ("C", 1, 0), ("C", 1.5, 1)],
        [(1, 2, 1, 0), (2, 3, 2, 0), (3, 4, 1, 0)],
        logP=2.33,
    )
    + sdf_record(
        "halide",
        [("C", 0, 0), ("F", 0, 1), ("Cl", 0.87, -0.5), ("Br", -0.87, -0.5)],
        [(1, 2, 1, 1), (1, 3, 1, 0), (1, 4, 1, 0)],
        logP=1.5,
        note="two\nlines",
    )
)
