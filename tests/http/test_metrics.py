"""/metrics."""
import os
import re
import signal

from support.operating import LONG_RUN, eventually, hold_worker, metrics, run_daemon
from support.solutions import logic

SAMPLE = re.compile(r'([a-z_]+)(\{[a-z]+="[^"\\\n]*"(,[a-z]+="[^"\\\n]*")*\})? [0-9.]+')


def test_the_text_is_in_prometheus_format_and_holds_nothing_of_a_request(daemon):
    daemon.submit({"a.yaml": logic()}, suite="secret")
    daemon.request("SECRET", '/secret"')
    daemon.request("GET", "/badge/secret.svg")
    reply = daemon.request("GET", "/metrics")
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4") and "secret" not in reply.text.lower()
    nothing, *families = reply.text.split("# HELP ")
    assert not nothing and reply.text.endswith("\n") and len({family.split()[0] for family in families}) == len(families)
    for family in families:
        help_line, type_line, *samples = family.splitlines()
        name, kind = re.fullmatch(r"# TYPE (\w+) (gauge|histogram)", type_line).groups()
        names = {name} if kind == "gauge" else {f"{name}_{ending}" for ending in ("bucket", "sum", "count")}
        assert help_line.startswith(f"{name} ") and {SAMPLE.fullmatch(sample)[1] for sample in samples} == names


def test_the_figures_follow_what_happens(start_daemon):
    daemon = start_daemon("--workers", 1)
    daemon.submit(LONG_RUN, wait=0, checker="tensile-logic")
    worker = hold_worker(daemon)
    for _ in range(3):
        daemon.submit(b"12345", wait=0)
    now = metrics(daemon)
    assert [now[f"kernelgate_{name}"] for name in ("runs_running", "runs_queued", "spool_bytes")] == [1, 3, len(LONG_RUN) + 15]
    os.kill(worker, signal.SIGKILL)
    daemon.submit({"a.yaml": logic("x")})

    def ended(checker, status):
        return metrics(daemon).get(f'kernelgate_run_duration_seconds_count{{checker="{checker}",status="{status}"}}')

    eventually(lambda: ended("tensile-logic", "failed") == 1)
    assert (ended("tensile-logic", "error"), ended("auto", "error")) == (1, 3)
    now = metrics(daemon)
    assert [now[f"kernelgate_{name}"] for name in ("runs_running", "runs_queued", "spool_bytes")] == [0, 0, 0]
    buckets = [value for name, value in now.items() if '_bucket{method="POST",route="/api/v1/runs",code="202"' in name]
    assert buckets == sorted(buckets) and buckets[-2:] == [4, 4]
    files = [daemon.data_dir / f"kernelgate.db{ending}" for ending in ("", "-wal")]
    assert now["kernelgate_database_bytes"] == sum(file.stat().st_size for file in files)
    assert now["process_resident_memory_bytes"] > 1e6 and now["process_open_fds"] > 3


def test_a_token_with_a_project_is_refused(daemon):
    def status(*flags):
        token = run_daemon("token", "create", "--data-dir", daemon.data_dir, "--name", "n", *flags).stdout.strip()
        return daemon.request("GET", "/metrics", token=token).status

    assert (status("--role", "read"), status("--role", "admin", "--project", "p")) == (200, 403)
    assert daemon.request("GET", "/metrics", token=None).status == 401
