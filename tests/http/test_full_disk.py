"""A real file system that fills up: a small tmpfs in a user and mount namespace of the test's own."""
import contextlib
import os
import random
import resource
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import tar_of
from support.daemon import API, Daemon
from support.operating import LONG_RUN, eventually, hold_worker, metrics, run_daemon, spooled
from support.solutions import logic

MEGABYTES = 24
BROKEN = tar_of({"a.yaml": logic("x")})


class Disk:
    """`folder` is the same folder of the tmpfs to the test, through a link, as to programs that `launcher` starts."""

    def __init__(self, mount_point, holder):
        self.top = Path(f"/proc/{holder}/root{mount_point}")
        self.launcher = ["nsenter", "--target", str(holder), "--user", "--mount", "--preserve-credentials"]
        self.folder = mount_point / "data"
        (self.top / "data").mkdir()
        self.folder.symlink_to(self.top / "data")

    def fill(self):
        with open(self.top / "filler", "ab", buffering=0) as filler, contextlib.suppress(OSError):
            while True:
                filler.write(bytes(1 << 16))
        assert os.statvfs(self.top).f_bavail == 0

    def clear(self):
        (self.top / "filler").unlink()


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "disk").mkdir()
    script = f'mount -t tmpfs -o size={MEGABYTES}m tmpfs "$0" && echo mounted && read -r _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path / "disk"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as holder:
        if (line := holder.stdout.readline()) != "mounted\n":
            pytest.skip(f"no user namespace here: {line}")
        yield Disk(tmp_path / "disk", holder.pid)


@contextlib.contextmanager
def serving(data_dir, disk):
    daemon = Daemon(data_dir, "--workers", 1, launcher=disk.launcher)
    try:
        yield daemon
    finally:
        daemon.stop()


@pytest.fixture
def all_on_disk(disk):
    with serving(disk.folder, disk) as daemon:
        yield daemon


@pytest.fixture
def database_on_disk(disk, tmp_path):
    (tmp_path / "spool").mkdir()
    (disk.folder / "spool").symlink_to(tmp_path / "spool")
    with serving(disk.folder, disk) as daemon:
        yield daemon


def waive(daemon):
    waiver = {"project": "default", "fingerprint": os.urandom(32).hex(), "reason": "known " * 100}
    return daemon.request("POST", f"{API}/waivers", waiver)


def assert_refused(reply):
    assert (reply.status, reply.headers["Retry-After"]) == (507, "5") and "disk is full" in reply.json["detail"]


def use_up_the_database(daemon):
    """Its files have some room inside them. Gives the number of waivers that fitted."""
    statuses = []
    while statuses[-3:] != [507] * 3:
        statuses.append(waive(daemon).status)
        assert statuses[-1] in (201, 507) and len(statuses) < 1000
    return statuses.count(201)


def assert_only_writes_fail_until(daemon, first, make_room):
    waivers = use_up_the_database(daemon)
    assert_refused(waive(daemon))
    assert_refused(daemon.request("POST", f"{API}/runs", BROKEN, gate="error"))
    with ThreadPoolExecutor(16) as readers:
        assert list(readers.map(daemon.get, ["/runs/1"] * 32)) == [first] * 32
    assert (len(daemon.items("/runs")), len(daemon.items("/waivers")), spooled(daemon)) == (1, waivers, [])
    assert daemon.request("GET", "/healthz").status == 200
    make_room()
    second = daemon.submit(BROKEN)
    assert (second["status"], second["baseline"], waive(daemon).status) == ("failed", 1, 201)
    command = [*daemon.launcher, "sqlite3", daemon.data_dir / "kernelgate.db", "PRAGMA integrity_check"]
    assert subprocess.check_output(command) == b"ok\n"


@pytest.mark.parametrize("layout", ["all_on_disk", "database_on_disk"])
def test_writes_are_refused_reads_go_on_and_writes_resume(disk, request, layout):
    daemon = request.getfixturevalue(layout)
    first = daemon.submit(BROKEN)
    eventually(lambda: not spooled(daemon))
    disk.fill()
    assert metrics(daemon)["kernelgate_database_disk_free_bytes"] == 0
    assert_only_writes_fail_until(daemon, first, disk.clear)


def test_a_limit_on_file_size_counts_as_a_full_disk(daemon):
    def limit(size):
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    first = daemon.submit(BROKEN)
    limit(0)
    assert_only_writes_fail_until(daemon, first, lambda: limit(resource.RLIM_INFINITY))


def test_an_upload_larger_than_the_room_is_refused_and_leaves_the_room(all_on_disk):
    daemon, megabyte = all_on_disk, bytes(1 << 20)
    for body in megabyte * MEGABYTES, iter([megabyte] * MEGABYTES):
        assert_refused(daemon.request("POST", f"{API}/runs", body, filename="a.yaml"))
    assert spooled(daemon) == [] and daemon.submit(BROKEN)["id"] == 1


def test_a_run_with_no_room_to_unpack_is_an_error_and_fixes_nothing(all_on_disk):
    daemon = all_on_disk
    daemon.submit(BROKEN)
    run = daemon.submit({"a.yaml": logic(), "b.txt": bytes(MEGABYTES << 20), "c.yaml": logic("y")}, gate="error", expect=422)
    assert run["status"] == "error" and "No space left" in run["error"]
    assert [item["state"] for item in daemon.items("/violations")] == ["open"]
    assert daemon.submit({"a.yaml": logic()})["status"] == "passed"


def test_queued_uploads_never_take_the_room_that_their_verdicts_need(all_on_disk):
    daemon = all_on_disk
    daemon.submit(LONG_RUN, wait=0)
    worker = hold_worker(daemon)
    for size in 1 << 22, 1 << 19, 1 << 16, 1 << 12:
        while daemon.request("POST", f"{API}/runs", random.Random(0).randbytes(size), wait=0).status == 202:
            pass
    os.kill(worker, signal.SIGKILL)
    eventually(lambda: not spooled(daemon))
    assert daemon.submit(BROKEN)["status"] == "failed"


def test_a_verdict_waits_for_room_and_its_client_is_told(disk, database_on_disk):
    daemon = database_on_disk
    with ThreadPoolExecutor() as threads:
        gated = threads.submit(daemon.request, "POST", f"{API}/runs", LONG_RUN, gate="error")
        worker = hold_worker(daemon)
        disk.fill()
        use_up_the_database(daemon)
        os.kill(worker, signal.SIGCONT)
        assert_refused(gated.result())
    assert daemon.get("/runs/1")["status"] == "running" and metrics(daemon)["kernelgate_stalled"] == 1
    disk.clear()
    run = eventually(lambda: (run := daemon.get("/runs/1"))["finished"] and run)
    assert (run["status"], run["counts"]["new"]) == ("failed", len(run["findings"]))
    assert daemon.log.count("run 1: storing it") == 1


def test_a_daemon_that_was_killed_starts_on_a_full_disk(disk, database_on_disk):
    daemon = database_on_disk
    first = daemon.submit(BROKEN)
    daemon.submit(LONG_RUN, wait=0)
    hold_worker(daemon)
    disk.fill()
    use_up_the_database(daemon)
    daemon.kill()
    daemon.start()
    assert daemon.get("/runs/1") == first and not daemon.get("/runs/2")["finished"]
    disk.clear()
    eventually(lambda: daemon.get("/runs/2")["status"] == "failed")


def test_a_backup_with_no_room_keeps_the_one_before(disk, daemon):
    file = disk.folder / "backup.db"
    assert run_daemon("backup", "--data-dir", daemon.data_dir, file, launcher=disk.launcher).returncode == 0
    before = file.read_bytes()
    daemon.submit(BROKEN)
    disk.fill()
    done = run_daemon("backup", "--data-dir", daemon.data_dir, file, launcher=disk.launcher)
    assert done.returncode == 1 and "disk is full" in done.stderr
    assert list(disk.folder.iterdir()) == [file] and file.read_bytes() == before
