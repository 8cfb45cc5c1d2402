"""Every limit: just inside it all is well, and past it the refusal names it and leaves nothing behind."""
import contextlib
import gzip
import http.client
import io
import json
import os
import select
import socket
import tarfile
import zipfile

import pytest
from support import SAMPLES, SANITIZED, TOP, tar_of, zstd
from support.daemon import API, kernelgated
from support.operating import eventually, hold_worker, spooled
from support.solutions import SLOW, logic

GOOD = {"a.yaml": logic()}
BODY = tar_of(GOOD, "w")


def assert_recovers(daemon):
    eventually(lambda: not spooled(daemon))
    assert daemon.submit(GOOD)["status"] == "passed"


def occupy_worker(daemon, **query):
    run = daemon.submit(SLOW, wait=0, **query)
    hold_worker(daemon)
    return run


def connect(daemon, sending=b""):
    link = socket.create_connection(("127.0.0.1", daemon.port), timeout=60)
    link.sendall(sending)
    return link


def head(daemon, line, *headers):
    lines = [f"{line} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {daemon.token}", *headers]
    return "\r\n".join([*lines, "", ""]).encode()


def reply_on(link):
    """(status, JSON), or None if the connection was dropped."""
    with contextlib.closing(link), contextlib.suppress(ConnectionError):
        response = http.client.HTTPResponse(link)
        response.begin()
        return response.status, json.load(response)


def readable(links, seconds=0):
    return select.select(links, [], [], seconds)[0]


def test_the_help_gives_each_limits_default_and_the_manual_what_happens_past_it():
    flags = [entry for entry in kernelgated("--help").stdout.split("\n  --") if entry.startswith("max-")]
    manual = (TOP / "docs/security.md").read_text().split("## Limits")[1]
    assert len(flags) == 9 and all("Default:" in entry and f"`--{entry.split()[0]}`" in manual for entry in flags)


@pytest.mark.parametrize("flag", ["--max-upload-bytes=0", "--max-upload-bytes=1.5G", "--max-run-memory=9999999999T",
                                  "--max-queue=-1"])
def test_a_bad_limit_is_refused_at_start(tmp_path, flag):
    done = kernelgated(flag, "--listen=127.0.0.1:0", "--data-dir", tmp_path)
    assert done.returncode == 2 and flag.split("=")[0] in done.stderr


def test_max_upload_bytes(start_daemon):
    daemon = start_daemon("--max-upload-bytes", "10KiB")
    assert len(BODY) == 10240 and daemon.submit(BODY)["status"] == "passed"
    for body in BODY + b"\0", iter([BODY, b"\0"]), bytes(20 << 20):  # an iterator is sent in chunks
        assert "--max-upload-bytes" in daemon.api("POST", "/runs", body, expect=413)["detail"]
    for headers in ["Content-Length: 99999", "Expect: 100-continue"], [f"Content-Length: {1 << 40}"]:
        assert reply_on(connect(daemon, head(daemon, f"POST {API}/runs", *headers)))[0] == 413
    assert len(daemon.items("/runs")) == 1
    assert_recovers(daemon)


def test_max_spool_bytes(start_daemon):
    daemon = start_daemon("--max-spool-bytes", len(BODY) + 1000)
    unfinished = connect(daemon, head(daemon, f"POST {API}/runs", f"Content-Length: {len(BODY)}") + BODY[:5000])
    eventually(lambda: [part for part in daemon.data_dir.glob("spool/*/part-0") if part.stat().st_size == 5000])
    for body in BODY, iter([BODY]):
        reply = daemon.request("POST", f"{API}/runs", body)
        assert reply.status == 503 and int(reply.headers["Retry-After"]) > 0 and "--max-spool-bytes" in reply.text
    unfinished.close()
    eventually(lambda: daemon.request("POST", f"{API}/runs", BODY).status == 201)
    assert_recovers(daemon)


def test_max_queue(start_daemon):
    daemon = start_daemon("--max-queue", 2, "--workers", 1)
    running = occupy_worker(daemon)
    queued = daemon.submit(BODY, wait=0, headers={"Idempotency-Key": "k"}, expect=202)
    reply = daemon.request("POST", f"{API}/runs", BODY)
    assert reply.status == 503 and int(reply.headers["Retry-After"]) > 0 and "--max-queue" in reply.text
    assert daemon.submit(BODY, wait=0, headers={"Idempotency-Key": "k"})["id"] == queued["id"]
    daemon.api("DELETE", f"/runs/{running['id']}")
    assert_recovers(daemon)


def test_max_run_seconds(start_daemon):
    daemon = start_daemon("--max-run-seconds", 2)
    run = daemon.get(f"/runs/{occupy_worker(daemon)['id']}", wait=60)
    assert run["status"] == "error" and "--max-run-seconds" in run["error"]
    eventually(lambda: not spooled(daemon))


@pytest.mark.skipif(SANITIZED, reason="a sanitizer's shadow memory would count")
@pytest.mark.parametrize("megabytes", [3, 6, 12, 24, 48])
def test_max_run_memory_gives_the_right_verdict_or_says_so(start_daemon, megabytes):
    daemon = start_daemon("--max-run-memory", f"{megabytes}MiB")
    for body, status in [(tar_of(SAMPLES / "nki", "w:xz"), "passed"), (tar_of(SAMPLES / "logic/broken"), "failed"),
                         (tar_of(SAMPLES / "benchmarks"), daemon.submit(SAMPLES / "benchmarks")["status"])]:
        run = daemon.submit(body)
        assert run["status"] == status or "--max-run-memory" in run["error"]
    for text in "- [" + "1," * 30_000_000 + "]", "- &a " + "x" * 30_000_000:
        run = daemon.submit(tar_of({"a.yaml": logic() + text}, "w"))
        assert run["status"] == "error" and "--max-run-memory" in run["error"]


def test_max_unpacked_bytes_and_max_entries(start_daemon):
    daemon = start_daemon("--max-unpacked-bytes", len(logic()) + 10, "--max-entries", 3)
    assert daemon.submit(GOOD | {"b": "x" * 10, "c": ""})["status"] == "passed"
    for source, query, flag in [(GOOD | {"b": "x" * 11}, {}, "--max-unpacked-bytes"), (GOOD | {"b/c/d": ""}, {}, "--max-entries"),
                                (logic(padding=2).encode(), {"filename": "a.yaml"}, "--max-unpacked-bytes")]:
        run = daemon.submit(source, **query)
        assert run["status"] == "error" and flag in run["error"]
    assert_recovers(daemon)


def tar_entry(name, size):
    entry = tarfile.TarInfo(name)
    entry.size = size
    return entry.tobuf() + bytes(size)


def zip_of_zeros(count, size):
    body = io.BytesIO()
    with zipfile.ZipFile(body, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(str(number), bytes(size))
    return body.getvalue()


@pytest.mark.parametrize("make_body, flags, limit", [
    pytest.param(lambda: zstd(tar_entry("a", 0) * 1000) * 1001, [], "--max-entries", marks=pytest.mark.slow),
    (lambda: zstd(tar_entry("a", 1 << 20)) * 100_000, ["--max-unpacked-bytes=1GiB"], "--max-unpacked-bytes"),
    (lambda: gzip.compress(tar_entry("a", 1 << 20)) * 1000, ["--max-unpacked-bytes=200MiB"], "--max-unpacked-bytes"),
    (lambda: zip_of_zeros(100, 1 << 20), ["--max-unpacked-bytes=90MiB"], "--max-unpacked-bytes"),
], ids=["a-million-entries", "zstd", "gzip", "zip"])
def test_a_bomb_is_refused_before_most_of_it_is_written(start_daemon, make_body, flags, limit):
    daemon = start_daemon("--max-run-memory=64MiB", "--max-run-seconds=120", *flags)
    run = daemon.submit(make_body(), wait=120)
    # While writing, the error would say at which entry.
    assert run["status"] == "error" and run["error"].endswith(f"({limit})")
    assert_recovers(daemon)


@pytest.mark.parametrize("compress", [gzip.compress, zstd], ids=["gzip", "zstd"])
def test_an_honest_archive_that_looks_like_a_bomb_is_unpacked_whole(daemon, compress):
    rest = tar_of({"noise": os.urandom(300_000), "a.yaml": logic("last")}, "w")
    run = daemon.submit(compress(tar_entry("zeros", 1 << 20)) * 150 + compress(tar_entry("b", 512)) + compress(rest))
    assert [finding["subject"] for finding in run["findings"]] == ["last"]


def test_an_entry_outside_the_upload_is_an_error_and_lands_nowhere(daemon, tmp_path):
    for name in "../escaped", "../../../escaped", str(tmp_path / "escaped"):
        run = daemon.submit(GOOD | {name: "x"}, checker="tensile-logic")
        assert run["status"] == "error" and f"{name} would land outside" in run["error"]
    assert not list(tmp_path.rglob("escaped"))


def test_small_bodies_headers_and_forms_have_limits(daemon):
    assert daemon.request("POST", f"{API}/waivers", b" " * 65537).status == 413
    with connect(daemon, head(daemon, "GET /healthz", "X: " + "x" * 131072)) as link:
        assert link.recv(12) == b"HTTP/1.1 431"
    assert "1024 bytes" in daemon.submit(BODY, branch="x" * 1025, expect=400)["detail"]
    assert "4096 bytes" in daemon.submit(BODY, target="x" * 4097, expect=400)["detail"]


def trickle(link, pieces):
    """Sends a piece each 0.1 s, until there is a reply or the connection ends; gives how many were sent."""
    for count, piece in enumerate(pieces):
        try:
            link.sendall(piece)
        except ConnectionError:
            return count
        if readable([link], 0.1):
            return count
    return len(pieces)


@pytest.mark.parametrize("stage", ["head", "second-head", "body", "refused-body"])
@pytest.mark.slow
def test_a_client_that_trickles_is_dropped(start_daemon, stage):
    daemon = start_daemon("--max-client-seconds", 1)
    upload = head(daemon, f"POST {API}/runs", "Content-Length: 99999999")
    link = connect(daemon)
    if stage == "second-head":
        link.sendall(head(daemon, "HEAD /healthz"))
        assert link.recv(4096).endswith(b"\r\n\r\n")
    link.sendall({"body": upload, "refused-body": upload.replace(b"kg_", b"no_")}.get(stage, b"GET /healthz HTTP/1.1\r\nX: "))
    assert trickle(link, [b"x" * (10000 if stage == "refused-body" else 1)] * 600) < 599 and reply_on(link) is None
    eventually(lambda: not spooled(daemon))


@pytest.mark.slow
def test_a_slow_steady_upload_and_a_long_poll_outlast_the_deadline(start_daemon):
    daemon = start_daemon("--max-client-seconds", 2, "--workers", 1)
    blocker = occupy_worker(daemon)
    poll = connect(daemon, head(daemon, f"GET {API}/runs/{blocker['id']}?wait=600"))
    body = tar_of(GOOD | {"padding": bytes(400_000)}, "w")
    upload = connect(daemon, head(daemon, f"POST {API}/runs?wait=0", f"Content-Length: {len(body)}"))
    trickle(upload, [body[start:start + 10000] for start in range(0, len(body), 10000)])
    assert reply_on(upload)[0] == 202
    daemon.api("DELETE", f"/runs/{blocker['id']}")
    assert reply_on(poll)[0] == 404


def test_idle_connections_make_way_but_a_request_with_a_token_does_not(start_daemon):
    daemon = start_daemon("--max-connections", 8, validate=False)
    upload = connect(daemon, head(daemon, f"POST {API}/runs", f"Content-Length: {len(BODY)}"))
    eventually(lambda: spooled(daemon))
    idle = [connect(daemon) for _ in range(30)]
    eventually(lambda: len(readable(idle)) == 30 - 7)
    assert daemon.get("/runs")["items"] == []
    upload.sendall(BODY)
    assert reply_on(upload)[0] == 201
    for link in idle:
        link.close()


def test_waiters_leave_connections_free_and_a_gate_never_passes_unwaited(start_daemon):
    daemon = start_daemon("--max-connections", 16, "--workers", 1)
    blocker = occupy_worker(daemon)
    polls = [connect(daemon, head(daemon, f"GET {API}/runs/{blocker['id']}?wait=600")) for _ in range(13)]
    [turned_away] = readable(polls, 60)
    polls.remove(turned_away)
    assert reply_on(turned_away)[1]["status"] == "running"
    daemon.submit(BODY, gate="error", expect=503)
    daemon.api("DELETE", f"/runs/{blocker['id']}")
    assert [reply_on(poll)[0] for poll in polls] == [404] * 12
