"""What history stores and holds up. The sizes and times themselves are in tests/bench/history.py."""
import os
import signal

from support.history import day
from support.operating import LONG_RUN, assert_sound, eventually, hold_worker, sql
from support.results import primbench
from support.solutions import logic

OLD = [f"old{number}" for number in range(50)]


def rows(daemon, *tables):
    return [sql(daemon.data_dir / "kernelgate.db", f"SELECT count(*) FROM {table}")[0][0] for table in tables]


def test_a_pull_request_holds_only_its_difference(daemon):
    def push(*more):
        return daemon.submit({"a.yaml": logic(*OLD, *more)}, branch="pr/1", base="main")

    daemon.submit({"a.yaml": logic(*OLD)})
    assert len(push()["findings"]) == 50
    assert rows(daemon, "finding", "violation") == [50, 50] and daemon.items("/projects")[0]["open_violations"] == 50
    run = push("mine")
    assert [item["subject"] for item in daemon.items("/violations", branch="pr/1")] == ["mine"]
    inherited = daemon.request("GET", f"{run['url']}/violation", fingerprint=run["findings"][0]["fingerprint"])
    assert daemon.get(inherited.headers["Location"])["branch"] == "main"
    push()
    assert [item["state"] for item in daemon.items("/violations", branch="pr/1")] == ["fixed"]


def test_a_new_branch_shares_the_rows_of_another(daemon):
    for branch in "main", "tag/v1":
        daemon.submit({"a.yaml": logic(*OLD)}, branch=branch)
    assert rows(daemon, "finding") == [50]


def test_excluding_and_including_keeps_a_violations_id(daemon):
    daemon.submit({"a.yaml": logic()})
    run = daemon.submit({"a.yaml": logic("x")})
    [before] = daemon.items("/violations")
    daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": True})
    assert daemon.items("/violations") == [] and daemon.get(f"/violations/{before['id']}", expect=404)
    daemon.api("PATCH", f"/runs/{run['id']}", {"excluded": False})
    assert daemon.items("/violations") == [before]


def test_an_old_pull_request_takes_its_series_along(daemon):
    for branch, base in ("main", None), ("pr/1", "main"):
        daemon.submit({"copy.json": primbench({"a": 0.1, "b": 5})}, branch=branch, base=base, time=day(0))
    daemon.stop()
    daemon.flags += ["--keep-days", "30"]
    daemon.start()
    eventually(lambda: "removed 1 old pull-request scope" in daemon.log)
    assert {item["branch"] for item in daemon.items("/series")} == {"main"} and rows(daemon, "benchmark") == [1]
    assert_sound(daemon.data_dir / "kernelgate.db")


def test_projects_take_turns_in_the_queue(start_daemon):
    daemon = start_daemon("--workers=1")
    daemon.submit(LONG_RUN, project="busy", wait=0)
    worker = hold_worker(daemon)
    queued = [daemon.submit({"a.yaml": logic()}, project="busy", wait=0)["id"] for _ in range(5)]
    small = daemon.submit({"a.yaml": logic()}, project="other", wait=0)["id"]
    os.kill(worker, signal.SIGKILL)
    daemon.get(f"/runs/{queued[-1]}", wait=60)
    ended = sorted([*queued, small], key=lambda run: daemon.log.index(f"run {run}: "))
    assert ended == [small, *queued]
