"""Usage: load.py [--seconds 120] [--clients 200] [--upload-gigabytes 4]

One daemon on loopback: many clients at once, reads while every worker is busy, and one large upload."""
import argparse
import collections
import contextlib
import http.client
import json
import os
import random
import re
import statistics
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import report
from support import tar_of
from support.daemon import API, Daemon, Reply
from support.operating import LONG_RUN, assert_sound, eventually, fill, metrics, spooled
from support.results import primbench
from support.solutions import logic

WORKERS = 2
BODIES = [tar_of({"a.yaml": logic(*names)}) for names in ("", "x", "xy", "abcdefghij")] + [
    tar_of({"copy.json": primbench({f"s{number}": 0.1 * number for number in range(20)})}), b"no archive"]

# Weight, method, address, and the statuses that the manual allows for it.
REQUESTS = [
    (6, "POST", API + "/runs?project=load&branch=b{small}", {201, 202, 503}),
    (3, "POST", API + "/runs?project=load&wait=0", {201, 202, 503}),
    (3, "POST", API + "/runs?project=load&branch=pr/{small}&base=main&gate=new", {201, 422, 503}),
    (1, "POST", API + "/runs?colour=red", {400}),
    (15, "GET", API + "/runs?limit=20", {200}),
    (15, "GET", API + "/runs/{id}", {200, 404}),
    (5, "GET", API + "/runs/{id}?format=sarif&wait=1", {200, 404}),
    (8, "GET", API + "/runs/{id}/findings", {200, 404, 409}),
    (8, "GET", API + "/violations?project=load&limit=20", {200}),
    (5, "GET", API + "/series?limit=20", {200}),
    (5, "GET", API + "/series/1/points", {200}),
    (3, "GET", API + "/trends?project=sample", {200}),
    (3, "GET", "/healthz", {200}),
    (1, "GET", "/metrics", {200}),
    (1, "PATCH", API + "/runs/{small}", {200, 404}),
]


def status_of(daemon: Daemon, field: str) -> int:
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1])


def megabytes(daemon: Daemon, field: str = "VmRSS") -> float:
    return status_of(daemon, field) * 1024 / 1e6


def descriptors(daemon: Daemon) -> int:
    return len(os.listdir(f"/proc/{daemon.process.pid}/fd"))


def settle(daemon: Daemon, threads: int) -> None:
    eventually(lambda: not spooled(daemon) and status_of(daemon, "Threads") <= threads, seconds=300)
    time.sleep(3)


def client(daemon: Daemon, seed: int, deadline: float) -> collections.Counter:
    """Counts the replies by status. One in fifty is also held against the OpenAPI description."""
    chance, replies, newest = random.Random(seed), collections.Counter(), 1
    connection = http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=300)
    while time.monotonic() < deadline:
        [(_, method, address, allowed)] = chance.choices(REQUESTS, [row[0] for row in REQUESTS])
        address = address.format(id=chance.randint(1, newest + 5), small=chance.randint(1, 4))
        body = {"POST": chance.choice(BODIES), "PATCH": json.dumps({"excluded": chance.random() < 0.5})}.get(method)
        try:
            connection.request(method, address, body, {"Authorization": f"Bearer {daemon.token}"})
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
            assert reply.status in allowed and (reply.status != 503 or reply.headers["Retry-After"]), reply.text
            if chance.random() < 0.02:
                daemon.hold_against_description(method, address.split("?")[0], reply, "sarif" if "sarif" in address else "json")
        except Exception as fault:
            print(f"{method} {address}: {fault!r:.300}", file=sys.stderr)
            replies["undocumented"] += 1
            connection.close()
            continue
        replies[reply.status] += 1
        newest = reply.json["id"] if reply.status in (201, 202) else newest
        if chance.random() < 0.1:
            connection.close()
    connection.close()
    return replies


def crowd(daemon: Daemon, clients: int, seconds: float) -> collections.Counter:
    deadline = time.monotonic() + seconds
    with ThreadPoolExecutor(clients) as threads:
        return sum(threads.map(lambda seed: client(daemon, seed, deadline), range(clients)), collections.Counter())


def measure_crowd(daemon: Daemon, clients: int, seconds: float) -> bool:
    threads, open_before, cold = status_of(daemon, "Threads"), descriptors(daemon), megabytes(daemon)
    warming = crowd(daemon, clients, seconds / 8)
    settle(daemon, threads)
    warm = megabytes(daemon)
    replies = crowd(daemon, clients, seconds)
    settle(daemon, threads)
    faults = (warming + replies)["undocumented"]
    print(f"{clients} clients for {seconds:g} s: " + ", ".join(f"{count} x {status}" for status, count in replies.most_common()))
    report("replies that the manual does not allow, or none", faults, "", at_most=0)
    report("descriptors after, less those before", descriptors(daemon) - open_before, "", at_most=0)
    report("bytes left in the spool", metrics(daemon)["kernelgate_spool_bytes"], "", at_most=0)
    report("memory before any load", cold, "MB")
    report("memory after a warm-up an eighth as long", warm, "MB")
    report("memory at its peak", megabytes(daemon, "VmHWM"), "MB")
    report("memory after / after the warm-up", megabytes(daemon) / warm, "x", at_most=1.2)
    assert_sound(daemon.data_dir / "kernelgate.db")
    return faults == 0


def read_seconds(daemon: Daemon) -> float:
    def once() -> float:
        start = time.perf_counter()
        daemon.get("/runs", limit=20)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(101))


def measure_busy_workers(daemon: Daemon) -> None:
    idle = read_seconds(daemon)
    runs = [daemon.submit(LONG_RUN, wait=0)["id"] for _ in range(10 * WORKERS)]
    busy = read_seconds(daemon)
    assert metrics(daemon)["kernelgate_runs_queued"] > 0, "the workers were not busy throughout"
    report("a read while every worker is busy", busy * 1000, "ms")
    report("the same / on an idle daemon", busy / idle, "x")
    for run in runs:
        daemon.api("DELETE", f"/runs/{run}")


def large_tar(gigabytes: float) -> Iterator[bytes]:
    """Its one finding comes last, so the verdict shows that all of it was read."""
    padding, megabyte = tarfile.TarInfo("padding.bin"), random.Random(0).randbytes(1 << 20)
    count = int(gigabytes * 1e9 / len(megabyte)) + 1
    padding.size = count * len(megabyte)
    yield padding.tobuf()
    yield from [megabyte] * count
    yield tar_of({"a.yaml": logic("x")}, "w")


def measure_upload(daemon: Daemon, gigabytes: float) -> None:
    run = daemon.api("POST", "/runs", large_tar(gigabytes), wait=0)
    run = eventually(lambda: (now := daemon.get(f"/runs/{run['id']}", wait=30))["finished"] and now, seconds=900)
    assert run["status"] == "failed", run
    report(f"peak memory of a new daemon that takes a {gigabytes:g} GB upload", megabytes(daemon, "VmHWM"), "MB", at_most=64)


@contextlib.contextmanager
def new_daemon() -> Iterator[Daemon]:
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(Path(folder, "data"), "--workers", WORKERS, validate=False)
        try:
            yield daemon
        finally:
            daemon.stop()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--clients", type=int, default=200)
    parser.add_argument("--upload-gigabytes", type=float, default=4)
    given = parser.parse_args()
    with new_daemon() as daemon:
        fill(daemon, "sample")
        daemon.describe()
        sound = measure_crowd(daemon, given.clients, given.seconds)
        measure_busy_workers(daemon)
    with new_daemon() as daemon:
        measure_upload(daemon, given.upload_gigabytes)
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
