"""Draining, crashes and restarts. KG_KILL_ROUNDS sets how often the daemon is killed under load."""
import http.client
import itertools
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import tar_of, write_files
from support.daemon import API
from support.operating import LONG_RUN, assert_sound, eventually, hold_worker, metrics, run_daemon, spooled
from support.results import primbench
from support.solutions import logic

QUICK = tar_of({"a.yaml": logic("x")})


@pytest.fixture
def threads():
    with ThreadPoolExecutor(8) as pool:
        yield pool


def is_gone(pid):
    try:
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


def begin_upload(daemon, body):
    """A request that lacks its last byte."""
    connection = http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=60)
    connection.request("POST", f"{API}/runs", body[:-1], {"Authorization": f"Bearer {daemon.token}", "Content-Length": len(body)})
    return connection


def test_draining_ends_the_running_run_and_keeps_the_queued_ones(threads, start_daemon):
    daemon = start_daemon("--workers", 1)
    running = threads.submit(daemon.submit, LONG_RUN, gate="error", expect=422)
    worker = hold_worker(daemon)
    waiting = [threads.submit(daemon.request, "POST", f"{API}/runs", QUICK, gate=gate) for gate in (None, "error")]
    eventually(lambda: len(daemon.items("/runs")) == 3)
    daemon.process.terminate()
    eventually(lambda: daemon.request("GET", "/healthz").status == 503)
    assert daemon.get("/runs/1")["status"] == "running"
    refused = daemon.request("POST", f"{API}/runs", QUICK)
    assert (refused.status, refused.headers["Retry-After"]) == (503, "5") and "stopping" in refused.json["detail"]

    os.kill(worker, signal.SIGCONT)
    plain, gated = (reply.result() for reply in waiting)
    assert running.result()["status"] == "failed"
    assert (plain.status, plain.json["status"], gated.status) == (202, "queued", 503)
    assert daemon.process.wait(60) == 0
    daemon.start()
    for reply in plain, gated:
        assert daemon.request("GET", reply.headers["Location"], wait=60).json["status"] == "failed"
    assert len(daemon.items("/runs")) == 3
    eventually(lambda: not spooled(daemon))


def test_an_upload_that_is_under_way_at_sigterm_is_kept(daemon):
    upload = begin_upload(daemon, QUICK)
    eventually(lambda: spooled(daemon))
    daemon.process.terminate()
    eventually(lambda: " draining: " in daemon.log)
    upload.send(QUICK[-1:])
    assert upload.getresponse().status in (201, 202)
    assert daemon.process.wait(60) == 0
    daemon.start()
    assert daemon.get("/runs/1", wait=60)["status"] == "failed"


def test_ctrl_c_cuts_draining_short_and_loses_nothing(start_daemon):
    daemon = start_daemon(launcher=["env", "--default-signal=INT"])
    daemon.submit(LONG_RUN, wait=0)
    hold_worker(daemon)
    daemon.process.send_signal(signal.SIGINT)
    eventually(lambda: " draining: " in daemon.log)
    daemon.process.send_signal(signal.SIGINT)
    assert daemon.process.wait(60) == -signal.SIGINT
    daemon.start()
    assert daemon.get("/runs/1", wait=60)["status"] == "failed"


def test_a_crash_leaves_no_worker_and_no_file_and_its_runs_are_checked_again(start_daemon):
    daemon = start_daemon("--workers", 1)
    daemon.submit(LONG_RUN, wait=0)
    worker = hold_worker(daemon)
    daemon.submit(QUICK, wait=0, expect=202)
    upload = begin_upload(daemon, QUICK)
    eventually(lambda: len(spooled(daemon)) == 3)
    write_files(daemon.data_dir / "spool", {"mail/inbox": "not the daemon's"})
    daemon.kill()
    upload.close()
    eventually(lambda: is_gone(worker))
    daemon.start()
    assert [daemon.get(f"/runs/{number}", wait=60)["status"] for number in (1, 2)] == ["failed", "failed"]
    eventually(lambda: spooled(daemon) == ["mail"] and metrics(daemon)["kernelgate_spool_bytes"] == 0)
    assert len(daemon.items("/runs")) == 2 and "resuming 2 unfinished runs" in daemon.log


def test_an_upload_that_is_given_up_leaves_nothing(daemon):
    upload = begin_upload(daemon, QUICK)
    eventually(lambda: metrics(daemon)["kernelgate_spool_bytes"] > 0)
    upload.close()
    eventually(lambda: not spooled(daemon) and metrics(daemon)["kernelgate_spool_bytes"] == 0)
    assert daemon.items("/runs") == []


def test_a_run_during_which_the_daemon_keeps_dying_ends_as_an_error(start_daemon):
    daemon = start_daemon("--workers", 1)
    daemon.submit(LONG_RUN, wait=0)
    for attempt in range(5):
        hold_worker(daemon)
        if attempt == 0:
            daemon.submit(QUICK, wait=0)
        daemon.kill()
        daemon.start()
    run = daemon.get("/runs/1", wait=60)
    assert (run["status"], run["gate"]) == ("error", "failed") and "stopped 5 times" in run["error"]
    assert daemon.get("/runs/2", wait=60)["status"] == "failed"
    eventually(lambda: not spooled(daemon))


def test_a_second_daemon_on_one_folder_is_refused_and_disturbs_nothing(daemon, tmp_path):
    upload = begin_upload(daemon, QUICK)
    eventually(lambda: spooled(daemon))
    (tmp_path / "link").symlink_to(daemon.data_dir)
    second = run_daemon("--listen", "127.0.0.1:0", "--data-dir", tmp_path / "link")
    assert second.returncode == 1 and "another kernelgated" in second.stderr
    upload.send(QUICK[-1:])
    assert upload.getresponse().status == 201 and daemon.get("/runs/1")["status"] == "failed"


def upload_until_killed(daemon, names, query):
    """Gives {name: run} of the runs that were acknowledged. A run's commit and its one finding bear its name."""
    acknowledged = {}
    while True:
        name = f"n{next(names)}"
        files = {"copy.json": primbench({name: 9.0})} if "testbed" in query else {"a.yaml": logic(name)}
        try:
            reply = daemon.request("POST", f"{API}/runs", tar_of(files), commit=name, **query)
        except (OSError, http.client.HTTPException):
            return acknowledged
        if reply.status != 503:
            assert reply.status in (201, 202, 422), reply.text
            acknowledged[name] = reply.json
        if reply.status in (202, 503):
            time.sleep(0.05)


def test_kill_9_under_concurrent_uploads_loses_no_acknowledged_run(threads, start_daemon):
    daemon = start_daemon("--max-queue", 16, validate=False)
    chance, names, acknowledged = random.Random(8), itertools.count(), {}
    for _ in range(int(os.environ.get("KG_KILL_ROUNDS", 10))):
        clients = [threads.submit(upload_until_killed, daemon, names, query)
                   for query in ({}, {"wait": 0}, {"gate": "error"}, {"testbed": "gpu"}, {"testbed": "gpu", "wait": 0})]
        try:
            eventually(lambda: any(name.startswith("kernelgate_run_duration_seconds_count") for name in metrics(daemon)))
            time.sleep(chance.uniform(0, 0.3))
        finally:
            daemon.kill()
        for client in clients:
            acknowledged |= client.result()
        daemon.start()
        assert_sound(daemon.data_dir / "kernelgate.db")

    runs = {item["commit"]: daemon.get(f"/runs/{item['id']}", wait=60) for item in daemon.items("/runs")}
    assert {run["status"] for run in acknowledged.values()} > {"failed"}
    for name, answer in acknowledged.items():
        assert runs[name] == answer if answer["finished"] else runs[name]["id"] == answer["id"]
    for name, run in runs.items():
        assert run["findings"] and all(name in finding["subject"] for finding in run["findings"]), run
    measured = {series["specialization"]: series["points"] for series in daemon.items("/series")}
    assert measured == {name: 1 for name, run in runs.items() if run["testbed"]}
    eventually(lambda: not spooled(daemon))
    print(f"{len(acknowledged)} runs acknowledged, {len(runs)} stored, {daemon.log.count('resuming')} starts resumed runs")
