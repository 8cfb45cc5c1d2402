"""tensile-logic's whole check beside a bare libyaml event loop, on the corpus and on other kinds of file."""
import os
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import BUILD, Command, best, build_released, cost_of, in_turn, report, require_shared, side_by_side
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


def report_against_release(corpus: Path) -> None:
    released = [build_released(), *check(corpus)[1:]]
    before, now = in_turn(released, check(corpus), rounds=40)
    name = "tensile-logic, corpus: one thread beside 0.2.0, CPU time,"
    report(f"{name} best times", best(before).cpu_seconds / best(now).cpu_seconds, "times", at_least=1)
    report(f"{name} median round", statistics.median(a.cpu_seconds / b.cpu_seconds for a, b in zip(before, now)), "times", 1)


def report_fast_share(what: str, folder: Path) -> None:
    files = logic_files(folder)
    lines = subprocess.check_output([BUILD / "tests/tools/yaml_compare", "0", *files], text=True).splitlines()
    taken = sum(int(size) for size, is_taken, _ in map(str.split, lines) if is_taken == "1")
    report(f"tensile-logic, {what}: bytes on the fast path", 100 * taken / size_of(files), "%", at_least=99)


def twice_at_once(command: Command) -> Command:
    line = shlex.join(map(str, command))
    return ["sh", "-c", f"{line} & {line}; status=$?; wait; exit $status"]


def report_threads(corpus: Path) -> None:
    """Two separate checks share nothing, so they show what the machine's second core is worth."""
    two, one, separate = in_turn(check(corpus, threads=2), check(corpus), twice_at_once(check(corpus)), rounds=40)
    name = "tensile-logic, corpus:"
    report(f"{name} one thread", size_of(logic_files(corpus)) / 1e6 / best(one).seconds, "MB/s")
    report(f"{name} memory on one thread", best(one).megabytes, "MB", at_most=100)
    for what, costs, checks, goal in (("two threads", two, 1, 1.7), ("two processes", separate, 2, None)):
        # On a shared machine one core is at its fastest more often than both are, which skews best times.
        by_round = statistics.median(checks * a.seconds / b.seconds for a, b in zip(one, costs))
        report(f"{name} {what} beside one, median round", by_round, "times", goal)
        report(f"{name} {what} beside one, best times", checks * best(one).seconds / best(costs).seconds, "times")


def report_fix(corpus: Path, scratch: Path) -> None:
    """Each round mends a new copy that has reached the disk, as a checkout has."""
    checks, fixes = [], []
    for _ in range(5):
        copy = copy_tree(corpus, scratch / "to-mend")
        os.sync()
        checks.append(cost_of([BUILD / "kernelgate", "check", "tensile-logic", copy]))
        fixes.append(cost_of([BUILD / "kernelgate", "fix", "tensile-logic", copy], statuses=[0]))
    name = "tensile-logic, corpus: fix beside the check,"
    report(f"{name} CPU time", best(fixes).cpu_seconds / best(checks).cpu_seconds, "times")
    report(f"{name} on every core", best(fixes).seconds / best(checks).seconds, "times")


def main() -> None:
    require_shared()
    corpus = corpus_folder()
    report_speed("corpus", corpus, at_least=20)
    report_threads(corpus)
    report_fast_share("corpus", corpus)
    with tempfile.TemporaryDirectory() as scratch:
        report_fix(corpus, Path(scratch))
        crlf, mapping, tables = (Path(scratch, name) for name in ("crlf", "mapping", "tables"))
        copy_tree(corpus, crlf, b"\r\n")
        for copy in range(8):
            copy_tree(corpus / "converted-mapping", mapping / str(copy))
        for copy in range(4):
            write(tables / f"{copy}.yaml", large_file(solutions=100, rows=250_000 + copy))
        for what, folder in (("CRLF", crlf), ("mapping dialect", mapping), ("size tables", tables)):
            report_speed(what, folder, at_least=13)
            report_fast_share(what, folder)
    report_against_release(corpus)


if __name__ == "__main__":
    main()
