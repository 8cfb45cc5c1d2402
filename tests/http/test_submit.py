"""`kernelgate submit` against the real daemon."""
import json
import os
import random
import re
import runpy
import shutil
import select
import signal
import socket
import socketserver
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support import SAMPLES, TOP, kernelgate, tar_of, write_files
from support.daemon import API
from support.operating import eventually, hold_worker
from support.solutions import SLOW

GOOD, BROKEN = SAMPLES / "logic/good", SAMPLES / "logic/broken"
CONFORMANCE = TOP / "tests/conformance"


def variables(daemon):
    return {"KERNELGATE_SERVER": daemon.url, "KERNELGATE_TOKEN": daemon.token}


def submit(daemon, *arguments, **options):
    return kernelgate("submit", *arguments, env=variables(daemon), **options)


def verdict(done):
    """What `check` and `submit` must agree on."""
    report = json.loads(done.stdout)
    findings = [finding | {"new": None, "waived": None} for finding in report["findings"]]
    counts = {name: report["counts"][name] for name in ("errors", "warnings")}
    return {"exit": done.returncode, "status": report["status"], "summary": report["summary"], **counts, "findings": findings}


@pytest.mark.slow
@pytest.mark.parametrize("cases", sorted(CONFORMANCE.glob("*.jsonl")), ids=lambda path: path.stem)
def test_every_conformance_case_has_the_findings_and_exit_status_of_check(daemon, tmp_path, cases):
    write_case = runpy.run_path(CONFORMANCE / "run")["write_files"]
    checked, submitted = {}, {}
    for case in map(json.loads, cases.read_bytes().splitlines()):
        top = tmp_path / case["name"]
        write_case(case["files"], top)
        options = [f"--{name}={value}" for name, value in case.get("options", {}).items()]
        arguments = [case["checker"], case.get("target", "."), "--format=json", *options]
        checked[case["name"]] = verdict(kernelgate("check", *arguments, cwd=top, env={}))
        submitted[case["name"]] = verdict(submit(daemon, *arguments, "--suite", case["name"], cwd=top))
    assert submitted == checked
    assert {0, 1} <= {found["exit"] for found in checked.values()}


@pytest.mark.parametrize("target", ["logic/broken/gfx950/hgemm.yaml", "nki/dataset", "benchmarks", "benchmarks/nvbench.json"])
@pytest.mark.parametrize("gate", ["error", "warning"])
def test_auto_finds_what_check_finds(daemon, target, gate):
    arguments = ["auto", target, "--format=json", "--gate", gate]
    assert verdict(submit(daemon, *arguments, cwd=SAMPLES)) == verdict(kernelgate("check", *arguments, cwd=SAMPLES))


def test_an_archive_is_checked_alone_or_with_an_option_file(daemon, tmp_path):
    known = "skips:\n- path: gfx950/hgemm.yaml\n  solution_index: 0\n"
    write_files(tmp_path, {"logic.tar.gz": tar_of(BROKEN), "known.yaml": known})
    for flags in ([], ["--known-bugs=known.yaml"], ["--target=gfx950"]):
        arguments = ["auto", "logic.tar.gz", "--format=json", *flags]
        found = verdict(submit(daemon, *arguments, f"--suite={flags}", cwd=tmp_path))
        assert found["findings"] and found == verdict(kernelgate("check", *arguments, cwd=tmp_path))


@pytest.mark.parametrize("daemon_flags, arguments, token, message", [
    ([], ["tensile-logic", GOOD], "wrong", "answered 401"),
    ([], ["tensile-logic", GOOD, "--time=2999-01-01"], None, "more than an hour ahead"),
    (["--max-upload-bytes=100"], ["tensile-logic", GOOD], None, "answered 413"),
    ([], ["nki-dataset", SAMPLES / "nki/dataset", "--imports=execute"], None, "imports"),
])
def test_a_refusal_is_status_2_and_stores_nothing(start_daemon, daemon_flags, arguments, token, message):
    daemon = start_daemon(*daemon_flags)
    done = kernelgate("submit", *arguments, "--server", daemon.url, env={"KERNELGATE_TOKEN": token or daemon.token})
    assert done.returncode == 2 and message in done.stderr and "trying again" not in done.stderr
    assert daemon.items("/runs") == []


@pytest.fixture
def change(daemon, tmp_path):
    """Flags that submit a tree with errors old and new; main's run is stored, and is also base.json."""
    tree = shutil.copytree(GOOD, tmp_path / "logic")
    shutil.copy(BROKEN / "gfx942_38cu/hgemm.yaml", tree / "gfx942_38cu")
    assert submit(daemon, "tensile-logic", tree, "--also", f"json={tmp_path}/base.json").returncode == 1
    flags = ["tensile-logic", tree, "--gate=new", "--base=main", "--branch=pr/1"]
    assert submit(daemon, *flags).returncode == 0
    shutil.copy(BROKEN / "gfx950/hgemm.yaml", tree / "gfx950")
    return flags


def test_new_findings_come_last_with_the_reports_link(daemon, change):
    for run in (3, 4):  # a second push fails as the first did
        done = submit(daemon, *change)
        assert done.returncode == 1
        assert re.fullmatch("(known )+(new )+", "".join(re.findall("^(?:new|known) ", done.stdout, re.MULTILINE)))
        assert done.stdout.index("gfx950/") > done.stdout.index("gfx942_38cu/")
        assert f"Compared with run 1.\nReport: {daemon.url}/runs/{run}\n" in done.stdout


def test_a_waiver_passes_the_gate(daemon, change):
    for finding in json.loads(submit(daemon, *change, "--format=json").stdout)["findings"]:
        if finding["new"]:
            daemon.api("POST", "/waivers", {"project": "default", "fingerprint": finding["fingerprint"], "reason": "accepted"})
    done = submit(daemon, *change)
    assert done.returncode == 0 and "waived error" in done.stdout


def formats():
    return re.search("^Formats: (.*)", kernelgate("submit", "--help").stdout, re.MULTILINE)[1].split(", ")


def test_every_format_is_the_daemons_but_for_the_link(daemon, change, tmp_path):
    submit(daemon, *change, "--path-prefix=lib/logic", *(f"--also={name}={tmp_path / name}" for name in formats()))
    link = re.escape(f"{daemon.url}/runs/3")
    # The daemon does not know the URL that it is reached by.
    spellings = rf"Report: {link}\n|\[Full report\]\({link}\) · |<div><dt>\w+</dt><dd><a href='{link}'.*?</div>"
    for name in formats():
        served = daemon.request("GET", f"{API}/runs/3", format=name, path_prefix="lib/logic").text
        assert "gfx950/hgemm.yaml" in served
        assert re.sub(spellings, "", (tmp_path / name).read_text()).replace(daemon.url, "") == served, name


@pytest.mark.parametrize("name, about_the_run", [
    ("sarif", ""), ("junit", ""), ("codequality", ""), ("github", ""),
    ("text", "Compared with .*\nReport: .*\n"), ("markdown", r"\[Full report\].*\n\n"),
])
def test_a_format_is_that_of_check_but_for_the_runs_labels(daemon, change, tmp_path, name, about_the_run):
    flags = ["--path-prefix=lib/logic", "--format", name]
    local = kernelgate("check", *change[:3], "--baseline", tmp_path / "base.json", *flags)
    assert "gfx950/hgemm.yaml" in local.stdout
    assert re.sub(about_the_run, "", submit(daemon, *change, *flags).stdout) == local.stdout


class Relay(socketserver.ThreadingTCPServer):
    """Stands before the daemon and tells when a moment has come. With `stalls`, that connection then passes no more."""

    daemon_threads = True

    def __init__(self, daemon, has_come, stalls):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.has_come, self.stalls = daemon.port, has_come, stalls
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.reached, self.released = threading.Event(), threading.Event()

    def finish_request(self, client, address):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as server:
            seen = {client: b"", server: b""}
            while piece := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                seen[source] += piece
                if not self.reached.is_set() and self.has_come(seen[client], seen[server]):
                    self.reached.set()
                    if self.stalls and self.released.wait(120):
                        return
                (server if source is client else client).sendall(piece)


MOMENTS = {
    "in the upload": (lambda sent, answered: len(sent) > 200_000, True),
    "before the answer arrives": (lambda sent, answered: b"HTTP/1.1 202" in answered, True),
    "in the wait": (lambda sent, answered: b"GET /api/v1/runs/" in sent, False),
}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["SIGTERM", "SIGKILL"])
@pytest.mark.parametrize("moment", MOMENTS)
def test_a_restart_ends_in_exactly_one_run(start_daemon, tmp_path, moment, ending):
    tree = write_files(shutil.copytree(BROKEN, tmp_path / "logic"), {"padding": random.Random(1).randbytes(1_000_000)})
    daemon = start_daemon("--workers", 1)
    # The only worker is held, so the run has not ended when the daemon goes.
    blocker = daemon.submit(SLOW, project="other", wait=0)
    worker = hold_worker(daemon)

    with Relay(daemon, *MOMENTS[moment]) as relay, ThreadPoolExecutor() as pool:
        pool.submit(relay.serve_forever, 0.01)
        try:
            submitting = pool.submit(submit, daemon, "auto", tree, "--format=json", f"--server={relay.url}")
            assert relay.reached.wait(60)
            stored = [run["status"] for run in daemon.items("/runs", project="default")]
            assert stored == ([] if moment == "in the upload" else ["queued"])
            daemon.process.send_signal(ending)
            eventually(lambda: "draining" in daemon.log or daemon.process.poll() is not None)
            relay.released.set()
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
            daemon.process.wait(60)
            daemon.start()
            daemon.api("DELETE", f"/runs/{blocker['id']}")
            done = submitting.result()
        finally:
            relay.shutdown()

    assert verdict(done) == verdict(kernelgate("check", "auto", tree, "--format=json"))
    assert [run["id"] for run in daemon.items("/runs")] == [json.loads(done.stdout)["id"]]
