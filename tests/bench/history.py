"""What history costs in space and in waiting, with 76,000 old findings, 365 runs and 1,000 pull requests.
KG_HISTORY_SCALE divides those two numbers of runs, for a quick look."""
import os
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from measure import report, seconds, serving
from support import tar_of, zstd
from support.daemon import API, Daemon
from support.operating import eventually, sql
from support.solutions import logic

FILES, FINDINGS_EACH = 760, 100
SCALE = int(os.environ.get("KG_HISTORY_SCALE", 1))
RUNS, PULL_REQUESTS, QUEUED = 365 // SCALE, 1000 // SCALE, 20
DAY = 86400
SMALL = tar_of({"a.yaml": logic("x")})


@cache
def logic_file(edited: bool) -> str:
    names = [f"Cijk_Ailk_Bljk_HHS_BH_MT{number}x128x32" for number in range(FINDINGS_EACH - 1)]
    return logic("added" if edited else "fixed", *names, padding=edited)


def tree(day: int) -> bytes:
    """Each day one more file has its lines shifted, one fault fixed and another added."""
    files = {f"{number}.yaml": logic_file(number < day) + "#" * number for number in range(FILES)}  # None is a copy.
    return zstd(tar_of(files, "w"))


def store(daemon: Daemon, body: bytes, **query: object) -> int:
    """Waits for the run without reading its findings back, which would take longer than storing them."""
    run = int(daemon.submit(body, checker="tensile-logic", wait=0, **query)["id"])
    while daemon.request("GET", f"{API}/runs/{run}/findings", limit=1).status == 409:
        time.sleep(0.01)
    return run


def size_of(database: Path) -> int:
    [[pages]], [[unused]], [[size]] = (sql(database, f"PRAGMA {name}") for name in ("page_count", "freelist_count", "page_size"))
    return int((pages - unused) * size)


def longest_wait(daemon: Daemon, work: Callable[[], object]) -> float:
    """The longest that another project's small run takes while the work goes on."""
    thread = threading.Thread(target=work)
    thread.start()
    waits = [seconds(daemon.submit, SMALL, project="small")]
    while thread.is_alive():
        waits.append(seconds(daemon.submit, SMALL, project="small"))
    return max(waits)


def exclude(daemon: Daemon, run: int, excluded: bool = True) -> None:
    daemon.api("PATCH", f"/runs/{run}", {"excluded": excluded})


def corrections(daemon: Daemon, runs: list[int], one_run: float) -> None:
    report("excluding the newest run, over storing one", seconds(exclude, daemon, runs[-1]) / one_run, "times", at_most=2)
    exclude(daemon, runs[-1], False)
    for name, run in ("newest", runs[-1]), ("middle", runs[len(runs) // 2]), ("oldest", runs[0]):
        wait = longest_wait(daemon, lambda: exclude(daemon, run))
        report(f"a small run's wait while the {name} run is excluded", wait / one_run, "runs", at_most=1.5)
        exclude(daemon, run, False)

        def toggle() -> None:
            exclude(daemon, run)
            exclude(daemon, run, False)
        report(f"a small run's wait while the {name} run is excluded and included", longest_wait(daemon, toggle) / one_run,
               "runs", at_most=1.5)
    for name, run in ("middle", runs[len(runs) // 2]), ("oldest", runs[0]):
        wait = longest_wait(daemon, lambda: daemon.api("DELETE", f"/runs/{run}"))
        report(f"a small run's wait while the {name} run is deleted", wait / one_run, "runs", at_most=1.5)


def behind_a_queue(daemon: Daemon, body: bytes) -> float:
    queued = [daemon.submit(body, branch="pr/0", base="main", wait=0)["id"] for _ in range(QUEUED)]
    assert daemon.get(f"/runs/{queued[-2]}")["status"] == "queued"
    wait = seconds(daemon.submit, SMALL, project="small")
    daemon.request("GET", f"{API}/runs/{queued[-1]}", wait=600)
    return wait


def main() -> None:
    start = int(time.time()) - (RUNS + 60) * DAY
    with tempfile.TemporaryDirectory() as top:
        database = Path(top, "data", "kernelgate.db")
        with serving(database.parent) as daemon:
            runs, times = [], []
            for day in range(RUNS):
                body = tree(day)
                times.append(seconds(lambda: runs.append(store(daemon, body, commit=f"c{day}", time=start + day * DAY))))
            one_run, before = statistics.median(times[-20:]), size_of(database)
            assert daemon.items("/projects")[0]["open_violations"] == FILES * FINDINGS_EACH
            report("checking and storing one large run", one_run, "s")
            report("the last runs over the first", one_run / statistics.median(times[1:21]), "times", at_most=1.5)
            for number in range(PULL_REQUESTS):
                daemon.submit(body, checker="tensile-logic", branch=f"pr/{number}", base="main", time=start + RUNS * DAY, wait=0)
                eventually(lambda: len(daemon.items("/runs", status="queued")) < 4)
            eventually(lambda: not daemon.items("/runs", status="queued") + daemon.items("/runs", status="running"))
            report("added by an unchanged pull request", (size_of(database) - before) / PULL_REQUESTS / 1e3, "kB", at_most=10)
            corrections(daemon, runs, one_run)
            report(f"a small run's wait behind {QUEUED} large ones", behind_a_queue(daemon, body) / one_run, "runs", at_most=1.5)
        with serving(database.parent, "--keep-days=30") as daemon:
            def retention() -> None:
                eventually(lambda: "pull-request scope" in daemon.log and not sql(database, "SELECT 1 FROM dropped_list"), 600)
            report("a small run's wait during retention", longest_wait(daemon, retention) / one_run, "runs", at_most=1.5)


if __name__ == "__main__":
    main()
