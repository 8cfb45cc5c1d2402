"""tensile-logic on a tree of upstream's size, beside the corpus, and a diff of it. It needs 5 GB of temporary space."""
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

from measure import BUILD, Command, report, require_shared, side_by_side
from support.corpus import corpus_folder, expected_result
from support.logic_trees import copy_tree, large_file, logic_files, size_of, write

COPIES = 14
# Solutions and size-table rows of the large files: 17 MB and 35 MB of each kind.
LARGE_FILES = [(2300, 5000)] * 6 + [(4600, 10_000)] + [(100, 250_000)] * 6 + [(100, 500_000)] * 2


def generate(tree: Path) -> int:
    """Returns the number of solutions."""
    for copy in range(COPIES):
        copy_tree(corpus_folder(), tree / f"copy-{copy}", b"\n" if copy else b"\r\n")
    for number, (solutions, rows) in enumerate(LARGE_FILES):
        write(tree / "large" / f"{number}.yaml", large_file(solutions, rows))
    os.sync()
    return int(COPIES * expected_result()["summary"]["total"]) + sum(solutions for solutions, _ in LARGE_FILES)


def check(folder: Path, output: Path, threads: int) -> Command:
    return [BUILD / "kernelgate", "check", "tensile-logic", folder, f"--jobs={threads}", f"--also=json={output}"]


def change_ten_files(tree: Path, changed: Path) -> None:
    """Each gets one slower size. Two are the largest files of each kind, and the rest of the tree is linked."""
    shutil.copytree(tree, changed, copy_function=os.link)
    large = [changed / "large" / f"{number}.yaml" for number in (6, 14)]
    for file in large + sorted(changed.glob("copy-1/hipblaslt-2025-02/navi33/GridBased/*.yaml"))[:8]:
        text = re.sub(rb"(?m)^(    - \[\d+, )[\d.]+", rb"\g<1>0.001", file.read_bytes(), count=1)
        file.unlink()
        file.write_bytes(text)


def report_diff(tree: Path, changed: Path, output: Path) -> None:
    change_ten_files(tree, changed)
    checked, compared = side_by_side(check(changed, output, 2),
                                     [BUILD / "kernelgate", "diff", tree, changed, "--jobs=2", f"--also=json={output}"])
    changes = json.loads(output.read_text())["changes"]
    if len(changes["files"]) + changes["rewritten_files"] != 10 or not changes["rows"]["slower"]:
        raise SystemExit(f"the diff missed a change: {changes['rows']}")
    name = "tensile-logic, full size: a diff of ten files,"
    report(f"{name} CPU time", compared.cpu_seconds / checked.cpu_seconds, "checks", at_most=2.3)
    report(f"{name} by the clock", compared.seconds / checked.seconds, "checks", at_most=2.3)
    report(f"{name} memory", compared.megabytes, "MB", at_most=600)


def main() -> None:
    require_shared()
    with tempfile.TemporaryDirectory() as scratch:
        tree, output = Path(scratch, "tree"), Path(scratch, "report.json")
        solutions = generate(tree)
        size, corpus_size = size_of(logic_files(tree)), size_of(logic_files(corpus_folder()))
        corpus, one, two = side_by_side(check(corpus_folder(), output, 1), check(tree, output, 1), check(tree, output, 2))
        result = json.loads(output.read_text())
        report_diff(tree, Path(scratch, "changed"), output)
    summary = result["summary"]
    if (summary["total"], summary["reject"]) != (solutions, COPIES * expected_result()["summary"]["reject"]):
        raise SystemExit(f"the full-size tree got a wrong verdict: {summary}")

    name = "tensile-logic, full size:"
    report(f"{name} {solutions:,} solutions, {len(result['findings']):,} findings", size / 1e9, "GB")
    report(f"{name} one thread", one.seconds, "s")
    report(f"{name} two threads", two.seconds, "s")
    slowdown = (one.cpu_seconds / size) / (corpus.cpu_seconds / corpus_size)
    report(f"{name} time per byte beside the corpus's", slowdown, "times", at_most=1.3)
    report(f"{name} memory, with a JSON report", max(one.megabytes, two.megabytes), "MB", at_most=256)


if __name__ == "__main__":
    main()
