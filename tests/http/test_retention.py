"""--keep-days. What it spares of violation history is in test_history.py."""
import os

from support.history import day
from support.operating import answers, assert_sound, eventually, fill, sql
from support.solutions import logic


def restart_keeping(daemon, days):
    daemon.stop()
    daemon.flags += ["--keep-days", str(days)]
    daemon.start()


def ids(daemon, **query):
    return sorted(run["id"] for run in daemon.items("/runs", **query))


def test_measurements_and_alerts_outlive_their_runs(daemon):
    fill(daemon, "p")
    lists = ["series", "trends", "alerts"]
    before, newest = answers(daemon, "p", lists), ids(daemon)[-1]
    restart_keeping(daemon, 30)
    eventually(lambda: ids(daemon, checker="benchmark-noise") == [newest])
    assert answers(daemon, "p", lists) == before


def test_space_goes_back_to_the_file_system_while_the_daemon_serves(start_daemon):
    daemon = start_daemon(validate=False)
    names = [os.urandom(40).hex() for _ in range(1000)]
    for number in range(12):
        last = daemon.submit({"a.yaml": logic(*names, padding=number)}, time=day(number))

    def size():
        return sum(file.stat().st_size for file in daemon.data_dir.glob("kernelgate.db*"))

    daemon.stop()
    before = size()
    restart_keeping(daemon, 30)
    eventually(lambda: "removed 11 old runs" in daemon.log and size() < before / 2)
    assert daemon.get(f"/runs/{last['id']}") == last
    assert_sound(daemon.data_dir / "kernelgate.db")


def test_more_runs_than_one_batch_are_removed_and_only_with_the_flag(daemon):
    daemon.submit({"README": ""}, time=day(0))
    recent = daemon.submit({"README": ""})["id"]
    daemon.stop()
    columns = "project, branch, suite, gate_on, checker, target, time, created, status, finished, job"
    sql(daemon.data_dir / "kernelgate.db", "WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 700)"
        f" INSERT INTO run ({columns}) SELECT {columns} FROM run, n WHERE id = 1")
    daemon.start()
    restart_keeping(daemon, 1)
    eventually(lambda: "removed 701 old runs" in daemon.log)
    assert ids(daemon) == [recent]


def test_an_old_pull_request_goes_whole_but_no_branch_that_is_a_base_or_in_use(daemon):
    def push(branch, *broken, **query):
        return daemon.submit({"a.yaml": logic("shared", *broken)}, branch=branch, **{"time": day(0)} | query)

    kept = [push("main"), push("alone", "a"), push("release", "r", base="main")]
    for number in range(2):
        push("pr/1", f"p{number}", base="main", time=day(number))
    push("pr/2", "q", base="release")
    kept += [push("pr/3", "s", base="main"), push("pr/3", "t", time=None)]
    restart_keeping(daemon, 30)
    eventually(lambda: "removed 2 old pull-request scopes" in daemon.log)
    assert ids(daemon) == [run["id"] for run in kept] and [daemon.get(f"/runs/{run['id']}") for run in kept] == kept
    assert {item["subject"] for item in daemon.items("/violations")} == {"shared", "a", "r", "s", "t"}
    database = daemon.data_dir / "kernelgate.db"
    assert sql(database, "SELECT * FROM finding WHERE subject IN ('p0', 'p1', 'q')") == []
    assert_sound(database)
    assert push("pr/1", "p1", base="main", time=None)["counts"]["new"] == 1
