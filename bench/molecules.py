"""molecules.py N > FILE.csv: N distinct drug-like molecules, with a made-up target. Needs RDKit.

Each is two fragments of Lipophilicity's molecules on a 1,2,4-thiadiazole. No fragment has that
ring, so different pairs are different molecules.
"""

import csv
import random
import sys
from pathlib import Path

from rdkit import Chem
from rdkit.Chem.rdMolDescriptors import CalcCrippenDescriptors

LINKER = Chem.MolFromSmarts("c1nscn1")
CUT = Chem.MolFromSmarts("[#6R]-!@[#6,#7,#8]")


def fragments() -> list[tuple[str, float]]:
    """SMILES that start at their attachment atom, with their logP."""
    found: dict[str, float] = {}
    with (Path(__file__).parents[1] / "datasets" / "lipophilicity.csv").open() as table:
        for row in csv.DictReader(table):
            mol = Chem.MolFromSmiles(row["smiles"])
            if "." in row["smiles"] or mol.HasSubstructMatch(LINKER):
                continue
            Chem.RemoveStereochemistry(mol)
            for ends in mol.GetSubstructMatches(CUT)[:4]:
                bond = mol.GetBondBetweenAtoms(*ends).GetIdx()
                cut = Chem.FragmentOnBonds(mol, [bond], dummyLabels=[(0, 0)])
                for part in Chem.GetMolFrags(cut, asMols=True):
                    smiles = Chem.MolToSmiles(part)
                    if 5 <= part.GetNumHeavyAtoms() <= 15 and smiles[0] == "*" and smiles[1] != "-":
                        found[smiles[1:]] = CalcCrippenDescriptors(part)[0]
    return sorted(found.items())


def main() -> None:
    parts = fragments()
    chance = random.Random(0)
    print("smiles,value")
    for pair in chance.sample(range(len(parts) ** 2), int(sys.argv[1])):
        (left, a), (right, b) = parts[pair // len(parts)], parts[pair % len(parts)]
        print(f"c9({left})nsc({right})n9,{a + b + chance.gauss(0, 0.3):.3f}")


if __name__ == "__main__":
    main()
