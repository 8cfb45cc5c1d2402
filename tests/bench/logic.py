"""tensile-logic's whole check beside a bare libyaml event loop, on the corpus and on other kinds of file."""
import subprocess
import tempfile
from pathlib import Path

from measure import BUILD, Command, report, require_shared, side_by_side
from support.corpus import corpus_folder
from support.logic_trees import copy_tree, large_file, logic_files, size_of, write


def check(folder: Path, threads: int = 1) -> Command:
    return [BUILD / "kernelgate", "check", "tensile-logic", folder, f"--jobs={threads}"]


def event_loop(folder: Path) -> Command:
    return [BUILD / "tests/bench/yaml_events", *logic_files(folder)]


def report_speed(what: str, folder: Path, at_least: float | None = None) -> None:
    baseline, ours = side_by_side(event_loop(folder), check(folder))
    ratio = baseline.cpu_seconds / ours.cpu_seconds
    report(f"tensile-logic, {what}: one thread beside libyaml's events", ratio, "times", at_least)


def report_fast_share(what: str, folder: Path) -> None:
    files = logic_files(folder)
    lines = subprocess.check_output([BUILD / "tests/tools/yaml_compare", "0", *files], text=True).splitlines()
    taken = sum(int(size) for size, is_taken, _ in map(str.split, lines) if is_taken == "1")
    report(f"tensile-logic, {what}: bytes on the fast path", 100 * taken / size_of(files), "%", at_least=99)


def main() -> None:
    require_shared()
    corpus = corpus_folder()
    report_speed("corpus", corpus, at_least=12)
    one, two = side_by_side(check(corpus), check(corpus, threads=2), rounds=30)
    report("tensile-logic, corpus: one thread", size_of(logic_files(corpus)) / 1e6 / one.seconds, "MB/s")
    report("tensile-logic, corpus: two threads beside one", one.seconds / two.seconds, "times", at_least=1.7)
    report("tensile-logic, corpus: memory on one thread", one.megabytes, "MB", at_most=100)
    report_fast_share("corpus", corpus)
    with tempfile.TemporaryDirectory() as scratch:
        crlf, mapping, tables = (Path(scratch, name) for name in ("crlf", "mapping", "tables"))
        copy_tree(corpus, crlf, b"\r\n")
        for copy in range(8):
            copy_tree(corpus / "converted-mapping", mapping / str(copy))
        for copy in range(4):
            write(tables / f"{copy}.yaml", large_file(solutions=100, rows=250_000))
        for what, folder in (("CRLF", crlf), ("mapping dialect", mapping), ("size tables", tables)):
            report_speed(what, folder)
            report_fast_share(what, folder)


if __name__ == "__main__":
    main()
