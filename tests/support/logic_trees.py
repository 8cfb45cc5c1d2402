"""Logic files of the kinds and sizes that upstream's tree has and the corpus lacks, made from the corpus."""
import random
import re
from collections.abc import Iterable
from pathlib import Path

from support.corpus import corpus_folder

MODEL = "hipblaslt-2025-02/aquavanjaram/gfx942/FreeSize/aquavanjaram_Cijk_Ailk_Bljk_F8NF8NS_BH_BiasSH_HAS_SAB_SCD_SAV.yaml"


def logic_files(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.yaml"))


def size_of(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def copy_tree(source: Path, destination: Path, line_ending: bytes = b"\n") -> Path:
    for file in logic_files(source):
        write(destination / file.relative_to(source), file.read_bytes().replace(b"\n", line_ending))
    return destination


def large_file(solutions: int, rows: int) -> bytes:
    """A valid file of the list dialect. A solution takes about 7,500 bytes, and a size-table row 70."""
    text = (corpus_folder() / MODEL).read_text()
    items = re.split(r"^- ", text, flags=re.MULTILINE)[1:]
    models = re.split(r"^  - ", "  " + items[5], flags=re.MULTILINE)[1:]
    items[5] = "  ".join(
        "- " + re.sub(r"SolutionIndex: \d+", f"SolutionIndex: {index}", models[index % len(models)]) for index in range(solutions)
    )
    seeded = random.Random(rows)
    table = []
    for _ in range(rows):
        m, n, k = (seeded.randrange(1, 2 ** seeded.randrange(4, 16)) for _ in range(3))
        table.append(f"- - {[m, n, 1, k, m, m, m, k]}\n    - [{seeded.randrange(solutions)}, {seeded.uniform(1, 9e4):.3f}]\n")
    items[7] = "  ".join(table)
    return "".join("- " + item for item in items).encode()
